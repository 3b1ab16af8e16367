package io.linekeeper.local.e2e;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.linekeeper.job.Topology;
import io.linekeeper.job.config.JobConfig;
import io.linekeeper.job.kafka.Topics;
import io.linekeeper.job.state.Savepoints;
import io.linekeeper.local.e2e.Watcher.Seen;
import io.linekeeper.simulator.Json;
import io.linekeeper.simulator.sharpapi.SharpApiFault;
import io.linekeeper.simulator.sportradar.SportradarFault;
import io.linekeeper.simulator.unabated.UnabatedFault;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

@EndToEnd
class ReplayIT {
  private static final long JOURNALS_END = Long.MAX_VALUE;

  /** A connection's clock gives each event an instant of its own, and so can be this far ahead. */
  private static final long CLOCK_LEAD_MS = 25;

  /** What a consumer can see of a record, apart from its place. */
  private record Published(long timestamp, String value) {}

  @Test
  void aReplayGivesEachKeyTheRecordsOfTheOriginalRun(Scenario scenario) throws IOException {
    List<Feed> feeds = everyProvider(scenario);
    Job job = scenario.submit();
    scenario.simulator().move(40);
    mirrors(feeds).forEach(Mirror::awaitLive);
    String savepoint = job.savepoint(SavepointFormatType.NATIVE);
    long savedAtMs = System.currentTimeMillis();
    feeds.get(0).provider().inject(SharpApiFault.DROPPED_FRAMES);
    feeds.get(1).provider().inject(UnabatedFault.GAP);
    feeds.get(2).provider().inject(SportradarFault.SESSION_FORGOTTEN);
    feeds.forEach(feed -> feed.provider().step(100));
    Mirror.assertTrueAndForward(mirrors(feeds));
    long halfwayMs = System.currentTimeMillis();
    feeds.get(0).mirror().awaitHeard();
    feeds.forEach(feed -> feed.provider().step(100));
    Mirror.assertTrueAndForward(mirrors(feeds));
    job.stopWithSavepoint();
    switchOffProviders(scenario, feeds);

    replay(scenario, savepoint, "first", JOURNALS_END);
    scenario.flink("parallelism.default", 2);
    replay(scenario, savepoint, "second", JOURNALS_END);
    replay(scenario, savepoint, "half", halfwayMs);

    for (Mirror mirror : mirrors(feeds)) {
      List<Seen> original = scenario.read(mirror.topic());
      List<Seen> first = replayed(mirror, "first");
      assertThat(Mirror.table(first)).isEqualTo(Mirror.table(original));
      Map<String, List<Published>> replayed = byKey(first);
      byKey(original)
          .forEach(
              (key, all) -> {
                List<Published> again = replayed.getOrDefault(key, List.of());
                long since = all.stream().filter(one -> one.timestamp() > savedAtMs).count();
                assertThat(again.size()).as(key).isBetween((int) since, all.size());
                assertThat(again).isEqualTo(all.subList(all.size() - again.size(), all.size()));
              });
      assertThat(byKey(replayed(mirror, "second"))).isEqualTo(replayed);
      assertThat(byKey(replayed(mirror, "half")))
          .isEqualTo(byKey(first.stream().filter(one -> one.timestamp() <= halfwayMs).toList()));
    }
    assertThat(replayed(feeds.get(0).mirror(), "half"))
        .hasSizeLessThan(replayed(feeds.get(0).mirror(), "first").size());
  }

