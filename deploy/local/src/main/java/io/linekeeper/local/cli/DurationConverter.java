package io.linekeeper.local.cli;

import java.time.Duration;
import org.apache.flink.util.TimeUtils;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a duration as the configuration writes it. */
final class DurationConverter implements ITypeConverter<Duration> {
  @Override
  public Duration convert(String text) {
    // Flink takes a number with no unit for milliseconds, and reads numbers that overflow a sum.
    if (!text.matches("[1-9]\\d{0,5} *(ms|s|min|h|d)")) {
      throw new TypeConversionException(
          "write a whole number above zero and a unit, as in 30s, 5min or 6h");
    }
    return TimeUtils.parseDuration(text);
  }

  /** Also reads {@code off}, as zero. */
  static final class OrOff implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
      return text.equals("off") ? Duration.ZERO : new DurationConverter().convert(text);
    }
  }
}
