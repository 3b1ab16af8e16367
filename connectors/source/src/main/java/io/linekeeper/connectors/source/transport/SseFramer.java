package io.linekeeper.connectors.source.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.linekeeper.connectors.api.Frame;
import io.linekeeper.connectors.api.json.JsonInput;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.connectors.source.transport.Transport.StreamListener;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Server-sent events, as the HTML standard reads them, except that data stays bytes and an id
 * belongs to its own event alone. {@code retry:} is ignored, since the driver has its own backoff.
 */
public final class SseFramer implements Framer {
  private static final byte[] BOM = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};
  private static final byte[] DATA = "data".getBytes(UTF_8);
  private static final byte[] EVENT = "event".getBytes(UTF_8);
  private static final byte[] ID = "id".getBytes(UTF_8);

  /** Room for field names, and for an id that follows data of the largest size. */
  private static final int FIELD_BYTES = 4096;

  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long EACH_BYTE = 0x0101010101010101L;

  private final StreamListener listener;
  private final int maxBytes;

  /** The event's data from {@code dataFrom} to {@code lineFrom}, then the line under way. */
  private final FrameBuffer buffer;

  private int dataFrom = -1;
  private int lineFrom;
  private String event = "";
  private @Nullable String id;

  private boolean firstLine = true;
  private boolean lineIsEmpty = true;
  private boolean afterCarriageReturn;
  private boolean skippingEvent;

  public SseFramer(StreamListener listener) {
    this(listener, JsonInput.MAX_BYTES);
  }

  SseFramer(StreamListener listener, int maxBytes) {
    this.listener = listener;
    this.maxBytes = maxBytes;
    this.buffer = new FrameBuffer(maxBytes + FIELD_BYTES);
  }

  @Override
  public void feed(Slice chunk) {
    byte[] bytes = chunk.array();
    int to = chunk.offset() + chunk.length();
    for (int at = chunk.offset(); at < to; ) {
      if (afterCarriageReturn && bytes[at] == '\n') {
        at++;
      }
      int end = lineEnd(bytes, at, to);
      lineIsEmpty &= end == at;
      if (!skippingEvent && !buffer.append(bytes, at, end)) {
        skipEvent();
      }
      afterCarriageReturn = end < to && bytes[end] == '\r';
      if (end < to) {
        endLine();
      }
      at = end + 1;
    }
  }

  private void endLine() {
    if (lineIsEmpty) {
      endEvent();
    } else if (!skippingEvent) {
      readField(firstLine && startsWith(0, BOM) ? BOM.length : lineFrom);
    }
    firstLine = false;
    lineIsEmpty = true;
  }

  private void readField(int from) {
    if (isField(from, DATA)) {
      addData(valueFrom(from + DATA.length));
      return;
    }
    if (isField(from, EVENT)) {
      event = buffer.from(valueFrom(from + EVENT.length)).toString();
    } else if (isField(from, ID)) {
      String value = buffer.from(valueFrom(from + ID.length)).toString();
      id = value.indexOf('\0') < 0 ? value : id;
    } else if (from < buffer.size() && buffer.bytes()[from] == ':' && isBetweenEvents()) {
      listener.onComment();
    }
    buffer.truncate(lineFrom);
  }

  /** A comment inside an event is no heartbeat. */
  private boolean isBetweenEvents() {
    return dataFrom < 0 && event.isEmpty() && id == null;
  }

  /** The first line of data stays where it is. A later one moves up to join it. */
  private void addData(int valueFrom) {
    if (dataFrom < 0) {
      dataFrom = valueFrom;
    } else {
      int length = buffer.size() - valueFrom;
      buffer.bytes()[lineFrom] = '\n';
      System.arraycopy(buffer.bytes(), valueFrom, buffer.bytes(), lineFrom + 1, length);
      buffer.truncate(lineFrom + 1 + length);
    }
    lineFrom = buffer.size();
    if (lineFrom - dataFrom > maxBytes) {
      skipEvent();
    }
  }

  private void skipEvent() {
    skippingEvent = true;
    listener.onUnreadable(JsonInput.TOO_LARGE, buffer.sample());
  }

  private void endEvent() {
    if (dataFrom >= 0 && !skippingEvent) {
      listener.onFrame(new Frame(event, id, buffer.from(dataFrom)));
    }
    buffer.clear();
    dataFrom = -1;
    lineFrom = 0;
    event = "";
    id = null;
    skippingEvent = false;
  }

  private boolean isField(int from, byte[] name) {
    int end = from + name.length;
    return startsWith(from, name) && (end == buffer.size() || buffer.bytes()[end] == ':');
  }

  private boolean startsWith(int from, byte[] prefix) {
    int end = from + prefix.length;
    return end <= buffer.size()
        && Arrays.equals(buffer.bytes(), from, end, prefix, 0, prefix.length);
  }

  /** Steps over the colon and one space. */
  private int valueFrom(int nameEnd) {
    int at = Math.min(nameEnd + 1, buffer.size());
    return at < buffer.size() && buffer.bytes()[at] == ' ' ? at + 1 : at;
  }

  /** The index of the first CR or LF, or {@code to}. Eight bytes at a time, as lines are long. */
  private static int lineEnd(byte[] bytes, int from, int to) {
    int at = from;
    for (; at <= to - Long.BYTES; at += Long.BYTES) {
      long word = (long) WORD.get(bytes, at);
      long found = zeroBytes(word ^ ('\n' * EACH_BYTE)) | zeroBytes(word ^ ('\r' * EACH_BYTE));
      if (found != 0) {
        return at + Long.numberOfTrailingZeros(found) / Byte.SIZE;
      }
    }
    while (at < to && bytes[at] != '\n' && bytes[at] != '\r') {
      at++;
    }
    return at;
  }

  /** The lowest bit that is set in the result lies in the lowest byte that is zero. */
  private static long zeroBytes(long word) {
    return (word - EACH_BYTE) & ~word & (EACH_BYTE << 7);
  }
}
