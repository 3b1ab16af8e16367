package io.linekeeper.connectors.providers.sharpapi;

import io.linekeeper.connectors.api.SessionContext;
import io.linekeeper.connectors.api.json.Json;
import org.jspecify.annotations.Nullable;

/** Pings, and notices a stream whose heartbeats go on while its data has stopped. */
final class LivenessMonitor {
  private static final long PING_INTERVAL_MS = 25_000;

  /** SharpAPI polls each book every few seconds, so odds that have moved seldom rest this long. */
  private static final long ODDS_OVERDUE_MS = 25_000;

  private final SessionContext context;
  private final SharpApiFeed feed;
  private final boolean emptyGameListIsSilent;
  private final SilenceTimer dataTimer;
  private final SilenceTimer gameListTimer;
  private String sequence = "";
  private long pingedAtMs;
  private long oddsAtMs;
  private boolean oddsHaveMoved;

  LivenessMonitor(SharpApiFeed feed, SessionContext context) {
    this.context = context;
    this.feed = feed;
    emptyGameListIsSilent =
        feed.sse() && (feed.filters().containsKey("sport") || feed.filters().containsKey("league"));
    long idleMs = feed.settings().idleTimeout().toMillis();
    dataTimer = new SilenceTimer(idleMs);
    gameListTimer = new SilenceTimer(2 * idleMs);
  }

  void onConnected() {
    sequence = "";
    pingedAtMs = context.nowMs();
    oddsAtMs = context.nowMs();
    gameListTimer.restart(context.nowMs());
  }

  void onTick() {
    if (context.nowMs() - pingedAtMs >= PING_INTERVAL_MS) {
      ping();
    }
  }

  void ping() {
    if (!feed.sse()) {
      pingedAtMs = context.nowMs();
      context.wire().send("{\"type\":\"ping\"}");
    }
  }

  void onDelta(SharpApiChannel channel) {
    dataTimer.reset(context.nowMs());
    if (channel == SharpApiChannel.ODDS) {
      oddsAtMs = context.nowMs();
      oddsHaveMoved = true;
    } else if (channel == SharpApiChannel.GAMESTATE) {
      gameListTimer.reset(context.nowMs());
    }
  }

  /** Why the held rows can no longer be trusted, or null if they can. */
  @Nullable String onHeartbeat(Json heartbeat, SharpApiRowWriter rows) {
    // The sequence number also moves with other customers' books, so only an audit can tell.
    boolean overdue = context.nowMs() - oddsAtMs > ODDS_OVERDUE_MS;
    if (overdue
        && feed.channels().contains(SharpApiChannel.ODDS)
        && (oddsHaveMoved || rows.inPlay())) {
      context.table(SharpApiChannel.ODDS.id).auditSoon();
    }
    String before = sequence;
    sequence = CursorTracker.sequence(heartbeat);
    if (sequence.isEmpty() || !sequence.equals(before) || !rows.inPlay()) {
      dataTimer.restart(context.nowMs());
    } else if (dataTimer.hasExpired(context.nowMs())) {
      return "SharpAPI's sequence number stands still while games are in play.";
    }
    if (emptyGameListIsSilent
        && rows.holdsGameList()
        && gameListTimer.hasExpired(context.nowMs())) {
      return "SharpAPI has stopped listing games, as it does when the last one has left.";
    }
    return null;
  }
}
