package io.linekeeper.connectors.providers.sharpapi;

import io.linekeeper.connectors.api.SessionContext;
import io.linekeeper.connectors.api.json.Json;
import org.jspecify.annotations.Nullable;

/** Pings, and notices a stream whose heartbeats go on while its data has stopped. */
final class Liveness {
  private static final long PING_INTERVAL_MS = 25_000;

  /** SharpAPI polls each book every few seconds, so odds that have moved seldom rest this long. */
  private static final long ODDS_OVERDUE_MS = 25_000;

  private final SessionContext context;
  private final boolean hasOdds;
  private final boolean pings;
  private final boolean emptySlateIsSilent;
  private final Patience forData;
  private final Patience forSlate;
  private String sequence = "";
  private long pingedAtMs;
  private long oddsAtMs;
  private boolean oddsHaveMoved;

  Liveness(SharpFeed feed, SessionContext context) {
    this.context = context;
    hasOdds = feed.channels().contains(Channel.ODDS);
    pings = !feed.sse();
    emptySlateIsSilent =
        feed.sse() && (feed.filters().containsKey("sport") || feed.filters().containsKey("league"));
    long idleMs = feed.settings().idleTimeout().toMillis();
    forData = new Patience(idleMs);
    forSlate = new Patience(2 * idleMs);
  }

  void onConnected() {
    sequence = "";
    pingedAtMs = context.nowMs();
    oddsAtMs = context.nowMs();
    forSlate.restart(context.nowMs());
  }

  void onTick() {
    if (context.nowMs() - pingedAtMs >= PING_INTERVAL_MS) {
      ping();
    }
  }

  void ping() {
    if (pings) {
      pingedAtMs = context.nowMs();
      context.wire().send("{\"type\":\"ping\"}");
    }
  }

  void onDelta(Channel channel) {
    forData.reward(context.nowMs());
    if (channel == Channel.ODDS) {
      oddsAtMs = context.nowMs();
      oddsHaveMoved = true;
    } else if (channel == Channel.GAMESTATE) {
      forSlate.reward(context.nowMs());
    }
  }

  /** Why the held rows can no longer be trusted, or null if they can. */
  @Nullable String onHeartbeat(Json heartbeat, Rows rows) {
    // The sequence number also moves with other customers' books, so only an audit can tell.
    if (hasOdds
        && (oddsHaveMoved || rows.inPlay())
        && context.nowMs() - oddsAtMs > ODDS_OVERDUE_MS) {
      context.table(Channel.ODDS.id).auditSoon();
    }
    String before = sequence;
    sequence = Cursors.sequence(heartbeat);
    if (sequence.isEmpty() || !sequence.equals(before) || !rows.inPlay()) {
      forData.restart(context.nowMs());
    } else if (forData.runsOut(context.nowMs())) {
      return "SharpAPI's sequence number stands still while games are in play.";
    }
    if (emptySlateIsSilent && rows.holdsSlate() && forSlate.runsOut(context.nowMs())) {
      return "SharpAPI has stopped listing games, as it does when the last one has left.";
    }
    return null;
  }
}
