package io.linekeeper.connectors.providers.sportradar;

import io.linekeeper.connectors.api.Change;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.connectors.api.json.UnreadableException;
import java.util.regex.Pattern;

/** Makes one game's changes, so that Push and REST give a row the same key. */
record GameRowFactory(String gameId, Slice context) {
  private static final Pattern ID = Pattern.compile("[A-Za-z0-9_:-]{1,128}");

  static GameRowFactory withContext(String gameId, Json game) {
    return new GameRowFactory(gameId, Json.EMPTY_OBJECT.with("game", game).slice());
  }

  /** A game's id goes into REST paths, so it must be plain. */
  static boolean isGameId(String id) {
    return ID.matcher(id).matches();
  }

  /** The object's id, without its prefix; empty if it has none. */
  static String idOf(Json object) {
    return PushFilters.bare(object.get("id").textOr(""));
  }

  /** The first of these that holds an id, without its prefix. */
  static String id(String what, Json... candidates) {
    for (Json candidate : candidates) {
      String id = PushFilters.bare(candidate.textOr(""));
      if (!id.isEmpty()) {
        return id;
      }
    }
    throw new UnreadableException("it does not say which " + what + " it is about");
  }

  /** The key is the game's id and then the given parts. */
  Change change(Change.Kind kind, Json body, String... keyParts) {
    String key = keyParts.length == 0 ? gameId : gameId + ":" + String.join(":", keyParts);
    return new Change(kind, key, gameId, body.slice(), context);
  }

  Change row(Json body, String... keyParts) {
    return change(Change.Kind.REPLACE, body, keyParts);
  }
}
