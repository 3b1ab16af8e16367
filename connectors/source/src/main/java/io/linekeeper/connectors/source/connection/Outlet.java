package io.linekeeper.connectors.source.connection;

import io.linekeeper.connectors.api.Change;
import io.linekeeper.connectors.api.Connection;
import io.linekeeper.connectors.api.Feed;
import io.linekeeper.connectors.api.GapReason;
import io.linekeeper.connectors.api.Origin;
import io.linekeeper.connectors.api.RowRules;
import io.linekeeper.connectors.api.Scope;
import io.linekeeper.connectors.api.Session;
import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.schema.event.Event;
import io.linekeeper.schema.event.ScanKind;
import io.linekeeper.schema.format.StateFormats;
import io.linekeeper.schema.state.HeldRow;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns what a session says about rows into events, in order: scopes, changes, snapshots and gaps.
 */
final class Outlet {
  private static final Logger LOG = LoggerFactory.getLogger(Outlet.class);

  /** Some providers' times are cut to the second, and their clocks are not quite ours. */
  private static final long STAMP_MARGIN_MS = 1_000;

  /** How far ahead a replay keeps its gap, so that not every frame needs a gap of its own. */
  private static final long REPLAY_GAP_STEP_MS = 250;

  private static final class Channel {
    final TopicId topic;
    final RowRules rules;
    final Staging staging;
    final Discards discards;
    final Map<String, PageMemory> pages = new HashMap<>();
    Origin origin = Origin.STREAM;

    /** By name; null until they have been announced. */
    @Nullable Map<String, Scope> scopes;

    /** When the open snapshot began; zero for none. */
    long snapshotAt;

    /** Whether a snapshot has completed on this stream. */
    boolean proven;

    /** Whether what is staged holds a row, and not only removals. */
    boolean stagedUpdate;

    long lastUpdateAtMs;
    long replayGapUntilMs;

    Channel(TopicId topic, RowRules rules) {
      this.topic = topic;
      this.rules = rules;
      this.staging = new Staging(topic);
      this.discards = new Discards(topic);
    }
  }

  private final Map<String, Channel> channels = new LinkedHashMap<>();
  private final Feed feed;
  private final Connection connection;
  private final Outbox outbox;
  private final ReplayHold hold;
  private final Timeline time;
  private final Redactor redactor;
  private final String fingerprint;

  /** The channels that await a load in full, each with the scopes that have had it. */
  private final Map<String, Set<String>> unloaded = new HashMap<>();

  private Rhythm rhythm = new Rhythm(0, 0);
  private Delay delay = new Delay();
  private boolean inReplay;
  private long lastRowsAtMs;
  private Origin lastOrigin = Origin.STREAM;

  Outlet(
      Feed feed,
      Connection connection,
      Outbox outbox,
      ReplayHold hold,
      Timeline time,
      Redactor redactor) {
    connection
        .channels()
        .forEach(
            name ->
                channels.put(name, new Channel(new TopicId(feed.name(), name), feed.rules(name))));
    this.feed = feed;
    this.connection = connection;
    this.outbox = outbox;
    this.hold = hold;
    this.time = time;
    this.redactor = redactor;
    this.fingerprint = HexFormat.of().formatHex(CursorSeal.digest(connection.fingerprint()));
  }

  String fingerprint() {
    return fingerprint;
  }

  TopicId topic(String channel) {
    return channel(channel).topic;
  }

  long lastRowsAtMs() {
    return lastRowsAtMs;
  }

  long lastUpdateAtMs(String name) {
    return channel(name).lastUpdateAtMs;
  }

  /** That of the stream which is open, or was last. */
  Rhythm rhythm() {
    return rhythm;
  }

  Delay delay() {
    return delay;
  }

  void streamOpened() {
    rhythm = new Rhythm(connection.longestQuietMs(), time.now());
    delay = new Delay();
  }

  // ---- Scopes

