package io.linekeeper.connectors.providers.sharpapi;

import io.linekeeper.connectors.api.GapReason;
import io.linekeeper.connectors.api.LinkReason;
import io.linekeeper.connectors.api.RepairRequest;
import io.linekeeper.connectors.api.Scan;
import io.linekeeper.connectors.api.Scope;
import io.linekeeper.connectors.api.SessionContext;
import io.linekeeper.connectors.api.json.Json;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reports one connection's gaps, and chooses how to repair them. REST serves only odds: for an
 * audit, for a row in doubt, and after a partial replay. All else takes a stream snapshot, because
 * REST cannot add or remove a row, and opportunity pages shift as they are read.
 */
final class SharpApiRepairPlanner {

  /** The engine adds {@code connect} to any connection that is not proven continuous. */
  private static final Set<GapReason> REST_REASONS =
      Set.of(GapReason.GAP_DETECTED, GapReason.CONNECT);

  private static final long BUDGET_WINDOW_MS = 60_000;

  /** Pages come one at a time, and must all be in before the engine gives the scan up. */
  private static final long MAX_PAGES = 1_000;

  /** How often REST may fail an audit, or leave a row in doubt, before a snapshot takes over. */
  private static final int REST_TRIES = 3;

  /** A row that a scan leaves in doubt brings another request within this time plus REST's lag. */
  private static final long CHORE_MEMORY_MS = 2 * 60_000;

  /** A table of unknown size gets this many times the usual pages, once, to find its events. */
  private static final int COUNTING_FACTOR = 10;

  /**
   * The audits of a feed's channels fall due together, and their requests come within this time.
   */
  private static final long AUDITS_APART_MS = 250;

  /** The longest that one channel's audit waits for the pages of the odds. */
  private static final long LONGEST_DEFERRAL_MS = 60_000;

  private final SharpApiFeed feed;
  private final SessionContext context;
  private final CursorTracker cursors;
  final SnapshotRequester snapshotRequester;
  private final OddsAuditRotation rotation;
  private final UnreadableRowTracker unreadable;
  private boolean resyncGranted;
  private int failures;
  private int chores;
  private long choreAtMs;

  /** Whether the running scan is to close a gap, for which it must read every page. */
  private boolean repairing;

  private boolean scanning;

  /**
   * A channel whose audit takes a reconnect. That would cut short the audit of the odds, which
   * alone can show that the stream loses changes.
   */
  private @Nullable SharpApiChannel deferred;

  private long deferredAtMs;

  /** The events of the last scan; empty for all. */
  private List<String> lastEvents = List.of();

  SharpApiRepairPlanner(
      SharpApiFeed feed,
      SessionContext context,
      CursorTracker cursors,
      OddsAuditRotation rotation,
      UnreadableRowTracker unreadable) {
    this.rotation = rotation;
    this.unreadable = unreadable;
    this.feed = feed;
    this.context = context;
    this.cursors = cursors;
    snapshotRequester = new SnapshotRequester(feed, context);
  }

  void onConnected(Json connected) {
    resyncGranted = !feed.sse() && connected.get("features").get("client_resync").isTrue();
  }

  /** Any table may be wrong, in a way that only a snapshot repairs. */
  void onLoss(GapReason reason, String detail) {
    snapshotRequester.doubt(feed.tables());
    gap(reason, detail);
  }

  void onPartialReplay() {
    snapshotRequester.doubt(
        feed.tables().stream().filter(table -> table != SharpApiChannel.ODDS).toList());
    gap(GapReason.GAP_DETECTED, "SharpAPI could replay only part of what was missed.");
  }

  /** Answers the supervisor. */
  @Nullable Scan answer(RepairRequest request) {
    SharpApiChannel channel = SharpApiChannel.of(request.topic().channel());
    boolean chore = request.purpose() == RepairRequest.Purpose.CHORE;
    if (!channel.hasSnapshot()
        || snapshotRequester.pending(channel)
        || (chore && unreadable.has(channel))) {
      return null;
    }
    Scan scan = channel == SharpApiChannel.ODDS ? scanFor(request) : null;
    if (scan != null) {
      scanning = true;
    } else if (resyncGranted
        || request.purpose() != RepairRequest.Purpose.AUDIT
        || !feed.channels().contains(SharpApiChannel.ODDS)) {
      reload(channel);
    } else if (deferred == null) {
      deferred = channel;
      deferredAtMs = context.nowMs();
    }
    return scan;
  }

