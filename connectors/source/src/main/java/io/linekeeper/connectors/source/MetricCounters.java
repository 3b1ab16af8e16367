package io.linekeeper.connectors.source;

import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.connectors.source.connection.Counters;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.ThreadSafeSimpleCounter;

/** Counts into Flink's metrics, with the reason as a label. Any thread may add. */
public final class MetricCounters implements Counters {
  private final MetricGroup group;
  private final Map<String, Map<String, Counter>> byMetricAndReason = new ConcurrentHashMap<>();

  public MetricCounters(MetricGroup group) {
    this.group = group;
  }

  /** The group that labels a topic's metrics. */
  public static MetricGroup groupOf(MetricGroup operator, TopicId topic) {
    return operator.addGroup("feed", topic.feed()).addGroup("channel", topic.channel());
  }

  @Override
  public void add(String metric, String reason) {
    byMetricAndReason
        .computeIfAbsent(metric, unused -> new ConcurrentHashMap<>())
        .computeIfAbsent(
            reason,
            unused ->
                (reason.isEmpty() ? group : group.addGroup("reason", reason))
                    .counter(metric, new ThreadSafeSimpleCounter()))
        .inc();
  }
}
