package io.linekeeper.sql;

import static io.linekeeper.sql.Column.flag;
import static io.linekeeper.sql.Column.text;
import static io.linekeeper.sql.Column.time;
import static java.util.stream.Collectors.joining;

import io.linekeeper.client.Listener;
import io.linekeeper.client.Row;
import io.linekeeper.client.TrustedRows;
import io.linekeeper.client.TrustedView;
import io.linekeeper.sql.LinekeeperConnectorOptions.ScanContent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType.RowField;

/**
 * One of the client's views as a table.
 *
 * @param rank of values that are withdrawn together, the lowest goes first
 * @param fields the columns that this content has beside those that every table has
 */
record Content<T>(
    String name,
    Opener<T> opener,
    Function<T, RowKey> key,
    ToDoubleFunction<T> rank,
    List<Column<T>> fields) {
  static final String TOPIC = "topic";
  static final String KEY = "key";

  interface Opener<T> {
    TrustedView<T> open(Map<String, String> kafka, List<String> topics, Listener<T> listener);
  }

  static final Content<Row> ROWS =
      new Content<>(
          "rows",
          TrustedRows::open,
          row -> new RowKey(row.topic(), row.key()),
          row -> 0,
          List.of(
              text("scope", Row::scope),
              flag("offerable", Row::offerable),
              text("doubt", Row::doubt),
              time("receivedAt", Row::receivedAt),
              time("provenAt", Row::provenAt),
              time("expiresAt", Row::expiresAt),
              text("row", row -> row.row().toString()),
              text("envelope", Row::toString)));

  static Content<?> of(ScanContent content) {
    return ROWS;
  }

  /** Refuses a declared column that this content lacks, or has with another type. */
  void check(RowField declared) {
    String column = declared.getName();
    LogicalType type = column(column, 0).type().getLogicalType();
    // A primary key makes its columns NOT NULL. Any other column is null in a removal by key.
    boolean ofKey = column.equals(TOPIC) || column.equals(KEY);
    if (!type.equals(ofKey ? declared.getType().copy(true) : declared.getType())) {
      throw new ValidationException(
          "The column `%s` is declared as %s. Declare it as %s."
              .formatted(column, declared.getType().asSummaryString(), type.asSummaryString()));
    }
  }

  /** Returns a column for a reader that started at this time. */
  Column<T> column(String column, long readSinceMs) {
    List<Column<T>> all = new ArrayList<>();
    all.add(text(TOPIC, value -> key.apply(value).topic()));
    all.add(text(KEY, value -> key.apply(value).key()));
    all.addAll(fields);
    all.add(time("readSince", value -> readSinceMs));
    return all.stream()
        .filter(each -> each.name().equals(column))
        .findFirst()
        .orElseThrow(
            () ->
                new ValidationException(
                    "With 'scan.content' = '%s' there is no column `%s`. Choose from %s."
                        .formatted(
                            name, column, all.stream().map(Column::name).collect(joining(", ")))));
  }
}
