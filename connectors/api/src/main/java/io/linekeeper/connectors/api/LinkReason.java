package io.linekeeper.connectors.api;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The reasons for a connection to be down that are no fault of the provider's protocol. A session
 * may give {@link Wire#reconnect} any other word, which {@code probe} then counts as such a fault.
 */
public final class LinkReason {
  public static final String CONNECTING = "connecting";
  public static final String CLOSED = "closed";
  public static final String UNREACHABLE = "unreachable";
  public static final String REFUSED = "refused";
  public static final String RESYNC = "resync";
  public static final String RENEWAL = "renewal";
  public static final String DRIFT = "drift";
  public static final String BUDGET = "budget";
  public static final String OVERFLOW = "overflow";

  private static final Set<String> ROUTINE =
      Set.of(CONNECTING, CLOSED, UNREACHABLE, REFUSED, RESYNC, RENEWAL, DRIFT, BUDGET, OVERFLOW);

  private LinkReason() {}

  public static boolean isRoutine(@Nullable String reason) {
    return reason != null && ROUTINE.contains(reason);
  }
}
