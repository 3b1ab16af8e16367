package io.linekeeper.job.operator;

import io.linekeeper.job.supervisor.Supervisor;
import io.linekeeper.schema.message.Status;
import java.util.function.ToLongFunction;
import org.apache.flink.metrics.MetricGroup;
import org.jspecify.annotations.Nullable;

/** A topic's status as gauges. The state expires by the wall clock, as it does for a consumer. */
final class StatusMetrics {
  private StatusMetrics() {}

  static void register(MetricGroup group, Supervisor supervisor) {
    long startedAtMs = System.currentTimeMillis();
    for (Status.State state : Status.State.values()) {
      group
          .addGroup("state", state.word())
          .gauge("inState", () -> stateOf(supervisor.status()) == state ? 1 : 0);
    }
    group.gauge(
        "secondsSinceFrame",
        () -> {
          Status status = supervisor.status();
          return (System.currentTimeMillis()
                  - Math.max(startedAtMs, status == null ? 0 : status.lastFrameAt()))
              / 1000.0;
        });
    group.gauge("lastRepairSeconds", () -> supervisor.lastRepairMs() / 1000.0);
    count(group, "unprovenScopes", supervisor, status -> status.proof().unprovenScopes().size());
    count(group, "doubts", supervisor, status -> status.counts().doubts());
    count(group, "discardedUpdates", supervisor, status -> status.counts().discarded());
    count(group, "correctedRows", supervisor, status -> status.counts().corrected());
  }

  private static void count(
      MetricGroup group, String name, Supervisor supervisor, ToLongFunction<Status> count) {
    group.gauge(
        name,
        () -> {
          Status status = supervisor.status();
          return status == null ? 0L : count.applyAsLong(status);
        });
  }

  private static Status.State stateOf(@Nullable Status status) {
    return status == null || status.isExpired(System.currentTimeMillis())
        ? Status.State.DOWN
        : status.state();
  }
}
