package io.linekeeper.connectors.sharpapi;

import io.linekeeper.connectors.dialect.Link;
import io.linekeeper.connectors.dialect.Scan;
import io.linekeeper.connectors.json.Json;
import io.linekeeper.schema.TopicId;
import io.linekeeper.schema.event.GapReason;
import io.linekeeper.schema.message.RepairRequest;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reports one connection's losses, and picks the cure. REST serves only odds, and only after a
 * partial replay or for an audit. All else takes a stream snapshot: opportunity pages shift as they
 * are read, and a row that compact deltas may have missed looks newer than REST's.
 */
final class Repairs {

  /** The driver adds {@code connect} to any connection that is not proven continuous. */
  private static final Set<GapReason> REST_REASONS =
      Set.of(GapReason.GAP_DETECTED, GapReason.CONNECT);

  private static final long BUDGET_WINDOW_MS = 60_000;

  private final SharpFeed feed;
  private final Link link;
  private final Cursors cursors;
  private final Resyncs resyncs;
  private boolean resyncGranted;

  Repairs(SharpFeed feed, Link link, Cursors cursors) {
    this.feed = feed;
    this.link = link;
    this.cursors = cursors;
    resyncs = new Resyncs(link);
  }

  void onConnected(Json connected) {
    resyncGranted = !feed.sse() && connected.get("features").get("client_resync").isTrue();
  }

  /** Any table may be wrong, in a way that only a snapshot cures. */
  void onLoss(GapReason reason, String detail) {
    resyncs.doubt(feed.tables());
    gap(reason, detail);
  }

  void onPartialReplay() {
    resyncs.doubt(feed.tables().stream().filter(table -> table != Channel.ODDS).toList());
    gap(GapReason.GAP_DETECTED, "SharpAPI could replay only part of what was missed.");
  }

  /** Answers the supervisor. */
  @Nullable Scan answer(RepairRequest request, AuditRotation rotation) {
    Channel channel = Channel.of(request.topic().channel());
    if (!channel.hasSnapshot() || resyncs.pending(channel)) {
      return null;
    }
    // Half, because a gap takes two scans, and the key may have other users.
    long pages = link.affordableRequests(BUDGET_WINDOW_MS) / 2;
    boolean fits = rotation.rows() / OddsScan.PAGE_ROWS < pages;
    Runnable fallback = () -> reload(Channel.ODDS);
    if (channel == Channel.ODDS && request.purpose() == RepairRequest.Purpose.AUDIT) {
      // The counts are as old as the last snapshot, so the events get room to have grown.
      List<String> events = fits ? List.of() : rotation.next(pages * OddsScan.PAGE_ROWS * 3 / 4);
      return new OddsScan(feed, pages, events, rotation, fallback);
    }
    if (channel == Channel.ODDS && fits && followsPartialReplay(request)) {
      return new OddsScan(feed, pages, List.of(), null, fallback);
    }
    reload(channel);
    return null;
  }

  List<Channel> onResyncStarted(Json frame) {
    return resyncs.onStarted(frame, feed.tables());
  }

  void onResyncPostponed(Json error) {
    resyncs.onPostponed(error);
  }

  /** Called only while the connection is established and no snapshot is under way. */
  void onTick() {
    if (resyncs.unanswered()) {
      reconnectForSnapshot("resync", "SharpAPI did not answer a request for a snapshot.");
    } else {
      resyncs.askIfDue();
    }
  }

  void reconnectForSnapshot(String reason, String cause) {
    cursors.discard();
    link.reconnect(reason, cause + " Reconnecting for a snapshot.");
  }

  private boolean followsPartialReplay(RepairRequest request) {
    return !feed.sse()
        && request.reasons().contains(GapReason.GAP_DETECTED)
        && REST_REASONS.containsAll(request.reasons());
  }

  private void reload(Channel channel) {
    if (resyncGranted) {
      resyncs.want(channel);
    } else {
      reconnectForSnapshot("resync", "The channel " + channel.id + " has to be reloaded.");
    }
  }

  private void gap(GapReason reason, String detail) {
    cursors.discard();
    feed.tables().forEach(table -> link.gap(table.id, TopicId.WHOLE, reason, detail));
  }
}
