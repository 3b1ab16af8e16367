package io.linekeeper.connectors.api.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** A run of bytes inside an array. */
public record Slice(byte[] array, int offset, int length) {
  public static final Slice EMPTY = of(new byte[0]);

  public static Slice of(byte[] bytes) {
    return new Slice(bytes, 0, bytes.length);
  }

  public static Slice of(String text) {
    return of(text.getBytes(UTF_8));
  }

  /** These bytes alone: the array itself if the slice spans it, otherwise a copy. */
  public byte[] toArray() {
    return length == array.length ? array : Arrays.copyOfRange(array, offset, offset + length);
  }

  /** The same bytes in an array of their own. */
  public Slice copy() {
    return of(Arrays.copyOfRange(array, offset, offset + length));
  }

  public Slice prefix(int maxLength) {
    return new Slice(array, offset, Math.min(length, maxLength));
  }

  @Override
  public String toString() {
    return new String(array, offset, length, UTF_8);
  }
}
