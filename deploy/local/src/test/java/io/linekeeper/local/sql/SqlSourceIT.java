package io.linekeeper.local.sql;

import static io.linekeeper.local.e2e.Patience.await;
import static io.linekeeper.local.sql.WrittenTopic.HOUR_MS;
import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.local.Ports;
import io.linekeeper.local.e2e.EndToEnd;
import io.linekeeper.local.e2e.Scenario;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Queries on topics that the tests write. Without a primary key the source keeps whole rows. */
@EndToEnd
class SqlSourceIT {
  private static final String COLUMNS = "`key` STRING, `row` STRING, readSince TIMESTAMP_LTZ(3)";
  private static final String PRIMARY_KEY = ", PRIMARY KEY (`key`) NOT ENFORCED";
  private static final String QUERY =
      "SELECT `key`, JSON_VALUE(`row`, '$.odds_american') AS price, readSince FROM t";

  @ParameterizedTest
  @ValueSource(strings = {"", PRIMARY_KEY})
  void whatIsRemovedOrLosesTrustOrExpiresIsRetracted(String key, Scenario scenario)
      throws Exception {
    try (WrittenTopic topic = new WrittenTopic(scenario);
        SqlTable table = new SqlTable(scenario.cluster(), "key")) {
      topic.put("a", 110);
      topic.put("b", 120);
      topic.status("live", HOUR_MS);
      table.start(new Configuration(), topic.definition(COLUMNS + key), QUERY);
      table.awaitColumn("price", Map.of("a", "110", "b", "120"));

      topic.put("a", 111);
      topic.remove("b");
      table.awaitColumn("price", Map.of("a", "111"));

      topic.status("syncing", HOUR_MS);
      table.awaitColumn("price", Map.of());
      topic.status("live", HOUR_MS);
      table.awaitColumn("price", Map.of("a", "111"));

      // No record announces either expiry.
      topic.put("c", 130);
      table.awaitColumn("price", Map.of("a", "111", "c", "130"));
      topic.put("c", 130, "\"expiresAt\":" + (System.currentTimeMillis() + 500) + ",");
      table.awaitColumn("price", Map.of("a", "111"));
      topic.status("live", 500);
      table.awaitColumn("price", Map.of());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", PRIMARY_KEY})
  void aRestoreRetractsEverythingThoughKafkaIsAwayAndTheParallelismHasChanged(
      String key, Scenario scenario) throws Exception {
    try (WrittenTopic topic = new WrittenTopic(scenario);
        SqlTable table = new SqlTable(scenario.cluster(), "key")) {
      topic.put("a", 110);
      topic.put("b", 120);
      topic.status("live", HOUR_MS);
      table.start(parallelism(2), topic.definition(COLUMNS + key), QUERY);
      table.awaitColumn("price", Map.of("a", "110", "b", "120"));
      String savepoint = table.job().stopWithSavepoint();

      // Kafka's client cannot even be made with this address, as when a name no longer resolves.
      String away = SqlTable.definition(COLUMNS + key, "127.0.0.1:port", topic.name, "");
      table.start(from(savepoint, 3), away, QUERY);
      table.awaitColumn("price", Map.of());
      savepoint = table.job().stopWithSavepoint();

      topic.remove("a");
      table.takeChanges();
      table.start(from(savepoint, 2), topic.definition(COLUMNS + key), QUERY);
      table.awaitColumn("price", Map.of("b", "120"));
      assertThat(table.takeChanges()).hasSize(1);
    }
  }

  @Test
  void rowsOfOtherColumnsAreRefusedRatherThanLeftBehind(Scenario scenario) throws Exception {
    try (WrittenTopic topic = new WrittenTopic(scenario);
        SqlTable table = new SqlTable(scenario.cluster(), "key")) {
      topic.put("a", 110);
      topic.status("live", HOUR_MS);
      table.start(new Configuration(), topic.definition("`key` STRING"), "SELECT * FROM t");
      table.awaitColumn("key", Map.of("a", "a"));

      table.start(
          from(table.job().stopWithSavepoint(), 1),
          topic.definition("`key` STRING, `row` STRING"),
          "SELECT * FROM t");

      assertThat(table.job().awaitEnd().orElseThrow())
          .contains("emitted with the columns [key]", "start without the savepoint");
    }
  }

  @Test
  void readSinceTellsTheRowsThatAFailoverWithNoCheckpointHasLeft(Scenario scenario)
      throws Exception {
    Configuration restarts =
        new Configuration()
            .set(RestartStrategyOptions.RESTART_STRATEGY, "fixed-delay")
            .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_DELAY, Duration.ZERO);
    try (WrittenTopic topic = new WrittenTopic(scenario);
        SqlTable table = new SqlTable(scenario.cluster(), "key")) {
      topic.put("a", 110);
      topic.put("b", 120);
      topic.status("live", HOUR_MS);
      table.start(restarts, topic.definition(COLUMNS), QUERY);
      table.awaitColumn("price", Map.of("a", "110", "b", "120"));
      Instant first = table.rows().get("a").getFieldAs("readSince");

      table.failAtNextChange();
      topic.remove("a");

      await("the row that is left to come again")
          .until(() -> first.isBefore(table.rows().get("b").getFieldAs("readSince")));
      Row left = table.rows().get("a");
      assertThat(left.getField("readSince")).isEqualTo(first);
    }
  }

  @Test
  void aNewQueryFailsOnAWrongTopicOrAddress(Scenario scenario) {
    String brokers = scenario.cluster().broker().bootstrapServers();
    String topic = scenario.prefix() + ".feed.typo";

    assertThat(failureOf(scenario, brokers, topic, ""))
        .contains(topic + " was not found within 'scan.startup.timeout'", "does not exist");
    assertThat(failureOf(scenario, brokers, "odds", "")).contains("Write PREFIX.FEED.CHANNEL");
    assertThat(failureOf(scenario, Ports.HOST + ":port", topic, ""))
        .contains("refuses the table's properties", "bootstrap.servers");
  }

  @Test
  void aMalformedLoginIsNamedWithoutItsPassword(Scenario scenario) {
    String login =
        """
        , 'properties.security.protocol' = 'SASL_PLAINTEXT', 'properties.sasl.mechanism' = 'PLAIN',
        'properties.sasl.jaas.config' = 'org.apache.kafka.common.security.plain.PlainLoginModule \
        required username=a password=two marker;'""";

    assertThat(failureOf(scenario, scenario.cluster().broker().bootstrapServers(), "a.b.c", login))
        .contains("sasl.jaas.config is malformed")
        .doesNotContain("marker");
  }

  private static String failureOf(Scenario scenario, String brokers, String topic, String options) {
    String definition =
        SqlTable.definition(COLUMNS, brokers, topic, ", 'scan.startup.timeout' = '0 s'" + options);
    try (SqlTable table = new SqlTable(scenario.cluster(), "key")) {
      return table.start(new Configuration(), definition, QUERY).job().awaitEnd().orElseThrow();
    }
  }

  private static Configuration parallelism(int subtasks) {
    return new Configuration().set(CoreOptions.DEFAULT_PARALLELISM, subtasks);
  }

  private static Configuration from(String savepoint, int subtasks) {
    return parallelism(subtasks).set(StateRecoveryOptions.SAVEPOINT_PATH, savepoint);
  }
}
