package io.linekeeper.local.recovery;

import static io.linekeeper.local.e2e.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.linekeeper.local.e2e.Cluster;
import io.linekeeper.local.e2e.EndToEnd;
import io.linekeeper.local.e2e.Feed;
import io.linekeeper.local.e2e.Job;
import io.linekeeper.local.e2e.Mirror;
import io.linekeeper.local.e2e.Route;
import io.linekeeper.local.e2e.Scenario;
import io.linekeeper.simulator.Json;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Kafka is ahead of the restored state, behind it, or holds what the job never wrote. */
@EndToEnd
class ReadBackIT {
  /** Anchors are 20 s apart, and one's offsets are saved at the next. */
  private static final long TWO_ANCHORS_MS = 43_000;

  @Test
  void changesAfterTheLastCheckpointAreTakenBackAfterAKill() throws Exception {
    try (Cluster cluster = Cluster.start();
        Scenario scenario = new Scenario(cluster)) {
      // So that the only checkpoints are those that this test asks for.
      scenario.flink("execution.checkpointing.interval", "1 h");
      scenario.flink("execution.checkpointing.min-pause", "1 h");
      List<Feed> feeds = Ghosts.feeds(scenario);
      Job job = scenario.submit();
      checkpointWhile(job, () -> feeds.forEach(feed -> feed.mirror().awaitLive()));
      String lastCheckpoint = job.lastCheckpoint();
      List<Ghosts> ghosts = feeds.stream().map(Ghosts::new).toList();
      assertThat(job.lastCheckpoint()).isEqualTo(lastCheckpoint);

      cluster.replaceTaskManager(() -> ghosts.forEach(Ghosts::takeBack));

      checkpointWhile(job, () -> ghosts.forEach(Ghosts::assertGone));
    }
  }

  @Test
  void closingLinesThatAreReplayedAfterAKillAreNotAppendedAgain() throws Exception {
    try (Cluster cluster = Cluster.start();
        Scenario scenario = new Scenario(cluster)) {
      scenario.flink("execution.checkpointing.interval", "1 h");
      scenario.flink("execution.checkpointing.min-pause", "1 h");
      Feed feed = scenario.feed(Route.SHARPAPI_WEBSOCKET, "odds", "closing_line");
      Mirror closing = feed.mirror("closing_line");
      Runnable capture =
          () ->
              feed.provider().call((provider, nowMs) -> provider.create(closing.channel(), nowMs));
      Job job = scenario.submit();
      checkpointWhile(job, () -> feed.mirrors().forEach(Mirror::awaitLive));
      for (int i = 0; i < 5; i++) {
        capture.run();
      }
      await("the closing lines").until(() -> closing.records().size() == 5);

      // Only a replay can bring this one, and it brings the other five first.
      cluster.replaceTaskManager(capture);

      checkpointWhile(
          job,
          () ->
              assertThat(closing.settledRecords())
                  .map(record -> Json.parse(record.value()).required("row"))
                  .containsExactlyInAnyOrderElementsOf(
                      feed.provider().table(closing.channel()).values()));
    }
  }

  @ParameterizedTest(name = "{0}, from an old savepoint: {1}")
  @CsvSource({"at-least-once, true", "exactly-once, true", "at-least-once, false"})
  void whatTheStateNeverKnewIsTakenBack(String delivery, boolean restore, Scenario scenario)
      throws IOException {
    List<Feed> feeds = Ghosts.feeds(scenario.kafka("delivery", delivery));
    Job job = scenario.submit();
    feeds.forEach(feed -> feed.mirror().awaitLive());
    String savepoint = restore ? job.savepoint(SavepointFormatType.CANONICAL) : null;
    feeds.forEach(feed -> feed.provider().step(30));
    List<Ghosts> ghosts = feeds.stream().map(Ghosts::new).toList();
    job.cancel();
    ghosts.forEach(Ghosts::takeBack);

    scenario.restore(savepoint);

    ghosts.forEach(Ghosts::assertGone);
  }

  @Test
  void savedOffsetsSkipWhatTheCheckpointHoldsAndNothingElse(Scenario scenario) throws Exception {
    List<Feed> feeds = Ghosts.feeds(scenario);
    Mirror odds = feeds.get(0).mirror();
    Job job = scenario.submit();
    feeds.forEach(feed -> feed.mirror().awaitLive());
    scenario.write(odds.topic(), "before-the-offsets", null);
    feeds.forEach(feed -> feed.provider().step(30));
    odds.awaitLiveAfter(System.currentTimeMillis() + TWO_ANCHORS_MS);
    feeds.forEach(feed -> feed.provider().step(30));
    scenario.write(odds.topic(), "after-the-offsets", null);
    List<Ghosts> ghosts = feeds.stream().map(Ghosts::new).toList();
    job.awaitCheckpoint();
    job.cancel();
    ghosts.forEach(Ghosts::takeBack);

    scenario.restore(job.lastCheckpoint());

    ghosts.forEach(Ghosts::assertGone);
    assertThat(scenario.awaitRejects(1)).singleElement().asString().contains("after-the-offsets");
  }

