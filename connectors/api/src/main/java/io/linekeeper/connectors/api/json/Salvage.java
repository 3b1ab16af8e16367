package io.linekeeper.connectors.api.json;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Reads a frame or a page in which some rows are not JSON within the limits, such as a row with a
 * {@code NaN}. Each of those becomes a stub in its place, and the others stand.
 *
 * <p>The brackets, commas, colons and quotes must all be in order. Where they are not, one row may
 * have swallowed another, whose change would be lost unseen.
 */
public final class Salvage {
  private static final int KEPT_BYTES = 16 << 10;

  /** Each value that is checked costs a parser. A frame has a thousand rows of fifty fields. */
  private static final int MAX_VALUES = 200_000;

  /** A row lies in a list in an object. */
  private static final int LISTED_DEPTH = 3;

  private static final String MARK = "(unreadable value)";
  private static final int MARKED_BYTES = 100;

  /** Each level parses the value again. No real page is this deep. */
  private static final int DEEPEST_MARK = 16;

  /** What is left of a row that could not be read. */
  public record Stub(Json scalars, String cause, Slice text) {
    public String detail() {
      return "A row could not be read: " + cause;
    }
  }

  private final byte[] json;
  private final UnreadableException failure;

  /** The brackets that {@link #valueEnd} awaits, innermost last. */
  private final byte[] closers;

  private int values;

  private Salvage(byte[] json, UnreadableException failure) {
    this.json = json;
    this.failure = failure;
    this.closers = new byte[json.length];
  }

  /** Throws the first failure again, unless that lay in a row of one of the value's own lists. */
  public static Json parse(Slice bytes, UnreadableException failure) {
    if (bytes.length() > JsonInput.MAX_BYTES) {
      throw failure;
    }
    try {
      return JsonInput.parse(new Salvage(bytes.toArray(), failure).withStubs());
    } catch (UnreadableException e) {
      throw failure;
    }
  }

  /**
   * The body, with a stub for each unreadable object at the given depth, for rows that lie deeper
   * than the value's own lists or are too many to hold. The outermost value has depth 1.
   */
  public static InputStream rowsAt(int depth, InputStream body) {
    return new StubbingStream(body, depth);
  }

  /** The same for a frame. It throws the first failure again, unless that lay in such a row. */
  public static Json parseRowsAt(int depth, Slice bytes, UnreadableException failure) {
    try (InputStream in =
        rowsAt(depth, new ByteArrayInputStream(bytes.array(), bytes.offset(), bytes.length()))) {
      return JsonInput.parse(Slice.of(in.readNBytes(JsonInput.MAX_BYTES + 1)));
    } catch (UnreadableException | IOException e) {
      throw failure;
    }
  }

  /**
   * Reads a page whose rows lie at any depth. Each smallest value that cannot be read becomes a
   * marked string, so whatever is made of the page must be tested with {@link #isMarked}.
   */
  public static Json parseMarked(Slice bytes, UnreadableException failure) {
    if (bytes.length() > JsonInput.MAX_BYTES) {
      throw failure;
    }
    try {
      Salvage salvage = new Salvage(bytes.toArray(), failure);
      int start = salvage.skipSpace(0);
      int end = salvage.valueEnd(start);
      salvage.require(salvage.skipSpace(end) == bytes.length());
      Json page =
          JsonInput.parse(salvage.withMarks(new Slice(salvage.json, start, end - start), 1));
      salvage.require(!page.isString());
      return page;
    } catch (UnreadableException e) {
      throw failure;
    }
  }

  /** Whether any part of the text stands for a value that could not be read. */
  public static boolean isMarked(String text) {
    return text.contains(MARK);
  }

  /** Null for anything but a stub. No real row is a list, so a stub is one. */
  public static @Nullable Stub stub(Json row) {
    List<Json> parts = row.isArray() ? row.elements() : List.of();
    return parts.size() == 3
        ? new Stub(parts.get(0), parts.get(1).textOr(""), Slice.of(parts.get(2).textOr("")))
        : null;
  }

  /** The row if it can be read at this depth, and otherwise its stub. */
  static Slice orStub(Slice row, int depth) {
    String cause = fault(row, depth);
    if (cause == null) {
      return row;
    }
    Json scalars;
    try {
      Salvage salvage = new Salvage(row.toArray(), new UnreadableException(cause));
      salvage.require(salvage.valueEnd(0) == row.length());
      scalars = salvage.scalars(Slice.of(salvage.json));
    } catch (UnreadableException e) {
      // It may be several rows, so it is given no id.
      scalars = Json.EMPTY_OBJECT;
    }
    return stubOf(row, scalars, cause);
  }

  private static Slice stubOf(Slice row, Json scalars, String cause) {
    Json text = Json.of(row.prefix(KEPT_BYTES).toString());
    return Json.array(List.of(scalars, Json.of(cause), text)).slice();
  }

