package io.linekeeper.connectors.providers.sharpapi;

/**
 * A timeout for a silence that may be harmless. It doubles each time that it expires, so that a
 * quiet night costs few reconnects.
 */
final class SilenceTimer {
  private static final int MAX_FACTOR = 32;

  private final long baseMs;
  private int factor = 1;
  private long sinceMs;

  SilenceTimer(long baseMs) {
    this.baseMs = baseMs;
  }

  /** The silence counts from now. */
  void restart(long nowMs) {
    sinceMs = nowMs;
  }

  /** Data has come, so the timeout returns to its shortest. */
  void reset(long nowMs) {
    factor = 1;
    restart(nowMs);
  }

  /** True once for each silence that lasts too long. */
  boolean hasExpired(long nowMs) {
    if ((nowMs - sinceMs) / factor < baseMs) {
      return false;
    }
    factor = Math.min(MAX_FACTOR, 2 * factor);
    restart(nowMs);
    return true;
  }
}
