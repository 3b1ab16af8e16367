package io.linekeeper.job.guard;

import io.linekeeper.connectors.api.Change;
import io.linekeeper.connectors.api.Origin;
import io.linekeeper.connectors.api.RowRules;
import io.linekeeper.connectors.api.ScanRules;
import io.linekeeper.connectors.api.Version;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.connectors.source.connection.Counters;
import io.linekeeper.schema.event.Event;
import io.linekeeper.schema.state.Doubt;
import io.linekeeper.schema.state.HeldRow;
import io.linekeeper.schema.state.PendingUpdates;
import org.jspecify.annotations.Nullable;

/**
 * Decides what a change from the stream does to the held row. It is applied, refused, or set aside
 * with the key in doubt, for {@link ScanArbiter} to settle.
 */
final class StreamArbiter {
  private final RowRules rules;
  private final ScanRules scanRules;
  private final boolean repairable;
  private final OpenGaps gaps;
  private final Counters counters;
  private final ShardReporter reporter;

  StreamArbiter(GuardedTopic topic, OpenGaps gaps, Counters counters, ShardReporter reporter) {
    this.rules = topic.rules();
    this.scanRules = ScanRules.of(rules);
    this.repairable = topic.repairable();
    this.gaps = gaps;
    this.counters = counters;
    this.reporter = reporter;
  }

  /**
   * Among equal versions the later arrival wins, unless a page has overtaken the stream.
   *
   * @param snapshot the stream's own, if one is open
   */
  void accept(RowEdit edit, Change change, Event.Rows frame, Event.@Nullable Begin snapshot) {
    if (snapshot != null && frame.origin() == Origin.SNAPSHOT) {
      acceptChunk(edit, change, snapshot);
      return;
    }
    if (change.kind() == Change.Kind.UNREADABLE) {
      if (edit.removal != HeldRow.Standing.UNREADABLE) {
        reporter.chore(change.scope());
      }
      edit.remove(HeldRow.Standing.UNREADABLE, change.scope());
      edit.row.touchedAt = frame.at();
      edit.row.seenAt = snapshot == null ? edit.row.seenAt : snapshot.at();
      return;
    }
    Json update = Json.trusted(change.body());
    Version version = rules.version(update);
    Version.Order order = version.comparedTo(edit.row.version);
    boolean removal = change.kind() == Change.Kind.REMOVE;
    if (!removal && order != Version.Order.NEWER && edit.isRemovedForGood(rules)) {
      refuse(order == Version.Order.OLDER ? "older-version" : "removed");
    } else if (!version.hasReached(edit.row.version)) {
      acceptLower(edit, change, frame, order);
    } else if (snapshot != null
        && edit.row.touchedAt == snapshot.at()
        && rules.isStale(edit.body, update)) {
      // It may have been queued behind the snapshot's row, or be new and wrongly stamped.
      acceptOvertaken(edit, change, frame);
    } else if (snapshot == null && repairable && mayTrail(edit, change, frame, order)) {
      acceptOvertaken(edit, change, frame);
    } else {
      apply(edit, change, frame, update, snapshot);
      edit.setVersion(edit.row.version.highest(version), frame.at());
    }
  }

  /**
   * A lower version is routine in a replay. Elsewhere it may be late, or the provider's correction.
   */
  private void acceptLower(RowEdit edit, Change change, Event.Rows frame, Version.Order order) {
    Json update = Json.trusted(change.body());
    if (!repairable && edit.row.version.isAheadOf(edit.row.versionAt)) {
      // No page will ever settle it, and the held version's time is in the future.
      apply(edit, change, frame, update, null);
      edit.setVersion(rules.version(update), frame.at());
      return;
    }
    boolean older = order == Version.Order.OLDER;
    refuse(older ? "older-version" : "version-conflict");
    boolean idle = change.kind() == Change.Kind.REMOVE && edit.body.isMissing();
    if (repairable && !idle && !(older && frame.replay())) {
      setAside(edit, change, frame.at(), older ? Doubt.OLDER_UPDATE : Doubt.VERSION_CONFLICT);
    }
  }

