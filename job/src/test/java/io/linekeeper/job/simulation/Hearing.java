package io.linekeeper.job.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** What one of the job's connections had heard by any time, as the network saw it. */
final class Hearing {
  static final long NOTHING = Long.MIN_VALUE;

  private static final long BUSY_QUIET_MS = 5_000;
  private static final long RHYTHM_MS = 60_000;
  private static final long BURST_MS = 1_100;
  private static final int BURSTS_FOR_A_RHYTHM = 3;

  private final NavigableMap<Long, Boolean> connected = new TreeMap<>();
  private final NavigableMap<Long, Long> horizons = new TreeMap<>();

  /** When frames and heartbeats came on the present stream, beginning with its opening. */
  private final List<Long> framesAtMs = new ArrayList<>();

  private long lastFrameMs = NOTHING;
  private long lastPongMs = NOTHING;
  private long burstAtMs;
  private int bursts;

  void opened(long nowMs) {
    connected.put(nowMs, true);
    framesAtMs.clear();
    burstAtMs = nowMs;
    bursts = 0;
    lastPongMs = NOTHING;
    frame(nowMs);
  }

  void closed(long nowMs) {
    connected.put(nowMs, false);
  }

  /** Anything but a pong has arrived. */
  void frame(long nowMs) {
    lastFrameMs = nowMs;
    framesAtMs.add(nowMs);
    if (nowMs - burstAtMs >= BURST_MS) {
      burstAtMs = nowMs;
      bursts++;
    }
  }

  void pong(long nowMs) {
    lastPongMs = nowMs;
  }

  /** A working stream has now delivered all that the provider wrote to it up to that time. */
  void caughtUp(long nowMs, long providerMs) {
    horizons.put(nowMs, providerMs);
  }

  long lastFrameMs() {
    return lastFrameMs;
  }

  /** A stream that opens and closes within one instant was open at that instant. */
  boolean wasConnected(long fromMs, long toMs) {
    Map.Entry<Long, Boolean> before = connected.floorEntry(fromMs);
    return (before != null && before.getValue())
        || !connected.subMap(fromMs, true, toMs, true).isEmpty();
  }

  boolean isConnected() {
    return !connected.isEmpty() && connected.lastEntry().getValue();
  }

  /** Whether the stream has by now been quiet for longer than its own rhythm allows. */
  boolean isSilent(long nowMs, long longestQuietMs) {
    long quietMs = nowMs - lastFrameMs;
    if (quietMs <= BUSY_QUIET_MS || quietMs > longestQuietMs) {
      return quietMs > longestQuietMs;
    }
    if (lastPongMs != NOTHING) {
      return nowMs - lastPongMs > BUSY_QUIET_MS;
    }
    long longestPauseMs = 0;
    for (int i = framesAtMs.size() - 1; i > 0 && framesAtMs.get(i) > lastFrameMs - RHYTHM_MS; i--) {
      longestPauseMs = Math.max(longestPauseMs, framesAtMs.get(i) - framesAtMs.get(i - 1));
    }
    return bursts >= BURSTS_FOR_A_RHYTHM && quietMs > 2 * longestPauseMs;
  }

  /**
   * The provider's time up to which the job could know of every change that has no excuse: each was
   * delivered, or announced as lost, or made while the job had no working stream.
   */
  long horizon(long atMs) {
    Map.Entry<Long, Long> last = horizons.floorEntry(atMs);
    return last == null ? NOTHING : last.getValue();
  }
}
