package io.linekeeper.connectors.source;

import io.linekeeper.connectors.api.Connection;
import io.linekeeper.connectors.api.Feed;
import io.linekeeper.schema.state.Split;
import java.io.Serializable;
import org.apache.flink.metrics.MetricGroup;

/** Starts one reader's runners, and owns what they share. */
interface SplitRunners {

  /** Travels in the job graph. */
  interface Factory extends Serializable {
    SplitRunners create(MetricGroup metrics);
  }

  SplitRunner start(Feed feed, Connection connection, Split split, Runnable onAvailable);

  default void close() {}
}
