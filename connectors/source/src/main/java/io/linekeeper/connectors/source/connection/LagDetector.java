package io.linekeeper.connectors.source.connection;

import io.linekeeper.connectors.api.Version;
import io.linekeeper.schema.event.Event;
import java.util.HashSet;
import java.util.Set;

/**
 * Whether one stream has fallen behind, by the provider's own times on its changes. Such a stream
 * is never silent, and yet nothing that it has given is current. Only a stream that has once been
 * on time is judged, so a clock that is simply wrong costs nothing.
 */
final class LagDetector {
  private static final long LATE_MS = 2 * Event.Evidence.STREAM_DELAY_MS;

  /** What a stall has held up comes in a burst that is over sooner. */
  private static final long LATE_FOR_MS = 5_000;

  /** One or two rows may just be wrongly stamped. */
  private static final int LATE_KEYS = 3;

  /** A few rows with very old times must not cost a quiet stream its trust for as long. */
  private static final long LONGEST_DRAIN_MS = 60_000;

  private static final long SAMPLE_EVERY_MS = 100;

  /** The keys that have come late since the last change that was on time. */
  private final Set<String> lateKeys = new HashSet<>();

  private boolean hasTimes;
  private boolean wasOnTime;
  private long sampledAtMs;
  private long lateSinceMs;
  private long lateAtMs;

  /** By then, all that was on its way behind the last late change has come. */
  private long drainedAtMs;

  boolean wantsSample(long nowMs) {
    return nowMs - sampledAtMs >= SAMPLE_EVERY_MS || (hasTimes && !lateKeys.isEmpty());
  }

  void sample(String key, long madeAtMs, long nowMs) {
    sampledAtMs = nowMs;
    hasTimes = madeAtMs != Version.ABSENT;
    if (!hasTimes) {
      return;
    }
    long delayMs = nowMs - madeAtMs;
    if (Math.abs(delayMs) <= LATE_MS) {
      wasOnTime = true;
      lateKeys.clear();
    } else if (wasOnTime && delayMs > 0) {
      if (lateKeys.isEmpty() || nowMs > drainedAtMs) {
        lateKeys.clear();
        lateSinceMs = nowMs;
      }
      if (lateKeys.size() < LATE_KEYS) {
        lateKeys.add(key);
      }
      lateAtMs = nowMs;
      drainedAtMs = nowMs + Math.min(delayMs, LONGEST_DRAIN_MS);
    }
  }

  boolean isBehind(long nowMs) {
    return lateKeys.size() == LATE_KEYS
        && lateAtMs - lateSinceMs >= LATE_FOR_MS
        && nowMs <= drainedAtMs;
  }
}
