package io.linekeeper.connectors.providers.sportradar;

import io.linekeeper.connectors.api.Change;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.connectors.api.json.UnreadableException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One Push message whose game is known.
 *
 * @param game the message's game or tournament object, or what its metadata says of it
 */
record PushMessage(String gameId, Json game, Json payload, Json metadata) {
  /** Returns null for a message that has no payload, and throws on one that names no game. */
  static @Nullable PushMessage read(Json message) {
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
    // Football's totals can come without their game.
    Json named =
        game.isObject()
            ? game
            : Json.EMPTY_OBJECT.with("id", Json.of(gameId)).with("status", metadata.get("status"));
    return new PushMessage(gameId, named, payload, metadata);
  }

  GameListing listing() {
    return new GameListing(game, 0);
  }

  /** None for a message that carries no row. Throws on one whose row has no key. */
  List<Change> changes(SportradarSport sport, PushChannel channel) {
    GameRowFactory plain = new GameRowFactory(gameId, Slice.EMPTY);
    List<Change> changes =
        switch (channel) {
          case EVENTS -> List.of(play("event"));
          case PULSE -> List.of(play("pulse"));
          case STATISTICS ->
              StatisticsReader.pushed(
                  sport, GameRowFactory.withContext(gameId, game), payload, metadata);
          case SCORECARDS -> List.of(scorecard(plain));
          case CLOCK, GAME_CLOCK, LINESCORE, PROBABLES, LEADERBOARDS -> List.of(plain.row(payload));
        };
    boolean deletes =
        metadata.get("operation").textOr("").equalsIgnoreCase("delete")
            || payload.get("event").get("deleted").isString();
    return deletes ? changes.stream().map(PushMessage::removal).toList() : changes;
  }

  private Change play(String name) {
    String id = GameRowFactory.id("event", payload.get(name).get("id"));
    return GameRowFactory.withContext(gameId, game).row(withSiblings(name, "game"), id);
  }

  private Change scorecard(GameRowFactory rows) {
    return rows.row(
        withSiblings("player", "tournament", "round"),
        GameRowFactory.id("round", payload.get("round").get("number"), metadata.get("round")),
        GameRowFactory.id("player", payload.get("player").get("id"), metadata.get("player")));
  }

  /** One of the payload's objects, with all that stands beside it but its parents. */
  private Json withSiblings(String name, String... parents) {
    Json own = payload.get(name);
    if (!own.isObject()) {
      throw new UnreadableException("it has no " + name);
    }
    Json beside =
        GameFields.where(
            payload, (other, value) -> !other.equals(name) && !List.of(parents).contains(other));
    return beside.fields().isEmpty() ? own : GameFields.withDefaults(own, beside);
  }

  /** Only {@code deleted} orders a removal: the body's other times are those of some old edit. */
  private static Change removal(Change change) {
    Slice body = GameFields.pick(Json.trusted(change.body()), "deleted").slice();
    return new Change(Change.Kind.REMOVE, change.key(), change.scope(), body, Slice.EMPTY);
  }
}
