package io.linekeeper.connectors.json;

import io.linekeeper.schema.Slice;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Reads a frame or a page in which some rows are not JSON within the limits, such as a row with a
 * {@code NaN}. Each of those becomes a stub in its place, and the others stand.
 */
public final class Salvage {
  private static final int KEPT_BYTES = 16 << 10;

  /** A row lies in a list in an object. */
  private static final int LISTED_DEPTH = 3;

  private Salvage() {}

  /** What is left of a row that could not be read. */
  public record Stub(Json scalars, String cause, Slice text) {}

  /** Throws the first failure again, unless that lay in a row of one of the value's own lists. */
  public static Json parse(Slice bytes, UnreadableException failure) {
    if (bytes.length() > JsonInput.MAX_BYTES) {
      throw failure;
    }
    try {
      return JsonInput.parse(
          withStubs(
              Arrays.copyOfRange(bytes.array(), bytes.offset(), bytes.offset() + bytes.length())));
    } catch (UnreadableException | IndexOutOfBoundsException e) {
      // The scanner runs off the end of a value that is cut short.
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
      scalars = scalars(row);
    } catch (IndexOutOfBoundsException e) {
      // The scanner runs off the end of a row whose quotes or brackets do not pair up.
      scalars = Json.EMPTY_OBJECT;
    }
    Json text = Json.of(row.prefix(KEPT_BYTES).toString());
    return Json.array(List.of(scalars, Json.of(cause), text)).slice();
  }

  private static Slice withStubs(byte[] json) {
    ByteArrayOutputStream out = new ByteArrayOutputStream(json.length);
    int start = JsonScanner.nextToken(json, 0);
    int copied = 0;
    for (Slice member :
        json[start] == '[' ? List.of(new Slice(json, start, 0)) : members(json, start)) {
      if (json[member.offset()] != '[') {
        continue;
      }
      for (Slice row : members(json, member.offset())) {
        out.write(json, copied, row.offset() - copied);
        Slice checked = orStub(row, LISTED_DEPTH);
        out.write(checked.array(), checked.offset(), checked.length());
        copied = row.offset() + row.length();
      }
    }
    out.write(json, copied, json.length - copied);
    return Slice.of(out.toByteArray());
  }

  /** The row's own strings and numbers that can be read, among which its id may be. */
  private static Json scalars(Slice row) {
    List<Slice> members =
        row.array()[row.offset()] == '{' ? members(row.array(), row.offset()) : List.of();
    StringJoiner object = new StringJoiner(",", "{", "}");
    for (int i = 0; i + 1 < members.size(); i += 2) {
      Slice name = members.get(i);
      Slice value = members.get(i + 1);
      if (name.array()[name.offset()] == '"'
          && fault(name, 1) == null
          && fault(value, 1) == null
          && Json.trusted(value).text() != null) {
        object.add(name + ":" + value);
      }
    }
    return Json.trusted(Slice.of(object.toString()));
  }

  /** A list's elements, or an object's names and values in turn. */
  private static List<Slice> members(byte[] json, int open) {
    List<Slice> members = new ArrayList<>();
    for (int at = JsonScanner.nextToken(json, open + 1); json[at] != ']' && json[at] != '}'; ) {
      int end = JsonScanner.valueEnd(json, at);
      members.add(new Slice(json, at, end - at));
      at = JsonScanner.nextToken(json, end);
    }
    return members;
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
