package io.linekeeper.connectors.providers.unabated;

import io.linekeeper.connectors.api.Timestamps;
import io.linekeeper.connectors.api.Version;
import io.linekeeper.connectors.api.json.Json;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Whether two spellings of a row say the same. REST leaves out what the stream writes as null, and
 * the two differ in digits and field order, so without this each would republish the other's rows.
 */
final class RowEquivalence {
  /** Boards never have these fields, so a board's row that lacks them is no change. */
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

  private RowEquivalence() {}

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
      return held.sameElements(next, RowEquivalence::same);
    }
    long heldMs = Timestamps.epochMs(held);
    return heldMs == Version.ABSENT ? held.sameValue(next) : heldMs == Timestamps.epochMs(next);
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
