package io.linekeeper.local.recovery;

import static io.linekeeper.local.e2e.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.linekeeper.job.config.KafkaSettings;
import io.linekeeper.job.kafka.Sinks;
import io.linekeeper.job.kafka.TopicReader;
import io.linekeeper.local.EmbeddedBroker;
import io.linekeeper.local.e2e.Cluster;
import io.linekeeper.local.e2e.Feed;
import io.linekeeper.local.e2e.Job;
import io.linekeeper.local.e2e.Mirror;
import io.linekeeper.local.e2e.Route;
import io.linekeeper.local.e2e.Scenario;
import io.linekeeper.local.e2e.Watcher.Seen;
import io.linekeeper.simulator.Json;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * The broker restarts, which gives every partition a new leader epoch. Some logs lose acknowledged
 * records meanwhile, as in an unclean election, and grow past their old ends before a job looks.
 */
@Execution(ExecutionMode.CONCURRENT)
class LeaderChangeIT {
  @Test
  void aCutLogEndsTrustAndAnIntactOneCostsNoReload() throws Exception {
    try (Cluster cluster = Cluster.start();
        Run cutWhileRunning = new Run(cluster);
        Run cutWhileStopped = new Run(cluster);
        Run intactWhileRunning = new Run(cluster);
        Run intactWhileStopped = new Run(cluster)) {
      List<Run> cut = List.of(cutWhileRunning, cutWhileStopped);
      List<Run> intact = List.of(intactWhileRunning, intactWhileStopped);
      List<Run> stopped = List.of(cutWhileStopped, intactWhileStopped);
      for (Run run : cut) {
        run.noteTheLogs();
      }
      Stream.concat(cut.stream(), intact.stream()).forEach(Run::changeARow);
      stopped.forEach(Run::stop);
      // No lookup shows this, as none shows a row that was lost just after the last of them.
      intactWhileRunning.removeARowBehindTheJob();

      cluster.broker().stop();
      for (Run run : cut) {
        run.cutTheLogs();
      }
      try (EmbeddedBroker hidden = EmbeddedBroker.start(cluster.folder().resolve("kafka"), 0)) {
        for (Run run : cut) {
          run.regrowTheLogs(hidden);
        }
      }
      long backAtMs = System.currentTimeMillis();
      cluster.broker().restart();
      stopped.forEach(Run::restore);

      cut.forEach(run -> run.assertTrueAtTheFirstLiveAfter(backAtMs));
      assertThat(cutWhileRunning.job.hasRestarted()).isTrue();
      intact.forEach(Run::assertEndsTrueWithNoReload);
      assertThat(intactWhileRunning.job.hasRestarted()).isFalse();
    }
  }

  /** One job with one quiet feed, whose stream would resume and so never repeat a lost change. */
  private static final class Run implements AutoCloseable {
    private final Scenario scenario;
    private final Feed feed;
    private final Mirror odds;
    private final Map<Path, Long> logSizes = new HashMap<>();
    private final List<ConsumerRecord<byte[], byte[]>> survivors = new ArrayList<>();
    private Job job;
    private String savepoint;

    Run(Cluster cluster) throws IOException {
      scenario =
          new Scenario(cluster)
              .kafka("partitions", 1)
              .flink("execution.checkpointing.interval", "1 s");
      feed = scenario.feed(Route.SHARPAPI_WEBSOCKET).with("audit-interval", "off");
      odds = feed.mirror();
      job = scenario.submit();
    }

    void noteTheLogs() throws IOException {
      odds.assertTrue();
      try (TopicReader reader = new TopicReader(scenario.config().kafka(), List.of(odds.topic()))) {
        reader.readToEnd(survivors::add);
      }
      for (Path file : partitionFiles()) {
        if (file.toString().endsWith(".log")) {
          logSizes.put(file, Files.size(file));
        }
      }
    }

    void changeARow() {
      odds.awaitLiveAfter(0);
      ObjectNode price = Json.object().put("odds_american", 9_900);
      feed.provider()
          .run(
              (provider, nowMs) ->
                  provider.update("odds", aKey(provider.table("odds")), price, nowMs));
      odds.assertTrue();
    }

    void removeARowBehindTheJob() throws Exception {
      scenario.write(odds.topic(), aKey(feed.provider().table("odds")), null);
    }

    void stop() {
      savepoint = job.stopWithSavepoint();
    }

    void restore() {
      job = scenario.restore(savepoint);
    }

    /** The broker makes the indexes and the producers' state again from what is left. */
    void cutTheLogs() throws IOException {
      for (Path file : partitionFiles()) {
        if (logSizes.containsKey(file)) {
          try (FileChannel log = FileChannel.open(file, StandardOpenOption.WRITE)) {
            assertThat(log.size()).isGreaterThan(logSizes.get(file));
            log.truncate(logSizes.get(file));
          }
        } else if (file.toString().matches(".*(index|snapshot)")) {
          Files.delete(file);
        }
      }
    }

    /** Appends the job's own records once more, so that only the leader epoch shows the cut. */
    void regrowTheLogs(EmbeddedBroker broker) throws Exception {
      KafkaSettings kafka =
          scenario.config().kafka().withBootstrapServers(broker.bootstrapServers());
      try (KafkaProducer<byte[], byte[]> producer = Sinks.producer(kafka)) {
        for (ConsumerRecord<byte[], byte[]> old : survivors) {
          producer
              .send(
                  new ProducerRecord<>(
                      old.topic(), 0, old.timestamp(), old.key(), old.value(), old.headers()))
              .get();
        }
      }
    }

    void assertTrueAtTheFirstLiveAfter(long atMs) {
      long end = odds.awaitLiveAfter(atMs).path("endOffsets").get(0).asLong();
      List<Seen> covered =
          scenario.read(odds.topic()).stream().filter(record -> record.offset() < end).toList();
      assertThat(feed.provider().differences("odds", Mirror.table(covered))).isEmpty();
    }

    void assertEndsTrueWithNoReload() {
      await("the true rows")
          .until(
              () -> feed.provider().differences("odds", Mirror.table(scenario.read(odds.topic()))),
              List::isEmpty);
      odds.assertTrue();
      // A feed that stays quiet for long earns an early audit by REST, which reloads nothing.
      assertThat(feed.streamRequests().stream().skip(1))
          .allMatch(request -> request.parameter("from_seq") != null);
    }

    @Override
    public void close() {
      scenario.close();
    }

    private List<Path> partitionFiles() throws IOException {
      return List.of(
          FileUtils.listDirectory(
              scenario.cluster().folder().resolve("kafka").resolve(odds.topic() + "-0")));
    }

    private static String aKey(Map<String, JsonNode> table) {
      return table.keySet().iterator().next();
    }
  }
}
