package io.linekeeper.simulator.sportradar;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.linekeeper.simulator.Frame;
import io.linekeeper.simulator.Json;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * One Push message, about the row with this key.
 *
 * @param pushOnly whether REST cannot give that row
 */
record Message(
    League league,
    String channel,
    String key,
    boolean pushOnly,
    ObjectNode payload,
    ObjectNode metadata) {

  Frame frame() {
    ObjectNode message = Json.object().set("payload", payload);
    return Frame.of(message.put("locale", "en").set("metadata", metadata))
        .about(channel, List.of(key));
  }

  /** A filter tests the metadata key of its own name, and hides a message that lacks it. */
  boolean passes(Map<String, String> filters) {
    return filters.entrySet().stream()
        .allMatch(
            filter ->
                !Collections.disjoint(
                    items(filter.getValue()), items(metadata.path(filter.getKey()).asText())));
  }

  private static List<String> items(String commaJoined) {
    return List.of(commaJoined.split(",", -1));
  }
}
