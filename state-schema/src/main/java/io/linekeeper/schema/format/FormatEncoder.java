package io.linekeeper.schema.format;

import io.linekeeper.connectors.api.json.Slice;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.flink.core.memory.DataOutputSerializer;

/** Writes value after value into one buffer, for the paths that every row takes. For one thread. */
public final class FormatEncoder<T> {
  private static final int FIRST_BYTES = 1024;
  private static final int KEPT_BYTES = 1 << 20;

  private final Format<T> format;
  private DataOutputSerializer buffer = new DataOutputSerializer(FIRST_BYTES);

  public FormatEncoder(Format<T> format) {
    this.format = format;
  }

  /** The value's bytes, which the next call overwrites. */
  public Slice encode(T value) {
    if (buffer.length() > KEPT_BYTES) {
      buffer = new DataOutputSerializer(FIRST_BYTES);
    }
    buffer.clear();
    try {
      format.write(value, new FieldWriter(buffer));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Slice(buffer.getSharedBuffer(), 0, buffer.length());
  }
}
