package io.linekeeper.job.guard;

import io.linekeeper.connectors.api.Change;
import io.linekeeper.connectors.api.DriftRules;
import io.linekeeper.connectors.api.GapReason;
import io.linekeeper.connectors.api.RowRules;
import io.linekeeper.connectors.api.ScanRules;
import io.linekeeper.connectors.api.Version;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.connectors.source.connection.Counters;
import io.linekeeper.schema.event.Event;
import io.linekeeper.schema.event.ScanKind;
import io.linekeeper.schema.state.Doubt;
import io.linekeeper.schema.state.HeldRow;
import io.linekeeper.schema.state.PendingUpdates;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Decides what a row from REST does to the held one, and settles the keys that are in doubt. */
final class ScanArbiter {
  private final RowRules rules;
  private final ScanRules scanRules;
  private final DriftRules driftRules;
  private final OpenGaps gaps;
  private final MissedChangeDetector missedChanges;
  private final Counters counters;
  private final ShardReporter reporter;

  /**
   * By scope and key, the open scans' rows that may be older than the held ones or would settle a
   * doubt. They wait for the end of their scan, which fails if its page turns out to trail the
   * stream.
   */
  private final Map<String, Map<String, Change>> waiting = new HashMap<>();

  /**
   * What the stream has said that a page may not know of.
   *
   * @param doubt null if the updates were applied, with nothing against them
   */
  private record Overlay(Json updates, boolean replaces, long lastAtMs, @Nullable Doubt doubt) {
    static Overlay of(PendingUpdates pending) {
      Json updates = Json.trusted(Slice.of(pending.updates()));
      return new Overlay(updates, pending.replaces(), pending.lastAtMs(), pending.doubt());
    }
  }

  ScanArbiter(
      RowRules rules,
      OpenGaps gaps,
      MissedChangeDetector missedChanges,
      Counters counters,
      ShardReporter reporter) {
    this.rules = rules;
    this.scanRules = ScanRules.of(rules);
    this.driftRules = DriftRules.of(rules);
    this.gaps = gaps;
    this.missedChanges = missedChanges;
    this.counters = counters;
    this.reporter = reporter;
  }

  /**
   * A change from REST, whose data may be as old as the scan's {@code asOf}.
   *
   * <p>Say that REST trails by 30 s and a scan begins at 12:01:00, so its {@code asOf} is 12:00:30.
   * A key that the stream changed or removed at 12:00:45 is shielded from the scan: REST may not
   * know of that yet, so its row wins only with a higher version. A key last updated at 12:00:10 is
   * not: REST knows of that update, so any difference is something that we missed. REST then wins,
   * unless its version is lower, which {@link #settleLower} weighs once the whole page is in.
   */
  void accept(RowEdit edit, Change change, Event.Begin scan, long at) {
    HeldRow row = edit.row;
    PendingUpdates pending = row.pending;
    boolean shielded = row.heardAt() >= scan.asOf();
    row.seenAt = scan.at();
    if (change.kind() == Change.Kind.SAME) {
      if (pending != null && pending.doubt() == Doubt.OLDER_PAGE) {
        keepForEnd(
            scan,
            new Change(
                Change.Kind.REPLACE,
                change.key(),
                change.scope(),
                Slice.of(pending.updates()),
                Slice.of(row.context)));
      }
    } else if (change.kind() == Change.Kind.UNREADABLE) {
      if (scan.kind().isFullRest() && !shielded) {
        edit.remove(HeldRow.Standing.UNREADABLE, change.scope());
      } else if (!shielded && edit.removal != HeldRow.Standing.UNREADABLE) {
        reporter.gap(
            scan.scope(),
            GapReason.UNREADABLE,
            "REST's row for " + change.key() + " cannot be read, and so confirms nothing.");
      }
    } else if (scan.kind() == ScanKind.REST_CORRECTING && edit.body.isMissing()) {
      if (!shielded) {
        keysDiffer(edit, scan);
      }
    } else {
      compareAndApply(edit, change, scan, at, null);
    }
  }

  /** A scan that only corrects cannot add or remove the key, so a snapshot has to decide. */
  void keysDiffer(RowEdit edit, Event.Begin scan) {
    reporter.keysDiffer(scan.scope(), edit.entry.key);
    if (gaps.untilMs(scan.scope()) == 0) {
      missedChanges.dispute(edit.entry.key, scan);
    }
  }

