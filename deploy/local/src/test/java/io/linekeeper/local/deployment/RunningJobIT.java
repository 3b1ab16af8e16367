package io.linekeeper.local.deployment;

import static io.linekeeper.local.e2e.Patience.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.JsonSchema;
import io.linekeeper.job.config.KafkaSettings;
import io.linekeeper.job.kafka.Sinks;
import io.linekeeper.local.EmbeddedFlink;
import io.linekeeper.local.deployment.Pushgateway.Series;
import io.linekeeper.local.e2e.Cluster;
import io.linekeeper.local.e2e.EndToEnd;
import io.linekeeper.local.e2e.Feed;
import io.linekeeper.local.e2e.Mirror;
import io.linekeeper.local.e2e.Route;
import io.linekeeper.local.e2e.Scenario;
import io.linekeeper.local.e2e.Watcher.Seen;
import io.linekeeper.simulator.Json;
import io.linekeeper.simulator.TransportFault;
import io.linekeeper.simulator.sharpapi.SharpApiFault;
import io.linekeeper.simulator.unabated.UnabatedFault;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.util.IOUtils;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** One job goes through some faults and comes to rest. Each test reads what it has put out. */
@EndToEnd
class RunningJobIT {
  private static final String OPERATOR = "flink_taskmanager_job_task_operator_";

  private static Pushgateway gateway;
  private static EmbeddedFlink flink;
  private static Scenario scenario;
  private static Mirror odds;
  private static List<Mirror> mirrors;

  /** Reporters belong to a cluster, so this job shares only the broker. */
  @BeforeAll
  static void runThroughFaults(Scenario shared) throws IOException {
    gateway = new Pushgateway();
    flink =
        EmbeddedFlink.start(gateway.reporterOptions().set(TaskManagerOptions.NUM_TASK_SLOTS, 2), 0);
    scenario = new Scenario(new Cluster(shared.folder(), shared.cluster().broker(), flink));
    Feed sharp = scenario.feed("nba-odds", Route.SHARPAPI_WEBSOCKET, "odds", "ev");
    Feed lines = scenario.feed(Route.UNABATED_SSE, "lines", "events");
    Feed plays = scenario.feed(Route.SPORTRADAR_PUSH).with("requests-per-month", 5_000);
    odds = sharp.mirror();
    mirrors = Stream.of(sharp, lines, plays).flatMap(feed -> feed.mirrors().stream()).toList();
    scenario.submit();
    scenario.simulator().move(40);
    mirrors.forEach(Mirror::awaitLive);

    sharp.provider().inject(SharpApiFault.SLOW_CONSUMER);
    plays.provider().inject(TransportFault.GARBAGE_FRAME);
    lines.provider().inject(UnabatedFault.OUT_OF_ORDER);
    lines.provider().inject(UnabatedFault.SUCCESS_FALSE);
    lines.provider().inject(UnabatedFault.GAP);
    mirrors.forEach(Mirror::awaitLive);
    spoilAndResync(lines.mirror());
    scenario.simulator().pause();
    await("a suspended price")
        .until(
            () -> {
              sharp.provider().step(20);
              return offerableOdds().count() < trueOdds().size();
            });
    odds.assertTrue();
  }

  @AfterAll
  static void stop() throws Exception {
    IOUtils.closeAll(scenario, flink, gateway);
  }

  @Test
  void everyMetricAndLabelInTheRulesAndTheDashboardIsReported() {
    await("the metrics").untilAsserted(() -> Queries.assertAllFindSeries(gateway.series()));
  }

  @Test
  void everyMetricOfOursIsInTheManualAndTheStandardOnesMove() throws IOException {
    String manual = Files.readString(Shipped.path("../docs/operations.md"));

    assertThat(gateway.series().stream().map(Series::name).distinct())
        .filteredOn(name -> name.startsWith(OPERATOR + "feed_"))
        .isNotEmpty()
        .allSatisfy(name -> assertThat(manual).contains("`" + name.replace(OPERATOR, "") + "`"));
    await("the source's metrics")
        .untilAsserted(
            () -> {
              assertThat(List.of("numRecordsIn", "numBytesIn", "numRecordsInErrors"))
                  .allSatisfy(name -> assertThat(ofSource(name)).isPositive());
              assertThat(List.of("pendingBytes", "sourceIdleTime", "currentEmitEventTimeLag"))
                  .allSatisfy(name -> assertThat(ofSource(name)).isNotNegative());
            });
  }

