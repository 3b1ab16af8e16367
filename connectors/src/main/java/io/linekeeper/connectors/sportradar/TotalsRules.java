package io.linekeeper.connectors.sportradar;

import io.linekeeper.connectors.dialect.RowRules;
import io.linekeeper.connectors.json.Json;

/**
 * Rows of totals and scores, which have no version. Of some, a message may carry only a part:
 * football's categories, which stand beside the id, and the NHL's strengths, which stand in {@code
 * statistics} and {@code goaltending}.
 */
final class TotalsRules implements RowRules {
  /** REST and Push give a row other fields, so only a number that both have can show a loss. */
  @Override
  public boolean isStreamed(Json held, Json scanned) {
    if (held.isArray()) {
      return held.elements().stream()
          .anyMatch(entry -> isStreamed(entry, withId(scanned, entry.get("id"))));
    }
    return held.isNumber() && scanned.isNumber()
        ? !held.sameValue(scanned)
        : held.fields().entrySet().stream()
            .anyMatch(field -> isStreamed(field.getValue(), scanned.get(field.getKey())));
  }

  private static Json withId(Json entries, Json id) {
    return entries.elements().stream()
        .filter(entry -> id.hasValue() && entry.get("id").equals(id))
        .findFirst()
        .orElse(Json.MISSING);
  }

  @Override
  public Json merge(Json held, Json update) {
    if (held.isMissing()) {
      return update;
    }
    Json row = held.merge(update);
    for (String group : Statistics.STRENGTH_GROUPS) {
      if (held.get(group).isObject() && update.get(group).isObject()) {
        row = row.with(group, held.get(group).merge(update.get(group)));
      }
    }
    return held.sameValue(row) ? held : row;
  }
}
