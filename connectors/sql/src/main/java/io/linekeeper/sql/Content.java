package io.linekeeper.sql;

import static java.util.stream.Collectors.joining;

import io.linekeeper.client.Listener;
import io.linekeeper.client.Trust;
import io.linekeeper.sql.LinekeeperConnectorOptions.ScanContent;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.table.api.ValidationException;
import org.jspecify.annotations.Nullable;

/** One of the client's views as a table. */
interface Content<T> {
  String KEY = "key";

  /** What the source needs of an open view. Any thread may ask it. */
  interface View<T> extends AutoCloseable {
    /** Returns a key's value if it may be relied on now. */
    @Nullable T get(RowKey key);

    Trust trust(String topic);

    /** Throws if the view has failed, and otherwise returns what its user should be told. */
    List<String> check() throws InterruptedException;

    @Override
    void close();
  }

  static Content<?> of(ScanContent content) {
    return switch (content) {
      case ROWS -> new RowContent();
      case PRICES -> new PriceContent();
    };
  }

  /** Throws a {@link ValidationException} for options that do not suit this content. */
  void validate(ViewSettings settings);

  View<T> open(ViewSettings settings, Listener<T> listener);

  /** The name of the column that holds {@link RowKey#topicOrFeed}. */
  String topicOrFeed();

  RowKey keyOf(T value);

  /** Of values that are withdrawn together, the lowest goes first. */
  double rankOf(T value);

  /** The columns beside those that every table has. */
  List<Column<T>> ownColumns();

  /** Returns a column for a reader that started at this time, or refuses its name. */
  default Column<T> column(String name, long readSinceMs) {
    List<Column<T>> all = new ArrayList<>();
    all.add(Column.text(topicOrFeed(), value -> keyOf(value).topicOrFeed()));
    all.add(Column.text(KEY, value -> keyOf(value).key()));
    all.addAll(ownColumns());
    all.add(Column.time("readSince", value -> readSinceMs));
    return all.stream()
        .filter(column -> column.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new ValidationException(
                    "There is no column `%s` with this 'scan.content'. Choose from %s."
                        .formatted(name, all.stream().map(Column::name).collect(joining(", ")))));
  }
}
