package io.linekeeper.connectors.providers.unabated;

import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.connectors.api.json.UnreadableException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/** Holds a board's groups until their period's id has come, deflated to about a tenth. */
final class DeflatedJsonBuffer implements AutoCloseable {
  /** Ten times what the largest known board needs. */
  private static final int MAX_DEFLATED_BYTES = 48 << 20;

  private final Bytes deflated = new Bytes();
  private final Deflater deflater = new Deflater();
  private final DataOutputStream out =
      new DataOutputStream(new DeflaterOutputStream(deflated, deflater));
  private int count;

  void add(Json value) throws IOException {
    Slice bytes = value.slice();
    out.writeInt(bytes.length());
    out.write(bytes.array(), bytes.offset(), bytes.length());
    count++;
    if (deflated.size() > MAX_DEFLATED_BYTES) {
      throw new UnreadableException("too much of it comes before its periodTypeId");
    }
  }

  /** Hands over the values in their order. Call it once. */
  void drain(Consumer<Json> onValue) throws IOException {
    out.close();
    try (DataInputStream in = new DataInputStream(new InflaterInputStream(deflated.reader()))) {
      for (; count > 0; count--) {
        onValue.accept(Json.trusted(Slice.of(in.readNBytes(in.readInt()))));
      }
    }
  }

  @Override
  public void close() {
    deflater.end();
  }

  /** Can be read without a copy. */
  private static final class Bytes extends ByteArrayOutputStream {
    InputStream reader() {
      return new ByteArrayInputStream(buf, 0, count);
    }
  }
}
