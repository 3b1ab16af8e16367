package io.linekeeper.client.prices;

import java.util.Locale;
import java.util.Objects;

/**
 * Where a price is from.
 *
 * @param slug the same for every provider, such as {@code draftkings}
 * @param kind says whether its prices can be best
 */
public record Book(String slug, Kind kind) {
  /** Refuses nulls. */
  public Book {
    Objects.requireNonNull(slug);
    Objects.requireNonNull(kind);
  }

  /** What a book is. Only the prices of the first two kinds can be best. */
  public enum Kind {
    /** It takes bets at its own prices. */
    SPORTSBOOK,
    /** It matches bettors with each other. Prediction markets are of this kind. */
    EXCHANGE,
    /** Its picks are not single bets. */
    PICKEM,
    /** A computed price, on which nobody can bet. */
    MODEL,
    /** A delayed or other second feed of a book. */
    COPY,
    /** An exchange's prices for betting against an outcome. */
    LAY,
    /** It is in no table, so it may be any of the others. */
    UNKNOWN;

    private final String word = name().toLowerCase(Locale.ROOT);

    /** Returns the kind as {@link Price#bookKind} spells it. */
    public String word() {
      return word;
    }
  }
}
