package io.linekeeper.connectors.api;

import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.Slice;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;

/** The providers' many spellings of a time. */
public final class Timestamps {
  private static final String USUAL = "0000-00-00T00:00:00.000000000";
  private static final int SECONDS_END = USUAL.indexOf('.');
  private static final long NOT_SET = Long.MAX_VALUE;

  private Timestamps() {}

  /**
   * Reads ISO 8601 with or without seconds, fraction and zone (then it is UTC), cut to
   * milliseconds, since one instant can come with different numbers of digits.
   *
   * @return {@link Version#ABSENT} for anything else, and for the year 1, which means "not set"
   */
  public static long epochMs(Json time) {
    if (!time.isString()) {
      return Version.ABSENT;
    }
    try {
      long usual = usualEpochMs(time.slice());
      if (usual != Version.ABSENT) {
        return usual == NOT_SET ? Version.ABSENT : usual;
      }
      TemporalAccessor parsed =
          DateTimeFormatter.ISO_DATE_TIME.parseBest(
              time.textOr(""), OffsetDateTime::from, LocalDateTime::from);
      OffsetDateTime zoned =
          parsed instanceof LocalDateTime local
              ? local.atOffset(ZoneOffset.UTC)
              : (OffsetDateTime) parsed;
      return zoned.getYear() <= 1 ? Version.ABSENT : zoned.toInstant().toEpochMilli();
    } catch (DateTimeException | ArithmeticException e) {
      return Version.ABSENT;
    }
  }

  /**
   * Reads {@code "2026-11-03T01:12:10.731204Z"}, with any fraction and with or without the Z. Every
   * streamed price has such a time, and the formatter takes longer than the rest of its merge.
   */
  private static long usualEpochMs(Slice quoted) {
    byte[] text = quoted.array();
    int from = quoted.offset() + 1;
    int to = from + quoted.length() - 2;
    int length = (text[to - 1] == 'Z' ? to - 1 : to) - from;
    if (length < SECONDS_END || length > USUAL.length()) {
      return Version.ABSENT;
    }
    for (int i = 0; i < length; i++) {
      byte b = text[from + i];
      if (USUAL.charAt(i) == '0' ? b < '0' || b > '9' : b != USUAL.charAt(i)) {
        return Version.ABSENT;
      }
    }
    int year = 100 * pair(text, from) + pair(text, from + 2);
    if (year <= 1) {
      return NOT_SET;
    }
    int millis = 0;
    for (int i = SECONDS_END + 1; i <= SECONDS_END + 3; i++) {
      millis = 10 * millis + (i < length ? text[from + i] - '0' : 0);
    }
    LocalDate day = LocalDate.of(year, pair(text, from + 5), pair(text, from + 8));
    LocalTime second =
        LocalTime.of(pair(text, from + 11), pair(text, from + 14), pair(text, from + 17));
    return 1000 * day.toEpochSecond(second, ZoneOffset.UTC) + millis;
  }

  private static int pair(byte[] digits, int at) {
    return 10 * (digits[at] - '0') + (digits[at + 1] - '0');
  }
}
