package io.linekeeper.sql;

import io.linekeeper.client.Listener;
import java.util.List;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;

/** A content of the simplest values, whose view a test supplies. */
class Quotes implements Content<Quotes.Quote> {
  record Quote(String key, int price) {}

  static RowLayout layout(boolean upsert) {
    RowType columns =
        (RowType)
            DataTypes.ROW(
                    DataTypes.FIELD("key", DataTypes.STRING()),
                    DataTypes.FIELD("price", DataTypes.INT()))
                .getLogicalType();
    return new RowLayout(columns, InternalTypeInfo.of(columns), upsert);
  }

  /** As {@code +I a 110}, or {@code -D a} for a removal by key. */
  static String textOf(RowData row) {
    String price = row.isNullAt(1) ? "" : " " + row.getInt(1);
    return row.getRowKind().shortString() + " " + row.getString(0) + price;
  }

  @Override
  public void validate(ViewSettings settings) {}

  @Override
  public View<Quote> open(ViewSettings settings, Listener<Quote> listener) {
    throw new UnsupportedOperationException();
  }

  @Override
  public String topicOrFeed() {
    return "topic";
  }

  @Override
  public RowKey keyOf(Quote quote) {
    return new RowKey("t", quote.key());
  }

  @Override
  public double rankOf(Quote quote) {
    return quote.price();
  }

  @Override
  public List<Column<Quote>> ownColumns() {
    return List.of(Column.whole("price", Quote::price));
  }
}
