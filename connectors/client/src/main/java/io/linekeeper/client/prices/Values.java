package io.linekeeper.client.prices;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a provider's values for a mapping. Each method gives null for what it cannot read. */
public final class Values {
  /** Nothing about a bet has more digits, and 1e999999999 would take gigabytes to write out. */
  private static final int MAX_BITS = 256;

  private static final int MAX_SCALE = 64;
  private static final int MAX_WHOLE_DIGITS = 19;
  private static final int MAX_YEAR = 9999;
  private static final Pattern USUAL_TIME =
      Pattern.compile(
          "(\\d{4})-(\\d\\d)-(\\d\\d)T(\\d\\d):(\\d\\d):(\\d\\d)(?:\\.(\\d{3})\\d*+)?Z?");

  private Values() {}

  /** Returns a string that is not blank, without the spaces around it. */
  public static @Nullable String text(JsonNode value) {
    String text = value.isTextual() ? value.textValue().strip() : "";
    return text.isEmpty() ? null : text;
  }

  /** Returns an id, whether it is written as a string or as a number. */
  public static @Nullable String id(JsonNode value) {
    if (value.isInt() || value.isLong()) {
      return value.asText();
    }
    BigDecimal number = number(value);
    return number == null ? text(value) : number.toPlainString();
  }

  /** Returns a number of a sane size, with no trailing zeros after its point. */
  public static @Nullable BigDecimal number(JsonNode value) {
    // A row has a double only for a number that no decimal can hold.
    return value.isNumber() && !value.isDouble() ? sane(value.decimalValue()) : null;
  }

  /**
   * Returns an ISO 8601 time in epoch milliseconds. One with no zone is UTC, and the year 1 means
   * that there is none.
   */
  public static @Nullable Long epochMs(JsonNode value) {
    String text = text(value);
    if (text == null) {
      return null;
    }
    try {
      OffsetDateTime time = time(text);
      return time.getYear() <= 1 || time.getYear() > MAX_YEAR
          ? null
          : time.toInstant().toEpochMilli();
    } catch (DateTimeException e) {
      return null;
    }
  }

  /** Every price has a time, and the formatter takes a tenth of all that is spent on one. */
  private static OffsetDateTime time(String text) {
    Matcher utc = USUAL_TIME.matcher(text);
    if (utc.matches()) {
      IntUnaryOperator part = group -> Integer.parseInt(text, utc.start(group), utc.end(group), 10);
      int nanos = utc.start(7) < 0 ? 0 : 1_000_000 * part.applyAsInt(7);
      return OffsetDateTime.of(
          part.applyAsInt(1),
          part.applyAsInt(2),
          part.applyAsInt(3),
          part.applyAsInt(4),
          part.applyAsInt(5),
          part.applyAsInt(6),
          nanos,
          ZoneOffset.UTC);
    }
    TemporalAccessor parsed = DateTimeFormatter.ISO_DATE_TIME.parse(text);
    return parsed.isSupported(ChronoField.OFFSET_SECONDS)
        ? OffsetDateTime.from(parsed)
        : LocalDateTime.from(parsed).atOffset(ZoneOffset.UTC);
  }

  static @Nullable BigDecimal sane(@Nullable BigDecimal number) {
    if (number == null) {
      return null;
    }
    if (number.signum() == 0) {
      return BigDecimal.ZERO;
    }
    if (number.scale() > MAX_SCALE
        || number.unscaledValue().bitLength() > MAX_BITS
        || (long) number.precision() - number.scale() > MAX_WHOLE_DIGITS) {
      return null;
    }
    BigDecimal stripped = number.stripTrailingZeros();
    return stripped.scale() < 0 ? stripped.setScale(0) : stripped;
  }
}
