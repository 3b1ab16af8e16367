package io.linekeeper.connectors.source.connection;

import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * When a halted connection is tried again: after a minute, and then twice as long each time, up to
 * ten minutes. The status's detail ends with that time. Nothing else stores a halt, so after a
 * failover the time is read from there.
 */
final class HaltSchedule {
  private static final long FIRST_WAIT_MS = 60_000;
  private static final long LONGEST_WAIT_MS = 10 * 60_000;

  /**
   * A monthly quota is spread over ten months, so that tries take only a tenth of it: at 1,000
   * requests a month, they end up 7.2 hours apart.
   */
  private static final long QUOTA_SPREAD_MS = 10 * 30 * 86_400_000L;

  private static final String NEXT_TRY = " The next try is at ";
  private static final String TRYING = " Trying again now.";
  private static final Pattern ENDING =
      Pattern.compile(NEXT_TRY + "(\\S+), or at a resync\\.$|" + Pattern.quote(TRYING) + "$");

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

  /** Takes up the halt of a status that was written before a failover. */
  void restore(String detail, long nowMs) {
    Matcher ending = ENDING.matcher(detail);
    boolean found = ending.find();
    halted(found ? detail.substring(0, ending.start()) : detail, nowMs);
    if (found && ending.group(1) != null) {
      try {
        retryAtMs = Math.min(Instant.parse(ending.group(1)).toEpochMilli(), nowMs + longestWaitMs);
        waitMs = Math.max(waitMs, retryAtMs - nowMs);
      } catch (DateTimeParseException | ArithmeticException e) {
        // Someone else wrote that status, and the usual first wait will do.
      }
    }
  }

  void reset() {
    waitMs = 0;
  }

  boolean isDue(long nowMs) {
    return nowMs >= retryAtMs;
  }

  String whileWaiting() {
    Instant at = Instant.ofEpochMilli(retryAtMs).truncatedTo(ChronoUnit.SECONDS);
    return cause + NEXT_TRY + at + ", or at a resync.";
  }

  String whileTrying() {
    return cause + TRYING;
  }
}
