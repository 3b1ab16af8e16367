package io.linekeeper.bench.baseline;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.Map;

/**
 * Unabated's lines. An older sequence number is refused, a list of alternates is the whole set, and
 * a deep link lasts until its points move. Links are not fetched again. There is one board, and
 * every update is a whole line.
 */
final class LinesTable {
  private static final String ALTERNATES = "alternateLines";
  private static final String SCOPE = "nba/straight";

  private final Map<String, ObjectNode> rows = new HashMap<>();
  private final EnvelopeWriter writer;

  LinesTable(EnvelopeWriter writer) {
    this.writer = writer;
  }

  void onBoard(JsonNode board) {
    for (JsonNode league : board.path("data").path("odds")) {
      for (JsonNode period : league.path("periodTypes")) {
        period.path("pregame").forEach(group -> load(period, group, false));
        period.path("live").forEach(group -> load(period, group, true));
      }
    }
  }

  void onFrame(String type, JsonNode frame) {
    if (!type.equals("market_line_update")) {
      return;
    }
    long now = System.currentTimeMillis();
    for (JsonNode element : frame.path("data").path("marketLineUpdate").path("marketLines")) {
      ObjectNode update = (ObjectNode) element;
      String key = update.path("marketLineId").asText();
      ObjectNode held = rows.putIfAbsent(key, update);
      if (held == null) {
        publish(key, "stream", now, update);
      } else if (!isOlder(update, held)) {
        JsonNode alternates = update.path(ALTERNATES);
        for (int i = 0; i < alternates.size(); i++) {
          ObjectNode alternate = (ObjectNode) alternates.get(i);
          update.withArrayProperty(ALTERNATES).set(i, mergeAlternate(held, alternate));
        }
        if (!samePoints(held, update)) {
          held.remove("deepLink");
        }
        publish(key, "stream", now, held.setAll(update));
      }
    }
  }

  private void load(JsonNode period, JsonNode group, boolean live) {
    long now = System.currentTimeMillis();
    for (JsonNode side : group.path("sides")) {
      for (JsonNode element : side.path("marketSourceLines")) {
        ObjectNode line = (ObjectNode) element;
        line.putObject("market")
            .put("eventId", group.path("eventId").asLong())
            .put("marketTypeId", 1)
            .put("betTypeId", group.path("betTypeId").asLong())
            .put("periodTypeId", period.path("periodTypeId").asLong())
            .put("sideIndex", side.path("sideIndex").asInt())
            .put("teamId", side.path("teamId").asLong())
            .put("live", live);
        String key = line.path("marketLineId").asText();
        rows.put(key, line);
        publish(key, "repair", now, line);
      }
    }
  }

  private static JsonNode mergeAlternate(ObjectNode line, ObjectNode update) {
    for (JsonNode held : line.path(ALTERNATES)) {
      if (samePoints(held, update)) {
        return isOlder(update, held) ? held : ((ObjectNode) held).setAll(update);
      }
    }
    return update;
  }

  private static boolean isOlder(JsonNode update, JsonNode held) {
    return update.path("sequenceNumber").asLong(Long.MAX_VALUE)
        < held.path("sequenceNumber").asLong();
  }

  private static boolean samePoints(JsonNode held, JsonNode update) {
    return held.path("points").equals(update.path("points"));
  }

  private void publish(String key, String origin, long now, ObjectNode line) {
    boolean offerable =
        line.path("statusId").asInt() == 1
            && !line.path("disabled").asBoolean()
            && line.hasNonNull("price");
    writer.publish(key, origin, now, origin.equals("stream") ? now : 0, SCOPE, offerable, line);
  }
}