  boolean isWaiting(Change change) {
    return waiting.getOrDefault(change.scope(), Map.of()).containsKey(change.key());
  }

  /** Takes the rows of a scan that have waited for its end. */
  Collection<Change> takeWaiting(String scope) {
    return Objects.requireNonNullElse(waiting.remove(scope), Map.<String, Change>of()).values();
  }

  /** One of those rows, once its scan is complete. */
  void acceptAtEnd(RowEdit edit, Change change, Event.Begin scan, Event.End end) {
    compareAndApply(edit, change, scan, end.at(), end);
  }

  /**
   * A lower version is the provider's own correction if its page also holds a change that was made
   * after the held version came, or if that version was stamped in the future. Otherwise the page
   * may just be stale, and the key is in doubt.
   */
  private void settleLower(RowEdit edit, Change change, Event.Begin scan, Event.End end) {
    if (end.reaches() > edit.row.versionAt || edit.row.version.isAheadOf(edit.row.versionAt)) {
      take(edit, change, scan, end.at());
    } else if (change.kind() != Change.Kind.REMOVE) {
      supplement(edit, change, "older-version");
      byte[] kept = change.body().copy().array();
      edit.place(change.scope());
      edit.row.pending = new PendingUpdates(Doubt.OLDER_PAGE, kept, true, end.at(), 0);
    }
  }

  /**
   * @param end null while the scan is open
   */
  private void compareAndApply(
      RowEdit edit, Change change, Event.Begin scan, long at, Event.@Nullable End end) {
    HeldRow row = edit.row;
    boolean shielded = row.heardAt() >= scan.asOf();
    Json scanned = Json.trusted(change.body());
    Version version = rules.version(scanned);
    boolean newer = version.comparedTo(row.version) == Version.Order.NEWER;
    if (!newer && change.kind() != Change.Kind.REMOVE && edit.isRemovedForGood(rules)) {
      counters.add("refusedUpdates", "removed");
      return;
    }
    Version.Order order = order(scanned, edit.body, row.version);
    PendingUpdates pending = row.doubt() == Doubt.OLDER_PAGE ? null : row.pending;
    boolean settles =
        pending != null
            && scan.asOf() > gaps.untilMs(scan.scope())
            && (!shielded || scan.asOf() > pending.sinceMs());
    boolean mayFail = end == null && scan.kind().isFullRest();
    if (settles && mayFail) {
      keepForEnd(scan, change);
    } else if (pending != null && settles && shielded) {
      applyOver(edit, change, scan, at, Overlay.of(pending), order);
    } else if (pending != null && !settles) {
      supplement(edit, change, "rest-lag");
    } else if (shielded) {
      // A removal may have no version of its own, so a row that is newer than its delete mark
      // proves nothing. Nor does a version that is stamped in the future.
      boolean wins =
          newer
              && order == Version.Order.NEWER
              && !edit.wasRemovedByProvider()
              && !version.isAheadOf(at);
      if (wins && mayBeBackdated(row)) {
        supplement(edit, change, "version-conflict");
        row.pending = PendingUpdates.since(Doubt.VERSION_CONFLICT, row.heardAt(), row.heardAt());
      } else if (wins) {
        take(edit, change, scan, at);
      } else {
        Json recent = setSinceScan(edit, scanned, scan);
        if (recent.isMissing()) {
          supplement(edit, change, order == Version.Order.OLDER ? "older-version" : "rest-lag");
        } else if (mayFail) {
          keepForEnd(scan, change);
        } else {
          applyOver(edit, change, scan, at, new Overlay(recent, false, row.touchedAt, null), order);
        }
      }
    } else if (mayFail && order == Version.Order.TIED && waitsForEnd(edit, scanned, scan)) {
      keepForEnd(scan, change);
    } else if (order != Version.Order.OLDER || isConfirmed(scanned, pending)) {
      take(edit, change, scan, at);
    } else if (!edit.body.isMissing() && scanRules.reload(edit.body, scanned).equals(edit.body)) {
      row.pending = null;
    } else if (end == null) {
      keepForEnd(scan, change);
    } else {
      settleLower(edit, change, scan, end);
    }
  }

