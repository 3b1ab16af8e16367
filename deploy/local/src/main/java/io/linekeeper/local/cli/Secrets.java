package io.linekeeper.local.cli;

import io.linekeeper.connectors.api.Feed;
import io.linekeeper.connectors.api.Secret;
import io.linekeeper.job.config.ConfigException;
import io.linekeeper.job.config.KafkaSettings;
import java.io.IOException;
import java.util.Objects;

/** Reads secrets early, so that a missing one ends a command before anything has started. */
final class Secrets {
  private Secrets() {}

  static String apiKey(Feed feed) {
    Secret key = feed.settings().apiKey();
    return key == null ? "" : read("feeds." + feed.name() + ".api-key", key);
  }

  static void require(KafkaSettings kafka) {
    require("kafka.bootstrap-servers", Objects.requireNonNullElse(kafka.bootstrapServers(), ""));
    kafka.properties().forEach((name, value) -> require("kafka.properties." + name, value));
  }

  private static void require(String key, String value) {
    Secret.REFERENCE
        .matcher(value)
        .results()
        .forEach(found -> read(key, Objects.requireNonNull(Secret.parse(found.group()))));
  }

  private static String read(String key, Secret secret) {
    try {
      return secret.read();
    } catch (IOException e) {
      throw new ConfigException(key, String.valueOf(e.getMessage()));
    }
  }
}
