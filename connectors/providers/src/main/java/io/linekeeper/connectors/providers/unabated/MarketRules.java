package io.linekeeper.connectors.providers.unabated;

import io.linekeeper.connectors.api.json.Json;
import java.util.Map;
import java.util.Set;

/** Markets. A board has fewer fields than the stream, so its row is merged into the held one. */
final class MarketRules extends EntityRules {
  /** The stream's markets often come without these, and are none the less right. */
  private static final Set<String> LABELS = Set.of("sideName", "betSubType");

  MarketRules() {
    super(LABELS, "eventId", "betTypeId", "periodTypeId", "sideIndex", "live");
  }

  /** The market with what a board's tree says of it; the market itself if the two agree. */
  static Json fill(Json market, Json fromTree) {
    if (!market.isObject()) {
      return fromTree;
    }
    for (Map.Entry<String, Json> field : fromTree.fields().entrySet()) {
      Json held = market.get(field.getKey());
      if (!(held.isMissing() && LABELS.contains(field.getKey()))
          && !RowEquivalence.same(held, field.getValue())) {
        return market.merge(fromTree);
      }
    }
    return market;
  }

  /** A board and the stream may each know more of a market, so a difference shows no loss. */
  @Override
  public boolean isStreamed(Json held, Json scanned) {
    return false;
  }

  @Override
  public Json reload(Json held, Json scanned) {
    return fill(held, scanned);
  }
}