  /**
   * Whether the frame may be older than the row, with no version to tell.
   *
   * <p>Say that the stream stalls at 12:00:00 with the scores 42 and 43 on their way, and that a
   * page gives 43 at 12:00:02. When the frames come at 12:00:09, all that is known of them is that
   * they were sent after 12:00:00, so either may be older than the page.
   */
  private boolean mayTrail(RowEdit edit, Change change, Event.Rows frame, Version.Order order) {
    boolean ahead = edit.row.aheadUntil != 0 && frame.madeAfter() < edit.row.aheadUntil;
    if ((ahead || frame.replay())
        && order == Version.Order.NEWER
        && !edit.row.version.equals(Version.NONE)
        && rules.version(Json.trusted(change.body())).isAheadOf(frame.at())) {
      // A time in the future does not show whether the frame is newer.
      return true;
    }
    if (edit.body.isMissing()) {
      if (change.kind() == Change.Kind.REMOVE || change.kind() == Change.Kind.PATCH) {
        return false;
      }
      // A scan's removal has no version, so a row that is newer than its delete mark proves
      // nothing.
      boolean byScan = edit.removal == HeldRow.Standing.ABSENT || edit.row.origin == Origin.REPAIR;
      Version version = rules.version(Json.trusted(change.body()));
      boolean dated = version.modifiedMs() != Version.ABSENT && !version.isAheadOf(frame.at());
      return (byScan && dated && edit.row.aheadUntil != 0)
          ? version.modifiedMs() < edit.row.receivedAt
          : ahead && (byScan || order == Version.Order.TIED);
    }
    return (ahead || frame.origin() == Origin.SNAPSHOT)
        && order == Version.Order.TIED
        && !rules.isStale(Json.trusted(change.body()), edit.body);
  }

  private void acceptOvertaken(RowEdit edit, Change change, Event.Rows frame) {
    Json update = Json.trusted(change.body());
    if (change.kind() == Change.Kind.REMOVE || edit.body.isMissing() || alters(edit.body, change)) {
      refuse("late-frame");
      setAside(edit, change, frame.at(), Doubt.LATE_FRAME);
    } else if (isWhole(edit, change, update) && !rules.isStale(edit.body, update)) {
      // The stream has caught up with the page.
      apply(edit, change, frame, update, null);
    } else if (edit.row.pending != null) {
      setAside(edit, change, frame.at(), edit.row.pending.doubt());
    }
  }

  private boolean alters(Json held, Change change) {
    Json update = Json.trusted(change.body());
    Json next = change.kind() == Change.Kind.REPLACE ? update : rules.merge(held, update);
    return !scanRules.reload(held, next).equals(held);
  }

  private void apply(
      RowEdit edit, Change change, Event.Rows frame, Json update, Event.@Nullable Begin snapshot) {
    HeldRow row = edit.row;
    long at = frame.at();
    if (change.kind() == Change.Kind.PATCH && edit.body.isMissing()) {
      acceptOrphan(edit, change, at, snapshot != null);
      return;
    }
    long lostUntil = gaps.untilMs(change.scope());
    boolean whole = isWhole(edit, change, update);
    boolean baseless = !whole && lacksBase(edit, update);
    boolean olderPart = change.kind() == Change.Kind.MERGE && rules.hasOlderPart(edit.body, update);
    long[] fieldTimes =
        whole || edit.body.isMissing() ? HeldRow.NO_FIELD_TIMES : FieldTimes.after(row, update, at);
    if (change.kind() == Change.Kind.REMOVE) {
      if (row.receivedAt == 0 && !edit.accepted && !frame.replay() && lostUntil == 0) {
        reporter.unmatchedRemoval(change.key(), change.scope());
      }
      edit.remove(HeldRow.Standing.REMOVED, change.scope());
    } else {
      // What a snapshot has not yet replaced is from before it, and must leave nothing behind.
      boolean replaces =
          change.kind() == Change.Kind.REPLACE
              || (whole && snapshot != null && row.seenAt != snapshot.at());
      edit.set(replaces ? update : rules.merge(edit.body, update), change);
    }
    row.fieldTimes = fieldTimes;
    boolean inOrder = frame.madeAfter() != Event.Rows.UNKNOWN;
    if (olderPart) {
      refuse("version-conflict");
      setAside(edit, change, at, Doubt.VERSION_CONFLICT);
    } else if (whole) {
      row.pending = null;
      row.wholeAt = inOrder ? at : 0;
      row.seenAt = snapshot == null ? row.seenAt : snapshot.at();
    } else if (row.doubt() != null || baseless || (lostUntil != 0 && row.wholeAt <= lostUntil)) {
      setAside(edit, change, at, Doubt.PARTIAL_UPDATE);
    }
    edit.provenAt = !inOrder || row.doubt() != null ? 0 : whole ? at : edit.provenAt;
    row.touchedAt = Math.max(row.touchedAt, at);
    // A server's snapshot that proves nothing may still be ahead of the replay that follows it.
    row.aheadUntil = frame.origin() == Origin.SNAPSHOT ? at : 0;
  }

