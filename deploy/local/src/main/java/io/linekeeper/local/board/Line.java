package io.linekeeper.local.board;

import static java.util.Objects.requireNonNullElse;

import io.linekeeper.client.prices.Price;
import java.util.Comparator;
import java.util.List;

/**
 * One side of one market of a game, at any points: a row of the grid, which every book may price.
 *
 * @param team {@code away} or {@code home} on a team total, or empty
 * @param subject the player of a prop, or whatever else tells this side from its siblings
 */
record Line(Market market, boolean inPlay, String team, String subject, String side) {
  /** In the order in which a desk reads them. */
  private static final List<String> SIDES =
      List.of("away", "home", "draw", "over", "under", "yes", "no", Price.OTHER);

  static final Comparator<Line> ORDER =
      Comparator.comparing((Line line) -> !line.inPlay)
          .thenComparing(Line::market, Market.ORDER)
          .thenComparing(Line::team)
          .thenComparing(Line::subject)
          .thenComparingInt(line -> SIDES.indexOf(line.side));

  /**
   * Books spell a selection in their own ways, so it counts only where the rest says too little.
   */
  static Line of(Price price) {
    String player = requireNonNullElse(price.names().player(), "");
    String selection = requireNonNullElse(price.names().selection(), "");
    String team =
        price.market().equals("team_total") ? requireNonNullElse(price.subject(), "") : "";
    boolean lacksSubject =
        price.market().equals("team_total")
            ? team.isEmpty()
            : price.market().startsWith("player_") && player.isEmpty();
    boolean lacksSide = price.side().equals(Price.OTHER);
    String subject = player;
    if (lacksSubject || (lacksSide && selection.isEmpty())) {
      // Two different bets must never share a row.
      subject = Words.join(" · ", player, selection, "Row " + price.sourceKey());
    } else if (lacksSide
        || (price.market().equals(Price.OTHER) && !selection.equalsIgnoreCase(price.side()))) {
      subject = Words.join(" · ", player, selection.replace(player, "").strip());
    }
    return new Line(Market.of(price), price.inPlay(), team, subject, price.side());
  }

  String selection(Game game) {
    String label = side.equals(Price.OTHER) ? "" : game.nameOf(side);
    boolean said = (" " + subject + " ").contains(" " + label + " ");
    return Words.join(" · ", game.nameOf(team), subject, said ? "" : label);
  }

  boolean isHandicap() {
    return side.equals("away") || side.equals("home");
  }
}
