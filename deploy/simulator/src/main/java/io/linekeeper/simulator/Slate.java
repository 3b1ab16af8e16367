package io.linekeeper.simulator;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/**
 * The invented games and the books that price them; the same for every provider of one seed. The
 * teams are the NBA's, so that a consumer can match a game across providers.
 */
public record Slate(List<Game> games, List<Book> books) {
  /** The three markets that every book offers on every game, each with two sides. */
  public enum Market {
    MONEYLINE,
    SPREAD,
    TOTAL
  }

  /**
   * One game; every other one, beginning with the first, is in play.
   *
   * @param spread the home side's handicap
   */
  public record Game(
      int index,
      String home,
      String away,
      long startMs,
      boolean live,
      double spread,
      double total) {

    /** The opening points of one side (home or over if {@code first}); 0 for a moneyline. */
    public double points(Market market, boolean first) {
      return switch (market) {
        case MONEYLINE -> 0;
        case SPREAD -> first ? spread : -spread;
        case TOTAL -> total;
      };
    }

    /** An opening American price for one side, with a book's margin and its own opinion. */
    public int price(Market market, boolean first, Random random) {
      double fair = market == Market.MONEYLINE ? 0.5 - 0.03 * points(Market.SPREAD, first) : 0.5;
      return Prices.american(fair + 0.012 + 0.024 * random.nextDouble());
    }
  }

  /** One book. A slate's ids count from 1. */
  public record Book(int id, String name) {
    public String slug() {
      return name.toLowerCase(Locale.ROOT).replace(" ", "");
    }
  }

  private static final List<String> TEAMS =
      List.of(
          "Boston Celtics",
          "New York Knicks",
          "Denver Nuggets",
          "Los Angeles Lakers",
          "Miami Heat",
          "Chicago Bulls",
          "Golden State Warriors",
          "Phoenix Suns",
          "Milwaukee Bucks",
          "Philadelphia 76ers",
          "Dallas Mavericks",
          "Oklahoma City Thunder",
          "Cleveland Cavaliers",
          "Toronto Raptors",
          "Portland Trail Blazers",
          "Minnesota Timberwolves",
          "Atlanta Hawks",
          "Brooklyn Nets",
          "Houston Rockets",
          "San Antonio Spurs",
          "Indiana Pacers",
          "Detroit Pistons",
          "Sacramento Kings",
          "Los Angeles Clippers",
          "Orlando Magic",
          "Charlotte Hornets",
          "Memphis Grizzlies",
          "Utah Jazz",
          "Washington Wizards",
          "New Orleans Pelicans");
  private static final List<String> BOOKS =
      List.of(
          "FanDuel", "Pinnacle", "DraftKings", "BetMGM", "Caesars", "Circa", "BetRivers", "Bovada");
  private static final long HALF_HOUR_MS = 1_800_000;

  static Slate of(SimulatorOptions options, long nowMs) {
    Random random = new Random(options.seed());
    List<Game> games = new ArrayList<>();
    for (int i = 0; i < options.games(); i++) {
      boolean live = i % 2 == 0;
      long startMs = (nowMs / HALF_HOUR_MS + (live ? -1 : 2 + i % 6)) * HALF_HOUR_MS;
      double spread = random.nextInt(18) - 9.5;
      double total = 208.5 + random.nextInt(28);
      games.add(
          new Game(
              i, team(options, 2 * i), team(options, 2 * i + 1), startMs, live, spread, total));
    }
    List<Book> books = new ArrayList<>();
    for (int i = 0; i < options.books(); i++) {
      books.add(new Book(i + 1, i < BOOKS.size() ? BOOKS.get(i) : "Book " + (i + 1)));
    }
    return new Slate(List.copyOf(games), List.copyOf(books));
  }

  private static String team(SimulatorOptions options, int index) {
    if (index < options.teamNames().size()) {
      return options.teamNames().get(index);
    }
    // A slate of more than 15 games goes on with "Boston Celtics 2", which is no real team.
    int round = index / TEAMS.size();
    String name = TEAMS.get(index % TEAMS.size());
    return round == 0 ? name : name + " " + (round + 1);
  }
}
