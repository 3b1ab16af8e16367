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
record PushMessage(String gameId, Json game, List<Change> changes) {
  /** Returns null for a message that carries no row, and throws on one whose row has no key. */
  static @Nullable PushMessage read(SportradarSport sport, PushChannel channel, Json message) {
    Json payload = message.get("payload");
    Json metadata = message.get("metadata");
    if (payload.isMissing()) {
      return null;
    }
    if (!payload.isObject()) {
      throw new UnreadableException("its payload is not an object");
    }
    Json game = payload.get("game").or(payload.get("tournament"));
    String gameId =
        GameRowFactory.id(
            "game", game.get("id"), metadata.get("match"), metadata.get("tournament"));
    if (!GameRowFactory.isGameId(gameId)) {
      throw new UnreadableException("its game id is not a plain id");
    }
    GameRowFactory plain = new GameRowFactory(gameId, Slice.EMPTY);
    List<Change> changes =
        switch (channel) {
          case EVENTS ->
              List.of(play(GameRowFactory.withContext(gameId, game), payload.get("event")));
          case PULSE ->
              List.of(play(GameRowFactory.withContext(gameId, game), payload.get("pulse")));
          case STATISTICS ->
              StatisticsReader.pushed(
                  sport, GameRowFactory.withContext(gameId, game), payload, metadata);
          case SCORECARDS -> List.of(scorecard(plain, payload, metadata));
          case CLOCK, GAME_CLOCK, LINESCORE, PROBABLES, LEADERBOARDS -> List.of(plain.row(payload));
        };
    if (metadata.get("operation").textOr("").equalsIgnoreCase("delete")
        || payload.get("event").get("deleted").isString()) {
      changes = changes.stream().map(PushMessage::removal).toList();
    }
    return changes.isEmpty() ? null : new PushMessage(gameId, game, changes);
  }

  private static Change play(GameRowFactory rows, Json play) {
    return rows.row(play, GameRowFactory.id("event", play.get("id")));
  }

  private static Change scorecard(GameRowFactory rows, Json payload, Json metadata) {
    Json player = payload.get("player");
    return rows.row(
        player,
        GameRowFactory.id("round", payload.get("round").get("number"), metadata.get("round")),
        GameRowFactory.id("player", player.get("id"), metadata.get("player")));
  }

  /** Only {@code deleted} orders a removal: the body's other times are those of some old edit. */
  private static Change removal(Change change) {
    Slice body = GameFields.pick(Json.trusted(change.body()), "deleted").slice();
    return new Change(Change.Kind.REMOVE, change.key(), change.scope(), body, Slice.EMPTY);
  }
}
