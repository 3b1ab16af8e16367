package io.linekeeper.connectors.providers.unabated;

import io.linekeeper.connectors.api.json.Json;

/**
 * A deep link is made for one quote's points, and only REST has it. A quote is a line or one of its
 * alternates.
 */
final class DeepLinks {
  private static final String LINK = "deepLink";

  private DeepLinks() {}

  static boolean has(Json quote) {
    return !RowEquivalence.isBlank(quote.get(LINK));
  }

  /**
   * The update merged into the held quote, whose link survives only if the update shows that it
   * still fits. An update that leaves the points out shows nothing.
   */
  static Json merge(Json held, Json update) {
    Json merged = held.isMissing() ? update : held.merge(update);
    if (merged.get(LINK).isMissing()) {
      return merged;
    }
    boolean fits =
        !held.get("points").isMissing()
            && !update.get("points").isMissing()
            && sameSelection(held, update);
    return fits ? merged : merged.without(LINK);
  }

  /** The held quote with the scanned one's link, if it lacks one and that one fits. */
  static Json attach(Json held, Json scanned) {
    return !has(held) && has(scanned) && sameSelection(held, scanned)
        ? withPoints(held).with(LINK, scanned.get(LINK))
        : held;
  }

  /** REST leaves out a moneyline's null points, which would cost it its link at the next update. */
  static Json withPoints(Json quote) {
    return quote.get("points").isMissing() ? quote.with("points", Json.NULL) : quote;
  }

  private static boolean sameSelection(Json one, Json other) {
    return RowEquivalence.same(one.get("points"), other.get("points"))
        && RowEquivalence.same(one.get("marketSourceId"), other.get("marketSourceId"));
  }
}
