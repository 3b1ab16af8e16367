package io.linekeeper.connectors.providers.sharpapi;

import io.linekeeper.connectors.api.json.Json;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the opportunity that an expiry means. SharpAPI's contract says that it gives the id. Its
 * WebSocket reference shows {@code event:book:selection} for an edge, and {@code event:market} for
 * an arbitrage, which several items may share.
 */
final class OpportunityIndex {
  /** A channel is here only once this session has seen a snapshot of it, and so all its items. */
  private final Map<SharpApiChannel, Map<String, String>> compositeById =
      new EnumMap<>(SharpApiChannel.class);

  void onSnapshotBegins(SharpApiChannel channel) {
    if (channel.isOpportunity()) {
      compositeById.put(channel, new HashMap<>());
    }
  }

  void add(SharpApiChannel channel, String id, Json item) {
    Map<String, String> items = compositeById.get(channel);
    if (items != null) {
      String event = item.get("event_id").or(item.get("game_id")).textOr("");
      String rest =
          channel == SharpApiChannel.EV
              ? item.get("sportsbook").textOr("") + ":" + item.get("selection").textOr("")
              : item.get("market_type").or(item.get("market")).textOr("");
      items.put(id, event + ":" + rest);
    }
  }

  /**
   * Forgets the row that a removal names, and gives its key. That is null for a composite which
   * fits no item or several.
   *
   * @param loading whether a snapshot is under way, which may yet bring the item that is meant
   */
  @Nullable String remove(SharpApiChannel channel, String name, boolean loading) {
    Map<String, String> items = compositeById.getOrDefault(channel, new HashMap<>());
    if (items.remove(name) != null || !channel.isOpportunity() || !name.contains(":")) {
      return name;
    }
    List<String> ids = items.keySet().stream().filter(id -> name.equals(items.get(id))).toList();
    if (loading || ids.size() != 1) {
      return null;
    }
    items.remove(ids.get(0));
    return ids.get(0);
  }
}