  /** What partial updates have set that the page may not know of; missing if that may be all. */
  private Json setSinceScan(RowEdit edit, Json scanned, Event.Begin scan) {
    return edit.row.pending == null
            && edit.body.isObject()
            && scanned.isObject()
            && scan.asOf() > gaps.untilMs(scan.scope())
        ? FieldTimes.setSince(scan.asOf(), edit.row, edit.body, scanned)
        : Json.MISSING;
  }

  /**
   * A page with versions may turn out to trail the stream, and must then have rolled nothing back.
   * So a row that differs without being newer waits, unless it is a new key and nothing could show
   * the page to trail, as in a first load.
   */
  private boolean waitsForEnd(RowEdit edit, Json scanned, Event.Begin scan) {
    if (rules.version(scanned).equals(Version.NONE)) {
      return false;
    }
    return edit.body.isMissing()
        ? !edit.row.version.equals(Version.NONE) || scan.kind() == ScanKind.REST_CHECKED
        : moves(edit.body, scanned);
  }

  /**
   * Whether the held version came in a live frame with a time that was long past. It may then be
   * the provider's newest all the same, and a higher version on a trailing page the one that it
   * replaced.
   */
  private static boolean mayBeBackdated(HeldRow row) {
    return row.versionAt <= row.touchedAt
        && row.wholeAt >= row.versionAt
        && isLongPast(row.version.modifiedMs(), row.versionAt);
  }

  private static boolean isLongPast(long stampMs, long arrivedAtMs) {
    return stampMs != Version.ABSENT && stampMs < arrivedAtMs - Event.Evidence.STREAM_DELAY_MS;
  }

  /** Whether the page has the very version that the stream sent last. */
  private boolean isConfirmed(Json scanned, @Nullable PendingUpdates pending) {
    Json updates = pending == null ? Json.MISSING : Json.trusted(Slice.of(pending.updates()));
    Version sent = rules.version(updates);
    return !sent.equals(Version.NONE) && order(scanned, updates, sent) == Version.Order.TIED;
  }

  /**
   * The page knows of everything but the updates, so the two together are the row. See {@link
   * FieldTimes} for an example.
   */
  private void applyOver(
      RowEdit edit,
      Change change,
      Event.Begin scan,
      long at,
      Overlay overlay,
      Version.Order toHeld) {
    Json scanned = Json.trusted(change.body());
    Json updates = overlay.updates();
    Version version = rules.version(scanned);
    Version.Order order = order(updates, scanned, version);
    boolean accepted = overlay.doubt() == null || overlay.doubt() == Doubt.PARTIAL_UPDATE;
    // Backdated updates may be the provider's newest, whatever the time on the page's row.
    boolean backdated = isLongPast(rules.madeAtMs(updates), overlay.lastAtMs());
    if (accepted && !backdated && order == Version.Order.OLDER && toHeld == Version.Order.NEWER) {
      take(edit, change, scan, at);
      return;
    }
    boolean follows =
        order == Version.Order.NEWER
            || (order == Version.Order.TIED && overlay.doubt() != Doubt.LATE_FRAME);
    if (!follows || updates.isMissing() || change.kind() == Change.Kind.REMOVE) {
      supplement(edit, change, "rest-lag");
      return;
    }
    Json streamed = overlay.replaces() ? updates : rules.merge(edit.body, updates);
    Json next =
        overlay.replaces() ? updates : rules.merge(scanRules.reload(edit.body, scanned), updates);
    boolean moved = moves(streamed, next);
    if (moved && overlay.doubt() == null && driftRules.isStreamed(streamed, next)) {
      missedChanges.add(change.key(), streamed, next, scan, at);
      if (moves(next, scanned)) {
        // If the page is ahead of the stream and backdated, the two together were never the row.
        supplement(edit, change, "late-frame");
        edit.row.pending =
            PendingUpdates.since(Doubt.LATE_FRAME, overlay.lastAtMs(), overlay.lastAtMs());
        return;
      }
    }
    if (moved) {
      edit.row.aheadUntil = at + Event.Evidence.STREAM_DELAY_MS;
    } else {
      next = scanRules.supplement(streamed, next);
    }
    edit.provenAt = next.equals(edit.body) ? edit.provenAt : 0;
    edit.row.touchedAt = edit.row.heardAt();
    long[] fieldTimes = edit.row.fieldTimes;
    if (overlay.replaces() || !updates.isObject()) {
      fieldTimes = FieldTimes.setBy(scan, edit.row);
    } else if (moved || overlay.doubt() != null) {
      fieldTimes = FieldTimes.laidOver(scan, edit.row, updates);
    }
    edit.set(next, change);
    edit.setVersion(version.highest(rules.version(updates)), at);
    edit.row.fieldTimes = fieldTimes;
    edit.row.wholeAt = Math.max(edit.row.wholeAt, scan.asOf());
    edit.row.pending = null;
  }

