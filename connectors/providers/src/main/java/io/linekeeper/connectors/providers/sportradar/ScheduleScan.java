package io.linekeeper.connectors.providers.sportradar;

import io.linekeeper.connectors.api.GapReason;
import io.linekeeper.connectors.api.RepairRequest;
import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.Request;
import io.linekeeper.connectors.api.Scan;
import io.linekeeper.connectors.api.SessionContext;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the schedule, to find the games that the topic lacks or should no longer have. */
final class ScheduleScan implements Scan {
  private final PushConnection connection;
  private final Ledger ledger;
  private final Schedule schedule;
  private final long sinceMs;
  private final long nowMs;

  /** With no gap open, a game that is new to us gets one of its own. */
  private final boolean afterGap;

  private final List<Listing> listings = new ArrayList<>();

  ScheduleScan(PushConnection connection, Ledger ledger, RepairRequest request, long nowMs) {
    this.connection = connection;
    this.ledger = ledger;
    this.nowMs = nowMs;
    this.afterGap = !request.reasons().isEmpty();
    this.sinceMs = ledger.doubtfulSinceMs(request.intactAt());
    this.schedule = new Schedule(connection.feed().api(), sinceMs, nowMs, leadMs());
  }

  @Override
  public long lagMs() {
    return connection.feed().lagMs(false);
  }

  @Override
  public @Nullable Request next(SessionContext context) {
    return schedule.isDone() ? null : Api.withKey(schedule.firstPage(), context.apiKey());
  }

  @Override
  public void read(Reply reply, Output out) throws IOException {
    if (reply.status() != 404) {
      listings.addAll(schedule.read(Refusal.pageOf(reply, out, nowMs)));
    } else if (!schedule.skipPage()) {
      throw new IOException(
          "the schedule was not found (HTTP 404); check rest-version and base-url");
    }
  }

  /** The games of the pages that were read are worth having, even if another page has failed. */
  @Override
  public void ended(boolean complete, SessionContext context) {
    listings.removeIf(
        listing ->
            !listing.isWithdrawn() && ledger.find(listing.id()) == null && !mayHaveRows(listing));
    for (Game game : ledger.scheduled(listings, complete)) {
      // Games begin late, and one that has not begun lacks nothing unless its rows come early.
      boolean empty =
          leadMs() == 0
              && listings.stream().anyMatch(one -> one.id().equals(game.id) && one.isAwaited());
      if (!afterGap && !empty) {
        context
            .table(connection.name())
            .gap(
                game.id,
                GapReason.LATE_GAME,
                "The schedule has game " + game.id + ", of which no message has come.");
      }
    }
  }

  private boolean mayHaveRows(Listing listing) {
    Filters filters = connection.filters();
    if (!filters.allowsGame(listing.id()) || !filters.allowsGame(listing.game())) {
      return false;
    }
    // Tournaments are listed for the whole year, and an old one may never have been closed.
    boolean recent = listing.endMs(nowMs) >= sinceMs;
    return switch (listing.phase()) {
      case UPCOMING -> recent && listing.startsBefore(nowMs + leadMs());
      case UNDER_WAY -> recent || connection.sport() != Sport.GOLF;
      case COMPLETE, CLOSED -> recent;
      case OFF -> false;
    };
  }

  private long leadMs() {
    return connection.channel().leadMs(connection.sport());
  }
}
