package io.linekeeper.job.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.source.connection.ConnectionDriver;
import io.linekeeper.job.rig.Rig;
import io.linekeeper.job.rig.Wire;
import io.linekeeper.schema.message.Status;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Plays SharpAPI to a rig, on either transport. Its JSON is written with single quotes. */
final class SharpApiScript {
  static final String RESYNC_GRANTED =
      "'features':{'client_resync':true,'odds':true,'ev':true,'game_state':true,'closing_line':true},"
          + "'channels':"
          + "['odds','ev','arbitrage','middles','low_hold','gamestate','closing_line']";

  private static final long HEARTBEAT_MS = 2_000;

  final Rig rig;
  final boolean sse;
  Wire stream;
  private long heartbeats;
  private long heartbeatAtMs;
  private int resyncsAnswered;

  SharpApiScript(String transport, String... feedLines) {
    sse = transport.equals("sse");
    rig =
        new Rig(
            Stream.concat(
                    Stream.of("provider: sharpapi", "transport: " + transport),
                    Stream.of(feedLines))
                .toArray(String[]::new));
  }

  static String json(String singleQuoted) {
    return singleQuoted.replace('\'', '"');
  }

  static String row(String id, int price) {
    return row(id, price, "22:00:00");
  }

  static String row(String id, int price, String time) {
    return "{'id':'%s','sportsbook':'fanduel','odds_american':%d,'timestamp':'2027-01-14T%sZ'}"
        .formatted(id, price, time);
  }

  static String list(String... items) {
    return "[" + String.join(",", items) + "]";
  }

  /** Accepts the next stream, and greets it with these fields besides the sequence number 100. */
  SharpApiScript greet(String fields) {
    stream = rig.stream().accept();
    return send("connected", "{'global_seq':'100'" + (fields.isEmpty() ? "" : ",") + fields + "}");
  }

  /** Brings the next stream to live with these odds, and a cursor to resume from. */
  SharpApiScript load(String... rows) {
    greet(RESYNC_GRANTED).chunk(rows).complete("{}");
    if (sse) {
      update("a:100");
    }
    return awaitLive("odds");
  }

  /** Breaks the stream, and begins a replay on the next. */
  SharpApiScript resume() {
    stream.drop();
    return greet("'resumed':true," + RESYNC_GRANTED);
  }

  /** Plays the snapshot of odds that the job must ask for: by a resync, or on a new stream. */
  SharpApiScript reload(String... rows) {
    if (sse) {
      assertThat(nextCursor()).isNull();
      greet("");
    } else {
      assertThat(awaitResync(resyncsAnswered + 1)).contains("\"odds\"");
      resyncsAnswered++;
      send("resync:started", "{'channels':['odds']}");
    }
    return chunk(rows).complete("{}").awaitLive("odds");
  }

  SharpApiScript chunk(String... rows) {
    return sse
        ? send("snapshot", "{'odds':" + list(rows) + "}")
        : send("initial", "{'source':'fanduel','data':" + list(rows) + "}");
  }

  SharpApiScript complete(String body) {
    return send("snapshot:complete", body);
  }

  /** Sends odds, under this SSE id or WebSocket sequence number. */
  SharpApiScript update(String position, String... rows) {
    String body =
        sse
            ? "{'book':'fanduel','odds':" + list(rows) + "}"
            : "{'source':'fanduel','global_seq':'" + position + "','data':" + list(rows) + "}";
    return send("odds:update", position, body);
  }

  SharpApiScript send(String type, String body) {
    return send(type, null, body);
  }

  private SharpApiScript send(String type, String id, String body) {
    if (sse) {
      stream.event(type, id, json(body));
    } else {
      // As text, so that it may hold what is not JSON.
      String fields = body.equals("{}") ? "}" : "," + body.substring(1);
      stream.message(json("{'type':'" + type + "'" + fields));
    }
    return this;
  }

  /** Lets time pass on a healthy stream. */
  void pass(int seconds) {
    for (long endMs = rig.nowMs() + 1000L * seconds; rig.nowMs() < endMs; ) {
      tick();
    }
  }

  /** Lets time pass on a healthy stream until the condition holds, for ten minutes at most. */
  void await(String what, BooleanSupplier condition) {
    rig.await(
        what,
        () -> {
          boolean holds = condition.getAsBoolean();
          if (!holds) {
            beat();
          }
          return holds;
        });
  }

  void tick() {
    beat();
    rig.advance(Duration.ofMillis(ConnectionDriver.TICK_MS));
  }

  /** Heartbeats come often, so that no pause between a test's frames looks like silence. */
  private void beat() {
    if (stream.isOpen() && rig.nowMs() - heartbeatAtMs >= HEARTBEAT_MS) {
      heartbeatAtMs = rig.nowMs();
      send("heartbeat", "{'global_seq':'" + ++heartbeats + "'}");
    }
  }

  SharpApiScript awaitLive(String channel) {
    await(channel + " to be live", () -> rig.state(channel) == Status.State.LIVE);
    return this;
  }

  /** Waits for the next request for a page of odds. */
  Wire oddsRequest() {
    await(
        "a request for odds",
        () -> rig.wires().stream().anyMatch(wire -> wire.isPending() && !wire.isStream()));
    return rig.request("/odds");
  }

  /** The cursor that the next stream presents, or null. */
  String nextCursor() {
    Wire next = rig.stream();
    return sse
        ? next.header("Last-Event-ID")
        : Stream.of(next.query().split("&"))
            .filter(p -> p.startsWith("from_seq="))
            .map(p -> p.substring("from_seq=".length()))
            .findFirst()
            .orElse(null);
  }

  List<String> resyncs() {
    return stream.sent().stream().filter(message -> message.contains("resync")).toList();
  }

  /** Waits for this stream's nth resync message. */
  String awaitResync(int nth) {
    await("a resync message", () -> resyncs().size() >= nth);
    return resyncs().get(nth - 1);
  }

  Status status() {
    return rig.topics().status("odds");
  }

  Map<String, Json> rows(String channel) {
    return rig.topics().rows(channel);
  }

  Map<String, Integer> prices() {
    Map<String, Integer> prices = new TreeMap<>();
    rows("odds").forEach((key, row) -> prices.put(key, price(row)));
    return prices;
  }

  /** Each price that was published for the key, with zero for a removal. */
  List<Integer> history(String key) {
    return rig.topics().history("odds", key).stream().map(SharpApiScript::price).toList();
  }

  Json envelope(String channel, String key) {
    return rig.topics().envelopes(channel).get(key);
  }

  private static int price(Json row) {
    return (int) row.get("odds_american").longOr(0);
  }
}
