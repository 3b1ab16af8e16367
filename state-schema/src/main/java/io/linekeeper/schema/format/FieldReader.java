package io.linekeeper.schema.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.connectors.api.json.Slice;
import java.io.DataInput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.jspecify.annotations.Nullable;

/** Reads what {@link FieldWriter} writes. */
record FieldReader(DataInput data) {
  /** For input of unknown size: far above any batch, and a bound on what a corrupt length costs. */
  private static final int MAX_LENGTH = 256 << 20;

  interface Element<T> {
    T read() throws IOException;
  }

  long number() throws IOException {
    return data.readLong();
  }

  int count() throws IOException {
    return data.readInt();
  }

  long[] numbers() throws IOException {
    long[] values = new long[length(Long.BYTES)];
    for (int i = 0; i < values.length; i++) {
      values[i] = number();
    }
    return values;
  }

  char code() throws IOException {
    return (char) data.readUnsignedByte();
  }

  boolean flag() throws IOException {
    return data.readBoolean();
  }

  byte[] bytes() throws IOException {
    int length = length(1);
    byte[] value = length == 0 ? Slice.EMPTY.array() : new byte[length];
    data.readFully(value);
    return value;
  }

  byte @Nullable [] optionalBytes() throws IOException {
    return flag() ? bytes() : null;
  }

  String text() throws IOException {
    byte[] value = bytes();
    return value.length == 0 ? "" : new String(value, UTF_8);
  }

  @Nullable String optionalText() throws IOException {
    return flag() ? text() : null;
  }

  TopicId topic() throws IOException {
    return new TopicId(text(), text());
  }

  List<String> texts() throws IOException {
    return each(this::text);
  }

  <T> List<T> each(Element<T> element) throws IOException {
    List<T> values = new ArrayList<>();
    for (int left = length(1); left > 0; left--) {
      values.add(element.read());
    }
    return values;
  }

  <K, V> Map<K, V> map(Element<K> key, Element<V> value) throws IOException {
    Map<K, V> entries = new LinkedHashMap<>();
    for (int left = length(1); left > 0; left--) {
      entries.put(key.read(), value.read());
    }
    return entries;
  }

  private int length(int bytesEach) throws IOException {
    int length = count();
    int limit = data instanceof DataInputDeserializer buffer ? buffer.available() : MAX_LENGTH;
    if (length < 0 || length > limit / bytesEach) {
      throw new FormatException("Stored data is corrupt: it claims a length of " + length + ".");
    }
    return length;
  }
}
