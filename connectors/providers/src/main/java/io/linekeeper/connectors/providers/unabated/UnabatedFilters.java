package io.linekeeper.connectors.providers.unabated;

import io.linekeeper.connectors.api.FeedSettings;
import io.linekeeper.connectors.api.Options;
import io.linekeeper.connectors.api.json.Json;
import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The subscription's filters. REST and some event types ignore them, so they are applied here too:
 * a row that the stream never refreshes must not be held.
 *
 * @param ids by filter name; a filter that is not set allows everything
 */
record UnabatedFilters(Map<String, List<Long>> ids) implements Serializable {
  static final String SOURCES = "marketSourceIds";
  static final String BET_TYPES = "betTypeIds";
  static final String EVENTS = "eventIds";

  static UnabatedFilters read(Options options, FeedSettings settings) {
    if (settings.filters().containsKey("leagueIds")
        || settings.filters().containsKey("marketTypeIds")) {
      throw options.refuse(
          "filters",
          "Leagues and market types are chosen by name. Use the keys leagues and market-types.");
    }
    options.allowNames("filters", List.of(SOURCES, BET_TYPES, EVENTS));
    Map<String, List<Long>> ids = new TreeMap<>();
    for (Map.Entry<String, List<String>> filter : settings.filters().entrySet()) {
      try {
        ids.put(
            filter.getKey(),
            filter.getValue().stream().map(Long::valueOf).distinct().sorted().toList());
      } catch (NumberFormatException e) {
        throw options.refuse(
            "filters",
            filter.getKey() + " takes Unabated's ids. Write whole numbers, as in [1, 2].");
      }
    }
    return new UnabatedFilters(ids);
  }

  List<Long> of(String filter) {
    return ids.getOrDefault(filter, List.of());
  }

  boolean allow(String filter, Json id) {
    List<Long> allowed = of(filter);
    return allowed.isEmpty() || Collections.binarySearch(allowed, id.longOr(Long.MIN_VALUE)) >= 0;
  }

  /** Whether a row of a channel other than lines belongs in its topic. */
  boolean allow(UnabatedChannel channel, Json row) {
    return switch (channel) {
      case EVENTS -> allow(EVENTS, row.get("eventId"));
      case MARKETS -> allow(EVENTS, row.get("eventId")) && allow(BET_TYPES, row.get("betTypeId"));
      case SOURCES -> allow(SOURCES, row.get("id"));
      default -> true;
    };
  }
}