  /**
   * Every page that the scan asked for has been read.
   *
   * @param whole false if it stopped at its limit of pages
   */
  void onScanned(List<String> events, Map<String, Long> rowsByEvent, boolean whole) {
    scanning = false;
    failures = 0;
    lastEvents = events;
    rotation.scanned(events, rowsByEvent, whole);
    context.memory().saveMemo(rotation.memo());
    if (repairing && !whole) {
      reload(SharpApiChannel.ODDS);
    }
  }

  void onScanFailed() {
    scanning = false;
    if (repairing || ++failures >= REST_TRIES) {
      reload(SharpApiChannel.ODDS);
    }
  }

  /** Called only while the connection is established and no snapshot is under way. */
  void onTick() {
    if (snapshotRequester.unanswered()) {
      reconnectForSnapshot(LinkReason.RESYNC, "SharpAPI did not answer a request for a snapshot.");
    } else if (deferred != null
        && context.nowMs() - deferredAtMs >= (scanning ? LONGEST_DEFERRAL_MS : AUDITS_APART_MS)) {
      reload(deferred);
    } else {
      unreadable.takeDue(context.nowMs()).forEach(this::reload);
      snapshotRequester.askIfDue();
    }
  }

  void reconnectForSnapshot(String reason, String cause) {
    cursors.reconnectWithoutCursor(reason, cause + " Reconnecting for a snapshot.");
  }

  /** Null where only a snapshot will do. */
  private @Nullable Scan scanFor(RepairRequest request) {
    // Half, because a gap takes two scans, and the key may have other users.
    long pages =
        Math.max(1, Math.min(context.budget().affordable(BUDGET_WINDOW_MS) / 2, MAX_PAGES));
    boolean fits = rotation.rows() / OddsScan.PAGE_ROWS < pages;
    boolean chore = request.purpose() == RepairRequest.Purpose.CHORE;
    repairing = !request.reasons().isEmpty();
    if (chore) {
      chores = context.nowMs() - choreAtMs < CHORE_MEMORY_MS + feed.longestLagMs() ? chores + 1 : 1;
      choreAtMs = context.nowMs();
    }
    if ((chore && chores > REST_TRIES) || (repairing && !(fits && followsPartialReplay(request)))) {
      return null;
    }
    if (fits) {
      long limit = rotation.isCounted() || repairing ? pages : COUNTING_FACTOR * pages;
      return new OddsScan(feed, Math.min(limit, MAX_PAGES), List.of(), this);
    }
    // Any scan but an audit follows up on the last pages read. Other events get room to have grown.
    List<String> events =
        request.purpose() != RepairRequest.Purpose.AUDIT && !lastEvents.isEmpty()
            ? lastEvents
            : rotation.next(pages * OddsScan.PAGE_ROWS * 3 / 4);
    return new OddsScan(feed, pages, events, this);
  }

  private boolean followsPartialReplay(RepairRequest request) {
    return !feed.sse()
        && request.reasons().contains(GapReason.GAP_DETECTED)
        && REST_REASONS.containsAll(request.reasons());
  }

  private void reload(SharpApiChannel channel) {
    if (channel == SharpApiChannel.ODDS) {
      failures = 0;
      chores = 0;
    }
    if (resyncGranted) {
      snapshotRequester.want(channel);
    } else {
      reconnectForSnapshot(LinkReason.RESYNC, "The channel " + channel.id + " has to be reloaded.");
    }
  }

  private void gap(GapReason reason, String detail) {
    cursors.discard();
    feed.tables().forEach(table -> context.table(table.id).gap(Scope.WHOLE, reason, detail));
  }
}
