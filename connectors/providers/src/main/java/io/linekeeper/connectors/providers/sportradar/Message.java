package io.linekeeper.connectors.providers.sportradar;

import io.linekeeper.connectors.api.Change;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.connectors.api.json.UnreadableException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One Push message, as changes.
 *
 * @param game the message's game or tournament object, which may be missing
 */
record Message(String gameId, Json game, List<Change> changes) {
  /** Returns null for a message that carries no row, and throws on one whose row has no key. */
  static @Nullable Message read(Sport sport, Channel channel, Json message) {
    Json payload = message.get("payload");
    Json metadata = message.get("metadata");
    if (payload.isMissing()) {
      return null;
    }
    if (!payload.isObject()) {
      throw new UnreadableException("its payload is not an object");
    }
    Json game = GameFields.first(payload.get("game"), payload.get("tournament"));
    String gameId =
        GameRows.id("game", game.get("id"), metadata.get("match"), metadata.get("tournament"));
    if (!GameRows.isGameId(gameId)) {
      throw new UnreadableException("its game id is not a plain id");
    }
    GameRows plain = new GameRows(gameId, Slice.EMPTY);
    List<Change> changes =
        switch (channel) {
          case EVENTS -> List.of(play(GameRows.withContext(gameId, game), payload.get("event")));
          case PULSE -> List.of(play(GameRows.withContext(gameId, game), payload.get("pulse")));
          case STATISTICS ->
              Statistics.pushed(sport, GameRows.withContext(gameId, game), payload, metadata);
          case SCORECARDS -> List.of(scorecard(plain, payload, metadata));
          case CLOCK, GAME_CLOCK, LINESCORE, PROBABLES, LEADERBOARDS -> List.of(plain.row(payload));
        };
    if (metadata.get("operation").textOr("").equalsIgnoreCase("delete")
        || payload.get("event").get("deleted").isString()) {
      changes = changes.stream().map(Message::removal).toList();
    }
    return changes.isEmpty() ? null : new Message(gameId, game, changes);
  }

  private static Change play(GameRows rows, Json play) {
    return rows.row(play, GameRows.id("event", play.get("id")));
  }

  private static Change scorecard(GameRows rows, Json payload, Json metadata) {
    Json player = payload.get("player");
    return rows.row(
        player,
        GameRows.id("round", payload.get("round").get("number"), metadata.get("round")),
        GameRows.id("player", player.get("id"), metadata.get("player")));
  }

  /** Only {@code deleted} orders a removal: the body's other times are those of some old edit. */
  private static Change removal(Change change) {
    Slice body = GameFields.pick(Json.trusted(change.body()), "deleted").slice();
    return new Change(Change.Kind.REMOVE, change.key(), change.scope(), body, Slice.EMPTY);
  }
}