  @Test
  void aReplayTellsWhatAConsumerHeldAndTrustedAtEachMoment(Scenario scenario) throws IOException {
    List<Feed> feeds = everyProvider(scenario);
    Mirror odds = feeds.get(0).mirror();
    Mirror lines = feeds.get(1).mirror();
    Job job = scenario.submit();
    scenario.simulator().move(40);
    mirrors(feeds).forEach(Mirror::awaitLive);
    long triggeredAtMs = System.currentTimeMillis();
    String savepoint = job.savepoint(SavepointFormatType.NATIVE);
    long savedAtMs = Savepoints.takenAtMs(savepoint);
    long liveAtMs =
        Patience.await("a trusted moment")
            .until(
                () ->
                    firstMoment(
                        lines, savedAtMs + CLOCK_LEAD_MS, seen -> seen.state().equals("live")),
                Optional::isPresent)
            .orElseThrow();
    long faultsAtMs = System.currentTimeMillis();
    feeds.get(0).provider().inject(SharpApiFault.RESTART);
    feeds.get(1).provider().inject(UnabatedFault.CLOCKS_DISAGREE);
    feeds.get(2).provider().inject(SportradarFault.SESSION_FORGOTTEN);
    odds.awaitLeftLiveAndReturned(faultsAtMs);
    // On a loaded machine, a gap can pass with no status that is still valid.
    long partlyAtMs =
        Patience.await("a partly trusted moment")
            .until(() -> partlyTrustedInAGap(lines), Optional::isPresent)
            .orElseThrow();
    Mirror.assertTrueAndForward(mirrors(feeds));
    job.stopWithSavepoint();
    for (Mirror mirror : mirrors(feeds)) {
      mirror.awaitStatus("the stop", status -> status.path("reason").asText().equals("stopped"));
    }
    switchOffProviders(scenario, feeds);

    scenario.flink("parallelism.default", 2);
    replay(scenario, savepoint, "whole", JOURNALS_END);
    for (Mirror mirror : mirrors(feeds)) {
      List<Seen> rows = replayed(mirror, "whole");
      List<Seen> statuses = replayedStatuses(mirror, "whole");
      assertThat(statuses).allMatch(status -> status.timestamp() >= triggeredAtMs);
      for (Seen status : statusesSeen(mirror, savedAtMs + CLOCK_LEAD_MS)) {
        long atMs = status.timestamp();
        assertThat(Moment.at(rows, statuses, atMs))
            .as(status.value())
            .isEqualTo(seenAt(mirror, atMs));
      }
      statuses.forEach(status -> assertEndOffsetsFit(status, rows, savedAtMs));
    }

    // A replay that ends at a moment is read to its end, as a consumer reads a live topic.
    long downAtMs = firstMoment(odds, faultsAtMs, seen -> seen.trusted().isEmpty()).orElseThrow();
    Map<String, Long> moments = Map.of("live", liveAtMs, "partly", partlyAtMs, "down", downAtMs);
    moments.forEach(
        (name, atMs) -> {
          replay(scenario, savepoint, name, atMs);
          for (Mirror mirror : mirrors(feeds)) {
            assertThat(Moment.of(replayed(mirror, name), replayedStatuses(mirror, name), atMs))
                .as("%s, %s", name, mirror.topic())
                .isEqualTo(seenAt(mirror, atMs));
          }
        });
  }

  @Test
  void acrossARestartAReplayHoldsWhatAConsumerDid(Scenario scenario) throws IOException {
    List<Feed> feeds = everyProvider(scenario);
    Job job = scenario.submit();
    mirrors(feeds).forEach(Mirror::awaitLive);
    String savepoint = job.savepoint(SavepointFormatType.NATIVE);
    scenario.simulator().move(40);
    job.awaitCheckpoint();
    feeds.forEach(feed -> feed.provider().step(50));
    job.cancel();
    feeds.forEach(feed -> feed.provider().step(50));
    long restartedAtMs = System.currentTimeMillis();
    Job restarted = scenario.restore(job.lastCheckpoint());
    Mirror.assertTrueAndForward(mirrors(feeds));
    restarted.stopWithSavepoint();
    switchOffProviders(scenario, feeds);

    replay(scenario, savepoint, "again", JOURNALS_END);

    for (Mirror mirror : mirrors(feeds)) {
      assertThat(Mirror.table(replayed(mirror, "again")))
          .isEqualTo(Mirror.table(scenario.read(mirror.topic())));
      List<Seen> statuses = replayedStatuses(mirror, "again");
      assertThat(statuses).noneMatch(status -> status.value().contains("journal-hole"));
      List<Seen> rows = replayed(mirror, "again");
      for (Seen status : statusesSeen(mirror, restartedAtMs)) {
        if (Mirror.givesTrust(Json.parse(status.value()))) {
          long atMs = status.timestamp();
          assertThat(Moment.at(rows, statuses, atMs))
              .as(status.value())
              .isEqualTo(seenAt(mirror, atMs));
        }
      }
      assertThat(statuses)
          .anyMatch(
              status ->
                  status.timestamp() > restartedAtMs && Mirror.isLive(Json.parse(status.value())));
    }
  }