  private Slice withStubs() {
    int start = skipSpace(0);
    Slice whole = new Slice(json, start, valueEnd(start) - start);
    ByteArrayOutputStream out = new ByteArrayOutputStream(json.length);
    int copied = 0;
    for (Slice list : json[start] == '{' ? members(whole) : List.of(whole)) {
      for (Slice row : json[list.offset()] == '[' ? members(list) : List.<Slice>of()) {
        String cause = fault(row, LISTED_DEPTH);
        if (cause != null) {
          out.write(json, copied, row.offset() - copied);
          out.writeBytes(stubOf(row, scalars(row), cause).toArray());
          copied = row.offset() + row.length();
          require(out.size() <= JsonInput.MAX_BYTES);
        }
      }
    }
    out.write(json, copied, json.length - copied);
    return Slice.of(out.toByteArray());
  }

  /** Takes a value that cannot be read. */
  private Slice withMarks(Slice value, int depth) {
    boolean object = json[value.offset()] == '{';
    if ((object || json[value.offset()] == '[') && depth < DEEPEST_MARK) {
      ByteArrayOutputStream out = new ByteArrayOutputStream(value.length());
      int copied = value.offset();
      List<Slice> members = members(value);
      for (int i = object ? 1 : 0; i < members.size(); i += object ? 2 : 1) {
        Slice member = members.get(i);
        if (fault(member, depth + 1) != null) {
          out.write(json, copied, member.offset() - copied);
          out.writeBytes(withMarks(member, depth + 1).toArray());
          copied = member.offset() + member.length();
        }
      }
      out.write(json, copied, value.offset() + value.length() - copied);
      Slice marked = Slice.of(out.toByteArray());
      if (fault(marked, depth) == null) {
        return marked;
      }
    }
    return Json.of(MARK + " " + value.prefix(MARKED_BYTES)).slice();
  }

  /** The row's own strings and numbers that can be read, among which its id may be. */
  private Json scalars(Slice row) {
    List<Slice> members = json[row.offset()] == '{' ? members(row) : List.of();
    StringJoiner object = new StringJoiner(",", "{", "}");
    for (int i = 0; i < members.size(); i += 2) {
      Slice name = members.get(i);
      Slice value = members.get(i + 1);
      if (fault(name, 1) == null && fault(value, 1) == null && Json.trusted(value).text() != null) {
        object.add(name + ":" + value);
      }
    }
    return Json.trusted(Slice.of(object.toString()));
  }

  /** A list's elements, or an object's names and values in turn. */
  private List<Slice> members(Slice container) {
    List<Slice> members = new ArrayList<>();
    int last = container.offset() + container.length() - 1;
    for (int at = skipSpace(container.offset() + 1); at < last; ) {
      require(++values <= MAX_VALUES);
      int end = valueEnd(at);
      members.add(new Slice(json, at, end - at));
      at = skipSpace(skipSpace(end) + 1);
    }
    return members;
  }

  /** The index after a value of any depth, whose strings and bare words may hold anything. */
  private int valueEnd(int from) {
    int at = from;
    int depth = 0;
    while (true) {
      byte first = byteAt(at);
      boolean opens = first == '{' || first == '[';
      if (opens) {
        closers[depth++] = (byte) (first == '{' ? '}' : ']');
      }
      at = opens ? at + 1 : first == '"' ? stringEnd(at) : wordEnd(at);
      boolean hasValue = !opens;
      while (depth > 0 && byteAt(skipSpace(at)) == closers[depth - 1]) {
        at = skipSpace(at) + 1;
        depth--;
        hasValue = true;
      }
      if (depth == 0) {
        return at;
      }
      at = hasValue ? after(',', at) : skipSpace(at);
      if (closers[depth - 1] == '}') {
        at = after(':', stringEnd(at));
      }
    }
  }

  private int stringEnd(int from) {
    require(byteAt(from) == '"');
    int at = from + 1;
    while (byteAt(at) != '"') {
      at += json[at] == '\\' ? 2 : 1;
    }
    return at + 1;
  }

  private int wordEnd(int from) {
    int at = from;
    while (!isSpace(byteAt(at)) && "{}[],:\"".indexOf(json[at]) < 0) {
      at++;
    }
    require(at > from);
    return at;
  }

  /** Where the token after the separator begins. */
  private int after(char separator, int from) {
    int at = skipSpace(from);
    require(byteAt(at) == separator);
    return skipSpace(at + 1);
  }

  private int skipSpace(int from) {
    int at = from;
    while (at < json.length && isSpace(json[at])) {
      at++;
    }
    return at;
  }

  private byte byteAt(int at) {
    require(at < json.length);
    return json[at];
  }

  private void require(boolean condition) {
    if (!condition) {
      throw failure;
    }
  }

  private static boolean isSpace(byte b) {
    return b == ' ' || b == '\n' || b == '\r' || b == '\t';
  }

  private static @Nullable String fault(Slice value, int depth) {
    ByteBuffer nested = ByteBuffer.allocate(value.length() + 2 * (depth - 1));
    nested
        .put(Slice.of("[".repeat(depth - 1)).array())
        .put(value.array(), value.offset(), value.length())
        .put(Slice.of("]".repeat(depth - 1)).array());
    try {
      JsonInput.parse(Slice.of(nested.array()));
      return null;
    } catch (UnreadableException e) {
      return String.valueOf(e.getMessage());
    }
  }
}