  @Test
  void eachTopicReportsOneStateUnderItsOwnName() {
    await("every topic's state")
        .untilAsserted(
            () ->
                assertThat(gateway.series())
                    .filteredOn(series -> series.name().endsWith("_inState") && series.value() == 1)
                    .map(Series::labels)
                    .map(is -> is.get("feed") + " " + is.get("channel") + " " + is.get("state"))
                    .containsExactlyInAnyOrderElementsOf(
                        mirrors.stream()
                            .map(topic -> topic.feed().name() + " " + topic.channel() + " live")
                            .toList()));
  }

  @Test
  void everyRecordFitsItsSchema() {
    mirrors.forEach(mirror -> assertFits("envelope", mirror.topic()));
    for (String name : List.of("status", "repairs", "rejects")) {
      assertFits(name, scenario.prefix() + "." + name);
    }
    assertThat(Shipped.topicSchema("repairs").validate(Json.parse("{\"feed\":\"a\"}"))).isEmpty();
  }

  @Test
  void theJavaExampleActsOnTheOfferablePrices() throws IOException {
    try (Program consumer = LivePricesIT.start(scenario, odds.topic())) {
      consumer.awaitLastLine("live: " + offerableOdds().count() + " offerable prices");
    }
  }

  @Test
  void theKcatExampleShowsEveryEnvelope() throws Exception {
    Program.assumeInstalled("kcat");

    List<String> shown =
        Program.run(
            scenario.folder(),
            Shipped.path("examples/envelopes.sh").toString(),
            scenario.cluster().broker().bootstrapServers(),
            odds.topic());

    assertThat(shown)
        .anyMatch(line -> line.contains("\t{\"feed\":\"nba-odds\""))
        .containsExactlyInAnyOrderElementsOf(
            odds.settledRecords().stream()
                .map(record -> record.key() + "\t" + Objects.toString(record.value(), "NULL"))
                .toList());
  }

  /**
   * Empties the topic behind the job's back, so that the check which a resync brings rewrites it.
   */
  private static void spoilAndResync(Mirror mirror) {
    KafkaSettings kafka = scenario.config().kafka();
    try (KafkaProducer<byte[], byte[]> producer = Sinks.producer(kafka)) {
      for (String key : Mirror.table(mirror.settledRecords()).keySet()) {
        var unused = producer.send(new ProducerRecord<>(mirror.topic(), key.getBytes(UTF_8), null));
      }
      producer.flush();
      byte[] resync = ("{\"feed\":\"" + mirror.feed().name() + "\"}").getBytes(UTF_8);
      var unused = producer.send(new ProducerRecord<>(scenario.prefix() + ".repairs", resync));
    }
  }

  /** The schemas allow for fields to come, so this also checks that they know today's. */
  private static void assertFits(String schemaName, String topic) {
    JsonSchema schema = Shipped.topicSchema(schemaName);
    JsonNode known = schema.getSchemaNode().get("properties");
    List<Seen> records =
        await(topic).until(() -> scenario.watcher().records(topic), seen -> !seen.isEmpty());
    for (Seen record : records) {
      if (record.value() != null) {
        JsonNode value = Json.parse(record.value());
        assertThat(schema.validate(value)).as(record.value()).isEmpty();
        assertThat(value.fieldNames()).toIterable().allMatch(known::has);
      }
    }
  }

  private static double ofSource(String metric) {
    return gateway.series().stream()
        .filter(series -> series.name().equals(OPERATOR + metric))
        .filter(series -> series.labels().get("operator_name").equals("Source: Feeds"))
        .mapToDouble(Series::value)
        .max()
        .orElse(-1);
  }

  private static Collection<JsonNode> trueOdds() {
    return odds.feed().provider().table("odds").values();
  }

  private static Stream<JsonNode> offerableOdds() {
    return trueOdds().stream().filter(row -> row.path("is_active").asBoolean(true));
  }
}
