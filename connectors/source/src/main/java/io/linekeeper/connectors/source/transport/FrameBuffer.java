package io.linekeeper.connectors.source.transport;

import io.linekeeper.connectors.api.json.Slice;
import java.util.Arrays;

/** The bytes of the frame under way, up to a limit. */
final class FrameBuffer {
  /** Enough of an unreadable frame for a person to recognise it. */
  static final int SAMPLE_BYTES = 1024;

  private static final int FIRST_BYTES = 8 << 10;

  /** One rare frame should not pin more than this for the life of a connection. */
  private static final int KEPT_BYTES = 4 << 20;

  private final int maxBytes;
  private byte[] bytes = new byte[FIRST_BYTES];
  private int size;

  FrameBuffer(int maxBytes) {
    this.maxBytes = maxBytes;
  }

  /** Adds what fits, and says whether all did. */
  boolean append(byte[] source, int from, int to) {
    int length = Math.min(to - from, maxBytes - size);
    if (size + length > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.min(maxBytes, Math.max(size + length, 2 * bytes.length)));
    }
    System.arraycopy(source, from, bytes, size, length);
    size += length;
    return length == to - from;
  }

  byte[] bytes() {
    return bytes;
  }

  int size() {
    return size;
  }

  Slice from(int offset) {
    return new Slice(bytes, offset, size - offset);
  }

  /** A copy of the first bytes, which a listener may keep. */
  Slice sample() {
    return Slice.of(Arrays.copyOf(bytes, Math.min(size, SAMPLE_BYTES)));
  }

  void truncate(int newSize) {
    size = newSize;
  }

  void clear() {
    size = 0;
    if (bytes.length > KEPT_BYTES) {
      bytes = new byte[FIRST_BYTES];
    }
  }
}
