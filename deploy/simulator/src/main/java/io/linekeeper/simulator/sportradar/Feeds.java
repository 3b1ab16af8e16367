package io.linekeeper.simulator.sportradar;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.linekeeper.simulator.Json;
import io.linekeeper.simulator.TrueTable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;

/** Puts a row in its true table, and wraps it in the message that its Push feed sends. */
final class Feeds {
  private static final Set<String> WITHOUT_REST = Set.of("clock", "game_clock", "pulse");

  final ChangeLog changeLog = new ChangeLog();
  private final Function<String, TrueTable> truth;
  private final ObjLongConsumer<Message> push;
  private boolean seeding;
  private int footballTotals;

  Feeds(Function<String, TrueTable> truth, ObjLongConsumer<Message> push) {
    this.truth = truth;
    this.push = push;
  }

  static boolean isPushOnly(String channel, JsonNode row) {
    return WITHOUT_REST.contains(channel)
        || (channel.equals("events") && PlayByPlay.isPushOnly(row));
  }

  static List<JsonNode> rowsUnder(TrueTable table, String keyPrefix, long atMs) {
    return table.rowsAt(atMs).entrySet().stream()
        .filter(row -> row.getKey().startsWith(keyPrefix))
        .map(Map.Entry::getValue)
        .toList();
  }

  TrueTable table(String channel) {
    return truth.apply(channel);
  }

  /** Makes changes that have always been so: REST has them at once, and Push never sends them. */
  void seed(Runnable changes) {
    seeding = true;
    changes.run();
    seeding = false;
  }

  /** The time from which REST's past holds a change that is made now. */
  long effectiveAtMs(long nowMs) {
    return seeding ? Long.MIN_VALUE : nowMs;
  }

  /** Does nothing if the contest's league lacks the channel. */
  void put(Contest contest, String channel, String key, ObjectNode row, long nowMs) {
    if (contest.league().channels().contains(channel)) {
      // Only baseball ever says "create", and not for every new play.
      boolean create =
          contest.league() == League.MLB && channel.equals("events") && !row.has("updated_at");
      table(channel).put(key, row, effectiveAtMs(nowMs));
      send(contest, channel, key, row, create ? "create" : "update", nowMs);
    }
  }

  /** Sends a message and leaves the truth alone. */
  void send(
      Contest contest, String channel, String key, ObjectNode row, String operation, long nowMs) {
    if (seeding) {
      return;
    }
    changeLog.add(contest.id(), nowMs);
    League league = contest.league();
    boolean golf = league == League.GOLF;
    ObjectNode header = contest.header(nowMs);
    ObjectNode payload = Json.object().set(golf ? "tournament" : "game", header);
    String subject = golf ? "tournament" : "match";
    ObjectNode metadata =
        Json.object()
            .put("league", league == League.WNBA ? league.slug() : league.name())
            .put(subject, "sd:" + subject + ":" + contest.id())
            .put("status", header.path("status").asText())
            .put("locale", "en")
            .put("operation", operation)
            .put("version", league == League.MLB ? "v6.5" : "v7");
    List<String> keyParts = List.of(key.split(":", -1));
    switch (channel) {
      case "events", "pulse" -> {
        payload.set(channel.equals("pulse") ? "pulse" : "event", row);
        metadata.put("event_type", row.path("event_type").asText(row.path("type").asText()));
        metadata.put("event_category", row.has("statistics") ? "shot,score" : "");
        metadata.setAll(row.deepCopy().retain("inning", "inning_half", "strength", "zone"));
        if (row.has("statistics")) {
          metadata.put("players", "sd:player:" + row.at("/statistics/0/player/id").asText());
        }
        if (row.has("attribution")) {
          metadata.put("team", "sd:team:" + row.at("/attribution/id").asText());
        }
      }
      case "statistics" -> {
        if (league.sport == Sport.FOOTBALL) {
          putBeside(payload, keyParts.get(1), row);
        } else {
          payload.set(keyParts.get(1), row);
        }
        metadata.put("stats_type", keyParts.get(1));
        metadata.put(keyParts.get(1), "sd:" + keyParts.get(1) + ":" + keyParts.get(2));
        keyParts.stream().skip(3).forEach(category -> metadata.put("stats_category", category));
      }
      case "scorecards" -> {
        int round = Integer.parseInt(keyParts.get(1));
        payload.set("player", row);
        payload.putObject("round").put("number", round);
        metadata.put("round", round).put("player", "sd:player:" + keyParts.get(2));
      }
      default -> payload.setAll(row);
    }
    if (channel.equals("probables")) {
      metadata.put("event_type", "probable");
    }
    push.accept(
        new Message(league, channel, key, isPushOnly(channel, row), payload, metadata), nowMs);
  }

  /** Football's categories stand beside their owner, and not every message has its game. */
  private void putBeside(ObjectNode payload, String owner, ObjectNode row) {
    ObjectNode identity = payload.putObject(owner);
    row.properties()
        .forEach(f -> (f.getValue().isObject() ? payload : identity).set(f.getKey(), f.getValue()));
    if (++footballTotals % 3 == 0) {
      payload.remove("game");
    }
  }
}
