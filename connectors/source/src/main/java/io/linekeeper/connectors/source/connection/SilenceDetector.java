package io.linekeeper.connectors.source.connection;

/** When one stream has been heard from, and so whether its present silence is ominous. */
final class SilenceDetector {
  /** The shortest silence that counts. A pause of the network or of a JVM is usually shorter. */
  private static final long BUSY_QUIET_MS = 5_000;

  /** Leaves a ping most of that time for its answer. */
  private static final long PING_AFTER_MS = 1_500;

  /** A pause is remembered for one to two of these. */
  private static final long MEMORY_MS = 15_000;

  /** What a stall has held up arrives within this time of the first frame after it. */
  private static final long BURST_MS = 1_000;

  /** The first few frames of a stream say nothing of its rhythm. */
  private static final int BURSTS_FOR_A_RHYTHM = 3;

  private final long longestQuietMs;
  private final long openedAtMs;
  private long frameAtMs;
  private long heardAtMs;
  private long pingedAtMs;
  private boolean answersPings;
  private long longestPauseMs;
  private long earlierPauseMs;
  private long pausesSinceMs;
  private long bursts;
  private long burstAtMs;
  private long beforeBurstMs;

  SilenceDetector(long longestQuietMs, long openedAtMs) {
    this.longestQuietMs = longestQuietMs;
    this.openedAtMs = openedAtMs;
    frameAtMs = openedAtMs;
    heardAtMs = openedAtMs;
    pausesSinceMs = openedAtMs;
    burstAtMs = openedAtMs;
    beforeBurstMs = openedAtMs;
  }

  /** Call it as anything arrives, before it is read. */
  void heard(long nowMs) {
    if (nowMs - burstAtMs >= BURST_MS) {
      bursts++;
      burstAtMs = nowMs;
      beforeBurstMs = heardAtMs;
    }
    heardAtMs = nowMs;
  }

  /** What arrived was data or a heartbeat. */
  void frame(long nowMs) {
    if (nowMs - pausesSinceMs >= MEMORY_MS) {
      pausesSinceMs = nowMs;
      earlierPauseMs = longestPauseMs;
      longestPauseMs = 0;
    }
    longestPauseMs = Math.max(longestPauseMs, nowMs - frameAtMs);
    frameAtMs = nowMs;
  }

  /** What arrived was the answer to a ping. */
  void pong() {
    answersPings = true;
  }

  /** The frame that has just arrived was not yet on its way at this time. */
  long madeAfterMs() {
    return beforeBurstMs;
  }

  long openedAtMs() {
    return openedAtMs;
  }

  /** True once for each stretch of quiet. */
  boolean isPingDue(long nowMs) {
    boolean due = nowMs - Math.max(heardAtMs, pingedAtMs) >= PING_AFTER_MS;
    pingedAtMs = due ? nowMs : pingedAtMs;
    return due;
  }

  boolean isSilent(long nowMs) {
    if (nowMs - frameAtMs > longestQuietMs) {
      return true;
    }
    if (answersPings) {
      return nowMs - heardAtMs > BUSY_QUIET_MS;
    }
    return bursts >= BURSTS_FOR_A_RHYTHM
        && nowMs - frameAtMs
            > Math.max(BUSY_QUIET_MS, 2 * Math.max(longestPauseMs, earlierPauseMs));
  }
}
