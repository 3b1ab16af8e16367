package io.linekeeper.connectors.providers.sportradar;

import io.linekeeper.connectors.api.json.Json;

/** What is remembered of one game or tournament whose rows the topic may hold. */
final class TrackedGame {
  /** A game's end is not pushed, and no break in one is this long, bar the weather. */
  private static final long LONGEST_BREAK_MS = 3_600_000;

  final String id;
  long season;
  boolean over;

  /** The provider has verified it, and caches its pages for minutes. */
  boolean closed;

  /** Its rows are gone. It is remembered so that a schedule does not bring them back. */
  boolean left;

  /** The stream or a page has given rows of it. */
  boolean hasRows;

  /** False for one that is known only from the topic, and may be of another league or host. */
  boolean confirmed = true;

  /** When it was last known to change, or its start if that is still to come. */
  long activeAtMs;

  /** It was closed by this time, and REST has shown every change before it; otherwise zero. */
  long readMs;

  /** When the change log named it, if it has not been read since; otherwise zero. Not stored. */
  long namedAtMs;

  /** The schedule gives it as of a kind that may have no page. Not stored. */
  boolean mayLackRows;

  /** How long its pages are cached now that it is closed, if one has said so. Not stored. */
  long closedCacheMs = CacheHeaders.UNSTATED;

  /** How many scans in a row have found no page for it. Not stored. */
  int misses;

  TrackedGame(String id, long season, long activeAtMs) {
    this.id = id;
    this.season = season;
    this.activeAtMs = activeAtMs;
  }

  /** Format 1 had one word, {@code need}, in place of the flags. */
  static TrackedGame parse(Json stored) {
    String id = stored.get("id").textOr("");
    String need = stored.get("need").textOr("");
    TrackedGame game =
        new TrackedGame(id, stored.get("season").longOr(0), stored.get("active").longOr(0));
    game.over = stored.get("over").isTrue();
    game.closed = stored.get("closed").isTrue() || need.equals("SETTLED");
    game.left = stored.get("left").isTrue() || need.equals("LEFT");
    game.hasRows = stored.get("rows").isTrue();
    game.confirmed = stored.get("confirmed").isTrue();
    game.readMs = need.isEmpty() ? stored.get("read").longOr(0) : 0;
    return game;
  }

  boolean isInPlay(long nowMs) {
    return !over && nowMs - activeAtMs < LONGEST_BREAK_MS;
  }

  Json stored() {
    return Json.EMPTY_OBJECT
        .with("id", Json.of(id))
        .with("season", Json.of(season))
        .with("over", Json.of(over))
        .with("closed", Json.of(closed))
        .with("left", Json.of(left))
        .with("rows", Json.of(hasRows))
        .with("confirmed", Json.of(confirmed))
        .with("active", Json.of(activeAtMs))
        .with("read", Json.of(readMs));
  }
}
