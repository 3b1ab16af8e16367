package io.linekeeper.connectors.source.transport;

import io.linekeeper.connectors.api.Frame;
import io.linekeeper.connectors.api.json.JsonInput;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.connectors.source.transport.Transport.StreamListener;

/**
 * Top-level JSON objects: one to a line, indented, back to back, or the elements of an array. It
 * counts braces outside strings, and leaves the rest of the grammar to the parser.
 *
 * <p>Counting alone would let one truncated object swallow all that follow. So an object is given
 * up at a line end inside a string, and at an opening brace that can only begin the next object:
 * one that follows a closing brace, or begins a line no deeper than the last object began.
 */
public final class JsonValueFramer implements Framer {
  private enum State {
    BETWEEN,
    OBJECT,
    STRING,
    ESCAPE,
    /** In the first line of bytes that are no object, which becomes the sample. */
    GARBAGE,
    /** Looking for the next object, after a fault that has been reported. */
    LOST
  }

  private final StreamListener listener;
  private final FrameBuffer buffer;

  private State state = State.BETWEEN;
  private long depth;
  private boolean oversized;
  private long objectIndent;

  /** The last byte that was no space, tab or CR. */
  private byte previous = '\n';

  /** The spaces and tabs that begin this line. */
  private long indent;

  /** During a feed: the chunk, and the first of its bytes that the buffer has yet to get. */
  private byte[] chunk = Slice.EMPTY.array();

  private int unsaved;

  public JsonValueFramer(StreamListener listener) {
    this(listener, JsonInput.MAX_BYTES);
  }

  JsonValueFramer(StreamListener listener, int maxBytes) {
    this.listener = listener;
    this.buffer = new FrameBuffer(maxBytes);
  }

  @Override
  public void feed(Slice bytes) {
    chunk = bytes.array();
    unsaved = bytes.offset();
    int to = bytes.offset() + bytes.length();
    for (int at = bytes.offset(); at < to; at++) {
      byte b = chunk[at];
      state = next(b, at);
      if (b == '\n') {
        indent = 0;
      }
      if (b != ' ' && b != '\t' && b != '\r') {
        previous = b;
      } else if (previous == '\n' && b != '\r') {
        indent++;
      }
    }
    if (state != State.BETWEEN && state != State.LOST) {
      save(to);
    }
    chunk = Slice.EMPTY.array();
  }

  private State next(byte b, int at) {
    return switch (state) {
      case BETWEEN -> b == '{' ? begin(at) : isSeparator(b) ? State.BETWEEN : beginGarbage(at);
      case OBJECT -> inObject(b, at);
      case STRING, ESCAPE -> inString(b, at);
      case GARBAGE ->
          b == '\n' || buffer.size() + at - unsaved >= FrameBuffer.SAMPLE_BYTES
              ? giveUp("it is no JSON object", at)
              : State.GARBAGE;
      case LOST -> b == '{' && beginsNextObject() ? begin(at) : State.LOST;
    };
  }

  private State inObject(byte b, int at) {
    if (b == '{' && beginsNextObject()) {
      giveUp("it was cut off", at);
      return begin(at);
    }
    depth += b == '{' ? 1 : b == '}' ? -1 : 0;
    if (depth > 0) {
      return b == '"' ? State.STRING : State.OBJECT;
    }
    if (save(at + 1)) {
      listener.onFrame(Frame.of(buffer.from(0)));
    }
    forget();
    return State.BETWEEN;
  }

  private State inString(byte b, int at) {
    if (b == '\n') {
      return giveUp("it was cut off", at);
    }
    if (state == State.ESCAPE) {
      return State.STRING;
    }
    return b == '\\' ? State.ESCAPE : b == '"' ? State.OBJECT : State.STRING;
  }

  private boolean beginsNextObject() {
    return previous == '}' || (previous == '\n' && indent <= objectIndent);
  }

  private State begin(int at) {
    unsaved = at;
    depth = 1;
    objectIndent = indent;
    return State.OBJECT;
  }

  private State beginGarbage(int at) {
    unsaved = at;
    return State.GARBAGE;
  }

  private State giveUp(String cause, int at) {
    if (save(at)) {
      listener.onUnreadable(cause, buffer.sample());
    }
    forget();
    return State.LOST;
  }

  /** Says whether the object still fits. The first time that it does not, it is reported. */
  private boolean save(int to) {
    if (!oversized && !buffer.append(chunk, unsaved, to)) {
      oversized = true;
      listener.onUnreadable(JsonInput.TOO_LARGE, buffer.sample());
    }
    return !oversized;
  }

  private void forget() {
    buffer.clear();
    oversized = false;
  }

  /** White space, the punctuation of a wrapping array, or a byte of a byte order mark. */
  private static boolean isSeparator(byte b) {
    return " \t\r\n[,]\u00EF\u00BB\u00BF".indexOf(b & 0xFF) >= 0;
  }
}
