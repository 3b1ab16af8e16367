package io.linekeeper.simulator.unabated;

import java.util.List;

/** One league's lines of one market type. Paths name the two, and subscriptions number them. */
public record Board(int leagueId, int marketTypeId) {
  static final int STRAIGHT = 1;
  static final int FUTURES = 2;
  static final int PROPS = 3;

  /** In both lists, a name's id is its place, counted from 1. */
  static final List<String> LEAGUES =
      List.of("nfl", "cfb", "nba", "cbb", "mlb", "nhl", "wnba", "pga");

  static final List<String> MARKET_TYPES = List.of("straight", "futures", "props");

  public Board {
    if (!exists(leagueId, marketTypeId)) {
      throw new IllegalArgumentException(
          "A board needs a league of " + LEAGUES + " and a market type of " + MARKET_TYPES);
    }
  }

  /** The board with these words in its path, such as {@code nba} and {@code straight}. */
  public static Board of(String league, String marketType) {
    return new Board(LEAGUES.indexOf(league) + 1, MARKET_TYPES.indexOf(marketType) + 1);
  }

  static boolean exists(long leagueId, long marketTypeId) {
    return leagueId >= 1
        && leagueId <= LEAGUES.size()
        && marketTypeId >= 1
        && marketTypeId <= MARKET_TYPES.size();
  }

  /** What the paths of its pages begin with. */
  String path() {
    return "/market/" + league() + "/" + MARKET_TYPES.get(marketTypeId - 1) + "/";
  }

  String league() {
    return LEAGUES.get(leagueId - 1);
  }
}