  /**
   * Whether a partial update has no row beneath it and cannot stand alone: the row could not be
   * read, or the update is too little to make a price.
   */
  private boolean lacksBase(RowEdit edit, Json update) {
    if (!edit.body.isMissing()) {
      return false;
    }
    RowRules.Offer offer = rules.offer(update);
    return edit.removal == HeldRow.Standing.UNREADABLE || (offer != null && !offer.offerable());
  }

  private void acceptOrphan(RowEdit edit, Change change, long at, boolean inSnapshot) {
    if (inSnapshot) {
      setAside(edit, change, at, Doubt.PARTIAL_UPDATE);
    } else if (edit.removal == HeldRow.Standing.UNREADABLE) {
      // Its whole row may have become readable too.
      reporter.chore(change.scope());
    } else {
      refuse("unknown-key");
      edit.orphaned = true;
    }
  }

  /** A live change that came during the snapshot is newer than the snapshot's row. */
  private void acceptChunk(RowEdit edit, Change change, Event.Begin snapshot) {
    HeldRow row = edit.row;
    PendingUpdates pending = row.pending;
    if (pending == null && row.touchedAt > snapshot.at()) {
      return;
    }
    row.seenAt = snapshot.at();
    row.touchedAt = Math.max(snapshot.at(), row.heardAt());
    row.aheadUntil = 0;
    if (change.kind() == Change.Kind.UNREADABLE) {
      edit.remove(HeldRow.Standing.UNREADABLE, change.scope());
      return;
    }
    Json next = Json.trusted(change.body());
    boolean disputed = false;
    if (pending != null && pending.lastAtMs() > snapshot.at()) {
      Json updates = Json.trusted(Slice.of(pending.updates()));
      Json merged = updates.isMissing() ? next : rules.merge(next, updates);
      boolean stale = !updates.isMissing() && rules.isStale(next, updates);
      disputed = stale && !scanRules.reload(next, merged).equals(next);
      next = stale ? next : merged;
    }
    edit.set(next, change);
    edit.setVersion(rules.version(next), snapshot.at());
    edit.provenAt = snapshot.at();
    row.wholeAt = snapshot.at();
    row.pending =
        disputed ? PendingUpdates.since(Doubt.LATE_FRAME, row.touchedAt, row.touchedAt) : null;
  }

  /** Adds the change to the updates that a scan will apply over its own row. */
  private void setAside(RowEdit edit, Change change, long at, Doubt doubt) {
    PendingUpdates before = edit.row.pending;
    Json update = change.kind() == Change.Kind.REMOVE ? Json.MISSING : Json.trusted(change.body());
    edit.row.fieldTimes = FieldTimes.after(edit.row, update, at);
    long lostUntil = gaps.untilMs(change.scope());
    boolean replaces = change.kind() == Change.Kind.REPLACE;
    // What could not be read is lost too, so the page has to know of that as well.
    long unknownUntil =
        edit.removal == HeldRow.Standing.UNREADABLE
            ? Math.max(lostUntil, edit.row.touchedAt)
            : lostUntil;
    long sinceMs = before == null && doubt == Doubt.PARTIAL_UPDATE ? unknownUntil : at;
    if (before != null && continues(before, update, doubt)) {
      sinceMs = Math.max(before.sinceMs(), lostUntil);
      // A field that was set before a gap may have changed again inside it.
      if (!replaces && !update.isMissing() && before.lastAtMs() > lostUntil) {
        update = rules.merge(Json.trusted(Slice.of(before.updates())), update);
      }
    }
    edit.place(change.scope());
    edit.row.pending = new PendingUpdates(doubt, update.slice().toArray(), replaces, sinceMs, at);
  }

  /** Whether the update follows those that are set aside, with no step back in version. */
  private boolean continues(PendingUpdates before, Json update, Doubt doubt) {
    Json updates = Json.trusted(Slice.of(before.updates()));
    return before.doubt() != Doubt.OLDER_PAGE
        && (isOfVersions(doubt) || !isOfVersions(before.doubt()))
        && rules.version(update).hasReached(rules.version(updates))
        && !rules.hasOlderPart(updates, update);
  }

  private static boolean isOfVersions(Doubt doubt) {
    return doubt == Doubt.OLDER_UPDATE || doubt == Doubt.VERSION_CONFLICT;
  }

  private boolean isWhole(RowEdit edit, Change change, Json update) {
    return change.kind() == Change.Kind.MERGE
        ? rules.isWhole(edit.body, update)
        : change.kind() != Change.Kind.PATCH;
  }

  private void refuse(String reason) {
    counters.add("refusedUpdates", reason);
  }
}
