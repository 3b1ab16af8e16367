package io.linekeeper.connectors.source.connection;

import java.util.function.LongSupplier;

/** A connection's time: it never runs backward, and no two scans or ticks share an instant. */
final class ConnectionClock {
  private static final long MAX_LEAD_MS = 20;

  private final LongSupplier clockMs;
  private long lastMs;

  ConnectionClock(LongSupplier clockMs) {
    this.clockMs = clockMs;
  }

  long now() {
    lastMs = Math.max(lastMs, clockMs.getAsLong());
    return lastMs;
  }

  /** The last time given, with no look at the clock. */
  long last() {
    return lastMs;
  }

  /** A time later than every one given so far, so that "after the gap" needs no tie-break. */
  long next() {
    lastMs = Math.max(lastMs + 1, clockMs.getAsLong());
    return lastMs;
  }

  /** As {@link #cut}, for what can come by the thousand and so must not push the time far ahead. */
  long cutUnlessAhead() {
    return now() - clockMs.getAsLong() < MAX_LEAD_MS ? cut() : lastMs;
  }

  /** A time that nothing after it shares, so that "received up to this time" is exact. */
  long cut() {
    long atMs = now();
    lastMs = atMs + 1;
    return atMs;
  }
}
