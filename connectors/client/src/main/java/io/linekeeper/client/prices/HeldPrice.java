package io.linekeeper.client.prices;

import io.linekeeper.client.Row;
import io.linekeeper.client.Trust;
import java.util.List;
import java.util.function.Function;

/**
 * A price, trusted or not, with the rows that it rests on.
 *
 * @param price what the rows say
 * @param row the price channel's row
 * @param inputs the rows that were looked up for it, such as its event and teams
 */
public record HeldPrice(Price price, Row row, List<Row> inputs) {
  /** Copies the list. */
  public HeldPrice {
    inputs = List.copyOf(inputs);
  }

  /** Judges the price by its weakest row, given the trust of each topic by its name. */
  public Standing standing(Function<String, Trust> trustOf, long nowMs) {
    Trust trust = trustOf.apply(row.topic());
    if (!trust.covers(row, nowMs)) {
      return Standing.UNTRUSTED;
    }
    for (Row input : inputs) {
      if (input.doubt() != null || !trustOf.apply(input.topic()).covers(input, nowMs)) {
        return Standing.UNTRUSTED;
      }
    }
    if (trust.isStale(row) || trust.staleBooks().contains(price.book())) {
      return Standing.STALE_BOOK;
    }
    if (nowMs >= expiresAt()) {
      return Standing.EXPIRED;
    }
    return price.offerable() ? Standing.ACTIONABLE : Standing.NOT_OFFERABLE;
  }

  /** Returns when the price lapses, or {@link Long#MAX_VALUE} if it does not. */
  public long expiresAt() {
    Long atMs = price.expiresAt();
    return atMs == null ? Long.MAX_VALUE : atMs;
  }
}
