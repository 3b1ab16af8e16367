package io.linekeeper.simulator;

import java.time.Duration;

/** How far off a row's stamp is when a fault has set it. */
public final class WrongStamps {
  public static final long AHEAD_MS = Duration.ofDays(3_653).toMillis();
  public static final long BACK_MS = 30_000;

  private WrongStamps() {}
}
