package io.linekeeper.connectors.providers.unabated;

import io.linekeeper.connectors.api.json.Json;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Markets. A board has fewer fields than the stream, so its row is merged into the held one. */
final class MarketRules extends EntityRules {
  /** The stream's markets often come without these, and are none the less right. */
  private static final List<String> LABELS = List.of("sideName", "betSubType");

  MarketRules() {
    super(Set.copyOf(LABELS), "eventId", "betTypeId", "periodTypeId", "sideIndex", "live");
  }

  /** The market with what a board's tree says of it; the market itself if the two agree. */
  static Json fill(Json market, Json fromTree) {
    if (!market.isObject()) {
      return fromTree;
    }
    for (Map.Entry<String, Json> field : fromTree.fields().entrySet()) {
      if (!RowEquivalence.same(market.get(field.getKey()), field.getValue())) {
        return market.merge(fromTree);
      }
    }
    return market;
  }

  /** The held market with what the stream says of it. */
  static Json update(Json held, Json streamed) {
    return withLabels(held.merge(streamed), held);
  }

  /** The market with each label that it lacks and the other has. */
  static Json withLabels(Json market, Json other) {
    Json labelled = market;
    for (String name : LABELS) {
      if (market.isObject()
          && RowEquivalence.isBlank(market.get(name))
          && !RowEquivalence.isBlank(other.get(name))) {
        labelled = labelled.with(name, other.get(name));
      }
    }
    return labelled;
  }

  @Override
  Json apply(Json held, Json update) {
    return update(held, update);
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
