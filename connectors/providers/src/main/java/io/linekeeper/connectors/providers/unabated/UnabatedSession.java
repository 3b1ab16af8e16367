package io.linekeeper.connectors.providers.unabated;

import io.linekeeper.connectors.api.Frame;
import io.linekeeper.connectors.api.Framing;
import io.linekeeper.connectors.api.GapReason;
import io.linekeeper.connectors.api.Origin;
import io.linekeeper.connectors.api.RepairRequest;
import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.Scan;
import io.linekeeper.connectors.api.Scope;
import io.linekeeper.connectors.api.Session;
import io.linekeeper.connectors.api.SessionContext;
import io.linekeeper.connectors.api.Version;
import io.linekeeper.connectors.api.json.Json;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The life of a feed's stream: subscribe, open, resume, renew. Unabated never proves that a resume
 * missed nothing, so every open is followed by a REST load.
 */
final class UnabatedSession implements Session {
  /** The most events that a resumed stream repeats before its live ones. */
  private static final int REPLAY_EVENTS = 256;

  /** Far above the provider's 32 characters, and below any server's limit on a header. */
  private static final int MAX_ID_CHARS = 1024;

  private final UnabatedFeed feed;
  private final SessionContext context;
  private final List<Channel> streamed;

  private @Nullable Subscription subscription;
  private String cursorPrefix = "";
  private @Nullable String previousKey;
  private long openedAtMs;
  private int replayLeft;
  private int comments;

  UnabatedSession(UnabatedFeed feed, SessionContext context) {
    this.feed = feed;
    this.context = context;
    this.streamed = feed.streamed();
  }

  @Override
  public void connect(@Nullable String cursor) {
    subscription = null;
    // A token dies with the key that it was made for.
    boolean rotated = previousKey != null && !previousKey.equals(context.apiKey());
    previousKey = context.apiKey();
    if (cursor != null && !rotated) {
      Subscription stored = Subscription.of(cursor);
      if (!stored.isDueForRenewal(context.nowMs())) {
        open(stored, Subscription.lastEventId(cursor));
        return;
      }
    }
    context.memory().saveCursor(null);
    new Subscriber(feed, context, created -> open(created, "")).subscribe();
  }

  private void open(Subscription next, String lastEventId) {
    subscription = next;
    cursorPrefix = next.cursorPrefix();
    replayLeft = lastEventId.isEmpty() ? 0 : REPLAY_EVENTS;
    next.secrets().forEach(context::conceal);
    context.memory().saveCursor(cursorPrefix + lastEventId);
    context.wire().open(next.request(lastEventId), Framing.SSE);
  }

  @Override
  public void onOpen() {
    openedAtMs = context.nowMs();
    comments = 0;
    context.wire().ready();
    if (replayLeft > 0) {
      context.replay().begin();
    }
  }

  @Override
  public void onComment() {
    comments++;
  }

  @Override
  public void onRefused(Reply reply) {
    int status = reply.status();
    if (status == 403) {
      context.memory().saveCursor(null);
      Subscriber.haltIfDenied(reply, context);
    } else if (status >= 400 && status < 500 && status != 408 && status != 429) {
      resubscribe(
          "expired", "Unabated no longer accepts the stream's token (HTTP " + status + ").");
    } else {
      context
          .wire()
          .reconnect("refused", "Unabated refused the stream: " + Envelope.failure(reply) + ".");
    }
  }

  @Override
  public void onFrame(Frame frame) {
    Updates updates = new Updates(feed.filters(), streamed, catalog(), context);
    switch (frame.event()) {
      case "gap" -> onGap(frame.json());
      case "market_line_snapshot" -> onSnapshotChunk(updates, frame);
      case "market_line_snapshot_complete" -> onSnapshotComplete(frame.json());
      default -> {
        watchReplay(frame);
        if (updates.put(frame)) {
          context.wire().acknowledged();
        } else {
          updates.skip(frame);
        }
        String id = frame.id();
        if (id != null && fitsAHeader(id)) {
          context.memory().saveCursor(cursorPrefix + id);
        }
      }
    }
  }

  /**
   * The first comment is the greeting, and a keepalive follows any replay. Even after one, a frame
   * that was stamped before the stream opened is taken for a replayed one.
   */
  private void watchReplay(Frame frame) {
    if (context.replay().isOpen()
        && (replayLeft-- == 0 || (comments > 1 && !predatesOpen(frame)))) {
      context.replay().end();
    }
  }

  private boolean predatesOpen(Frame frame) {
    long modifiedMs = Updates.modifiedMs(frame);
    // A time that has not come yet shows a wrong clock, and so cannot show that the frame is live.
    return (modifiedMs != Version.ABSENT && modifiedMs <= openedAtMs)
        || new Version(Version.ABSENT, modifiedMs).isAheadOf(context.nowMs());
  }

  private void onGap(Json notice) {
    long dropped = notice.get("droppedEvents").longOr(0);
    String detail =
        "Unabated dropped "
            + (dropped > 0 ? String.valueOf(dropped) : "some")
            + " events that were not read in time. If this recurs, narrow the filters.";
    // The notice names no rows, so all that the subscription carries is in doubt.
    for (Channel channel : streamed) {
      context.table(channel.word).gap(Scope.WHOLE, GapReason.PROVIDER_GAP, detail);
    }
  }

  /** The server's store may be incomplete and old, so its rows add and update but prove nothing. */
  private void onSnapshotChunk(Updates updates, Frame frame) {
    if (streamed.contains(Channel.LINES)) {
      updates.put(Channel.LINES, frame, Origin.SNAPSHOT);
    }
    context.wire().acknowledged();
  }

  private void onSnapshotComplete(Json completion) {
    if (!completion.get("ready").isTrue()) {
      context.notice("Unabated's snapshot store was not ready. The lines come from REST.");
    }
    context.wire().acknowledged();
  }

  @Override
  public void onTick() {
    if (subscription != null && subscription.isDueForRenewal(context.nowMs())) {
      resubscribe("renewal", "The subscription is about to expire, so a new one is being made.");
    }
  }

  @Override
  public Scan repair(RepairRequest request) {
    if (request.purpose() == RepairRequest.Purpose.CONFIRM) {
      // A healthy stream may carry no data at all, and this one has outlasted a board's rebuild.
      context.wire().acknowledged();
    }
    return new Scans(feed, catalog()).of(Channel.named(request.topic().channel()), request.scope());
  }

  private void resubscribe(String reason, String detail) {
    subscription = null;
    context.memory().saveCursor(null);
    context.wire().reconnect(reason, detail);
  }

  private Catalog catalog() {
    return Objects.requireNonNull(subscription).catalog();
  }

  /** An id that could not be sent back would fail every reconnect, so the one before it stays. */
  private static boolean fitsAHeader(String id) {
    for (int i = 0; i < id.length(); i++) {
      if (id.charAt(i) < ' ' || id.charAt(i) > '~') {
        return false;
      }
    }
    return id.length() <= MAX_ID_CHARS;
  }
}
