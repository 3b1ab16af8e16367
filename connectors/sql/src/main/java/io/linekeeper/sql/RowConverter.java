package io.linekeeper.sql;

import java.io.IOException;
import java.util.List;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;

/** Turns the client's values into Flink's rows, and those into what retracts them. */
final class RowConverter<T> {
  private static final byte[] NO_COLUMNS = {};

  private final Content<T> content;
  private final boolean upsert;
  private final List<Column<T>> columns;
  private final TypeSerializer<RowData> serializer;
  private final DataOutputSerializer buffer = new DataOutputSerializer(256);

  RowConverter(Content<T> content, RowLayout layout, long readSinceMs) {
    this.content = content;
    upsert = layout.upsert();
    columns =
        layout.columns().getFieldNames().stream()
            .map(name -> content.column(name, readSinceMs))
            .toList();
    serializer = layout.type().createSerializer(new SerializerConfigImpl());
  }

  boolean isUpsert() {
    return upsert;
  }

  RowKey keyOf(T value) {
    return content.keyOf(value);
  }

  RowData rowOf(T value) {
    GenericRowData row = new GenericRowData(columns.size());
    for (int i = 0; i < columns.size(); i++) {
      row.setField(i, columns.get(i).reader().apply(value));
    }
    return row;
  }

  EmittedRow remember(T value, RowData row) throws IOException {
    byte[] stored = NO_COLUMNS;
    if (!upsert) {
      buffer.clear();
      serializer.serialize(row, buffer);
      stored = buffer.getCopyOfBuffer();
    }
    return new EmittedRow(keyOf(value), content.rankOf(value), stored);
  }

  RowData retractionOf(EmittedRow emitted) throws IOException {
    if (!upsert) {
      return serializer.deserialize(new DataInputDeserializer(emitted.columns()));
    }
    GenericRowData row = new GenericRowData(columns.size());
    for (int i = 0; i < columns.size(); i++) {
      String name = columns.get(i).name();
      if (name.equals(content.topicOrFeed())) {
        row.setField(i, StringData.fromString(emitted.key().topicOrFeed()));
      } else if (name.equals(Content.KEY)) {
        row.setField(i, StringData.fromString(emitted.key().key()));
      }
    }
    return row;
  }
}
