package io.linekeeper.local.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.local.e2e.EndToEnd;
import io.linekeeper.local.e2e.Scenario;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;

/** The Java example, on topics that the test writes so as to reach each of its conditions. */
@EndToEnd
class LivePricesIT {
  private static final String PRICE = "'offerable':true,'row':{'odds_american':110}";

  /** The client is a jar or a folder of classes, as the build has it. */
  private static final Pattern LIBRARY =
      Pattern.compile(
          ".*(kafka-clients|lz4-java|slf4j-api|jackson-|linekeeper-client)[^/]*\\.jar|.*/client(/.*)?");

  private static final long HOUR_MS = 3_600_000;

  private KafkaProducer<String, String> producer;
  private String topic;
  private String statusTopic;

  /** Runs it from source, with only the libraries that it says it needs. */
  static Program start(Scenario scenario, String topic) throws IOException {
    String libraries =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
            .filter(LIBRARY.asMatchPredicate())
            .collect(Collectors.joining(File.pathSeparator));
    return Program.start(
        scenario.folder(),
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-XX:TieredStopAtLevel=1",
        "-cp",
        libraries,
        Shipped.path("examples/LivePrices.java").toString(),
        scenario.cluster().broker().bootstrapServers(),
        topic);
  }

  @Test
  void itActsOnlyOnLiveUnexpiredRowsReadUpToTheEndOffsets(Scenario scenario) throws Exception {
    topic = scenario.prefix() + ".feed.odds";
    statusTopic = scenario.prefix() + ".status";
    Map<String, Object> broker =
        Map.of("bootstrap.servers", scenario.cluster().broker().bootstrapServers());
    try (Admin admin = Admin.create(broker)) {
      short replicas = 1;
      admin
          .createTopics(
              List.of(new NewTopic(topic, 1, replicas), new NewTopic(statusTopic, 1, replicas)))
          .all()
          .get();
    }
    try (var opened = new KafkaProducer<>(broker, new StringSerializer(), new StringSerializer());
        Program consumer = start(scenario, topic)) {
      producer = opened;
      row("a", PRICE);
      row("suspended", PRICE.replace("true", "false"));
      row("expired", "'expiresAt':1," + PRICE);
      row("stale", PRICE.replace("{", "{'sportsbook':'quiet',"));
      status("live", 4, HOUR_MS);
      consumer.awaitLastLine("live: 1 offerable prices");

      status("syncing", 4, HOUR_MS);
      consumer.awaitLastLine("not live");

      int saidBefore = consumer.lines().size();
      status("live", 8, HOUR_MS);
      row("b", PRICE);
      row("c", PRICE);
      row("d", PRICE);
      row("e", PRICE);
      consumer.awaitLastLine("live: 5 offerable prices");
      assertThat(consumer.lines()).hasSize(saidBefore + 1);

      row("a", null);
      consumer.awaitLastLine("live: 4 offerable prices");

      // The newest status counts, also where it ends sooner than the one before.
      status("live", 9, 1_000);
      consumer.awaitLastLine("not live");
    }
  }

  private void row(String key, String fields) throws Exception {
    String envelope =
        fields == null ? null : "{'key':'%s',%s}".formatted(key, fields).replace('\'', '"');
    producer.send(new ProducerRecord<>(topic, key, envelope)).get();
  }

  private void status(String state, long endOffset, long validMs) throws Exception {
    String status =
        "{\"provider\":\"sharpapi\",\"state\":\"%s\",\"endOffsets\":[%d],\"validUntil\":%d,\"staleBooks\":[\"quiet\"]}"
            .formatted(state, endOffset, System.currentTimeMillis() + validMs);
    producer.send(new ProducerRecord<>(statusTopic, topic, status)).get();
  }
}
