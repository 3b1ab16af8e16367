package io.linekeeper.connectors.providers.sportradar;

import io.linekeeper.connectors.api.GapReason;
import io.linekeeper.connectors.api.RepairRequest;
import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.Request;
import io.linekeeper.connectors.api.Scan;
import io.linekeeper.connectors.api.SessionContext;
import io.linekeeper.connectors.api.json.UnreadableException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Chooses the pages that answer a request for a scan, within a monthly quota if there is one. */
final class SportradarRepairPlanner {
  /** Scans leave a quarter of a day's share for subscribing, without which no row flows at all. */
  private static final int MONTH_PER_RESERVE = 20;

  /** One reading of the log answers many requests. The pause doubles while readings fail. */
  private static final long FIRST_LOG_PAUSE_MS = 60_000;

  private static final int MOST_LOG_DOUBLINGS = 8;

  /** After this many failures of the log, games are read one by one if that can be afforded. */
  private static final int LOG_TRIES = 3;

  private final PushConnection connection;
  private final SportradarFeed feed;
  private final GameRegistry registry;
  private final SessionContext context;
  private long logBeganAtMs;
  private int logTries;

  SportradarRepairPlanner(
      PushConnection connection, GameRegistry registry, SessionContext context) {
    this.connection = connection;
    this.feed = connection.feed();
    this.registry = registry;
    this.context = context;
  }

  @Nullable Scan answer(RepairRequest request) {
    long nowMs = context.nowMs();
    if (feed.hasMonthlyQuota()
        && context.budget().affordable(Duration.ofDays(30).toMillis())
            <= feed.settings().requestsPerMonth() / MONTH_PER_RESERVE) {
      return new UnaffordableScan("what is left of today's request budget is kept for the stream");
    }
    TrackedGame game = registry.find(request.scope());
    if (game == null) {
      return new ScheduleScan(connection, registry, request, nowMs);
    }
    if (new GameScanPolicy(feed, context, registry.retained()).awaitsChangeLog(game)
        && request.reasons().stream().allMatch(GapReason::sparesHeldRows)) {
      if (nowMs - logBeganAtMs >= FIRST_LOG_PAUSE_MS << Math.min(logTries, MOST_LOG_DOUBLINGS)) {
        logBeganAtMs = nowMs;
        logTries++;
        return new ChangeLogScan(connection, registry, game, nowMs, () -> logTries = 0);
      }
      if (logTries < LOG_TRIES) {
        return null;
      }
    }
    if (nowMs - game.namedAtMs <= feed.closedLagMs(game.closedCacheMs)) {
      // Its page may have been cached before the correction.
      return null;
    }
    return game.isInPlay(nowMs) || game.namedAtMs != 0 || context.budget().spare() > 0
        ? new GameScan(connection, registry, game, nowMs)
        : new UnaffordableScan("finished games have had their half of the request budget");
  }

  /** Fails with no request made, so that the status says why the scope is waiting. */
  private record UnaffordableScan(String why) implements Scan {
    @Override
    public long lagMs() {
      return 0;
    }

    @Override
    public Request next(SessionContext context) {
      throw new UnreadableException(why + "; raise requests-per-month if the key allows more");
    }

    @Override
    public void read(Reply reply, Output out) {
      throw new IllegalStateException("No page was asked for.");
    }
  }
}
