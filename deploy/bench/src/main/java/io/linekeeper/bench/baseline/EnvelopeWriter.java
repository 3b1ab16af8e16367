package io.linekeeper.bench.baseline;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.UncheckedIOException;

/** Publishes rows in Linekeeper's envelope. */
record EnvelopeWriter(String feed, String channel, Relay.Output output) {
  private static final ObjectMapper JSON = new ObjectMapper();

  /**
   * @param provenAt zero for none
   * @param scope empty for none
   */
  void publish(
      String key,
      String origin,
      long receivedAt,
      long provenAt,
      String scope,
      boolean offerable,
      ObjectNode row) {
    ObjectNode envelope =
        JSON.createObjectNode()
            .put("feed", feed)
            .put("channel", channel)
            .put("key", key)
            .put("origin", origin)
            .put("receivedAt", receivedAt);
    if (provenAt != 0) {
      envelope.put("provenAt", provenAt);
    }
    if (!scope.isEmpty()) {
      envelope.put("scope", scope);
    }
    envelope.put("offerable", offerable).set("row", row);
    try {
      output.send(key.getBytes(UTF_8), JSON.writeValueAsBytes(envelope));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  void remove(String key) {
    output.send(key.getBytes(UTF_8), null);
  }
}
