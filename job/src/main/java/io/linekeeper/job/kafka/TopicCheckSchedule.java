package io.linekeeper.job.kafka;

import java.time.Duration;
import java.util.List;

/**
 * When one data topic is next compared with the held rows: at an interval, on request, and after a
 * change of leader, which may have lost rows that no lookup had yet seen.
 */
final class TopicCheckSchedule {
  private static final long RETRY_MS = 10_000;

  private final long intervalMs;
  private long dueAtMs;
  private List<Integer> seenEpochs;
  private List<Integer> begunEpochs;
  private List<Integer> checkedEpochs;

  /** It starts from a read-back, which counts as a check. */
  TopicCheckSchedule(Duration interval, List<Integer> leaderEpochs, long nowMs) {
    intervalMs = interval.toMillis();
    dueAtMs = nowMs + intervalMs;
    seenEpochs = leaderEpochs;
    begunEpochs = leaderEpochs;
    checkedEpochs = leaderEpochs;
  }

  /** Asks for a check that covers all that has been received until now. */
  void request(long nowMs) {
    dueAtMs = nowMs;
  }

  void see(List<Integer> leaderEpochs, long nowMs) {
    if (!leaderEpochs.equals(seenEpochs)) {
      seenEpochs = leaderEpochs;
      request(nowMs);
    }
  }

  long dueAtMs() {
    return dueAtMs;
  }

  void begin(long nowMs) {
    begunEpochs = seenEpochs;
    dueAtMs = nowMs + intervalMs;
  }

  void end(boolean complete, long nowMs) {
    if (complete) {
      checkedEpochs = begunEpochs;
    } else {
      dueAtMs = Math.min(dueAtMs, nowMs + RETRY_MS);
    }
  }

  /** The leaders under which the topic is known to lack nothing. */
  List<Integer> checkedEpochs() {
    return checkedEpochs;
  }
}
