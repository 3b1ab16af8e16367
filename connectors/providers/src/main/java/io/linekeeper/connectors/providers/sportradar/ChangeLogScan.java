package io.linekeeper.connectors.providers.sportradar;

import io.linekeeper.connectors.api.GapReason;
import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.Request;
import io.linekeeper.connectors.api.Scan;
import io.linekeeper.connectors.api.SessionContext;
import io.linekeeper.connectors.api.Timestamps;
import io.linekeeper.connectors.api.Version;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.UnreadableException;
import java.io.IOException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads the daily change log, which proves at once every closed game that it does not name. A game
 * that it names has to be read.
 */
final class ChangeLogScan implements Scan {
  /** An entry can take this long to appear. */
  private static final long ENTRY_LAG_MS = Duration.ofMinutes(20).toMillis();

  /** Its page is then cached for 15 minutes, unless the headers say more. */
  static final long LAG_MS = ENTRY_LAG_MS + Duration.ofMinutes(15).toMillis();

  /** A log's day begins up to this long after midnight on the league's calendar. */
  private static final long DAY_START_MS = Duration.ofHours(7).toMillis();

  /** The log's times are on the provider's clock, and ours are not. */
  private static final long CLOCK_MARGIN_MS = 60_000;

  /** An entry whose id cannot be read may be about any game. */
  private static final String ANY_GAME = "";

  private final PushConnection connection;
  private final Runnable onSuccess;
  private final TrackedGame asked;
  private final long nowMs;
  private final Map<TrackedGame, Long> readMs = new LinkedHashMap<>();
  private final Deque<LocalDate> days = new ArrayDeque<>();
  private final Map<String, Long> modifiedMs = new HashMap<>();
  private volatile long lagMs = LAG_MS;

  ChangeLogScan(
      PushConnection connection,
      GameRegistry registry,
      TrackedGame asked,
      long nowMs,
      Runnable onSuccess) {
    this.connection = connection;
    this.onSuccess = onSuccess;
    this.asked = asked;
    this.nowMs = nowMs;
    registry.retained().stream()
        .filter(game -> game.readMs != 0)
        .forEach(game -> readMs.put(game, game.readMs));
    LocalDate first = ScheduleScan.day(Collections.min(readMs.values()) - DAY_START_MS);
    first.datesUntil(ScheduleScan.day(nowMs).plusDays(1)).forEach(days::add);
  }

  @Override
  public long lagMs() {
    return lagMs;
  }

  @Override
  public @Nullable Request next(SessionContext context) {
    if (days.isEmpty()) {
      return null;
    }
    SportradarEndpoints api = connection.feed().api();
    String folder = api.league() == SportradarLeague.GOLF ? "" : "league/";
    String path = folder + days.element().toString().replace('-', '/') + "/changes.json";
    return SportradarEndpoints.withKey(api.rest(path), context.apiKey());
  }

  @Override
  public void read(Reply reply, Output out) throws IOException {
    boolean mayNotHaveBegun = days.remove().isAfter(ScheduleScan.day(nowMs - DAY_START_MS));
    if (reply.status() == 404 && mayNotHaveBegun) {
      SportradarError.requireOwn(reply);
      return;
    }
    Json page = SportradarError.pageOf(reply, out, nowMs);
    long cachedMs = Math.max(CacheHeaders.lifetimeMs(reply), CacheHeaders.ageMs(reply));
    lagMs = Math.max(lagMs, ENTRY_LAG_MS + cachedMs);
    // A day with no changes has no sections, and still says which day it is.
    if (!page.get("results").isArray()
        && (page.get("results").hasValue() || !page.get("start_time").hasValue())) {
      throw new UnreadableException("the change log's page is not a change log");
    }
    for (Json entry : page.get("results").elements()) {
      long atMs = Timestamps.epochMs(entry.get("last_modified"));
      String id = GameRowFactory.idOf(entry);
      modifiedMs.merge(
          GameRowFactory.isGameId(id) ? id : ANY_GAME,
          atMs == Version.ABSENT ? Long.MAX_VALUE : atMs,
          Math::max);
    }
  }

  @Override
  public boolean isPartial() {
    return isCorrected(asked);
  }

  @Override
  public List<String> alsoProven() {
    return readMs.keySet().stream()
        .filter(game -> !game.equals(asked) && !isCorrected(game))
        .map(game -> game.id)
        .toList();
  }

  @Override
  public void ended(boolean complete, SessionContext context) {
    if (!complete) {
      return;
    }
    onSuccess.run();
    for (TrackedGame game : readMs.keySet()) {
      if (isCorrected(game)) {
        game.readMs = 0;
        String detail = "The change log names game " + game.id + ".";
        context.table(connection.name()).gap(game.id, GapReason.LATE_GAME, detail);
        game.namedAtMs = context.nowMs();
      } else if (game.readMs != 0) {
        game.readMs = Math.max(game.readMs, nowMs - lagMs);
      }
    }
  }

  private boolean isCorrected(TrackedGame game) {
    return Math.max(
            modifiedMs.getOrDefault(game.id, Long.MIN_VALUE),
            modifiedMs.getOrDefault(ANY_GAME, Long.MIN_VALUE))
        >= readMs.getOrDefault(game, 0L) - CLOCK_MARGIN_MS;
  }
}
