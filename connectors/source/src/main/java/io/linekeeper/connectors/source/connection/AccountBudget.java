package io.linekeeper.connectors.source.connection;

import io.linekeeper.connectors.api.FeedSettings;
import io.linekeeper.connectors.api.Reply;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The requests that one API key may make, shared by every connection with that key. They are spaced
 * evenly, since a provider's "60 a minute" may mean one a second. No day may spend more than a
 * fifth of the month, so that one bad night does not leave the next four weeks dark.
 */
public final class AccountBudget {
  private static final long DAY_MS = 86_400_000;
  private static final int MONTH_DAYS = 30;
  private static final int DAYS_TO_SPEND_A_MONTH = 5;

  /** A provider may ask for a wait, but a wrong header must not end the feed. */
  private static final long LONGEST_PAUSE_MS = 3_600_000;

  /** A shorter wait needs no explanation. */
  private static final long LONG_PAUSE_MS = 60_000;

  private final long spacingMs;
  private final long perMonth;
  private final NavigableMap<Long, Long> spentByDay = new TreeMap<>();
  private long nextAtMs;

  /** The strictest of the limits of the feeds that share the key. */
  public AccountBudget(List<FeedSettings> feeds) {
    long perMinute = feeds.stream().mapToLong(FeedSettings::requestsPerMinute).min().orElseThrow();
    this.spacingMs = perMinute > 60_000 ? 0 : (60_000 + perMinute - 1) / perMinute;
    this.perMonth = feeds.stream().mapToLong(FeedSettings::requestsPerMonth).min().orElseThrow();
  }

  public long perMonth() {
    return perMonth;
  }

  /** What is left of the rolling month. */
  public synchronized long leftThisMonth(long nowMs) {
    // The oldest day is kept whole, so the window is never shorter than the provider's.
    spentByDay.headMap(nowMs / DAY_MS - MONTH_DAYS).clear();
    long left = perMonth;
    for (long spent : spentByDay.values()) {
      left -= spent;
    }
    return Math.max(0, left);
  }

  /** What is left of this UTC day's share. */
  public synchronized long leftToday(long nowMs) {
    long spentToday = spentByDay.getOrDefault(nowMs / DAY_MS, 0L);
    return Math.max(0, Math.min(leftThisMonth(nowMs), perDay() - spentToday));
  }

  /** Every split holds a copy of its key's counts, so restoring takes the highest of each day. */
  synchronized void restore(Map<Long, Long> saved) {
    saved.forEach((day, spent) -> spentByDay.merge(day, spent, Math::max));
  }

  synchronized Map<Long, Long> spentByDay() {
    return new TreeMap<>(spentByDay);
  }

  synchronized boolean trySpend(long nowMs) {
    if (nowMs < nextAtMs || leftToday(nowMs) == 0) {
      return false;
    }
    spentByDay.merge(nowMs / DAY_MS, 1L, Long::sum);
    nextAtMs = nowMs + spacingMs;
    return true;
  }

  synchronized long affordable(long nowMs, long withinMs) {
    long freeMs = nowMs + withinMs - Math.max(nowMs, nextAtMs);
    return freeMs < 0
        ? 0
        : Math.min(leftToday(nowMs), spacingMs == 0 ? Long.MAX_VALUE : freeMs / spacingMs + 1);
  }

  /** What is left beyond half of the month and half of the day's share. */
  synchronized long spare(long nowMs) {
    return Math.max(
        0, Math.min(leftThisMonth(nowMs) - perMonth / 2, leftToday(nowMs) - perDay() / 2));
  }

  synchronized void pauseUntil(long untilMs, long nowMs) {
    nextAtMs = Math.max(nextAtMs, Math.min(untilMs, nowMs + LONGEST_PAUSE_MS));
  }

  /** Obeys a Retry-After header, in either of its forms. Returns whether there was one. */
  boolean obey(Reply reply, long nowMs) {
    String wait = reply.header("Retry-After").strip();
    try {
      pauseUntil(
          wait.matches("\\d{1,9}")
              ? nowMs + 1000 * Long.parseLong(wait)
              : DateTimeFormatter.RFC_1123_DATE_TIME.parse(wait, Instant::from).toEpochMilli(),
          nowMs);
      return true;
    } catch (DateTimeException e) {
      return false;
    }
  }

  /** Why no request can be made for a long while, or null. */
  synchronized @Nullable String shortage(long nowMs) {
    if (leftToday(nowMs) > 0) {
      return nextAtMs - nowMs > spacingMs + LONG_PAUSE_MS
          ? "The provider has asked for no requests with this key until "
              + Instant.ofEpochMilli(nextAtMs).truncatedTo(ChronoUnit.SECONDS)
              + ". If this recurs, lower requests-per-minute."
          : null;
    }
    return leftThisMonth(nowMs) == 0
        ? "The request budget of "
            + perMonth
            + " a month is spent. Requests resume as old ones age out; raise requests-per-month if the key allows more."
        : "Today's share of the request budget ("
            + perDay()
            + " of "
            + perMonth
            + " a month) is spent. Requests resume at midnight UTC; raise requests-per-month if the key allows more.";
  }

  private long perDay() {
    return Math.max(1, perMonth / DAYS_TO_SPEND_A_MONTH);
  }
}
