package io.linekeeper.job.contract;

import static io.linekeeper.job.contract.SharpApiScript.json;
import static io.linekeeper.job.contract.SharpApiScript.list;

import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.JsonInput;
import io.linekeeper.job.rig.ConsumersRule;
import io.linekeeper.job.rig.Rig;
import io.linekeeper.job.rig.Wire;
import io.linekeeper.schema.message.Status;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A SharpAPI that answers by itself from one table of odds: streams, resyncs and pages. A test
 * changes the table, and decides what the stream says of it. An id's event is its text up to a dot.
 */
final class SharpApiServer {
  private static final int PAGE_ROWS = 200;
  private static final int CHUNK_ROWS = 1_000;

  final SharpApiScript api;
  final Rig rig;
  final NavigableMap<String, String> odds = new TreeMap<>();

  /** The rows of the other channels' snapshots. */
  final Map<String, String> opportunities = new TreeMap<>();

  /** The ids that pages have served, in order. */
  final List<String> served = new ArrayList<>();

  Consumer<Wire> rest = this::servePage;
  int oddsSnapshots;
  private int resyncsAnswered;
  private int position = 100;

  SharpApiServer(String transport, String... feedLines) {
    api = new SharpApiScript(transport, feedLines);
    rig = api.rig;
  }

  /** Lists these ids at 110, and brings the feed to live. */
  SharpApiServer start(String... ids) {
    Stream.of(ids).forEach(id -> set(id, 110));
    rig.stream();
    await("live", this::isLive);
    return this;
  }

  /** Changes the table, and tells nobody. Returns the whole row. */
  String set(String id, int price, String... fields) {
    return setAt(rig.nowMs(), id, price, fields);
  }

  String setAt(long stampMs, String id, int price, String... fields) {
    String row =
        "{'id':'%s','event_id':'%s','sportsbook':'fanduel','odds_american':%d,'timestamp':'%s'%s}"
            .formatted(
                id,
                id.split("\\.", 2)[0],
                price,
                Instant.ofEpochMilli(stampMs),
                fields.length == 0 ? "" : "," + String.join(",", fields));
    odds.put(id, row);
    return row;
  }

  void update(String... rows) {
    api.update(Integer.toString(++position), rows);
  }

  /** Sends rows in a frame of any type. */
  void send(String type, String... rows) {
    api.send(type, (api.sse ? "{'odds':" : "{'data':") + list(rows) + "}");
  }

  void pass(int seconds) {
    for (long endMs = rig.nowMs() + 1000L * seconds; rig.nowMs() < endMs; ) {
      answer();
      api.tick();
    }
  }

  void await(String what, BooleanSupplier condition) {
    api.await(
        what,
        () -> {
          if (condition.getAsBoolean()) {
            return true;
          }
          answer();
          return false;
        });
  }

  boolean isLive() {
    return rig.state("odds") == Status.State.LIVE;
  }

  /** By the consumer's rule. */
  boolean trusts(String id) {
    Json envelope = api.envelope("odds", id);
    return envelope != null
        && !api.status().isExpired(rig.nowMs())
        && ConsumersRule.trusts(api.status(), envelope);
  }

  /** The price that a consumer may act on, or zero. */
  long offered(String id) {
    Json envelope = api.envelope("odds", id);
    return trusts(id) && envelope.get("offerable").isTrue()
        ? envelope.get("row").get("odds_american").longOr(0)
        : 0;
  }

  long streams() {
    return rig.wires().stream().filter(Wire::isStream).count();
  }

  /** Each status of the channel since it was first live. */
  List<Status> statuses(String channel) {
    return rig.topics().statuses().stream()
        .filter(status -> status.topic().channel().equals(channel))
        .dropWhile(status -> status.state() != Status.State.LIVE)
        .toList();
  }

  void servePage(Wire request) {
    Map<String, String> query = new HashMap<>();
    for (String parameter : request.query().split("&", -1)) {
      query.put(parameter.split("=", 2)[0], parameter.split("=", 2)[1]);
    }
    Set<String> events = Set.of(query.getOrDefault("event_id", "").split(",", -1));
    List<String> ids =
        odds.tailMap(query.getOrDefault("cursor", ""), false).keySet().stream()
            .filter(id -> events.contains("") || events.contains(id.split("\\.", 2)[0]))
            .limit(PAGE_ROWS + 1)
            .toList();
    List<String> page = ids.subList(0, Math.min(ids.size(), PAGE_ROWS));
    String more =
        ids.size() > PAGE_ROWS ? "true,'next_cursor':'" + ids.get(PAGE_ROWS - 1) + "'" : "false";
    served.addAll(page);
    String rows = list(page.stream().map(odds::get).toArray(String[]::new));
    request.reply(200, json("{'data':" + rows + ",'pagination':{'has_more':" + more + "}}"));
  }

  private void answer() {
    for (Wire wire : rig.wires().stream().filter(Wire::isPending).toList()) {
      if (wire.isStream()) {
        resyncsAnswered = 0;
        api.greet(SharpApiScript.RESYNC_GRANTED);
        snapshot(channel -> true);
      } else {
        rest.accept(wire);
      }
    }
    if (api.stream.isOpen() && api.resyncs().size() > resyncsAnswered) {
      Json channels = JsonInput.parse(api.resyncs().get(resyncsAnswered++)).get("channels");
      api.send("resync:started", "{'channels':" + channels + "}");
      // A snapshot takes a while, in which statuses are published.
      api.pass(1);
      snapshot(channel -> channels.elements().contains(Json.of(channel)));
    }
  }

  private void snapshot(Predicate<String> covers) {
    if (covers.test("odds")) {
      oddsSnapshots++;
      List<String> rows = List.copyOf(odds.values());
      for (int from = 0; from < rows.size(); from += CHUNK_ROWS) {
        api.chunk(
            rows.subList(from, Math.min(rows.size(), from + CHUNK_ROWS)).toArray(String[]::new));
      }
    }
    if (covers.test("ev")) {
      String rows = list(opportunities.values().toArray(String[]::new));
      api.send(api.sse ? "snapshot" : "opportunities_snapshot", "{'ev':" + rows + "}");
    }
    api.complete("{}");
  }
}
