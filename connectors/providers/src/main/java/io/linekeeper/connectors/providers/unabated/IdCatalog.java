package io.linekeeper.connectors.providers.unabated;

import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.UnreadableException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The ids of a feed's leagues and market types. REST paths take names; subscriptions and frames
 * take ids.
 */
record IdCatalog(Map<String, Long> leagueIds, Map<String, Long> marketTypeIds) {
  /** The leagues whose ids the provider documents, from 1 on. */
  private static final List<String> USUAL_LEAGUES =
      List.of("nfl", "cfb", "nba", "cbb", "mlb", "nhl", "wnba", "pga");

  /**
   * Looks the feed's names up in the provider's lists, and then among the documented ids. A league
   * that is in neither is left out.
   */
  static IdCatalog of(UnabatedFeed feed, Map<String, Long> leagues, Map<String, Long> marketTypes) {
    Map<String, Long> leagueIds = new LinkedHashMap<>();
    for (String league : feed.leagues()) {
      if (leagues.containsKey(league) || USUAL_LEAGUES.contains(league)) {
        leagueIds.put(league, leagues.getOrDefault(league, USUAL_LEAGUES.indexOf(league) + 1L));
      }
    }
    Map<String, Long> marketTypeIds = new LinkedHashMap<>();
    for (MarketType type : feed.marketTypes()) {
      marketTypeIds.put(type.word, marketTypes.getOrDefault(word(type.label), type.usualId));
    }
    return new IdCatalog(leagueIds, marketTypeIds);
  }

  /** The ids in one of the provider's lists, by name. */
  static Map<String, Long> index(Json list) {
    Map<String, Long> ids = new TreeMap<>();
    for (Json entry : list.elements()) {
      String name = entry.get("name").text();
      long id = entry.get("id").longOr(-1);
      if (name != null && id >= 0) {
        ids.putIfAbsent(word(name), id);
      }
    }
    return ids;
  }

  /** A name as paths spell it. The provider's lists use capitals. */
  static String word(String name) {
    return name.strip().toLowerCase(Locale.ROOT);
  }

  /** The configured league with this id, or null for another. */
  @Nullable String league(Json id) {
    return nameOf(leagueIds, id, "leagueId");
  }

  /** The scope of the configured board with these ids, or null for another. */
  @Nullable String boardScope(Json leagueId, Json marketTypeId) {
    String league = league(leagueId);
    String type = league == null ? null : nameOf(marketTypeIds, marketTypeId, "marketTypeId");
    return league == null || type == null ? null : OddsBoard.scope(league, type);
  }

  long id(MarketType type) {
    return marketTypeIds.getOrDefault(type.word, type.usualId);
  }

  Json toJson() {
    return Json.EMPTY_OBJECT
        .with("leagues", toJson(leagueIds))
        .with("marketTypes", toJson(marketTypeIds));
  }

  static IdCatalog fromJson(Json json) {
    return new IdCatalog(index(json.get("leagues")), index(json.get("marketTypes")));
  }

  private static Json toJson(Map<String, Long> ids) {
    List<Json> list = new ArrayList<>();
    ids.forEach(
        (name, id) ->
            list.add(Json.EMPTY_OBJECT.with("id", Json.of(id)).with("name", Json.of(name))));
    return Json.array(list);
  }

  private static @Nullable String nameOf(Map<String, Long> ids, Json id, String field) {
    long number = id.longOr(-1);
    if (number < 0 && ids.size() > 1) {
      throw new UnreadableException("it has no " + field);
    }
    for (Map.Entry<String, Long> entry : ids.entrySet()) {
      // With no id, it can only be the one that was subscribed to.
      if (number < 0 || entry.getValue() == number) {
        return entry.getKey();
      }
    }
    return null;
  }
}
