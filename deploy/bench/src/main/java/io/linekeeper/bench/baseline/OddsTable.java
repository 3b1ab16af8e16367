package io.linekeeper.bench.baseline;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.Map;

/** SharpAPI's odds, merged field by field. */
final class OddsTable {
  private record Held(ObjectNode row, long provenAt) {}

  private final Map<String, Held> rows = new HashMap<>();
  private final EnvelopeWriter writer;

  OddsTable(EnvelopeWriter writer) {
    this.writer = writer;
  }

  void onFrame(String type, JsonNode frame) {
    switch (type) {
      case "snapshot", "initial" -> upsert(frame, "snapshot");
      case "odds:update", "odds:locked" -> upsert(frame, "stream");
      case "odds:removed" -> frame.path("ids").forEach(id -> remove(id.asText()));
      default -> {}
    }
  }

  private void upsert(JsonNode frame, String origin) {
    long now = System.currentTimeMillis();
    for (JsonNode element : frame.path(frame.has("odds") ? "odds" : "data")) {
      ObjectNode row = (ObjectNode) element;
      String key = row.path("id").asText();
      long provenAt = now;
      if (row.has("sportsbook")) {
        rows.put(key, new Held(row, now));
      } else {
        Held held = rows.get(key);
        if (held == null) {
          continue;
        }
        row = held.row().setAll(row);
        provenAt = held.provenAt();
      }
      boolean offerable = row.path("is_active").asBoolean(true) && row.hasNonNull("odds_american");
      writer.publish(key, origin, now, provenAt, "", offerable, row);
    }
  }

  private void remove(String key) {
    if (rows.remove(key) != null) {
      writer.remove(key);
    }
  }
}
