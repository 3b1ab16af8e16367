package io.linekeeper.connectors.providers.sportradar;

import io.linekeeper.connectors.api.Timestamps;
import io.linekeeper.connectors.api.Version;
import io.linekeeper.connectors.api.json.Json;
import java.time.Duration;

/**
 * What a schedule, a REST page or a message says of a game's progress.
 *
 * @param season the year in a golf tournament's paths; zero if it is not given
 */
record GameListing(Json game, long season) {
  private static final long GAME_MS = Duration.ofHours(4).toMillis();

  /** A tournament's dates are local, so its last day may end this long after it began in UTC. */
  private static final long LAST_DAY_MS = Duration.ofHours(36).toMillis();

  String id() {
    return game.get("id").textOr("");
  }

  GamePhase phase() {
    return GamePhase.of(game);
  }

  boolean hasStatus() {
    return game.get("status").hasValue();
  }

  /**
   * Whether it is of a kind that may have no page or no rows: a game that is not covered in full,
   * or golf that is not stroke play.
   */
  boolean mayLackRows() {
    return !game.get("coverage").textOr("full").equalsIgnoreCase("full") || !isStrokePlay();
  }

  /** Also anything that does not say what it is. */
  boolean isStrokePlay() {
    return game.get("event_type").textOr("stroke").equalsIgnoreCase("stroke");
  }

  /** It has not begun, though its time may have come. */
  boolean isAwaited() {
    return phase() == GamePhase.UPCOMING
        || game.get("status").textOr("").equalsIgnoreCase("created");
  }

  boolean isWithdrawn() {
    return game.get("deleted").isTrue();
  }

  boolean startsBefore(long epochMs) {
    long startMs = startMs();
    return startMs != Version.ABSENT && startMs < epochMs;
  }

  /** The scheduled start, or {@link Version#ABSENT}. */
  long startMs() {
    return Math.max(Timestamps.epochMs(game.get("scheduled")), dateMs("start_date"));
  }

  /** When the game should be over, but no later than the given time. */
  long endMs(long latestMs) {
    long lastDayMs = dateMs("end_date");
    if (lastDayMs != Version.ABSENT) {
      return Math.min(latestMs - LAST_DAY_MS, lastDayMs) + LAST_DAY_MS;
    }
    return startMs() == Version.ABSENT
        ? latestMs
        : Math.min(latestMs - GAME_MS, startMs()) + GAME_MS;
  }

  private long dateMs(String name) {
    Json date = game.get(name);
    return date.isString()
        ? Timestamps.epochMs(Json.of(date.textOr("") + "T00:00"))
        : Version.ABSENT;
  }
}
