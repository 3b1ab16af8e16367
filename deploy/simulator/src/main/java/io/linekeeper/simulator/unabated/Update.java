package io.linekeeper.simulator.unabated;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.linekeeper.simulator.Frame;
import io.linekeeper.simulator.Json;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One event of the stream, before a subscription has filtered it.
 *
 * @param market what line and market updates are filtered by; empty on the others
 * @param rows the lines of a line update; on the others, the one row that changed
 */
record Update(Type type, int leagueId, JsonNode market, List<ObjectNode> rows) {
  enum Type {
    LINES("market_line_update", "marketLineUpdate", "lines", "marketLineId"),
    EVENT("event_update", "eventUpdate", "events", "eventId"),
    MARKET("market_update", "marketUpdate", "markets", "id"),
    SOURCE("market_source_update", "marketSourceUpdate", "sources", "id");

    final String eventName;
    final String idField;
    private final String root;
    private final String channel;

    Type(String eventName, String root, String channel, String idField) {
      this.eventName = eventName;
      this.root = root;
      this.channel = channel;
      this.idField = idField;
    }

    static Type of(String channel) {
      return Arrays.stream(values())
          .filter(type -> type.channel.equals(channel))
          .findFirst()
          .orElseThrow();
    }
  }

  Update withRows(List<ObjectNode> newRows) {
    return new Update(type, leagueId, market, newRows);
  }

  Frame live(String id) {
    List<String> keys = rows.stream().map(row -> row.path(type.idField).asText()).toList();
    return Frame.event(type.eventName, data(id, null)).withId(id).about(type.channel, keys);
  }

  Frame snapshotChunk(String messageId) {
    return Frame.event("market_line_snapshot", data(messageId, "snapshot"));
  }

  private ObjectNode data(String messageId, @Nullable String correlationId) {
    ObjectNode data = Json.object();
    ObjectNode body = data.putObject("data").putObject(type.root);
    if (type != Type.SOURCE) {
      body.put("leagueId", leagueId);
    }
    body.put("messageId", messageId).put("correlationId", correlationId);
    switch (type) {
      case LINES ->
          body.put("marketTypeId", market.path("marketTypeId").asInt())
              .put("marketSourceGroup", "STANDARD")
              .set("marketLines", Json.array(rows));
      case EVENT -> body.put("change", "updated").set("event", rows.get(0));
      case MARKET -> body.put("updateType", "NEW").set("market", rows.get(0));
      case SOURCE -> body.set("marketSource", rows.get(0));
    }
    return data;
  }
}
