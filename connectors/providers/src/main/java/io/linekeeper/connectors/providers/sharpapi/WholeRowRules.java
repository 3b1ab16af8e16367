package io.linekeeper.connectors.providers.sharpapi;

import io.linekeeper.connectors.api.DriftRules;
import io.linekeeper.connectors.api.RowRules;
import io.linekeeper.connectors.api.json.Json;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The channels whose rows always come whole. */
enum WholeRowRules implements RowRules, DriftRules {
  PLAIN,
  /** One book's price, which stays listed while that book has it suspended. */
  SUSPENDABLE,
  APPENDED;

  @Override
  public boolean appendOnly() {
    return this == APPENDED;
  }

  /** Other fields, such as a game's clock, may move with no frame. */
  @Override
  public boolean isStreamed(Json held, Json scanned) {
    return Stream.of("odds_american", "is_suspended", "home_score", "away_score")
        .anyMatch(
            name -> scanned.get(name).hasValue() && !held.get(name).sameValue(scanned.get(name)));
  }

  @Override
  public @Nullable Offer offer(Json row) {
    return this == SUSPENDABLE
        ? OddsRules.offer(row, !row.get("is_suspended").isUnsetOr(false))
        : null;
  }
}
