package io.linekeeper.job.guard;

import io.linekeeper.connectors.api.Change;
import io.linekeeper.connectors.api.DriftRules;
import io.linekeeper.connectors.api.RowRules;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.schema.event.Event;
import io.linekeeper.schema.event.LinkState;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the changes that the stream failed to deliver. It holds each row that a scan has changed
 * although no gap was open. A REST page can be ahead of the stream, so the row is reported only if
 * no frame brings the same change within a few seconds.
 */
final class MissedChangeDetector {
  /** Bounds the memory. More would be no better evidence. */
  private static final int MAX_WAITING = 20_000;

  /** A snapshot says something of the stream only if that has delivered nothing for this long. */
  private static final long IDLE_MS = 2 * Event.Evidence.STREAM_DELAY_MS;

  private record Correction(Json before, Json after, Event.Begin scan, long at) {}

  /** By key, the oldest first. */
  private final Map<String, Correction> waiting = new LinkedHashMap<>();

  private final RowRules rules;
  private final DriftRules driftRules;
  private final ShardReporter reporter;

  /** The keys on whose existence a page and the stream disagree, until a snapshot decides. */
  private final Map<String, Event.Begin> disputed = new HashMap<>();

  /** When the stream came up; zero while it is not. */
  private long upAt;

  private boolean idle;

  /** The open snapshot, if it is the audit of an idle stream. */
  private Event.@Nullable Begin audit;

  MissedChangeDetector(RowRules rules, ShardReporter reporter) {
    this.rules = rules;
    this.driftRules = DriftRules.of(rules);
    this.reporter = reporter;
  }

  void add(String key, Json before, Json after, Event.Begin scan, long at) {
    if (waiting.size() < MAX_WAITING) {
      waiting.putIfAbsent(key, new Correction(before, after, scan, at));
    }
  }

  /** An update that leaves the row both as it was and as it is has said nothing of the change. */
  void onStreamed(Change change) {
    Correction correction = waiting.isEmpty() ? null : waiting.get(change.key());
    if (correction != null
        && (moves(correction.before(), change) || moves(correction.after(), change))) {
      waiting.remove(change.key());
    }
  }

  /** A gap has been reported, which explains every waiting correction. */
  void explainByGap() {
    waiting.clear();
    snapshotEnded();
  }

  void dispute(String key, Event.Begin scan) {
    if (disputed.size() < MAX_WAITING) {
      disputed.put(key, scan);
    }
  }

  /** A snapshot rewrites every key, so after it nothing would show which frames never came. */
  void snapshotBegan(Event.Begin snapshot, boolean afterLoss) {
    reportOverdue(Long.MAX_VALUE);
    audit = idle && !afterLoss ? snapshot : null;
  }

  /** The scan that has shown the stream wrong if the open snapshot changes this key, or null. */
  Event.@Nullable Begin contradictingScan(String key) {
    return disputed.getOrDefault(key, audit);
  }

  void snapshotEnded() {
    disputed.clear();
    audit = null;
  }

  /** A stream that has ended will deliver nothing more, and a silent one still may. */
  void tick(Event.Tick tick) {
    upAt = tick.link() != LinkState.UP ? 0 : upAt == 0 ? tick.at() : upAt;
    idle = upAt != 0 && tick.at() - Math.max(upAt, tick.lastUpdateAt()) > IDLE_MS;
    reportOverdue(
        switch (tick.link()) {
          case UP -> tick.at() - Event.Evidence.STREAM_DELAY_MS;
          case SILENT, SETTLING -> 0;
          default -> Long.MAX_VALUE;
        });
  }

  private void reportOverdue(long dueBefore) {
    for (Iterator<Correction> oldest = waiting.values().iterator(); oldest.hasNext(); ) {
      Correction correction = oldest.next();
      if (correction.at() > dueBefore) {
        return;
      }
      oldest.remove();
      reporter.evidence(
          Event.Evidence.Kind.CORRECTED, correction.scan().scope(), correction.scan().at());
    }
  }

  private boolean moves(Json row, Change change) {
    boolean merges = change.kind() == Change.Kind.MERGE || change.kind() == Change.Kind.PATCH;
    return !merges
        || row.isMissing()
        || driftRules.isStreamed(row, rules.merge(row, Json.trusted(change.body())));
  }
}
