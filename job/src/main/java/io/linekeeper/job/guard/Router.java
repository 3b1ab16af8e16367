package io.linekeeper.job.guard;

import static io.linekeeper.job.config.FlinkOptions.MAX_PARALLELISM;

import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.schema.Shards;
import io.linekeeper.schema.event.Batch;
import io.linekeeper.schema.event.Emitted;
import io.linekeeper.schema.event.Event;
import io.linekeeper.schema.event.ShardEvent;
import java.util.HashMap;
import java.util.List;
import java.util.function.Consumer;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.util.Collector;

/**
 * Sends each batch of rows to its shard, evidence, rejects and a replay's statuses to one shard,
 * and every other event to all shards.
 */
public final class Router implements FlatMapFunction<Emitted, ShardEvent> {
  private static final long serialVersionUID = 1L;

  /** The shard through which what concerns the whole topic reaches the supervisor or rejects. */
  static final int REPORTING_SHARD = 0;

  private final HashMap<TopicId, String[]> stateKeys = new HashMap<>();

  @Override
  public void flatMap(Emitted emitted, Collector<ShardEvent> out) {
    route(emitted.event(), out::collect);
  }

  public void route(Event event, Consumer<ShardEvent> out) {
    String[] keys = stateKeys.computeIfAbsent(event.topic(), Router::stateKeys);
    if (event instanceof Event.Rows rows) {
      for (Batch batch : rows.batches()) {
        out.accept(
            new ShardEvent(keys[batch.shard()], batch.shard(), rows.withBatches(List.of(batch))));
      }
    } else if (event instanceof Event.Evidence
        || event instanceof Event.Reject
        || event instanceof Event.Published) {
      out.accept(new ShardEvent(keys[REPORTING_SHARD], REPORTING_SHARD, event));
    } else {
      for (int shard = 0; shard < Shards.COUNT; shard++) {
        out.accept(new ShardEvent(keys[shard], shard, event));
      }
    }
  }

  /**
   * Sixteen hashed keys would spread badly over subtasks, so each shard takes the first salt that
   * puts it in its own sixteenth of the key groups. Stored state is found by these keys.
   */
  static String[] stateKeys(TopicId topic) {
    String[] keys = new String[Shards.COUNT];
    for (int shard = 0; shard < Shards.COUNT; shard++) {
      int salt = 0;
      do {
        keys[shard] = topic + "#" + shard + "#" + salt++;
      } while (KeyGroupRangeAssignment.assignToKeyGroup(keys[shard], MAX_PARALLELISM)
              * Shards.COUNT
              / MAX_PARALLELISM
          != shard);
    }
    return keys;
  }
}
