package io.linekeeper.sql;

import java.math.BigDecimal;
import java.util.function.Function;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A column that a table may declare.
 *
 * @param reader gives the column's value in Flink's internal form
 */
record Column<T>(String name, DataType type, Function<T, @Nullable Object> reader) {
  private static final int PRECISION = 18;
  private static final int SCALE = 6;

  static <T> Column<T> text(String name, Function<T, @Nullable String> field) {
    return of(name, DataTypes.STRING(), field, StringData::fromString);
  }

  static <T> Column<T> flag(String name, Function<T, @Nullable Boolean> field) {
    return of(name, DataTypes.BOOLEAN(), field, flag -> flag);
  }

  static <T> Column<T> whole(String name, Function<T, @Nullable Integer> field) {
    return of(name, DataTypes.INT(), field, number -> number);
  }

  /** A number that does not fit is null. */
  static <T> Column<T> decimal(String name, Function<T, @Nullable BigDecimal> field) {
    return of(
        name,
        DataTypes.DECIMAL(PRECISION, SCALE),
        field,
        number -> DecimalData.fromBigDecimal(number, PRECISION, SCALE));
  }

  /** The client writes an absent time as zero, or as the largest number. */
  static <T> Column<T> time(String name, Function<T, @Nullable Long> epochMs) {
    return of(
        name,
        DataTypes.TIMESTAMP_LTZ(3),
        epochMs,
        ms -> ms == 0 || ms == Long.MAX_VALUE ? null : TimestampData.fromEpochMillis(ms));
  }

  private static <T, V> Column<T> of(
      String name,
      DataType type,
      Function<T, @Nullable V> field,
      Function<V, @Nullable Object> toInternal) {
    return new Column<>(
        name,
        type,
        source -> {
          V value = field.apply(source);
          return value == null ? null : toInternal.apply(value);
        });
  }
}
