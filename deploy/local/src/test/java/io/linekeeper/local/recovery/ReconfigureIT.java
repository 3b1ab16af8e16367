package io.linekeeper.local.recovery;

import static io.linekeeper.local.e2e.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.linekeeper.job.Topology;
import io.linekeeper.job.config.JobConfig;
import io.linekeeper.job.kafka.SubmissionIds;
import io.linekeeper.local.EmbeddedBroker;
import io.linekeeper.local.e2e.EndToEnd;
import io.linekeeper.local.e2e.Feed;
import io.linekeeper.local.e2e.Job;
import io.linekeeper.local.e2e.Mirror;
import io.linekeeper.local.e2e.Route;
import io.linekeeper.local.e2e.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A savepoint restores under a configuration other than the one that took it. */
@EndToEnd
class ReconfigureIT {
  @Test
  void feedsMayBeAddedRemovedAndChangedAcrossARescale(Scenario scenario) throws IOException {
    Feed removed = scenario.feed("removed", Route.SPORTRADAR_PUSH);
    Feed odds = scenario.feed("narrowed-odds", Route.SHARPAPI_SSE);
    Feed lines = scenario.feed("narrowed-lines", Route.UNABATED_SSE);
    Feed rotated = scenario.feed("rotated", Route.UNABATED_SSE);
    Feed moved = scenario.feed("moved", Route.SHARPAPI_WEBSOCKET, "odds", "ev");
    List<Feed> before = List.of(removed, odds, lines, rotated, moved);
    Job job = scenario.submit();
    scenario.simulator().move(10);
    before.forEach(feed -> feed.mirror().awaitLive());
    String savepoint = job.stopWithSavepoint();

    scenario.flink("parallelism.default", 3);
    scenario.removeFeed(removed.name());
    Feed added = scenario.feed("added", Route.SPORTRADAR_PUSH);
    odds.with("filters", Map.of("sportsbook", firstBook(odds)));
    lines.with("filters", Map.of("marketSourceIds", 1));
    Files.writeString(rotated.keyFile(), "rotated-key");
    scenario.feed(moved.name(), Route.SHARPAPI_SSE, "odds");
    job = scenario.restore(savepoint);

    List.of(added, rotated, moved).forEach(feed -> feed.mirror().assertTrueAndForward());
    assertHoldsOnly(odds, "sportsbook", firstBook(odds));
    assertHoldsOnly(lines, "marketSourceId", "1");
    for (Mirror retired : List.of(removed.mirror(), moved.mirror("ev"))) {
      assertThat(retired.lastStatus().path("state").asText()).isEqualTo("retired");
    }

    savepoint = job.stopWithSavepoint();
    scenario.flink("parallelism.default", 2);
    scenario.feed(removed.name(), Route.SPORTRADAR_PUSH).provider().step(20);
    List.of(odds, lines).forEach(feed -> feed.keys().remove("filters"));
    scenario.restore(savepoint);

    removed.mirror().assertTrueAndForward();
    List.of(odds, lines).forEach(feed -> feed.mirror().assertTrue());
  }

  @Test
  void theDeliveryMayChangeAtASavepointOrACheckpoint(Scenario scenario) throws IOException {
    Mirror odds = scenario.feed(Route.SHARPAPI_WEBSOCKET).mirror();
    Job job = scenario.submit();
    scenario.simulator().move(50);
    odds.awaitLive();

    job = scenario.kafka("delivery", "exactly-once").restore(job.stopWithSavepoint());
    odds.awaitLive();
    job = scenario.kafka("delivery", "at-least-once").restore(job.stopWithSavepoint());
    odds.awaitLive();
    job.cancel();
    job = scenario.kafka("delivery", "exactly-once").restore(job.lastCheckpoint());
    odds.awaitLive();
    job.cancel();
    scenario.kafka("delivery", "at-least-once").restore(job.lastCheckpoint());

    odds.assertTrueAndForward();
  }

  /** A broker forgets a transactional id after a week, and another cluster never knew it. */
  @Test
  void anExactlyOnceSavepointRestoresWhereItsTransactionsAreUnknown(Scenario scenario)
      throws IOException {
    scenario.kafka("delivery", "exactly-once");
    Mirror odds = scenario.feed(Route.SHARPAPI_WEBSOCKET).mirror();
    String savepoint;
    try (EmbeddedBroker other = EmbeddedBroker.start(scenario.folder().resolve("kafka"), 0)) {
      JobConfig config = scenario.config();
      JobConfig elsewhere =
          config.withKafka(config.kafka().withBootstrapServers(other.bootstrapServers()));
      Job job =
          scenario.submit(
              elsewhere, null, env -> Topology.build(env, elsewhere, SubmissionIds.next(), null));
      scenario.simulator().move(200);
      await("a stream").until(() -> odds.feed().provider().openStreams() == 1);
      job.awaitCheckpoint();
      savepoint = job.stopWithSavepoint();
    }

    scenario.restore(savepoint);

    odds.assertTrueAndForward();
  }

  private static String firstBook(Feed odds) {
    return odds.provider().table("odds").values().stream()
        .map(row -> row.required("sportsbook").asText())
        .min(Comparator.naturalOrder())
        .orElseThrow();
  }

  private static void assertHoldsOnly(Feed feed, String field, String value) {
    Map<String, JsonNode> published = Mirror.table(feed.mirror().settledRecords());
    String channel = feed.route().mainChannel();
    Map<String, JsonNode> wanted = feed.provider().table(channel);
    assertThat(wanted.values().removeIf(row -> !row.path(field).asText().equals(value))).isTrue();
    assertThat(wanted).isNotEmpty();
    List<String> differences =
        feed.provider().call((provider, nowMs) -> provider.differences(channel, wanted, published));
    assertThat(differences).isEmpty();
  }
}
