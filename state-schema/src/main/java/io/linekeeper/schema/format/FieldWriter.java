package io.linekeeper.schema.format;

import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.connectors.api.json.Slice;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Writes the few shapes that all formats are made of. {@link FieldReader} is its mirror. */
record FieldWriter(DataOutput data) {

  interface Element<T> {
    void write(T value) throws IOException;
  }

  FieldWriter number(long value) throws IOException {
    data.writeLong(value);
    return this;
  }

  FieldWriter count(int value) throws IOException {
    data.writeInt(value);
    return this;
  }

  FieldWriter numbers(long[] values) throws IOException {
    count(values.length);
    for (long value : values) {
      number(value);
    }
    return this;
  }

  FieldWriter code(char value) throws IOException {
    data.writeByte(value);
    return this;
  }

  FieldWriter flag(boolean value) throws IOException {
    data.writeBoolean(value);
    return this;
  }

  FieldWriter bytes(Slice value) throws IOException {
    data.writeInt(value.length());
    data.write(value.array(), value.offset(), value.length());
    return this;
  }

  FieldWriter bytes(byte[] value) throws IOException {
    return bytes(Slice.of(value));
  }

  FieldWriter optionalBytes(byte @Nullable [] value) throws IOException {
    return value == null ? flag(false) : flag(true).bytes(value);
  }

  FieldWriter text(String value) throws IOException {
    return bytes(Slice.of(value));
  }

  FieldWriter optionalText(@Nullable String value) throws IOException {
    return value == null ? flag(false) : flag(true).text(value);
  }

  FieldWriter topic(TopicId topic) throws IOException {
    return text(topic.feed()).text(topic.channel());
  }

  FieldWriter texts(Collection<String> values) throws IOException {
    return each(values, this::text);
  }

  <T> FieldWriter each(Collection<T> values, Element<T> element) throws IOException {
    count(values.size());
    for (T value : values) {
      element.write(value);
    }
    return this;
  }
}