  @Test
  void afterARunWithNoJournalAReplayTrustsNothing(Scenario scenario) throws IOException {
    Feed feed = scenario.feed(Route.SHARPAPI_SSE);
    Job job = scenario.submit();
    feed.mirror().awaitLive();
    String first = job.stopWithSavepoint();
    job = scenario.kafka("journal-retention", "off").restore(first);
    feed.provider().step(10);
    feed.mirror().assertTrue();
    String second = job.stopWithSavepoint();
    scenario.kafka("journal-retention", "1d").restore(second);
    feed.mirror().awaitLive();

    replay(scenario, first, "holed", JOURNALS_END);

    assertThat(replayedStatuses(feed.mirror(), "holed"))
        .last()
        .extracting(Seen::value)
        .asString()
        .contains("journal-hole");
  }

  @Test
  void aReplayThatWouldDoHarmOrLackRowsIsRefused(Scenario scenario) throws Exception {
    Feed feed = scenario.feed(Route.SHARPAPI_SSE);
    Job job = scenario.submit();
    feed.mirror().awaitLive();
    long beforeMs = System.currentTimeMillis() - 1;
    String savepoint = job.savepoint(SavepointFormatType.NATIVE);
    feed.provider().step(10);
    feed.mirror().assertTrue();
    job.cancel();

    assertThatThrownBy(() -> submit(scenario, savepoint, scenario.prefix(), JOURNALS_END))
        .hasMessageContaining("production topics");
    assertThatThrownBy(() -> replay(scenario, job.lastCheckpoint(), "lacking", JOURNALS_END))
        .hasMessageContaining("It is a checkpoint");
    assertThatThrownBy(() -> replay(scenario, savepoint, "early", beforeMs))
        .hasMessageContaining("after --until");
    replay(scenario, savepoint, "used", JOURNALS_END);
    assertThatThrownBy(() -> replay(scenario, savepoint, "used", JOURNALS_END))
        .hasMessageContaining("already has records");

    expireAllButTheJournalsLastRecord(scenario);
    assertThat(submit(scenario, savepoint, scenario.prefix() + "-late", JOURNALS_END).awaitEnd())
        .hasValueSatisfying(
            failure -> assertThat(failure).contains("no longer reaches the savepoint of feed"));
    assertThat(replayed(feed.mirror(), "late")).isEmpty();
  }

  private static List<Feed> everyProvider(Scenario scenario) throws IOException {
    return List.of(
        scenario.feed(Route.SHARPAPI_WEBSOCKET, "odds", "ev"),
        scenario.feed(Route.UNABATED_SSE, "lines", "events"),
        scenario.feed(Route.SPORTRADAR_PUSH));
  }

  private static List<Mirror> mirrors(List<Feed> feeds) {
    return feeds.stream().flatMap(feed -> feed.mirrors().stream()).toList();
  }

  private static void switchOffProviders(Scenario scenario, List<Feed> feeds) throws IOException {
    scenario.stopSimulator();
    for (Feed feed : feeds) {
      Files.delete(feed.keyFile());
    }
  }

  private static void replay(Scenario scenario, String savepoint, String name, long untilMs) {
    assertThat(submit(scenario, savepoint, scenario.prefix() + "-" + name, untilMs).awaitEnd())
        .isEmpty();
  }

