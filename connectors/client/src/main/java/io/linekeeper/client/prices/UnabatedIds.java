package io.linekeeper.client.prices;

import static io.linekeeper.client.prices.Price.OTHER;
import static java.util.Map.entry;

import io.linekeeper.client.prices.Book.Kind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What Unabated's numbers stand for. */
final class UnabatedIds {
  /** The sides are in the order of {@code sideIndex}. */
  record BetType(String market, String stat, List<String> sides) {
    boolean isProp() {
      return market.startsWith("player_");
    }
  }

  static final List<String> TEAM_SIDES = List.of("away", "home", "draw");
  private static final List<String> TOTAL_SIDES = List.of("over", "under");
  static final BetType UNKNOWN_BET = new BetType(OTHER, OTHER, List.of());

  /** Nobody has seen which index is yes. */
  private static final BetType YES_NO = new BetType("player_yes_no", OTHER, List.of());

  private static final Map<String, BetType> BET_TYPES =
      Map.ofEntries(
          entry("1", new BetType("moneyline", "score", TEAM_SIDES)),
          entry("98", new BetType("moneyline_3way", "score", TEAM_SIDES)),
          entry("2", new BetType("spread", "score", TEAM_SIDES)),
          entry("3", new BetType("total", "score", TOTAL_SIDES)),
          entry("4", new BetType("team_total", "score", TOTAL_SIDES)),
          entry("73", prop("points")),
          entry("275", prop("points")),
          entry("77", prop("rebounds")),
          entry("70", prop("assists")),
          entry("69", prop("threes")),
          entry("17", prop("pitcher_strikeouts")),
          entry("19", prop("total_bases")),
          entry("85", prop("hits")),
          entry("12", prop("rushing_yards")),
          entry("14", prop("passing_yards")),
          entry("15", prop("receptions")),
          entry("16", prop("receiving_yards")),
          entry("72", YES_NO),
          entry("83", YES_NO));

  private static final Map<String, String> PERIODS =
      numbered("game h1 h2 q1 q2 q3 q4 p1 p2 p3 i1 i2 i3 i4 i5 i6 i7 i8 i9 f5 p4");
  private static final Map<String, String> LEAGUES = numbered("nfl ncaaf nba ncaab mlb nhl wnba");
  private static final Map<String, String> LEAGUES_BY_NAME =
      Map.of(
          "nfl", "nfl", "cfb", "ncaaf", "nba", "nba", "cbb", "ncaab", "mlb", "mlb", "nhl", "nhl",
          "wnba", "wnba");

  private static final Map<String, String> BOOKS =
      Map.ofEntries(
          entry("1", "draftkings"),
          entry("2", "fanduel"),
          entry("4", "betmgm"),
          entry("6", "circa"),
          entry("8", "bookmaker"),
          entry("9", "betonline"),
          entry("10", "bovada"),
          entry("17", "betrivers"),
          entry("20", "caesars"),
          entry("24", "hardrock"),
          entry("25", "betparx"),
          entry("52", "matchbook"),
          entry("53", "lowvig"),
          entry("60", "thescorebet"),
          entry("66", "prophetx"),
          entry("72", "prizepicks"),
          entry("73", "underdog"),
          entry("78", "bet365"),
          entry("86", "fanatics"),
          entry("87", "betfair"),
          entry("89", "novig"),
          entry("91", "fliff"),
          entry("105", "kalshi"),
          entry("107", "polymarket"));
  private static final Set<String> MODELS = Set.of("7", "49", "50");

  /** Delayed, "Direct" and "Internal" feeds of a book, which must not pass for the book itself. */
  private static final Set<String> COPIES =
      Set.of(
          "57", "58", "68", "70", "71", "74", "75", "76", "80", "82", "83", "100", "101", "102",
          "103");

  private UnabatedIds() {}

  static BetType betType(String id) {
    return BET_TYPES.getOrDefault(id, UNKNOWN_BET);
  }

  static String period(String id) {
    return PERIODS.getOrDefault(id, OTHER);
  }

  static @Nullable String league(String id) {
    return LEAGUES.get(id);
  }

  /** A line does not name its league, but its scope does, as in {@code cfb/straight}. */
  static @Nullable String leagueOfScope(@Nullable String scope) {
    return scope == null ? null : LEAGUES_BY_NAME.get(scope.split("/", 2)[0]);
  }

  static Book book(String id) {
    String slug = BOOKS.get(id);
    if (slug != null) {
      return KnownBooks.of(slug);
    }
    Kind kind = MODELS.contains(id) ? Kind.MODEL : COPIES.contains(id) ? Kind.COPY : Kind.UNKNOWN;
    return new Book("unabated:" + id, kind);
  }

  private static BetType prop(String stat) {
    return new BetType("player_total", stat, TOTAL_SIDES);
  }

  /** A word's id is its place, counted from 1. */
  private static Map<String, String> numbered(String words) {
    Map<String, String> byId = new HashMap<>();
    for (String word : words.split(" ", -1)) {
      byId.put(Integer.toString(byId.size() + 1), word);
    }
    return Map.copyOf(byId);
  }
}
