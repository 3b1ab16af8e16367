package io.linekeeper.local.board;

import io.linekeeper.client.prices.Price;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Which prices of one line are best. A price is, if no other pays more at the same points, or as
 * much at better ones. So of Over 210.5 at −110 and −115, 211.5 at −112 and 212.5 at +100, the
 * first and the last are best.
 *
 * @param rivals the prices that may be acted on and can be best
 */
record Contest(List<Price> rivals) {
  private static final Comparator<Price> BY_POINTS = Comparator.comparing(Contest::advantage);
  private static final Comparator<Price> BY_ODDS =
      Comparator.comparing(price -> Objects.requireNonNull(price.decimal()));

  /** Judges one of the rivals. */
  boolean isBest(Price price) {
    return rivals.stream().noneMatch(rival -> beats(rival, price));
  }

  /** The best at the points that most of the shown rivals have, or at better ones. */
  Optional<Price> winner(List<Price> shown) {
    Comparator<Price> byBooks =
        Comparator.comparingLong(
            price -> shown.stream().filter(other -> BY_POINTS.compare(other, price) == 0).count());
    return shown.stream()
        .max(byBooks.thenComparing(BY_POINTS))
        .flatMap(
            usual ->
                rivals.stream()
                    .filter(rival -> BY_POINTS.compare(rival, usual) >= 0)
                    .max(
                        BY_ODDS
                            .thenComparing(BY_POINTS)
                            .thenComparing(Price.BEST_FIRST.reversed())));
  }

  private static boolean beats(Price rival, Price price) {
    int points = BY_POINTS.compare(rival, price);
    int odds = BY_ODDS.compare(rival, price);
    return points >= 0 && odds >= 0 && (points > 0 || odds > 0);
  }

  /** More points help a team, an under and a no; fewer help an over and a yes. */
  private static BigDecimal advantage(Price price) {
    BigDecimal points = Objects.requireNonNullElse(price.line(), BigDecimal.ZERO);
    return price.side().equals("over") || price.side().equals("yes") ? points.negate() : points;
  }
}
