package io.linekeeper.client.prices;

import java.util.List;
import java.util.function.Predicate;

/**
 * What could not be mapped. The first counts rows and the others prices, which can lack several.
 */
public enum Unmapped {
  /** The mapping threw, so the row gives nothing. */
  ROW(price -> false),
  /** The book is in no table. */
  BOOK(price -> price.bookKind().equals(Book.Kind.UNKNOWN.word())),
  /** The league is null. */
  LEAGUE(price -> price.league() == null),
  /** The game is null. */
  GAME(price -> price.game() == null),
  /** The market is {@code other}. */
  MARKET(price -> price.market().equals(Price.OTHER)),
  /** The period is {@code other}. */
  PERIOD(price -> price.period().equals(Price.OTHER)),
  /** The statistic is {@code other}. */
  STAT(price -> price.stat().equals(Price.OTHER)),
  /** The side is {@code other}. */
  SIDE(price -> price.side().equals(Price.OTHER)),
  /** The outcome is null, for one of those four or for want of a subject or a line. */
  OUTCOME(price -> price.outcome() == null),
  /** There are no odds that can be read. */
  ODDS(price -> price.decimal() == null);

  @SuppressWarnings("ImmutableEnumChecker") // The tests hold no state.
  private final Predicate<Price> test;

  Unmapped(Predicate<Price> test) {
    this.test = test;
  }

  int countIn(List<HeldPrice> prices) {
    int count = 0;
    for (HeldPrice held : prices) {
      count += test.test(held.price()) ? 1 : 0;
    }
    return count;
  }
}
