package io.linekeeper.sql;

import static io.linekeeper.sql.LinekeeperConnectorOptions.PROPERTIES_PREFIX;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.common.config.SaslConfigs;

/** A table's settings for Kafka's clients. Their values may be secrets, so it prints none. */
record KafkaProperties(Map<String, String> values) implements Serializable {
  /** A plain string would be relocated too when the jar is built. */
  private static final Pattern USUAL_PACKAGE = Pattern.compile("^\\s*org\\.apache\\.kafka\\.");

  private static final String BUNDLED_PACKAGE =
      CommonClientConfigs.class.getPackageName().replaceFirst("clients$", "");

  /** Kafka's classes may be named as usual, though the jar holds them under another package. */
  static KafkaProperties of(Map<String, String> tableOptions) {
    Map<String, String> values = new HashMap<>();
    tableOptions.forEach(
        (option, value) -> {
          if (option.startsWith(PROPERTIES_PREFIX)) {
            String name = option.substring(PROPERTIES_PREFIX.length());
            boolean namesClass =
                name.equals(SaslConfigs.SASL_JAAS_CONFIG) || name.endsWith(".class");
            values.put(
                name,
                namesClass ? USUAL_PACKAGE.matcher(value).replaceFirst(BUNDLED_PACKAGE) : value);
          }
        });
    return new KafkaProperties(Map.copyOf(values));
  }

  @Override
  public String toString() {
    return values.keySet().toString();
  }
}