  /** Starts a session, and announces the feed's own scopes wherever the session has listed none. */
  Session listScopesOf(Supplier<Session> start) {
    channels.values().forEach(channel -> channel.scopes = null);
    Session session = start.get();
    channels.forEach(
        (name, channel) -> {
          if (channel.scopes == null) {
            List<Scope> scopes = feed.scopes(name);
            announce(
                channel,
                scopes,
                scopes.stream().anyMatch(scope -> !scope.name().equals(Scope.WHOLE)),
                () -> {});
          }
        });
    return session;
  }

  /**
   * The action runs once the list has changed, and before the rows of a scope that left are
   * removed.
   */
  void scopes(String name, List<Scope> scopes, Runnable onChange) {
    flush();
    announce(channel(name), scopes, true, onChange);
  }

  /** Null for one that is not listed. */
  @Nullable Scope scope(TopicId topic, String name) {
    Map<String, Scope> scopes = channel(topic.channel()).scopes;
    return scopes == null ? null : scopes.get(name);
  }

  PageMemory pages(TopicId topic, String scope) {
    Channel channel = channel(topic.channel());
    return channel.pages.computeIfAbsent(
        scope, unused -> new PageMemory(channel.rules, time.now()));
  }

  /**
   * Takes a record that read-back has met. Only where rows never leave unannounced does one from
   * before an outage say anything of today's pages.
   */
  void published(TopicId topic, Change record, long recordTimeMs) {
    if (record.kind() == Change.Kind.ADOPT
        && channel(topic.channel()).rules.removalsAreFinal()
        && recordTimeMs > time.now() - PageMemory.SAMPLE_LIFE_MS) {
      HeldRow row = StateFormats.heldRow(record.body());
      pages(topic, row.scope).published(record.key(), row);
    }
  }

  private void announce(Channel channel, List<Scope> scopes, boolean hasParts, Runnable onChange) {
    Map<String, Scope> before = channel.scopes;
    Map<String, Scope> listed = new TreeMap<>();
    scopes.forEach(scope -> listed.put(scope.name(), scope));
    if (listed.equals(before)) {
      return;
    }
    channel.scopes = listed;
    onChange.run();
    channel.pages.keySet().retainAll(listed.keySet());
    outbox.add(new Event.Scopes(channel.topic, time.now(), List.copyOf(listed.values())));
    if (hasParts && (before == null || !listed.keySet().containsAll(before.keySet()))) {
      outbox.add(new Event.Retain(channel.topic, time.next(), List.copyOf(listed.keySet())));
    }
  }

  // ---- Changes

  void put(String name, Origin origin, Change change) {
    Channel channel = channel(name);
    if (channel.origin != origin) {
      flush(channel);
      channel.origin = origin;
    }
    if (inReplay && origin == Origin.STREAM && isStampedSinceOpen(channel, change)) {
      endReplay();
    }
    channel.staging.check(change);
    if (origin == Origin.STREAM && !inReplay && delay.wantsSample(time.last())) {
      delay.sample(change.key(), channel.rules.madeAtMs(Json.trusted(change.body())), time.now());
    }
    channel.stagedUpdate =
        channel.stagedUpdate
            || (change.kind().hasRow() && channel.rules.showsFlow(Json.trusted(change.body())));
    // Such rows may be all that a scope's first page lacks, so they are noted before any scan.
    PageMemory pages =
        channel.rules.removalsAreFinal()
            ? pages(channel.topic, change.scope())
            : channel.pages.isEmpty() ? null : channel.pages.get(change.scope());
    if (pages != null) {
      pages.streamed(change, time.now());
    }
  }

  void flush() {
    channels.values().forEach(this::flush);
  }

  void discardStaged() {
    for (Channel channel : channels.values()) {
      channel.staging.drain(channel.origin, 0);
      channel.stagedUpdate = false;
    }
  }

