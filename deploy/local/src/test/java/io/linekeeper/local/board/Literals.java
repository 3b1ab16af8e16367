package io.linekeeper.local.board;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.linekeeper.client.Row;
import io.linekeeper.client.TopicStatus;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.JsonInput;
import java.util.Objects;

/** JSON for tests, written with single quotes. Of repeated names the last counts. */
final class Literals {
  private Literals() {}

  static Json json(String singleQuoted) {
    return JsonInput.parse(singleQuoted.replace('\'', '"'));
  }

  static byte[] bytes(String singleQuoted) {
    return singleQuoted.replace('\'', '"').getBytes(UTF_8);
  }

  static Row row(String topic, String key, String fields) {
    return Objects.requireNonNull(
        Row.parse(topic, key, bytes("{'key':'%s',%s}".formatted(key, fields))));
  }

  static TopicStatus status(String topic, long writtenAtMs, String fields) {
    return TopicStatus.parse(topic, bytes("{" + fields + "}"), writtenAtMs);
  }
}
