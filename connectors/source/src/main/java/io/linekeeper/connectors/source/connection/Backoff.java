package io.linekeeper.connectors.source.connection;

import java.util.random.RandomGenerator;

/** Waits that double from one second to thirty, each cut by up to half at random. */
final class Backoff {
  private static final long FIRST_MS = 1_000;
  private static final long LONGEST_MS = 30_000;

  private final RandomGenerator random;
  private long ceilingMs = FIRST_MS;

  Backoff(RandomGenerator random) {
    this.random = random;
  }

  long nextDelayMs() {
    long delayMs = random.nextLong(ceilingMs / 2, ceilingMs + 1);
    ceilingMs = Math.min(2 * ceilingMs, LONGEST_MS);
    return delayMs;
  }

  void reset() {
    ceilingMs = FIRST_MS;
  }
}
