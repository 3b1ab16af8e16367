package io.linekeeper.job.guard;

import static io.linekeeper.job.config.FlinkOptions.MAX_PARALLELISM;
import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.GapReason;
import io.linekeeper.connectors.api.Scope;
import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.schema.Shards;
import io.linekeeper.schema.event.Event;
import io.linekeeper.schema.event.ShardEvent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RouterTest {
  private static final TopicId TOPIC = new TopicId("nba-odds", "odds");

  /** Savepoints find their rows by these keys. */
  @Test
  void stateKeysNeverChange() {
    assertThat(Router.stateKeys(TOPIC))
        .startsWith("nba-odds.odds#0#8")
        .extracting(key -> Integer.valueOf(key.substring(key.lastIndexOf('#') + 1)))
        .containsExactly(8, 16, 11, 9, 31, 23, 16, 11, 80, 12, 45, 36, 4, 56, 0, 40);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 4, 8, 16})
  void everyTopicsShardsSpreadEvenlyOverSubtasks(int parallelism) {
    for (int feed = 0; feed < 100; feed++) {
      int[] shards = new int[parallelism];
      for (String key : Router.stateKeys(new TopicId("feed" + feed, "odds"))) {
        shards[
            KeyGroupRangeAssignment.assignKeyToParallelOperator(
                key, MAX_PARALLELISM, parallelism)]++;
      }
      // Where the subtasks do not divide the shards, a shard on a border may fall to either side.
      int slack = Shards.COUNT % parallelism == 0 ? 0 : 1;
      assertThat(Arrays.stream(shards))
          .allSatisfy(
              count ->
                  assertThat(count)
                      .isBetween(
                          Shards.COUNT / parallelism - slack, Shards.COUNT / parallelism + slack));
    }
  }

  @Test
  void aMarkerOrAGapGoesToEveryShardAndARejectToOne() {
    List<ShardEvent> routed = new ArrayList<>();
    Router router = new Router();

    router.route(new Event.End(TOPIC, 1, Scope.WHOLE, true, 0), routed::add);
    assertThat(routed).extracting(ShardEvent::stateKey).containsExactly(Router.stateKeys(TOPIC));

    router.route(
        new Event.Gap(TOPIC, 1, Scope.WHOLE, GapReason.CONNECT, "Lost.", 1, true), routed::add);
    assertThat(routed).hasSize(2 * Shards.COUNT);

    router.route(new Event.Reject(TOPIC, 1, "unreadable", "Bad.", ""), routed::add);
    assertThat(routed).hasSize(2 * Shards.COUNT + 1);
  }
}
