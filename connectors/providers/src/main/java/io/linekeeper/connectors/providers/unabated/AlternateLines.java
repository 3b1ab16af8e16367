package io.linekeeper.connectors.providers.unabated;

import io.linekeeper.connectors.api.json.Json;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A line's alternates: its prices at other points. A list of them is always the whole set, and each
 * entry is merged with its counterpart in the list before.
 *
 * <p>Sources differ on what identifies an entry: an id of its own, its parent's id, or none. So an
 * id counts only where it is the entry's own and unique; otherwise the book and the points do.
 */
final class AlternateLines {
  static final String FIELD = "alternateLines";
  private static final String ID = "marketLineId";
  private static final long NO_ID = Long.MIN_VALUE;

  private final long parentId;
  private final List<Json> entries;

  // Built only when an entry is not where it was.
  private final Map<Long, Json> byId = new HashMap<>();
  private final Map<String, Json> byPoints = new HashMap<>();
  private boolean indexed;

  private AlternateLines(Json line) {
    parentId = line.get(ID).longOr(NO_ID);
    entries = line.get(FIELD).elements();
  }

  /**
   * The line's alternates, each combined with its counterpart among the other line's.
   *
   * @param combine takes an entry and its counterpart, which may be {@link Json#MISSING}
   * @return null if that changes none of them
   */
  static @Nullable Json combine(Json line, Json other, BinaryOperator<Json> combine) {
    AlternateLines mine = new AlternateLines(line);
    if (mine.entries.isEmpty()) {
      return null;
    }
    AlternateLines theirs = new AlternateLines(other);
    List<Json> combined = new ArrayList<>(mine.entries.size());
    for (int i = 0; i < mine.entries.size(); i++) {
      Json entry = mine.entries.get(i);
      combined.add(entry.isObject() ? combine.apply(entry, theirs.counterpart(mine, i)) : entry);
    }
    return combined.equals(mine.entries) ? null : Json.array(combined);
  }

  /** The line with these alternates, or as it is for null. */
  static Json with(Json line, @Nullable Json alternates) {
    return alternates == null ? line : line.with(FIELD, alternates);
  }

  static Json map(Json line, UnaryOperator<Json> change) {
    return with(line, combine(line, Json.MISSING, (entry, none) -> change.apply(entry)));
  }

  /** The line without the alternates that fail the test. */
  static Json keep(Json line, Predicate<Json> test) {
    List<Json> entries = line.get(FIELD).elements();
    return entries.removeIf(entry -> entry.isObject() && !test.test(entry))
        ? line.with(FIELD, Json.array(entries))
        : line;
  }

  private Json counterpart(AlternateLines other, int position) {
    Json entry = other.entries.get(position);
    if (entries.isEmpty()) {
      return Json.MISSING;
    }
    if (position < entries.size() && isSpelledAlike(entries.get(position), entry)) {
      return entries.get(position);
    }
    index();
    other.index();
    long id = other.ownId(entry);
    Json sameId = byId.getOrDefault(id, Json.MISSING);
    if (!sameId.isMissing()) {
      return sameId;
    }
    Json samePoints = byPoints.getOrDefault(selection(entry), Json.MISSING);
    // Two ids of their own that differ are two alternates, whatever their points.
    return id != NO_ID && ownId(samePoints) != NO_ID ? Json.MISSING : samePoints;
  }

  /** True of counterparts under every scheme, and of nearly all of them. */
  private static boolean isSpelledAlike(Json one, Json other) {
    return one.isObject()
        && one.get("points").equals(other.get("points"))
        && one.get(ID).equals(other.get(ID))
        && one.get("marketSourceId").equals(other.get("marketSourceId"));
  }

  private void index() {
    if (indexed) {
      return;
    }
    indexed = true;
    for (Json entry : entries) {
      if (entry.isObject()) {
        long id = entry.get(ID).longOr(NO_ID);
        if (id != NO_ID && id != parentId) {
          byId.merge(id, entry, (first, repeat) -> Json.MISSING);
        }
        byPoints.putIfAbsent(selection(entry), entry);
      }
    }
  }

  private long ownId(Json entry) {
    long id = entry.get(ID).longOr(NO_ID);
    return byId.getOrDefault(id, Json.MISSING).isMissing() ? NO_ID : id;
  }

  private static String selection(Json entry) {
    BigDecimal points = entry.get("points").number();
    return entry.get("marketSourceId").longOr(NO_ID)
        + "@"
        + (points == null ? "" : String.valueOf(points.doubleValue()));
  }
}
