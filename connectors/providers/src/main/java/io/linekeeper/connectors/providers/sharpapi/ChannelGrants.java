package io.linekeeper.connectors.providers.sharpapi;

import io.linekeeper.connectors.api.json.Json;
import java.util.List;
import java.util.stream.Stream;

/**
 * Which channels a WebSocket's greeting promises. {@code channels} echoes what is subscribed and
 * {@code features} lists what the plan has, so a channel needs both, where they are given.
 */
final class ChannelGrants {
  private ChannelGrants() {}

  static List<SharpApiChannel> denied(List<SharpApiChannel> wanted, Json connected) {
    Json echoed = connected.get("channels");
    Json features = connected.get("features");
    return wanted.stream()
        .filter(
            channel ->
                (echoed.isArray() && !echoed.elements().contains(Json.of(channel.id)))
                    || (features.isObject() && !isInPlan(channel, features)))
        .toList();
  }

  /**
   * A feature that is not granted is absent. But one edition of SharpAPI's documents has none for
   * the odds, and another none for the opportunities other than {@code ev}. Every plan that streams
   * has arbitrage, and those with {@code ev} have the rest.
   */
  private static boolean isInPlan(SharpApiChannel channel, Json features) {
    boolean listsEachKind =
        Stream.of("arbitrage", "middles", "low_hold")
            .anyMatch(name -> features.get(name).hasValue());
    Json own = features.get(channel.id);
    return switch (channel) {
      case ODDS -> !own.isFalse();
      case ARBITRAGE -> own.isTrue() || !listsEachKind;
      case MIDDLES, LOW_HOLD -> own.isTrue() || (!listsEachKind && features.get("ev").isTrue());
      case GAMESTATE -> features.get("game_state").or(own).isTrue();
      case EV, CLOSING_LINE -> own.isTrue();
    };
  }
}
