package io.linekeeper.job.simulation;

/**
 * The periods that a run's feeds are configured with.
 *
 * @param audited whether there are audits, so that losses with no sign can be injected
 */
record Timing(boolean shortened, boolean audited) {
  static final long SHORT_LAG_MS = 2_000;
  static final long SHORT_HEARTBEAT_MS = 1_500;
  static final long SHORT_IDLE_MS = 5_000;
  static final long SHORT_AUDIT_MS = 6_000;

  /** The default periods are crossed in strides, each as long as the slowest heartbeat. */
  static final long STRIDE_MS = 30_000;

  /** A feed's keys for these periods; none for the defaults. */
  String yaml() {
    return shortened
        ? "idle-timeout: %d ms\nrest-lag: %d ms\naudit-interval: %s\n"
            .formatted(SHORT_IDLE_MS, SHORT_LAG_MS, audited ? SHORT_AUDIT_MS + " ms" : "off")
        : "";
  }

  long checkpointMs() {
    return shortened ? 1_000 : 2_000;
  }

  /** How long a scan that is due can take, given the run's steps and its network. */
  long scanMs() {
    return shortened ? 8_000 : 2 * STRIDE_MS + 10_000;
  }

  /** The period that applies, given its shortened and its default value. */
  long choose(long shortMs, long defaultMs) {
    return shortened ? shortMs : defaultMs;
  }
}
