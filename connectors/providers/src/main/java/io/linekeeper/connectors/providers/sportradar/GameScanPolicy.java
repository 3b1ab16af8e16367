package io.linekeeper.connectors.providers.sportradar;

import io.linekeeper.connectors.api.Scope;
import io.linekeeper.connectors.api.SessionContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Works out each game's REST lag and audit interval from the request budget at one moment. */
final class GameScanPolicy {
  /** Finished games seldom change, so about this many of them are audited in each interval. */
  private static final int AUDITED_FINISHED_GAMES = 20;

  private static final long IN_PLAY_AUDIT_MS = 2 * 60_000;

  /** Only the schedule can show a game of which the stream says nothing at all. */
  private static final long SCHEDULE_AUDIT_MS = 5 * 60_000;

  /** On a quota, a game is audited only once the whole stream has had no play for this long. */
  private static final long QUIET_STREAM_MS = 10 * 60_000;

  /** Closed games are read one by one only while the spare requests would pay for it this often. */
  private static final int ROUNDS_TO_SPARE = 8;

  /** Games read this recently count as done, so that a pass over them is not given up half way. */
  private static final long ROUND_MS = 60_000;

  private final SportradarFeed feed;
  private final List<TrackedGame> games;
  private final long nowMs;
  private final boolean metered;
  private final boolean shortOfRequests;

  GameScanPolicy(SportradarFeed feed, SessionContext context, List<TrackedGame> games) {
    this.feed = feed;
    this.games = games;
    this.nowMs = context.nowMs();
    this.metered = feed.hasMonthlyQuota();
    long roundMs = nowMs - feed.longestLagMs() - ROUND_MS;
    long unpaid = games.stream().filter(game -> game.closed && game.readMs < roundMs).count();
    this.shortOfRequests = metered && context.budget().spare() < ROUNDS_TO_SPARE * unpaid;
  }

  /**
   * Whether the change log is to prove this game, since reading every closed one costs too much.
   */
  boolean awaitsChangeLog(TrackedGame game) {
    return shortOfRequests && game.readMs != 0;
  }

  /** The games, and the schedule as the scope that shows whether any game is missing. */
  List<Scope> scopes() {
    long auditMs = feed.settings().auditInterval().toMillis();
    long turns =
        1 + games.stream().filter(game -> !game.isInPlay(nowMs)).count() / AUDITED_FINISHED_GAMES;
    boolean watchesAll = feed.auditsPlay() && !metered && auditMs > 0;
    TrackedGame quietest = quietest();
    List<Scope> scopes = new ArrayList<>();
    long scheduleAuditMs = watchesAll ? SCHEDULE_AUDIT_MS : auditMs;
    scopes.add(new Scope(Scope.WHOLE, feed.lagMs(), scheduleAuditMs, true, metered));
    for (TrackedGame game : games) {
      boolean inPlay = game.isInPlay(nowMs);
      long intervalMs = inPlay ? auditMs : turns * auditMs;
      if (game.equals(quietest)) {
        intervalMs = QUIET_STREAM_MS;
      } else if (watchesAll && isUnderWay(game)) {
        intervalMs = IN_PLAY_AUDIT_MS;
      }
      scopes.add(new Scope(game.id, lagMs(game), intervalMs, inPlay, metered));
    }
    return scopes;
  }

  /** A game that has fallen silent has probably closed, and an early page would be wasted. */
  private long lagMs(TrackedGame game) {
    if (awaitsChangeLog(game)) {
      return ChangeLogScan.LAG_MS;
    }
    return game.closed || (metered && !game.isInPlay(nowMs))
        ? feed.closedLagMs(game.closedCacheMs)
        : feed.lagMs();
  }

  /** The one game whose page can tell a break in play from a stream that has stopped delivering. */
  private @Nullable TrackedGame quietest() {
    return games.stream()
        .filter(game -> metered && feed.auditsPlay() && isUnderWay(game))
        .max(Comparator.comparingLong(game -> game.activeAtMs))
        .filter(game -> nowMs - game.activeAtMs >= QUIET_STREAM_MS)
        .orElse(null);
  }

  private boolean isUnderWay(TrackedGame game) {
    return game.isInPlay(nowMs) && game.activeAtMs <= nowMs;
  }
}
