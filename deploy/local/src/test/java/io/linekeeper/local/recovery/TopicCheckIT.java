package io.linekeeper.local.recovery;

import static io.linekeeper.local.e2e.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.linekeeper.local.e2e.EndToEnd;
import io.linekeeper.local.e2e.Feed;
import io.linekeeper.local.e2e.Job;
import io.linekeeper.local.e2e.Mirror;
import io.linekeeper.local.e2e.Route;
import io.linekeeper.local.e2e.Scenario;
import io.linekeeper.local.e2e.Watcher.Seen;
import java.util.Iterator;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A running job compares its topics with the held rows. */
@EndToEnd
class TopicCheckIT {
  @ParameterizedTest(name = "{0}, by {1}")
  @CsvSource({"at-least-once, resync", "exactly-once, audit"})
  void whatSomeoneElseWroteOrRemovedIsMended(String delivery, String by, Scenario scenario)
      throws Exception {
    Feed feed = scenario.kafka("delivery", delivery).feed(Route.UNABATED_SSE);
    feed.with("audit-interval", by.equals("audit") ? "3 s" : "off");
    Mirror lines = feed.mirror();
    Job job = scenario.submit();
    Map<String, JsonNode> rows = lines.assertTrue();
    Iterator<String> keys = rows.keySet().iterator();

    scenario.write(lines.topic(), keys.next(), "{\"row\":{\"price\":1}}");
    scenario.write(lines.topic(), keys.next(), null);
    scenario.write(lines.topic(), "stranger", "{\"row\":{}}");
    if (by.equals("resync")) {
      feed.resync();
    }

    assertThat(scenario.awaitRejects(3)).allMatch(reject -> reject.contains("foreign-record"));
    await("the true rows").until(() -> Mirror.table(scenario.read(lines.topic())), rows::equals);
    assertThat(lines.assertTrue()).isEqualTo(rows);
    assertThat(job.hasRestarted()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"at-least-once", "exactly-once"})
  void checksOfABusyTopicThatIsRightWriteNothingAndCostNoTrust(String delivery, Scenario scenario)
      throws Exception {
    scenario.kafka("delivery", delivery).flink("parallelism.default", 2);
    Feed feed = scenario.feed(Route.SHARPAPI_WEBSOCKET).with("audit-interval", "1 s");
    Mirror odds = feed.mirror();
    scenario.submit();
    scenario.simulator().move(100);
    odds.awaitLive();
    long liveAtMs = System.currentTimeMillis();

    // The job has no such key, so the record is only reported, and by each check again.
    scenario.write(odds.topic(), "stranger", null);
    scenario.awaitRejects(4);

    odds.assertTrueAndForward();
    assertThat(odds.records())
        .filteredOn(record -> record.value() != null)
        .map(Seen::value)
        .doesNotHaveDuplicates();
    assertThat(odds.statusesWrittenSince(liveAtMs))
        .allMatch(
            status -> Mirror.isLive(status) || status.get("reason").asText().equals("lagging"));
  }
}