  @ParameterizedTest(name = "{0}, under the running job: {1}")
  @CsvSource({"at-least-once, false", "at-least-once, true", "exactly-once, true"})
  void deletedTopicsAreFilledAgain(String delivery, boolean running, Scenario scenario)
      throws Exception {
    List<Feed> feeds = Ghosts.feeds(scenario.kafka("delivery", delivery));
    Job job = scenario.submit();
    feeds.forEach(feed -> feed.mirror().awaitLive());
    String savepoint = running ? null : job.stopWithSavepoint();

    try (Admin admin = scenario.cluster().admin()) {
      admin.deleteTopics(feeds.stream().map(feed -> feed.mirror().topic()).toList()).all().get();
      await("the deletion")
          .until(
              () ->
                  running
                      || !admin.listTopics().names().get().contains(feeds.get(0).mirror().topic()));
    }
    long deletedAtMs = System.currentTimeMillis();
    if (!running) {
      scenario.restore(savepoint);
    }

    feeds.forEach(feed -> feed.mirror().awaitLeftLiveAndReturned(deletedAtMs));
    scenario.watchAfresh();
    feeds.forEach(feed -> feed.mirror().assertTrueAndForward());
  }

  @Test
  void aTopicThatIsReplacedBeforeItWasEverLiveIsNotCalledLive(Scenario scenario) throws Exception {
    Feed feed = scenario.feed(Route.SHARPAPI_SSE);
    Mirror odds = feed.mirror();
    try (Valve valve = HeldPhases.holdSnapshot(feed);
        Admin admin = scenario.cluster().admin()) {

      Job job = scenario.submit();
      await("part of a snapshot").until(() -> !scenario.watcher().records(odds.topic()).isEmpty());
      job.awaitCheckpoint();

      assertThat(odds.statuses()).noneMatch(Mirror::isLive);
      admin.deleteTopics(List.of(odds.topic())).all().get();
      NewTopic again =
          new NewTopic(odds.topic(), 2, (short) 1).configs(Map.of("cleanup.policy", "compact"));
      admin.createTopics(List.of(again)).all().get();
      valve.open();

      JsonNode first = odds.awaitLiveAfter(0);
      scenario.watchAfresh();
      assertThat(feed.provider().differences("odds", Mirror.table(odds.recordsCoveredBy(first))))
          .isEmpty();
    }
  }

  @Test
  void foreignRecordsAndMalformedRequestsAreReportedAndSkipped(Scenario scenario) throws Exception {
    Feed feed = scenario.feed(Route.SHARPAPI_SSE);
    Mirror odds = feed.mirror();
    Job job = scenario.submit();
    String key = odds.assertTrue().keySet().iterator().next();
    String savepoint = job.stopWithSavepoint();
    scenario.write(odds.topic(), key, "{\"row\":{\"odds_american\":1}}");
    scenario.write(odds.topic(), "stranger", "{\"row\":{}}");
    scenario.write(scenario.prefix() + ".status", "stranger", "not a status");

    job = scenario.restore(savepoint);
    odds.awaitLive();
    List<String> malformed =
        Arrays.asList(
            "not JSON", "[]", "{\"feed\":\"other\"}", "{\"feed\":\"sharpapi\",\"id\":1}", null);
    for (String request : malformed) {
      scenario.write(scenario.prefix() + ".repairs", feed.name(), request);
    }

    List<String> rejects = scenario.awaitRejects(2 + malformed.size());
    assertThat(rejects).filteredOn(reject -> reject.contains("foreign-record")).hasSize(2);
    assertThat(rejects)
        .filteredOn(reject -> reject.contains("repair-request"))
        .hasSameSizeAs(malformed)
        .allMatch(reject -> reject.startsWith("{\"feed\":\"\",\"channel\":\"\","));
    assertThat(odds.assertTrue()).containsKey(key).doesNotContainKey("stranger");
    assertThat(job.graph().getFailureInfo()).isNull();
  }

  private static void checkpointWhile(Job job, Runnable waiting) {
    CompletableFuture<Void> done =
        CompletableFuture.runAsync(waiting, task -> new Thread(task, "waiting").start());
    await("checkpoints")
        .forever()
        .pollInterval(Duration.ofMillis(500))
        .until(
            () -> {
              job.flink().cluster().triggerCheckpoint(job.id()).exceptionally(e -> null).join();
              return done.isDone();
            });
    done.join();
  }
}