  void discard(String name, String detail, Slice item) {
    hold.lose();
    if (channel(name).discards.add(time.now())) {
      LOG.warn("Feed {} is discarding updates to {}: {}", feed.name(), name, redactor.line(detail));
      reject(name, "discarded", detail, item);
    }
  }

  /** For an update that has had a reject of its own. */
  void countDiscard(String name) {
    channel(name).discards.add(time.now());
  }

  void suspect(String name) {
    outbox.addUnjournaled(
        new Event.Evidence(topic(name), time.now(), Scope.WHOLE, Event.Evidence.Kind.PAUSED, 0));
  }

  void reject(String name, String reason, String detail, Slice sample) {
    outbox.add(
        new Event.Reject(
            topic(name), time.now(), reason, redactor.line(detail), redactor.sample(sample)));
  }

  private void flush(Channel channel) {
    boolean usable = channel.stagedUpdate && channel.origin == Origin.STREAM;
    channel.stagedUpdate = false;
    channel.discards.frameEnded(usable);
    Event.Evidence discarded = channel.discards.report(time.last());
    if (discarded != null) {
      outbox.addUnjournaled(discarded);
    }
    if (channel.staging.isEmpty()) {
      return;
    }
    long nowMs = time.now();
    // Live changes go on beside a snapshot that has stalled.
    lastRowsAtMs = channel.origin == Origin.STREAM && inSnapshot() ? lastRowsAtMs : nowMs;
    lastOrigin = channel.origin;
    // A server's snapshot that proves nothing is as old as any replay.
    boolean replay = inReplay || (channel.origin == Origin.SNAPSHOT && channel.snapshotAt == 0);
    Event.Rows rows =
        channel.staging.drain(
            channel.origin, nowMs, replay, replay ? Event.Rows.UNKNOWN : rhythm.madeAfterMs());
    if (hold.isHolding()) {
      hold.add(rows);
    } else {
      channel.lastUpdateAtMs = usable && !replay ? nowMs : channel.lastUpdateAtMs;
      emit(rows);
    }
  }

  /** Whatever a replay touches is shielded from REST, so its gap lasts until its last frame. */
  private void emit(Event.Rows rows) {
    Channel channel = channel(rows.topic().channel());
    if (rows.madeAfter() == Event.Rows.UNKNOWN && rows.at() > channel.replayGapUntilMs) {
      channel.replayGapUntilMs = rows.at() + REPLAY_GAP_STEP_MS;
      gap(
          channel,
          Scope.WHOLE,
          GapReason.CONNECT,
          "The provider is replaying what was missed.",
          channel.replayGapUntilMs,
          false);
    }
    outbox.add(rows);
  }

  // ---- Replays

  void beginReplay() {
    flush();
    inReplay = true;
  }

  boolean inReplay() {
    return inReplay;
  }

  void endReplay() {
    flush();
    inReplay = false;
  }

  void releaseReplay() {
    flush();
    hold.release(time.now(), this::emit);
  }

  /**
   * Whether the provider made the change after the stream opened. A time that has not come yet
   * shows a wrong clock, and proves nothing.
   */
  private boolean isStampedSinceOpen(Channel channel, Change change) {
    long stampMs = channel.rules.version(Json.trusted(change.body())).modifiedMs();
    return stampMs > rhythm.openedAtMs() + STAMP_MARGIN_MS
        && stampMs <= time.now() + STAMP_MARGIN_MS;
  }

  // ---- Snapshots

  void beginSnapshot(String name) {
    Channel channel = channel(name);
    flush(channel);
    time.next();
    channel.snapshotAt = time.cut();
    lastRowsAtMs = channel.snapshotAt;
    outbox.add(
        new Event.Begin(
            channel.topic,
            channel.snapshotAt,
            Scope.WHOLE,
            ScanKind.SNAPSHOT,
            channel.snapshotAt,
            List.of()));
  }

