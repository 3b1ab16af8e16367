package io.linekeeper.connectors.api.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Finds where things end in bytes that are known to be valid JSON. It checks nothing. */
final class JsonScanner {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  private JsonScanner() {}

  /** The first index from {@code at} on that holds a quote, a backslash or a byte beyond ASCII. */
  static int plainEnd(byte[] json, int at) {
    int i = at;
    // Eight bytes at a time: a byte equal to the one sought becomes zero, and borrows its high bit.
    for (; i <= json.length - Long.BYTES; i += Long.BYTES) {
      long word = (long) WORDS.get(json, i);
      long found =
          (((word ^ ('"' * ONES)) - ONES) | ((word ^ ('\\' * ONES)) - ONES) | word) & HIGH_BITS;
      if (found != 0) {
        return i + Long.numberOfTrailingZeros(found) / Byte.SIZE;
      }
    }
    while (json[i] >= 0 && json[i] != '"' && json[i] != '\\') {
      i++;
    }
    return i;
  }

  /** The index after the string whose opening quote is at {@code at}. */
  static int stringEnd(byte[] json, int at) {
    int i = plainEnd(json, at + 1);
    while (json[i] != '"') {
      i = plainEnd(json, i + (json[i] == '\\' ? 2 : 1));
    }
    return i + 1;
  }

  /** The index after the value that starts at {@code at}, inside an object or an array. */
  static int valueEnd(byte[] json, int at) {
    byte first = json[at];
    if (first == '"') {
      return stringEnd(json, at);
    }
    int i = at + 1;
    if (first != '{' && first != '[') {
      while (json[i] > ' ' && json[i] != ',' && json[i] != '}' && json[i] != ']') {
        i++;
      }
      return i;
    }
    for (int depth = 1; depth > 0; ) {
      byte b = json[i];
      if (b == '"') {
        i = stringEnd(json, i);
      } else {
        depth += b == '{' || b == '[' ? 1 : b == '}' || b == ']' ? -1 : 0;
        i++;
      }
    }
    return i;
  }

  /** The first index from {@code at} on that is no white space, comma or colon. */
  static int nextToken(byte[] json, int at) {
    int i = json[at] == ',' || json[at] == ':' ? at + 1 : at;
    while (json[i] <= ' ' || json[i] == ',' || json[i] == ':') {
      i++;
    }
    return i;
  }

  /**
   * For runs as short as names, where the set-up of {@link java.util.Arrays#equals} is most of its
   * cost.
   */
  static boolean sameBytes(byte[] one, int at, byte[] other, int otherAt, int length) {
    if (length < Long.BYTES) {
      return Arrays.equals(one, at, at + length, other, otherAt, otherAt + length);
    }
    int last = length - Long.BYTES;
    long difference = (long) WORDS.get(one, at + last) ^ (long) WORDS.get(other, otherAt + last);
    for (int i = 0; i < last; i += Long.BYTES) {
      difference |= (long) WORDS.get(one, at + i) ^ (long) WORDS.get(other, otherAt + i);
    }
    return difference == 0;
  }

  static Slice trim(Slice json) {
    int from = nextToken(json.array(), json.offset());
    int to = json.offset() + json.length();
    while (isSpace(json.array()[to - 1])) {
      to--;
    }
    return new Slice(json.array(), from, to - from);
  }

  static Slice minify(Slice json) {
    byte[] in = json.array();
    byte[] out = new byte[json.length()];
    int length = 0;
    for (int i = json.offset(), end = i + json.length(); i < end; ) {
      int next = in[i] == '"' ? stringEnd(in, i) : i + 1;
      if (!isSpace(in[i])) {
        System.arraycopy(in, i, out, length, next - i);
        length += next - i;
      }
      i = next;
    }
    return new Slice(out, 0, length);
  }

  static String text(byte[] json, int from, int to) {
    for (int i = from + 1; i < to - 1; i++) {
      if (json[i] == '\\') {
        return JsonInput.unescape(json, from, to);
      }
    }
    return new String(json, from + 1, to - from - 2, UTF_8);
  }

  private static boolean isSpace(byte b) {
    return b == ' ' || b == '\n' || b == '\r' || b == '\t';
  }
}
