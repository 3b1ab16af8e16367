package io.linekeeper.connectors.providers.sportradar;

import io.linekeeper.connectors.api.DriftRules;
import io.linekeeper.connectors.api.RowRules;
import io.linekeeper.connectors.api.ScanRules;
import io.linekeeper.connectors.api.json.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;

/**
 * Rows of totals and scores, which have no version. Of some, a message may carry only a part:
 * football's categories, which stand beside the id, and the NHL's strengths, which stand in {@code
 * statistics} and {@code goaltending}.
 */
record TotalsRules(PushChannel channel) implements RowRules, ScanRules, DriftRules {
  private static final List<String> SIDES = List.of("home", "away");

  /** REST and Push give a row other fields, so only a number that both have can show a loss. */
  @Override
  public boolean isStreamed(Json held, Json scanned) {
    // Of a player's several entries, Push may have sent any.
    return scanned.get(ScannedRows.OTHER_ENTRIES).isMissing()
        && anyPair(
            held,
            announced(scanned),
            (mine, theirs) -> mine.isNumber() && theirs.isNumber() && !mine.sameValue(theirs));
  }

  /** An object that only the page has can be a category or a pitcher that is still on its way. */
  @Override
  public boolean restates(Json held, Json scanned) {
    return !anyPair(held, announced(scanned), TotalsRules::differs);
  }

  /**
   * The part of a page's row whose changes bring a message on this feed. The rest belongs to other
   * feeds: the score beside a team's totals or its pitcher, and the pitchers beside its linescore.
   */
  private Json announced(Json scanned) {
    return switch (channel) {
      case STATISTICS ->
          GameFields.where(
              scanned,
              (name, value) ->
                  value.isObject()
                      ? isTotals(scanned, name)
                      : !value.isNumber() && !value.isArray());
      case LINESCORE -> withTeams(scanned, (name, value) -> !name.endsWith("_pitcher"));
      case PROBABLES -> withTeams(scanned, (name, value) -> !value.isNumber());
      default -> scanned;
    };
  }

  private static Json withTeams(Json row, BiPredicate<String, Json> keep) {
    Json game = row.get("game");
    for (String side : SIDES) {
      if (game.get(side).isObject()) {
        game = game.with(side, GameFields.where(game.get(side), keep));
      }
    }
    return game.isObject() ? row.with("game", game) : row;
  }

  /** Outside football, a page's other objects are such things as a team's starting pitcher. */
  private static boolean isTotals(Json row, String name) {
    return row.get(name).isObject()
        && (StatisticsReader.STRENGTH_GROUPS.contains(name) || !row.get("statistics").isObject());
  }

  private static boolean differs(Json held, Json scanned) {
    if (held.isMissing() || scanned.isMissing()) {
      return scanned.isObject();
    }
    return held.isArray()
        ? held.elements().size() != scanned.elements().size()
        : !held.isObject() && !held.sameValue(scanned);
  }

  @Override
  public Json merge(Json held, Json update) {
    if (held.isMissing()) {
      return update;
    }
    Json row = held.merge(update);
    for (Map.Entry<String, Json> field : update.fields().entrySet()) {
      String name = field.getKey();
      Json parts = field.getValue();
      // Football's extra_points has kicks and conversions, as statistics has strengths.
      boolean hasParts =
          StatisticsReader.STRENGTH_GROUPS.contains(name)
              || parts.fields().values().stream().anyMatch(Json::isObject);
      if (hasParts && parts.isObject() && held.get(name).isObject()) {
        row = row.with(name, held.get(name).merge(parts));
      }
    }
    return held.sameValue(row) ? held : row;
  }

  /** Tests each of the page's values with its counterpart in the held row, which may be missing. */
  private static boolean anyPair(Json held, Json scanned, BiPredicate<Json, Json> test) {
    if (test.test(held, scanned)) {
      return true;
    }
    List<Json> mine = held.elements();
    List<Json> theirs = scanned.elements();
    // A leaderboard's ties may be listed in any order.
    Map<Json, Json> byId = new HashMap<>();
    mine.stream()
        .filter(one -> one.get("id").hasValue())
        .forEach(one -> byId.put(one.get("id"), one));
    for (int i = 0; i < Math.min(mine.size(), theirs.size()); i++) {
      if (anyPair(byId.getOrDefault(theirs.get(i).get("id"), mine.get(i)), theirs.get(i), test)) {
        return true;
      }
    }
    return scanned.fields().entrySet().stream()
        .anyMatch(field -> anyPair(held.get(field.getKey()), field.getValue(), test));
  }
}
