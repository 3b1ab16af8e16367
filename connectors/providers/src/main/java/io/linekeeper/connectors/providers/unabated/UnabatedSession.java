package io.linekeeper.connectors.providers.unabated;

import io.linekeeper.connectors.api.Frame;
import io.linekeeper.connectors.api.Framing;
import io.linekeeper.connectors.api.GapReason;
import io.linekeeper.connectors.api.Link;
import io.linekeeper.connectors.api.Origin;
import io.linekeeper.connectors.api.RepairRequest;
import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.Scan;
import io.linekeeper.connectors.api.Scope;
import io.linekeeper.connectors.api.Session;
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
  private final Link link;
  private final List<Channel> streamed;

  private @Nullable Subscription subscription;
  private String cursorPrefix = "";
  private @Nullable String previousKey;
  private long openedAtMs;
  private int replayLeft;
  private int comments;

  UnabatedSession(UnabatedFeed feed, Link link) {
    this.feed = feed;
    this.link = link;
    this.streamed = feed.streamed();
  }

  @Override
  public void connect(@Nullable String cursor) {
    subscription = null;
    // A token dies with the key that it was made for.
    boolean rotated = previousKey != null && !previousKey.equals(link.apiKey());
    previousKey = link.apiKey();
    if (cursor != null && !rotated) {
      Subscription stored = Subscription.of(cursor);
      if (!stored.isDueForRenewal(link.nowMs())) {
        open(stored, Subscription.lastEventId(cursor));
        return;
      }
    }
    link.cursor(null);
    new Subscriber(feed, link, created -> open(created, "")).subscribe();
  }

  private void open(Subscription next, String lastEventId) {
    subscription = next;
    cursorPrefix = next.cursorPrefix();
    replayLeft = lastEventId.isEmpty() ? 0 : REPLAY_EVENTS;
    next.secrets().forEach(link::conceal);
    link.cursor(cursorPrefix + lastEventId);
    link.open(next.request(lastEventId), Framing.SSE);
  }

  @Override
  public void onOpen() {
    openedAtMs = link.nowMs();
    comments = 0;
    link.ready();
    if (replayLeft > 0) {
      link.beginReplay();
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
      link.cursor(null);
      Subscriber.haltIfDenied(reply, link);
    } else if (status >= 400 && status < 500 && status != 408 && status != 429) {
      resubscribe(
          "expired", "Unabated no longer accepts the stream's token (HTTP " + status + ").");
    } else {
      link.reconnect("refused", "Unabated refused the stream: " + Envelope.failure(reply) + ".");
    }
  }

  @Override
  public void onFrame(Frame frame) {
    Updates updates = new Updates(feed.filters(), streamed, catalog(), link);
    switch (frame.event()) {
      case "gap" -> onGap(frame.json());
      case "market_line_snapshot" -> onSnapshotChunk(updates, frame);
      case "market_line_snapshot_complete" -> onSnapshotComplete(frame.json());
      default -> {
        watchReplay(frame);
        if (updates.put(frame)) {
          link.acknowledged();
        } else {
          updates.skip(frame);
        }
        String id = frame.id();
        if (id != null && fitsAHeader(id)) {
          link.cursor(cursorPrefix + id);
        }
      }
    }
  }

  /**
   * The first comment is the greeting, and a keepalive follows any replay. Even after one, a frame
   * that was stamped before the stream opened is taken for a replayed one.
   */
  private void watchReplay(Frame frame) {
    if (link.inReplay() && (replayLeft-- == 0 || (comments > 1 && !predatesOpen(frame)))) {
      link.endReplay();
    }
  }

  private boolean predatesOpen(Frame frame) {
    long modifiedMs = Updates.modifiedMs(frame);
    // A time that has not come yet shows a wrong clock, and so cannot show that the frame is live.
    return (modifiedMs != Version.ABSENT && modifiedMs <= openedAtMs)
        || new Version(Version.ABSENT, modifiedMs).isAheadOf(link.nowMs());
  }

  private void onGap(Json notice) {
    long dropped = notice.get("droppedEvents").longOr(0);
    String detail =
        "Unabated dropped "
            + (dropped > 0 ? String.valueOf(dropped) : "some")
            + " events that were not read in time. If this recurs, narrow the filters.";
    // The notice names no rows, so all that the subscription carries is in doubt.
    for (Channel channel : streamed) {
      link.gap(channel.word, Scope.WHOLE, GapReason.PROVIDER_GAP, detail);
    }
  }

  /** The server's store may be incomplete and old, so its rows add and update but prove nothing. */
  private void onSnapshotChunk(Updates updates, Frame frame) {
    if (streamed.contains(Channel.LINES)) {
      updates.put(Channel.LINES, frame, Origin.SNAPSHOT);
    }
    link.acknowledged();
  }

  private void onSnapshotComplete(Json completion) {
    if (!completion.get("ready").isTrue()) {
      link.notice("Unabated's snapshot store was not ready. The lines come from REST.");
    }
    link.acknowledged();
  }

  @Override
  public void onTick() {
    if (subscription != null && subscription.isDueForRenewal(link.nowMs())) {
      resubscribe("renewal", "The subscription is about to expire, so a new one is being made.");
    }
  }

  @Override
  public Scan repair(RepairRequest request) {
    if (request.purpose() == RepairRequest.Purpose.CONFIRM) {
      // A healthy stream may carry no data at all, and this one has outlasted a board's rebuild.
      link.acknowledged();
    }
    return new Scans(feed, catalog()).of(Channel.named(request.topic().channel()), request.scope());
  }

  private void resubscribe(String reason, String detail) {
    subscription = null;
    link.cursor(null);
    link.reconnect(reason, detail);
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
