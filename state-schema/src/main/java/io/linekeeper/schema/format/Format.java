package io.linekeeper.schema.format;

import io.linekeeper.connectors.api.json.Slice;
import java.io.DataInput;
import java.io.EOFException;
import java.io.IOException;
import org.apache.flink.core.memory.DataInputDeserializer;

/**
 * How one type is written. Each format has a version of its own, and reads every version that a
 * release has stored.
 */
public abstract class Format<T> {
  private final String name;
  private final Class<T> type;
  private final int version;

  Format(String name, Class<T> type, int version) {
    this.name = name;
    this.type = type;
    this.version = version;
  }

  abstract void write(T value, FieldWriter out) throws IOException;

  /** Reads a value of any version from 1 to the one that is written. */
  abstract T readFields(int stored, FieldReader in) throws IOException;

  /** The version that is written. */
  public final int version() {
    return version;
  }

  final String name() {
    return name;
  }

  final Class<T> type() {
    return type;
  }

  final T read(int stored, DataInput in) throws IOException {
    requireKnown(stored);
    try {
      return readFields(stored, new FieldReader(in));
    } catch (EOFException e) {
      throw new FormatException("The stored " + name + " is corrupt: it ends too soon.", e);
    } catch (IllegalArgumentException | ClassCastException e) {
      throw new FormatException("The stored " + name + " is corrupt: it holds an unknown kind.", e);
    }
  }

  final void requireKnown(int stored) throws IOException {
    if (stored < 1 || stored > version) {
      throw new FormatException(
          "The stored "
              + name
              + " has format "
              + stored
              + ", but the newest that this Linekeeper reads is "
              + version
              + ". Use the release that wrote it, or a later one.");
    }
  }

  public final byte[] toBytes(T value) {
    return new FormatEncoder<>(this).encode(value).toArray();
  }

  public final T fromBytes(int stored, Slice bytes) throws IOException {
    DataInputDeserializer in =
        new DataInputDeserializer(bytes.array(), bytes.offset(), bytes.length());
    T value = read(stored, in);
    if (in.available() > 0) {
      throw new FormatException(
          "The stored " + name + " is corrupt: " + in.available() + " bytes are left over.");
    }
    return value;
  }
}