  private static Job submit(Scenario scenario, String savepoint, String prefix, long untilMs) {
    JobConfig config = scenario.config();
    return scenario.submit(
        config, savepoint, env -> Topology.buildReplay(env, config, prefix, untilMs));
  }

  private static List<Seen> replayed(Mirror original, String name) {
    Scenario scenario = original.feed().scenario();
    return scenario.read(
        original.topic().replace(scenario.prefix(), scenario.prefix() + "-" + name));
  }

  private static List<Seen> replayedStatuses(Mirror original, String name) {
    Scenario scenario = original.feed().scenario();
    String prefix = scenario.prefix() + "-" + name;
    String key = original.topic().replace(scenario.prefix(), prefix);
    return scenario.read(prefix + ".status").stream().filter(one -> one.key().equals(key)).toList();
  }

  /** Those that the consumer which watched the original run was given after this time. */
  private static List<Seen> statusesSeen(Mirror mirror, long afterMs) {
    Scenario scenario = mirror.feed().scenario();
    return scenario.watcher().records(scenario.prefix() + ".status").stream()
        .filter(status -> status.key().equals(mirror.topic()) && status.timestamp() > afterMs)
        .toList();
  }

  private static Moment seenAt(Mirror mirror, long atMs) {
    return Moment.at(mirror.records(), statusesSeen(mirror, 0), atMs);
  }

  /** When the first status after that time came with which the consumer's view passed the test. */
  private static Optional<Long> firstMoment(Mirror mirror, long afterMs, Predicate<Moment> test) {
    List<Seen> statuses = statusesSeen(mirror, 0);
    List<Seen> rows = mirror.records();
    return statuses.stream()
        .map(Seen::timestamp)
        .filter(atMs -> atMs > afterMs && test.test(Moment.at(rows, statuses, atMs)))
        .findFirst();
  }

  private static Optional<Long> partlyTrustedInAGap(Mirror lines) {
    long gapAtMs = System.currentTimeMillis();
    lines.feed().provider().inject(UnabatedFault.GAP);
    lines.awaitLeftLiveAndReturned(gapAtMs);
    return firstMoment(
        lines,
        gapAtMs,
        seen -> !seen.trusted().isEmpty() && seen.trusted().size() < seen.envelopes().size());
  }

  /** They stand just beyond the rows of the status's own time. */
  private static void assertEndOffsetsFit(Seen status, List<Seen> rows, long savedAtMs) {
    JsonNode json = Json.parse(status.value());
    JsonNode ends = json.required("endOffsets");
    assertThat(ends).hasSize(Mirror.givesTrust(json) ? 2 : 0);
    if (!ends.isEmpty()) {
      List<Seen> covered =
          rows.stream().filter(row -> row.offset() < ends.get(row.partition()).asLong()).toList();
      assertThat(covered).hasSize(ends.valueStream().mapToInt(JsonNode::asInt).sum());
      assertThat(Moment.upTo(covered, status.timestamp()).size())
          .isEqualTo(Moment.upTo(rows, status.timestamp()).size());
      assertThat(covered)
          .allMatch(
              row -> row.timestamp() <= Math.max(status.timestamp(), savedAtMs + CLOCK_LEAD_MS));
    }
  }

  private static Map<String, List<Published>> byKey(List<Seen> records) {
    return records.stream()
        .collect(
            groupingBy(
                Seen::key,
                mapping(record -> new Published(record.timestamp(), record.value()), toList())));
  }

  private static void expireAllButTheJournalsLastRecord(Scenario scenario) throws Exception {
    String journal = new Topics(scenario.config().kafka()).journal();
    List<Seen> records = scenario.read(journal);
    Seen last = records.get(records.size() - 1);
    try (Admin admin = scenario.cluster().admin()) {
      admin
          .deleteRecords(
              Map.of(
                  new TopicPartition(journal, last.partition()),
                  RecordsToDelete.beforeOffset(last.offset())))
          .all()
          .get();
    }
  }
}
