package io.linekeeper.local.board;

import io.linekeeper.client.prices.Price;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/**
 * An entry of the grid's menu.
 *
 * @param rank its place among a game's main markets, all of which come before the others
 */
record Market(String name, int rank) {
  static final Comparator<Market> ORDER =
      Comparator.comparingInt(Market::rank).thenComparing(Market::name);

  private static final List<String> MAIN =
      List.of("moneyline", "moneyline_3way", "spread", "total");

  /** What has no neutral name keeps the provider's. */
  static Market of(Price price) {
    if (price.market().equals(Price.OTHER)
        || price.stat().equals(Price.OTHER)
        || price.period().equals(Price.OTHER)) {
      return minor(Words.of(Objects.requireNonNullElse(price.names().market(), "Not yet known")));
    }
    String bet =
        switch (price.market()) {
          case "moneyline_3way" -> "3-way";
          case "player_total" -> Words.of("player " + price.stat());
          case "player_yes_no" -> Words.of("player " + price.stat()) + ", yes or no";
          default -> Words.of(price.market());
        };
    if (!price.period().equals("game")) {
      return minor(bet + ", " + period(price.period()));
    }
    return MAIN.contains(price.market())
        ? new Market(bet, MAIN.indexOf(price.market()))
        : minor(bet);
  }

  /** The same bet with a row for each of its points, alternate or main. */
  Market ladder() {
    return minor(name + ", all lines");
  }

  boolean isMain() {
    return rank < MAIN.size();
  }

  private static Market minor(String name) {
    return new Market(name, MAIN.size());
  }

  private static String period(String period) {
    String number = period.length() == 2 ? period.substring(1) : "";
    return switch (number.isEmpty() ? ' ' : period.charAt(0)) {
      case 'h' -> "half " + number;
      case 'q' -> "quarter " + number;
      case 'p' -> "period " + number;
      case 'i' -> "inning " + number;
      case 'f' -> "first " + number + " innings";
      default -> period;
    };
  }
}