  private void take(RowEdit edit, Change change, Event.Begin scan, long at) {
    HeldRow row = edit.row;
    Json before = edit.body;
    Json scanned = Json.trusted(change.body());
    Version version = rules.version(scanned);
    boolean rises = version.hasReached(row.version);
    boolean caughtUp =
        change.kind() != Change.Kind.REMOVE && equalsLastStreamedRow(scanned, row.pending);
    // A row that one page left out, and that is back unchanged, gave the stream nothing to tell.
    boolean returns =
        before.isMissing() && !version.equals(Version.NONE) && version.equals(row.version);
    boolean expected =
        returns
            || row.doubt() != null
            || !rises
            || gaps.untilMs(scan.scope()) != 0
            || edit.removal == HeldRow.Standing.UNREADABLE;
    if (change.kind() == Change.Kind.REMOVE) {
      edit.remove(HeldRow.Standing.REMOVED, change.scope());
    } else {
      edit.set(scanRules.reload(before, scanned), change);
    }
    if (!edit.body.equals(before)
        && (before.isMissing() || edit.body.isMissing() || moves(before, scanned))) {
      row.aheadUntil = caughtUp ? 0 : at + Event.Evidence.STREAM_DELAY_MS;
      row.fieldTimes = FieldTimes.setBy(scan, row);
      edit.provenAt = 0;
      if (!expected && !edit.body.isMissing() && driftRules.isStreamed(before, edit.body)) {
        missedChanges.add(change.key(), before, edit.body, scan, at);
      }
    }
    edit.setVersion(rises ? row.version.highest(version) : version, at);
    row.wholeAt = Math.max(row.wholeAt, scan.asOf());
    row.pending = null;
  }

  /** A page that only agrees with the row that the stream sent last is not ahead of the stream. */
  private boolean equalsLastStreamedRow(Json scanned, @Nullable PendingUpdates pending) {
    return pending != null
        && pending.replaces()
        && pending.doubt() != Doubt.OLDER_PAGE
        && !moves(Json.trusted(Slice.of(pending.updates())), scanned);
  }

  /** Whether the other row differs by more than what only REST has. */
  private boolean moves(Json held, Json other) {
    Json supplemented = scanRules.supplement(held, other);
    return !scanRules.reload(supplemented, other).equals(supplemented)
        && !scanRules.restates(held, other);
  }

  private void supplement(RowEdit edit, Change change, String refusal) {
    counters.add("refusedUpdates", refusal);
    if (!edit.body.isMissing() && change.kind() != Change.Kind.REMOVE) {
      edit.body = scanRules.supplement(edit.body, Json.trusted(change.body()));
      edit.accepted = true;
    }
  }

  private void keepForEnd(Event.Begin scan, Change change) {
    waiting.computeIfAbsent(scan.scope(), scope -> new LinkedHashMap<>()).put(change.key(), change);
  }

  /**
   * Orders two rows by their versions, then by those of their parts, then by any weaker sign of
   * age.
   */
  private Version.Order order(Json one, Json other, Version othersVersion) {
    Version.Order order = rules.version(one).comparedTo(othersVersion);
    if (one.isMissing() || other.isMissing() || order == Version.Order.OLDER) {
      return order;
    }
    if (rules.hasOlderPart(other, one)) {
      return order == Version.Order.TIED ? Version.Order.OLDER : Version.Order.CONFLICTING;
    }
    if (order != Version.Order.TIED) {
      return order;
    }
    return rules.isStale(other, one)
        ? Version.Order.OLDER
        : rules.isStale(one, other) ? Version.Order.NEWER : order;
  }
}
