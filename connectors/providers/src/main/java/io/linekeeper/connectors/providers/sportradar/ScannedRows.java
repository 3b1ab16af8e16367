package io.linekeeper.connectors.providers.sportradar;

import io.linekeeper.connectors.api.Change;
import io.linekeeper.connectors.api.RowRules;
import io.linekeeper.connectors.api.Scan;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.Salvage;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Collects what one game's pages give: one change for each key, and the items that give none. */
final class ScannedRows {
  /** Lists the fields in which a player's later entries differ from the first. */
  static final String OTHER_ENTRIES = "also";

  /** A page of nonsense must not flood the rejects. */
  private static final int MOST_REJECTS = 20;

  private record Reject(String key, String detail, Json item) {}

  private final String gameId;
  private final RowRules rules;
  private final Map<String, Change> changes = new LinkedHashMap<>();
  private final Set<String> unreadableKeys = new HashSet<>();
  private final List<Reject> rejects = new ArrayList<>();

  ScannedRows(String gameId, RowRules rules) {
    this.gameId = gameId;
    this.rules = rules;
  }

  void add(Change change) {
    String key = change.key();
    Json row = Json.trusted(change.body());
    Change first = changes.get(key);
    if (key.length() > Change.MAX_KEY_CHARS) {
      reject("an id is too long", row);
    } else if (Salvage.isMarked(key)) {
      reject("an id is not JSON", row);
    } else if (Salvage.isMarked(row.toString())) {
      if (unreadableKeys.add(key)) {
        rejects.add(new Reject(key, detail(key + " has a value that is not JSON"), row));
      }
    } else if (first == null || change.kind() == Change.Kind.REMOVE) {
      changes.put(key, change);
    } else {
      Json both = combined(Json.trusted(first.body()), row);
      if (both.hasValue()) {
        changes.put(key, new Change(first.kind(), key, gameId, both.slice(), first.context()));
      } else if (unreadableKeys.add(key)) {
        String detail = detail(key + " is listed twice, with different values");
        rejects.add(new Reject(key, detail, Json.array(List.of(Json.trusted(first.body()), row))));
      }
    }
  }

  /** Notes an item that may stand for any row, so that its game cannot be trusted. */
  void reject(String cause, Json item) {
    if (rejects.size() < MOST_REJECTS) {
      rejects.add(new Reject(gameId + ":" + Change.NO_KEY, detail(cause), item));
    }
  }

  boolean isEmpty() {
    return changes.isEmpty();
  }

  boolean hasRejects() {
    return !rejects.isEmpty();
  }

  /** Opens the scope and fills it. The caller ends it, if the pages are whole. */
  void writeTo(Scan.Output out) {
    out.begin();
    changes.values().stream().filter(one -> !unreadableKeys.contains(one.key())).forEach(out::put);
    rejects.forEach(one -> out.unreadable(one.key(), one.detail(), one.item().slice()));
  }

  private String detail(String cause) {
    return "Part of a page of game " + gameId + " could not be read: " + cause;
  }

  /** Two entries with one id as one row; missing if they cannot both be true. */
  private Json combined(Json first, Json second) {
    if (rules instanceof TotalsRules) {
      return withOtherEntry(first, second);
    }
    return switch (rules.version(second).comparedTo(rules.version(first))) {
      case NEWER -> second;
      case OLDER -> first;
      case TIED, CONFLICTING -> union(first, second);
    };
  }

  /** A player can have two true entries: at two positions, or for two kinds of conversion. */
  private static Json withOtherEntry(Json first, Json second) {
    Json row = first;
    Json other = Json.EMPTY_OBJECT;
    for (Map.Entry<String, Json> field : second.fields().entrySet()) {
      Json both = union(first.get(field.getKey()), field.getValue());
      if (both.isMissing()) {
        other = other.with(field.getKey(), field.getValue());
      } else {
        row = row.with(field.getKey(), both);
      }
    }
    Set<Json> others = new LinkedHashSet<>(row.get(OTHER_ENTRIES).elements());
    others.add(other);
    return other.fields().isEmpty()
        ? row
        : row.with(OTHER_ENTRIES, Json.array(List.copyOf(others)));
  }

  /** Every value of both, or missing if they give one field two values. */
  private static Json union(Json first, Json second) {
    if (!first.hasValue() || !second.hasValue()) {
      return first.or(second);
    }
    if (!first.isObject() || !second.isObject()) {
      return first.sameValue(second) ? first : Json.MISSING;
    }
    Json all = first;
    for (Map.Entry<String, Json> field : second.fields().entrySet()) {
      Json value = union(first.get(field.getKey()), field.getValue());
      if (value.isMissing()) {
        return value;
      }
      all = all.with(field.getKey(), value);
    }
    return all;
  }
}
