package io.linekeeper.job.guard;

import io.linekeeper.connectors.api.Change;
import io.linekeeper.connectors.api.DriftRules;
import io.linekeeper.connectors.api.GapReason;
import io.linekeeper.connectors.api.RowRules;
import io.linekeeper.connectors.api.ScanRules;
import io.linekeeper.connectors.api.Version;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.connectors.source.connection.Tally;
import io.linekeeper.schema.event.Event;
import io.linekeeper.schema.event.ScanKind;
import io.linekeeper.schema.state.Doubt;
import io.linekeeper.schema.state.HeldRow;
import io.linekeeper.schema.state.Unsettled;
import java.util.Arrays;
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
  private final Losses losses;
  private final Corrections corrections;
  private final Tally tally;
  private final Findings findings;

  /**
   * By scope and key, the open scans' rows that may be older than the held ones or would settle a
   * doubt. They wait for the end of their scan, which fails if its page turns out to trail the
   * stream.
   */
  private final Map<String, Map<String, Change>> waiting = new HashMap<>();

  ScanArbiter(
      RowRules rules, Losses losses, Corrections corrections, Tally tally, Findings findings) {
    this.rules = rules;
    this.scanRules = ScanRules.of(rules);
    this.driftRules = DriftRules.of(rules);
    this.losses = losses;
    this.corrections = corrections;
    this.tally = tally;
    this.findings = findings;
  }

  /**
   * A change from REST, whose data may be as old as the scan's {@code asOf}.
   *
   * <p>Say that REST trails by 30 s and a scan begins at 12:01:00, so its {@code asOf} is 12:00:30.
   * A key that the stream changed or removed at 12:00:45 is shielded: REST may not know of that
   * yet, so its row wins only with a higher version. A key last touched at 12:00:10 is not: REST
   * knows of that touch, so any difference is something that we missed. REST then wins, unless its
   * version is lower, which {@link #settleLower} weighs once the whole page is in.
   */
  void accept(Edit edit, Change change, Event.Begin scan, long at) {
    HeldRow row = edit.row;
    Unsettled unsettled = row.unsettled;
    boolean shielded = row.heardAt() >= scan.asOf();
    row.seenAt = scan.at();
    if (change.kind() == Change.Kind.SAME) {
      if (unsettled != null && unsettled.doubt() == Doubt.OLDER_PAGE) {
        keepForEnd(
            scan,
            new Change(
                Change.Kind.REPLACE,
                change.key(),
                change.scope(),
                Slice.of(unsettled.updates()),
                Slice.of(row.context)));
      }
    } else if (change.kind() == Change.Kind.UNREADABLE) {
      if (scan.kind().isFullRest() && !shielded) {
        edit.remove(HeldRow.Standing.UNREADABLE, change.scope());
      } else if (!shielded && edit.removal != HeldRow.Standing.UNREADABLE) {
        findings.gap(
            scan.scope(),
            GapReason.UNREADABLE,
            "REST's row for " + change.key() + " cannot be read, and so confirms nothing.");
      }
    } else if (scan.kind() == ScanKind.REST_CORRECTING && edit.body.isMissing()) {
      if (!shielded) {
        keysDiffer(edit, scan);
      }
    } else {
      weigh(edit, change, scan, at, null);
    }
  }

  /** A scan that only corrects cannot add or remove the key, so a snapshot has to decide. */
  void keysDiffer(Edit edit, Event.Begin scan) {
    findings.keysDiffer(scan.scope(), edit.entry.key);
    if (losses.untilMs(scan.scope()) == 0) {
      corrections.dispute(edit.entry.key, scan);
    }
  }

  /** Takes the rows of a scan that have waited for its end. */
  Collection<Change> takeWaiting(String scope) {
    return Objects.requireNonNullElse(waiting.remove(scope), Map.<String, Change>of()).values();
  }

  /** One of those rows, once its scan is complete. */
  void acceptAtEnd(Edit edit, Change change, Event.Begin scan, Event.End end) {
    weigh(edit, change, scan, end.at(), end);
  }

  /**
   * A lower version is the provider's own correction if its page also holds a change that was made
   * after the held version came, or if that version's time had not yet come. Otherwise the page may
   * just be stale, and the key is in doubt.
   */
  private void settleLower(Edit edit, Change change, Event.Begin scan, Event.End end) {
    if (end.reaches() > edit.row.versionAt || edit.row.version.isAheadOf(edit.row.versionAt)) {
      take(edit, change, scan, end.at());
    } else if (change.kind() != Change.Kind.REMOVE) {
      supplement(edit, change, "older-version");
      Slice body = change.body();
      byte[] kept = Arrays.copyOfRange(body.array(), body.offset(), body.offset() + body.length());
      edit.place(change.scope());
      edit.row.unsettled = new Unsettled(Doubt.OLDER_PAGE, kept, true, end.at(), 0);
    }
  }

  /**
   * @param end null while the scan is open
   */
  private void weigh(Edit edit, Change change, Event.Begin scan, long at, Event.@Nullable End end) {
    HeldRow row = edit.row;
    boolean shielded = row.heardAt() >= scan.asOf();
    Json scanned = Json.trusted(change.body());
    Version version = rules.version(scanned);
    boolean newer = version.comparedTo(row.version) == Version.Order.NEWER;
    if (!newer && change.kind() != Change.Kind.REMOVE && edit.isRemovedForGood(rules)) {
      tally.add("refusedUpdates", "removed");
      return;
    }
    Version.Order order = order(scanned, edit.body, row.version);
    Unsettled unsettled = row.doubt() == Doubt.OLDER_PAGE ? null : row.unsettled;
    boolean settles =
        unsettled != null
            && scan.asOf() > losses.untilMs(scan.scope())
            && (!shielded || scan.asOf() > unsettled.sinceMs());
    boolean mayFail = end == null && scan.kind().isFullRest();
    if (settles && mayFail) {
      keepForEnd(scan, change);
    } else if (unsettled != null && settles && shielded) {
      applyOver(edit, change, scan, at, unsettled, order);
    } else if (unsettled != null && !settles && unsettled.doubt() != null) {
      supplement(edit, change, "rest-lag");
    } else if (shielded) {
      // A removal may have no version of its own, so a row that is newer than its mark proves
      // nothing.
      // Nor does a time that has not come yet.
      boolean wins =
          newer
              && order == Version.Order.NEWER
              && !edit.wasRemovedByProvider()
              && !version.isAheadOf(at);
      if (wins && mayBeBackdated(row)) {
        supplement(edit, change, "version-conflict");
        row.unsettled = Unsettled.since(Doubt.VERSION_CONFLICT, row.heardAt(), row.heardAt());
      } else if (wins) {
        take(edit, change, scan, at);
      } else {
        supplement(edit, change, order == Version.Order.OLDER ? "older-version" : "rest-lag");
        if (row.doubt() == null && row.wholeAt < scan.asOf() && !edit.body.isMissing()) {
          collectUpdates(row, scan, at);
        }
      }
    } else if (mayFail && order == Version.Order.TIED && waitsForEnd(edit, scanned, scan)) {
      keepForEnd(scan, change);
    } else if (order != Version.Order.OLDER || isConfirmed(scanned, unsettled)) {
      take(edit, change, scan, at);
    } else if (!edit.body.isMissing() && scanRules.reload(edit.body, scanned).equals(edit.body)) {
      row.unsettled = null;
    } else if (end == null) {
      keepForEnd(scan, change);
    } else {
      settleLower(edit, change, scan, end);
    }
  }

  /**
   * A page with versions may turn out to trail the stream, and must then have rolled nothing back.
   * So a row that differs without being newer waits, unless it is a new key and nothing could show
   * the page to trail, as in a first load.
   */
  private boolean waitsForEnd(Edit edit, Json scanned, Event.Begin scan) {
    if (rules.version(scanned).equals(Version.NONE)) {
      return false;
    }
    return edit.body.isMissing()
        ? !edit.row.version.equals(Version.NONE) || scan.kind() == ScanKind.REST_CHECKED
        : moves(edit.body, scanned);
  }

  /**
   * Whether the held version came in a live frame although its time was long past. It may then be
   * the provider's latest word, and a higher version on a trailing page the one that it replaced.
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
  private boolean isConfirmed(Json scanned, @Nullable Unsettled unsettled) {
    Json updates = unsettled == null ? Json.MISSING : Json.trusted(Slice.of(unsettled.updates()));
    Version sent = rules.version(updates);
    return !sent.equals(Version.NONE) && order(scanned, updates, sent) == Version.Order.TIED;
  }

  /**
   * The page knows of everything but the updates that were set aside, so the two together are the
   * row.
   *
   * <p>Say that a suspension is lost at 12:00:00, and that updates of the price alone follow every
   * 5 s. A page with an {@code asOf} of 12:00:01 has the suspension and an old price, and the
   * updates have the new price.
   */
  private void applyOver(
      Edit edit,
      Change change,
      Event.Begin scan,
      long at,
      Unsettled unsettled,
      Version.Order toHeld) {
    Json scanned = Json.trusted(change.body());
    Json updates = Json.trusted(Slice.of(unsettled.updates()));
    Version version = rules.version(scanned);
    Version.Order order = order(updates, scanned, version);
    boolean accepted = unsettled.doubt() == null || unsettled.doubt() == Doubt.PARTIAL_UPDATE;
    // They may then be the provider's latest word, whatever the time on the page's row.
    boolean backdated = isLongPast(rules.madeAtMs(updates), unsettled.lastAtMs());
    if (accepted && !backdated && order == Version.Order.OLDER && toHeld == Version.Order.NEWER) {
      take(edit, change, scan, at);
      return;
    }
    boolean follows =
        order == Version.Order.NEWER
            || (order == Version.Order.TIED && unsettled.doubt() != Doubt.LATE_FRAME);
    if (!follows || updates.isMissing() || change.kind() == Change.Kind.REMOVE) {
      supplement(edit, change, "rest-lag");
      return;
    }
    Json streamed = unsettled.replaces() ? updates : rules.merge(edit.body, updates);
    Json next =
        unsettled.replaces() ? updates : rules.merge(scanRules.reload(edit.body, scanned), updates);
    if (moves(streamed, next)) {
      edit.row.aheadUntil = at + Event.Evidence.STREAM_DELAY_MS;
      if (unsettled.doubt() == null && driftRules.isStreamed(streamed, next)) {
        corrections.add(change.key(), streamed, next, scan, at);
      }
    } else {
      next = scanRules.supplement(streamed, next);
    }
    edit.provenAt = next.equals(edit.body) ? edit.provenAt : 0;
    edit.set(next, change);
    edit.setVersion(version.highest(rules.version(updates)), at);
    edit.row.touchedAt = edit.row.heardAt();
    edit.row.wholeAt = Math.max(edit.row.wholeAt, scan.asOf());
    edit.row.unsettled = null;
    if (unsettled.doubt() == null) {
      // A field that one of those updates set may have changed again, unseen.
      collectUpdates(edit.row, scan, at);
    }
  }

  /**
   * Partial updates would shield the row from every scan, and with it any field that was lost. So
   * they are collected from now on, for the next scan to apply over its own row.
   */
  private void collectUpdates(HeldRow row, Event.Begin scan, long at) {
    if (row.unsettled == null) {
      row.unsettled = Unsettled.since(null, row.touchedAt, row.touchedAt);
    }
    findings.evidence(Event.Evidence.Kind.BUSY, scan.scope(), at);
  }

  private void take(Edit edit, Change change, Event.Begin scan, long at) {
    HeldRow row = edit.row;
    Json before = edit.body;
    Json scanned = Json.trusted(change.body());
    Version version = rules.version(scanned);
    boolean rises = version.hasReached(row.version);
    boolean caughtUp =
        change.kind() != Change.Kind.REMOVE && isLastWordOfStream(scanned, row.unsettled);
    // A row that one page left out, and that is back unchanged, gave the stream nothing to tell.
    boolean returns =
        before.isMissing() && !version.equals(Version.NONE) && version.equals(row.version);
    boolean expected =
        returns
            || row.doubt() != null
            || !rises
            || losses.untilMs(scan.scope()) != 0
            || edit.removal == HeldRow.Standing.UNREADABLE;
    if (change.kind() == Change.Kind.REMOVE) {
      edit.remove(HeldRow.Standing.REMOVED, change.scope());
    } else {
      edit.set(scanRules.reload(before, scanned), change);
    }
    if (!edit.body.equals(before)
        && (before.isMissing() || edit.body.isMissing() || moves(before, scanned))) {
      row.aheadUntil = caughtUp ? 0 : at + Event.Evidence.STREAM_DELAY_MS;
      edit.provenAt = 0;
      if (!expected && !edit.body.isMissing() && driftRules.isStreamed(before, edit.body)) {
        corrections.add(change.key(), before, edit.body, scan, at);
      }
    }
    edit.setVersion(rises ? row.version.highest(version) : version, at);
    row.wholeAt = Math.max(row.wholeAt, scan.asOf());
    row.unsettled = null;
  }

  /** A page that only agrees with the row that the stream sent last is not ahead of the stream. */
  private boolean isLastWordOfStream(Json scanned, @Nullable Unsettled unsettled) {
    return unsettled != null
        && unsettled.replaces()
        && unsettled.doubt() != Doubt.OLDER_PAGE
        && !moves(Json.trusted(Slice.of(unsettled.updates())), scanned);
  }

  /** Whether the other row differs by more than what only REST has. */
  private boolean moves(Json held, Json other) {
    Json supplemented = scanRules.supplement(held, other);
    return !scanRules.reload(supplemented, other).equals(supplemented)
        && !scanRules.restates(held, other);
  }

  private void supplement(Edit edit, Change change, String refusal) {
    tally.add("refusedUpdates", refusal);
    if (!edit.body.isMissing() && change.kind() != Change.Kind.REMOVE) {
      edit.body = scanRules.supplement(edit.body, Json.trusted(change.body()));
      edit.accepted = true;
    }
  }

  private void keepForEnd(Event.Begin scan, Change change) {
    waiting.computeIfAbsent(scan.scope(), scope -> new LinkedHashMap<>()).put(change.key(), change);
  }

  /**
   * How one row stands to another, by their versions, those of their parts, and any weaker sign.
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