  void endSnapshot(String name) {
    Channel channel = channel(name);
    if (channel.snapshotAt != 0) {
      flush(channel);
      outbox.add(new Event.End(channel.topic, time.next(), Scope.WHOLE, true, 0));
      outcome(
          new Event.Outcome(
              channel.topic, time.next(), Scope.WHOLE, "", channel.snapshotAt, 0, false, null));
      channel.snapshotAt = 0;
      channel.proven = true;
    }
  }

  boolean inSnapshot(String name) {
    return channel(name).snapshotAt != 0;
  }

  boolean inSnapshot() {
    for (Channel channel : channels.values()) {
      if (channel.snapshotAt != 0) {
        return true;
      }
    }
    return false;
  }

  /** Also true of a snapshot that proves nothing, and so was never begun. */
  boolean receivesSnapshot() {
    return inSnapshot() || lastOrigin == Origin.SNAPSHOT;
  }

  void streamEnded() {
    endReplay();
    hold.drop();
    for (Channel channel : channels.values()) {
      channel.proven = false;
      if (channel.snapshotAt != 0) {
        channel.snapshotAt = 0;
        outbox.add(new Event.End(channel.topic, time.next(), Scope.WHOLE, false, 0));
        gap(
            channel,
            Scope.WHOLE,
            GapReason.SNAPSHOT_CUT,
            "A snapshot broke off before its end.",
            0,
            true);
      }
    }
  }

  // ---- Gaps, and the loads that close them

  void gap(String name, String scope, GapReason reason, String detail) {
    gap(channel(name), scope, reason, detail, 0, true);
  }

  void gapEverywhere(GapReason reason, String detail) {
    channels.keySet().forEach(name -> gap(name, Scope.WHOLE, reason, detail));
  }

  /** A new stream proves nothing about what came before it, except by a snapshot. */
  void gapWhereUnproven() {
    channels.forEach(
        (name, channel) -> {
          if (!channel.proven) {
            gap(name, Scope.WHOLE, GapReason.CONNECT, GapReason.LOADING);
          }
        });
  }

  void outcome(Event.Outcome outcome) {
    outbox.add(outcome);
    Channel channel = channel(outcome.topic().channel());
    Set<String> loaded = unloaded.get(outcome.topic().channel());
    if (loaded != null
        && channel.scopes != null
        && outcome.failure() == null
        && !outcome.partial()) {
      loaded.add(outcome.scope());
      if (loaded.containsAll(channel.scopes.keySet())) {
        unloaded.remove(outcome.topic().channel());
        noteIfLoaded();
      }
    }
  }

  /** Marks the split as not loaded under its settings, until every scope has been. */
  void expectFullLoad() {
    connection.channels().stream()
        .filter(connection::repairable)
        .forEach(name -> unloaded.put(name, new HashSet<>()));
    outbox.addChange(split -> split.fingerprint = "");
    noteIfLoaded();
  }

  boolean awaitsFullLoad() {
    return !unloaded.isEmpty();
  }

  private void gap(
      Channel channel,
      String scope,
      GapReason reason,
      String detail,
      long untilMs,
      boolean urgent) {
    if (connection.repairable(channel.topic.channel())) {
      // What comes after the gap gets a later time, and so can be told from what came before.
      long at = time.cutUnlessAhead();
      long until = Math.max(at, untilMs);
      channel.pages.forEach(
          (name, pages) -> {
            if (scope.equals(Scope.WHOLE) || scope.equals(name)) {
              pages.unsettle(until);
            }
          });
      outbox.add(
          new Event.Gap(channel.topic, at, scope, reason, redactor.line(detail), until, urgent));
    }
  }

  private void noteIfLoaded() {
    if (unloaded.isEmpty()) {
      outbox.addChange(split -> split.fingerprint = fingerprint);
    }
  }

  private Channel channel(String name) {
    Channel channel = channels.get(name);
    if (channel == null) {
      throw new IllegalArgumentException("This connection has no channel " + name);
    }
    return channel;
  }
}
