package io.linekeeper.connectors.source.connection;

import java.time.Instant;
import java.time.temporal.ChronoUnit;

/**
 * When a halted connection is tried again: after a minute, and then twice as long each time, up to
 * ten minutes. Only the status stores a halt, so after a failover it is taken up from there.
 */
final class HaltSchedule {
  private static final long FIRST_WAIT_MS = 60_000;
  private static final long LONGEST_WAIT_MS = 10 * 60_000;

  /**
   * A monthly quota is spread over ten months, so that tries take only a tenth of it: at 1,000
   * requests a month, they end up 7.2 hours apart.
   */
  private static final long QUOTA_SPREAD_MS = 10 * 30 * 86_400_000L;

  private static final String TRYING = " Trying again now.";

  private final long longestWaitMs;
  private String cause = "";
  private long waitMs;
  private long retryAtMs;

  HaltSchedule(long requestsPerMonth) {
    longestWaitMs = Math.max(LONGEST_WAIT_MS, QUOTA_SPREAD_MS / Math.max(1, requestsPerMonth));
  }

  /** A halt that follows soon on a try is the same trouble, even if a stream was open between. */
  void halted(String detail, long nowMs) {
    boolean recurs = nowMs - retryAtMs <= LONGEST_WAIT_MS;
    waitMs = Math.min(longestWaitMs, Math.max(FIRST_WAIT_MS, recurs ? 2 * waitMs : 0));
    retryAtMs = nowMs + waitMs;
    cause = detail;
  }

  /**
   * Takes up the halt of a status that was written before a failover.
   *
   * @param nextTryAtMs zero if a try was under way
   */
  void restore(String detail, long nextTryAtMs, long nowMs) {
    String ending = nextTryAtMs == 0 ? TRYING : announcement(nextTryAtMs);
    int length = detail.length() - (detail.endsWith(ending) ? ending.length() : 0);
    halted(detail.substring(0, length), nowMs);
    if (nextTryAtMs > 0) {
      retryAtMs = Math.min(nextTryAtMs, nowMs + longestWaitMs);
      waitMs = Math.max(waitMs, retryAtMs - nowMs);
    }
  }

  long nextTryAtMs() {
    return retryAtMs;
  }

  void reset() {
    waitMs = 0;
  }

  boolean isDue(long nowMs) {
    return nowMs >= retryAtMs;
  }

  String whileWaiting() {
    return cause + announcement(retryAtMs);
  }

  private static String announcement(long nextTryAtMs) {
    Instant at = Instant.ofEpochMilli(nextTryAtMs).truncatedTo(ChronoUnit.SECONDS);
    return " The next try is at " + at + ", or at a resync.";
  }

  String whileTrying() {
    return cause + TRYING;
  }
}
