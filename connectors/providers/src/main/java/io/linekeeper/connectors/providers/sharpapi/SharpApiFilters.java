package io.linekeeper.connectors.providers.sharpapi;

import io.linekeeper.connectors.api.FeedSettings;
import io.linekeeper.connectors.api.Options;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A feed's filters. SharpAPI ignores a name that it does not know and then sends everything, so
 * each is checked here.
 */
final class SharpApiFilters {
  private static final List<String> SLUGS =
      List.of("sport", "league", "sportsbook", "market", "market_type");
  private static final List<String> OPPORTUNITY_BOUNDS = List.of("min_ev", "min_profit");
  private static final List<String> ODDS_BOUNDS = List.of("min_odds", "max_odds");
  private static final List<String> NAMES =
      Stream.of(SLUGS, OPPORTUNITY_BOUNDS, ODDS_BOUNDS, List.of("event_id", "state", "season_type"))
          .flatMap(List::stream)
          .toList();
  private static final List<String> SEASON_TYPES = List.of("Preseason", "Regular Season");

  /**
   * REST takes these for groups of markets. The stream takes them for types, and matches no row.
   */
  private static final List<String> MARKET_GROUPS = List.of("main", "spread", "total", "props");

  private SharpApiFilters() {}

  /** In one spelling and order, so that an edit that changes no row keeps the cursor. */
  static Map<String, List<String>> read(Options options, boolean sse) {
    options.allowNames("filters", NAMES);
    Map<String, List<String>> filters = new TreeMap<>();
    for (Map.Entry<String, List<String>> filter : options.lists("filters").entrySet()) {
      String name = filter.getKey();
      if (sse ? ODDS_BOUNDS.contains(name) : name.equals("season_type")) {
        String advice = "Remove it, or set transport: " + (sse ? "websocket." : "sse.");
        throw options.refuse("filters", name + " does not work on this transport. " + advice);
      }
      String parameter = name.equals("market_type") ? "market" : name;
      if (filters.put(parameter, values(options, name, filter.getValue())) != null) {
        throw options.refuse("filters", "market and market_type are the same filter. Keep one.");
      }
    }
    return filters;
  }

  /** Those that apply to REST's list of odds. */
  static Map<String, List<String>> forOdds(Map<String, List<String>> filters) {
    Map<String, List<String>> kept = new TreeMap<>(filters);
    OPPORTUNITY_BOUNDS.forEach(kept::remove);
    return kept;
  }

  private static List<String> values(Options options, String name, List<String> written) {
    List<String> values = FeedSettings.filterValues(written, value -> spell(options, name, value));
    if (values.isEmpty()) {
      throw options.refuse(
          "filters", name + " is empty, which would let every row in. Give a value, or remove it.");
    }
    if ((OPPORTUNITY_BOUNDS.contains(name) || ODDS_BOUNDS.contains(name))
        && (values.size() > 1 || !values.get(0).matches("[-+]?(\\d+|\\d*\\.\\d+)"))) {
      throw options.refuse("filters", name + " is a bound. Write it as one number.");
    }
    for (String group : MARKET_GROUPS) {
      if (name.startsWith("market") && values.contains(group)) {
        throw options.refuse(
            "filters",
            "The market "
                + group
                + " is a group that SharpAPI's stream does not know. List market types instead, such as moneyline, point_spread, total_points or player_points.");
      }
    }
    return values;
  }

  private static String spell(Options options, String name, String value) {
    if (name.equals("season_type")) {
      String problem = "season_type has a bad value. Use Preseason or Regular Season.";
      return SEASON_TYPES.stream()
          .filter(value::equalsIgnoreCase)
          .findFirst()
          .orElseThrow(() -> options.refuse("filters", problem));
    }
    return SLUGS.contains(name) ? value.toLowerCase(Locale.ROOT) : value;
  }
}
