package io.linekeeper.connectors.providers.unabated;

import io.linekeeper.connectors.api.Timestamps;
import io.linekeeper.connectors.api.Version;
import io.linekeeper.connectors.api.json.Json;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Whether two spellings of a row say the same. REST leaves out what the stream writes as null, and
 * the two differ in digits and field order, so without this each would republish the other's rows.
 */
final class Meaning {
  /** A board's silence on these takes nothing back. */
  private static final Set<String> STREAM_ONLY =
      Set.of(
          "marketLineKey",
          "unabatedPoints",
          "unabatedPriceAtBook",
          "includePeg",
          "pegModifiedOn",
          "bestAltSourcePrice",
          "bestAltUnabatedPriceAtBook");

  private static final Json EMPTY_LIST = Json.array(List.of());
  private static final Json EMPTY_TEXT = Json.of("");

  private Meaning() {}

  static boolean isBlank(Json value) {
    return !value.hasValue() || value.equals(EMPTY_LIST) || value.equals(EMPTY_TEXT);
  }

  /** The held value if the next one says the same, and otherwise the next. */
  static Json orHeld(Json held, Json next) {
    return same(held, next) ? held : next;
  }

  static boolean same(Json held, Json next) {
    if (held.equals(next) || (isBlank(held) && isBlank(next))) {
      return true;
    }
    if (held.isObject() && next.isObject()) {
      return sameFields(held, next);
    }
    if (held.isArray() && next.isArray()) {
      List<Json> mine = held.elements();
      List<Json> theirs = next.elements();
      return mine.size() == theirs.size()
          && IntStream.range(0, mine.size()).allMatch(i -> same(mine.get(i), theirs.get(i)));
    }
    long heldTime = Timestamps.epochMs(held);
    return heldTime == Version.ABSENT ? held.sameValue(next) : heldTime == Timestamps.epochMs(next);
  }

  private static boolean sameFields(Json held, Json next) {
    for (Map.Entry<String, Json> field : next.fields().entrySet()) {
      if (!sameField(field.getKey(), held.get(field.getKey()), field.getValue())) {
        return false;
      }
    }
    for (Map.Entry<String, Json> field : held.fields().entrySet()) {
      String name = field.getKey();
      if (next.get(name).isMissing()
          && !STREAM_ONLY.contains(name)
          && !sameField(name, field.getValue(), Json.MISSING)) {
        return false;
      }
    }
    return true;
  }

  private static boolean sameField(String name, Json held, Json next) {
    return name.equals("disabled")
        ? held.isUnsetOr(false) == next.isUnsetOr(false)
        : same(held, next);
  }
}
