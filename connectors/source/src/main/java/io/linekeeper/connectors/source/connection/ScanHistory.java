package io.linekeeper.connectors.source.connection;

import io.linekeeper.connectors.api.Change;
import io.linekeeper.connectors.api.Origin;
import io.linekeeper.connectors.api.RowRules;
import io.linekeeper.connectors.api.ScanRules;
import io.linekeeper.connectors.api.Version;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.schema.event.Event;
import io.linekeeper.schema.state.HeldRow;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * What one scope's last scan held, and what the stream has said since. Only the source sees all of
 * a page, so it is here that an unchanged row is cut down to its key, and that a page is found to
 * trail the stream.
 */
final class ScanHistory {
  /** A change gets its time a moment after it is noted here. */
  private static final long STAMPING_MS = 1_000;

  /** These reach several lags back, and so well before any scan's data. */
  private static final int MAX_SAMPLES = 128;

  private static final long SAMPLES_PER_LAG = 24;

  /** On a slow stream any one change may be all that a page lacks, so a few in a row are taken. */
  private static final long SAMPLES_AT_ONCE = 16;

  /**
   * A version that the stream has taken back unseen must not fail a quiet scope's scans for ever.
   */
  static final long SAMPLE_LIFE_MS = 15 * 60_000;

  /** The newest row or two may have been deleted during a gap. */
  private static final int ABSENT_KEYS_OF_A_TRAILING_PAGE = 3;

  private static final class Row {
    long checksum;

    /** The {@code asOf} of the last scan that passed the row on in full. */
    long sentAsOfMs;

    long changedAtMs;
    long scannedAtMs;
    boolean sampled;
  }

  /** A version that the stream gave, which every page built since must have reached. */
  private record Sample(String key, Version version, long atMs) {}

  private final RowRules rules;
  private final ScanRules scanRules;
  private final Map<String, Row> rows = new HashMap<>();
  private final Deque<Sample> samples = new ArrayDeque<>();
  private long sampleEveryMs;
  private long sampleAtMs;

  /** The guard needs every row in full from a scan that knows of this time. */
  private long unsettledAtMs;

  ScanHistory(RowRules rules, long nowMs) {
    this.rules = rules;
    this.scanRules = ScanRules.of(rules);
    this.unsettledAtMs = nowMs;
  }

  void unsettle(long atMs) {
    unsettledAtMs = Math.max(unsettledAtMs, atMs);
  }

  void streamed(Change change, long nowMs) {
    Row row = rows.computeIfAbsent(change.key(), key -> new Row());
    row.changedAtMs = nowMs;
    if (!row.sampled && nowMs < sampleAtMs) {
      return;
    }
    Json body = Json.trusted(change.body());
    Version version = rules.version(body);
    boolean removal = change.kind() == Change.Kind.REMOVE;
    samples.removeIf(
        sample ->
            sample.key().equals(change.key())
                && (removal || !version.hasReached(sample.version())));
    row.sampled = samples.stream().anyMatch(sample -> sample.key().equals(change.key()));
    if (nowMs >= sampleAtMs) {
      sampleAtMs = Math.max(sampleAtMs, nowMs - SAMPLES_AT_ONCE * sampleEveryMs) + sampleEveryMs;
      if (!removal
          && !version.equals(Version.NONE)
          && !version.isAheadOf(nowMs)
          && scanRules.sweepable(body)) {
        row.sampled = true;
        samples.add(new Sample(change.key(), version, nowMs));
      }
      if (samples.size() > MAX_SAMPLES) {
        samples.remove();
      }
    }
  }

  /** Takes what an earlier run published, so that a restart forgets no recent sample. */
  void published(String key, HeldRow record) {
    samples.removeIf(sample -> sample.key().equals(key));
    if (record.origin == Origin.STREAM
        && record.body != null
        && !record.version.equals(Version.NONE)
        && !record.version.isAheadOf(record.receivedAt)
        && scanRules.sweepable(Json.trusted(Slice.of(record.body)))) {
      rows.computeIfAbsent(key, unused -> new Row()).sampled = true;
      samples.add(new Sample(key, record.version, record.receivedAt));
    }
    if (samples.size() > MAX_SAMPLES) {
      samples.remove(Collections.min(samples, Comparator.comparingLong(Sample::atMs)));
    }
  }

  boolean hasSamples() {
    return !samples.isEmpty();
  }

