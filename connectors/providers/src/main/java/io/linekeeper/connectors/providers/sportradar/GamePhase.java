package io.linekeeper.connectors.providers.sportradar;

import io.linekeeper.connectors.api.json.Json;
import java.util.Locale;

/** How far a game, a tournament or a round has got. */
enum GamePhase {
  /** Not begun, though its time may have come. */
  UPCOMING,
  /** Also any status that we do not know, since such a game may change. */
  UNDER_WAY,
  /** Over, but the provider is still checking it. */
  COMPLETE,
  CLOSED,
  /** Will not be played under this entry. */
  OFF;

  static GamePhase of(Json game) {
    return switch (game.get("status").textOr("").toLowerCase(Locale.ROOT)) {
      case "scheduled", "time-tbd", "if-necessary", "flex-schedule" -> UPCOMING;
      case "complete" -> COMPLETE;
      case "closed" -> CLOSED;
      case "postponed", "cancelled", "canceled", "unnecessary" -> OFF;
      default -> UNDER_WAY;
    };
  }

  boolean isOver() {
    return this != UPCOMING && this != UNDER_WAY;
  }

  boolean hasBegun() {
    return this != UPCOMING && this != OFF;
  }
}
