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
import org.jspecify.annotations.Nullable;

/** Reads a provider's values for a mapping. Each method gives null for what it cannot read. */
public final class Values {
  /** Nothing about a bet has more digits, and 1e999999999 would take gigabytes to write out. */
  private static final int MAX_BITS = 256;

  private static final int MAX_SCALE = 64;
  private static final int MAX_WHOLE_DIGITS = 19;
  private static final int MAX_YEAR = 9999;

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
    return value.isNumber() ? sane(value.decimalValue()) : null;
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
      TemporalAccessor parsed = DateTimeFormatter.ISO_DATE_TIME.parse(text);
      OffsetDateTime time =
          parsed.isSupported(ChronoField.OFFSET_SECONDS)
              ? OffsetDateTime.from(parsed)
              : LocalDateTime.from(parsed).atOffset(ZoneOffset.UTC);
      return time.getYear() <= 1 || time.getYear() > MAX_YEAR
          ? null
          : time.toInstant().toEpochMilli();
    } catch (DateTimeException e) {
      return null;
    }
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