  Reading read(Event.Begin scan) {
    sampleEveryMs = Math.max(ConnectionDriver.TICK_MS, (scan.at() - scan.asOf()) / SAMPLES_PER_LAG);
    samples.removeIf(sample -> sample.atMs() < scan.asOf() - SAMPLE_LIFE_MS);
    return new Reading(scan);
  }

  /** One scan's pages on their way to the guard. */
  final class Reading {
    private final Event.Begin scan;
    private long reachesMs;

    /** The latest sample that the pages should have reached, and have not. */
    private @Nullable Sample missed;

    private Reading(Event.Begin scan) {
      this.scan = scan;
    }

    /** The change, or a {@code SAME} if the guard has already settled the key by this very row. */
    Change pass(Change change, long nowMs) {
      Row row = rows.computeIfAbsent(change.key(), key -> new Row());
      row.scannedAtMs = scan.at();
      if (change.kind() != Change.Kind.REPLACE) {
        row.changedAtMs = nowMs;
        return change;
      }
      note(change.key(), row, rules.version(Json.trusted(change.body())), nowMs);
      long checksum = checksum(change.body());
      if (checksum == row.checksum
          && row.sentAsOfMs > Math.max(row.changedAtMs + STAMPING_MS, unsettledAtMs)) {
        return new Change(Change.Kind.SAME, change.key(), change.scope(), Slice.EMPTY, Slice.EMPTY);
      }
      if (checksum != row.checksum && row.sentAsOfMs != 0) {
        row.changedAtMs = nowMs;
      }
      row.checksum = checksum;
      row.sentAsOfMs = scan.asOf();
      return change;
    }

    /** The time of the newest change that the pages hold; zero if they do not show one. */
    long reachesMs() {
      return reachesMs;
    }

    /** A key whose change the pages lack although they hold nothing newer; or null. */
    @Nullable String trailsAt() {
      if (missed != null && isBeyondPages(missed)) {
        return missed.key();
      }
      // Elsewhere rows leave unannounced, and the newest as readily as any.
      List<String> absent =
          samples.stream()
              .filter(sample -> rules.removalsAreFinal() && isBeyondPages(sample))
              .filter(sample -> sample.atMs() < scan.asOf() && !isListed(sample.key()))
              .map(Sample::key)
              .distinct()
              .toList();
      return absent.size() >= ABSENT_KEYS_OF_A_TRAILING_PAGE ? absent.get(0) : null;
    }

    private boolean isBeyondPages(Sample sample) {
      return sample.version().modifiedMs() > reachesMs && sample.atMs() > reachesMs;
    }

    private boolean isListed(String key) {
      Row row = rows.get(key);
      return row != null && row.scannedAtMs == scan.at();
    }

    void end(boolean complete, long nowMs) {
      if (complete) {
        rows.values()
            .removeIf(row -> row.scannedAtMs != scan.at() && row.changedAtMs < scan.asOf());
      } else {
        unsettle(nowMs);
        // Every row will be passed on in full again, and a scope may fail for hours.
        rows.values().removeIf(row -> !row.sampled);
      }
    }

    private void note(String key, Row row, Version version, long nowMs) {
      if (!version.isAheadOf(nowMs)) {
        reachesMs = Math.max(reachesMs, version.modifiedMs());
      }
      for (Sample sample : row.sampled ? samples : List.<Sample>of()) {
        if (!sample.key().equals(key)) {
          continue;
        }
        if (version.hasReached(sample.version())) {
          // The stream may send a version again long after it was made, so a row's own time counts.
          boolean onlyNumbered =
              version.modifiedMs() == Version.ABSENT && !version.equals(Version.NONE);
          reachesMs = onlyNumbered ? Math.max(reachesMs, sample.atMs()) : reachesMs;
        } else if (sample.atMs() < scan.asOf()
            && (missed == null || missed.atMs() < sample.atMs())) {
          missed = sample;
        }
      }
    }
  }

  /** Two checksums, because a match hides a row from the guard. */
  private static long checksum(Slice bytes) {
    CRC32 low = new CRC32();
    CRC32C high = new CRC32C();
    low.update(bytes.array(), bytes.offset(), bytes.length());
    high.update(bytes.array(), bytes.offset(), bytes.length());
    return (high.getValue() << Integer.SIZE) | low.getValue();
  }
}
