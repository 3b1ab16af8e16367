package io.linekeeper.connectors.json;

import io.linekeeper.schema.Slice;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Reads a frame or a page in which some rows are not JSON within the limits, such as a row with a
 * {@code NaN}. Each of those becomes a stub in its list, and the others stand.
 */
public final class Salvage {
  private static final int KEPT_BYTES = 16 << 10;

  /** A row lies in a list in an object. */
  private static final String ROW_NESTING = "[[";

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

  /** Null for anything but a stub. No real row is a list, so a stub is one. */
  public static @Nullable Stub stub(Json row) {
    List<Json> parts = row.isArray() ? row.elements() : List.of();
    return parts.size() == 3
        ? new Stub(parts.get(0), parts.get(1).textOr(""), Slice.of(parts.get(2).textOr("")))
        : null;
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
        String cause = fault(row);
        if (cause != null) {
          out.write(json, copied, row.offset() - copied);
          Json text = Json.of(row.prefix(KEPT_BYTES).toString());
          out.writeBytes(Json.array(List.of(scalars(row), Json.of(cause), text)).slice().toArray());
          copied = row.offset() + row.length();
        }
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
          && fault(name) == null
          && fault(value) == null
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

  private static @Nullable String fault(Slice value) {
    ByteBuffer nested = ByteBuffer.allocate(value.length() + 2 * ROW_NESTING.length());
    nested
        .put(Slice.of(ROW_NESTING).array())
        .put(value.array(), value.offset(), value.length())
        .put(Slice.of("]]").array());
    try {
      JsonInput.parse(Slice.of(nested.array()));
      return null;
    } catch (UnreadableException e) {
      return String.valueOf(e.getMessage());
    }
  }
}
