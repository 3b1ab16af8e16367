package io.linekeeper.sql;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;

/** The options of {@code 'connector' = 'linekeeper'}. */
public final class LinekeeperConnectorOptions {
  /** What a table holds. */
  public enum ScanContent {
    /** The providers' own rows. */
    ROWS,
    /** Neutral prices that may be acted on. */
    PRICES
  }

  /** Options with this prefix go to Kafka's clients without it. */
  public static final String PROPERTIES_PREFIX = "properties.";

  public static final ConfigOption<List<String>> TOPIC =
      ConfigOptions.key("topic")
          .stringType()
          .asList()
          .noDefaultValue()
          .withDescription("Data topics, with semicolons between them.");

  public static final ConfigOption<String> BOOTSTRAP_SERVERS =
      ConfigOptions.key(PROPERTIES_PREFIX + "bootstrap.servers")
          .stringType()
          .noDefaultValue()
          .withDescription("Kafka's brokers, with commas between them.");

  public static final ConfigOption<ScanContent> SCAN_CONTENT =
      ConfigOptions.key("scan.content")
          .enumType(ScanContent.class)
          .defaultValue(ScanContent.ROWS)
          .withDescription("Whether the table holds the providers' rows, or neutral prices.");

  public static final ConfigOption<Duration> SCAN_STARTUP_TIMEOUT =
      ConfigOptions.key("scan.startup.timeout")
          .durationType()
          .defaultValue(Duration.ofMinutes(1))
          .withDescription(
              "How long a new query waits for its topics and their statuses before it fails."
                  + " Once it has found them, it waits out any outage.");

  public static final ConfigOption<Map<String, String>> BOOKS =
      ConfigOptions.key("books")
          .mapType()
          .defaultValue(Map.of())
          .withDescription(
              "Corrections to the tables of books, each as"
                  + " 'books.unabated:108' = 'sporttrade/exchange'.");

  private LinekeeperConnectorOptions() {}
}
