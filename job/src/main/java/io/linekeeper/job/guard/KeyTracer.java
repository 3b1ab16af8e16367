package io.linekeeper.job.guard;

import io.linekeeper.connectors.api.Change;
import io.linekeeper.connectors.api.Origin;
import io.linekeeper.connectors.api.Scope;
import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.connectors.api.Version;
import io.linekeeper.connectors.source.connection.Counters;
import io.linekeeper.schema.Shards;
import io.linekeeper.schema.event.Batch;
import io.linekeeper.schema.event.Emitted;
import io.linekeeper.schema.event.Event;
import io.linekeeper.schema.event.ScanKind;
import io.linekeeper.schema.message.Outgoing;
import io.linekeeper.schema.state.HeldRow;
import io.linekeeper.schema.state.ShardState;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs the guard over a connection's journal for one key, and tells what it decides. No decision on
 * a key depends on another key's row, so the other keys' changes are left out.
 *
 * <p>The journal lacks what the guard held at its start, and may lack the last events before a
 * restart. From such a point the verdicts are uncertain, until the key has been read back, or given
 * whole in a way that nothing earlier could overrule.
 */
public final class KeyTracer {
  /** What the guard did. */
  public enum Verdict {
    PUBLISHED,
    /** It left the topic. */
    REMOVED,
    /** It became the held row, which may have been the same before. */
    APPLIED,
    /** A later change of the same batch followed, and only their sum is published. */
    FOLDED,
    /** A start took its last record in the topic as the held row. */
    READ_BACK,
    UNCHANGED,
    REFUSED,
    /** It waits for the end of its scan. */
    WAITING,
    /** It is held, and the topic does not have it. */
    WITHHELD,
    /** The guard here has no row to weigh it against, and the job's may have had one. */
    UNKNOWN
  }

  /** Where the journal stops showing all that the guard knew, or begins to. */
  public enum Break {
    /** It begins with a job that had no state. */
    FIRST_START,
    /** It begins while the job is running. */
    JOURNAL_START,
    RESTART,
    HOLE
  }

  /**
   * One decision on the key.
   *
   * @param event the frame or page, or else the end of a scan or a change of scopes
   * @param change null where the event moved the key without naming it
   * @param refusal as the metric of refused updates words it
   * @param after the held row once the whole event is applied
   */
  public record Step(
      Event event,
      @Nullable Change change,
      Verdict verdict,
      @Nullable String refusal,
      HeldRow after,
      boolean certain) {}

  /** Takes the key's history, in order. */
  public interface Listener {
    void step(Step step);

    void interrupted(long atMs, Break why);
  }

  private final GuardedTopic topic;
  private final String key;
  private final Listener listener;
  private final ShardState state = new ShardState();
  private final Observer observer = new Observer();
  private final RowCache.Shard rows;
  private final ShardGuard guard;

  private long run;
  private long position;
  private boolean sawStatus;
  private boolean sawRestore;

  /** Whether the open read-back has met the key. */
  private boolean wasReadBack;

  /** The journal may lack something from before this time that matters to the key; or zero. */
  private long uncertainBeforeMs;

  public KeyTracer(GuardedTopic topic, String key, Listener listener) {
    RowCache cache = new RowCache(Long.MAX_VALUE);
    this.topic = topic;
    this.key = key;
    this.listener = listener;
    this.rows = cache.shard(new HeapStorage());
    this.guard = new ShardGuard(topic, state, cache, rows, observer);
  }

  /** Takes every record of the topic's connection, from the journal's start. */
  public void accept(Emitted emitted) {
    Event event = emitted.event();
    sawStatus |= event instanceof Event.Published;
    sawRestore |= event instanceof Event.Restored;
    boolean repeated =
        emitted.run() < run || (emitted.run() == run && emitted.position() <= position);
    if (!emitted.journaled() || repeated) {
      return;
    }
    noteBreak(emitted);
    run = emitted.run();
    position = emitted.position();
    if (!event.topic().equals(topic.id())) {
      return;
    }
    if (event instanceof Event.Rows frame) {
      List<Batch> own = ownChanges(frame);
      if (!own.isEmpty() && frame.origin() == Origin.READ_BACK) {
        guard.accept(frame.withBatches(own));
        wasReadBack = !topic.rules().appendOnly();
      } else if (!own.isEmpty()) {
        trace(frame.withBatches(own));
      }
    } else if (event instanceof Event.End && wasReadBack) {
      guard.accept(event);
      wasReadBack = false;
      uncertainBeforeMs = 0;
      listener.step(new Step(event, null, Verdict.READ_BACK, null, rows.load(key).row, true));
    } else {
      trace(event);
    }
  }

  private void noteBreak(Emitted next) {
    Break why;
    if (run == 0) {
      // A start's first status comes before any sign of a restore, so that was not cut off.
      why =
          next.position() == 1 && sawStatus && !sawRestore
              ? Break.FIRST_START
              : Break.JOURNAL_START;
    } else if (next.run() == run && next.position() == position + 1) {
      return;
    } else {
      why = next.position() == 1 ? Break.RESTART : Break.HOLE;
    }
    wasReadBack = false;
    uncertainBeforeMs = why == Break.FIRST_START ? 0 : next.event().at();
    listener.interrupted(next.event().at(), why);
  }

  private List<Batch> ownChanges(Event.Rows frame) {
    List<Change> own = new ArrayList<>();
    int shard = Shards.of(key);
    for (Batch batch : frame.batches()) {
      if (batch.shard() == shard) {
        batch.forEach(
            change -> {
              if (change.key().equals(key)) {
                own.add(change);
              }
            });
      }
    }
    if (own.isEmpty()) {
      return List.of();
    }
    Batch.Packer packer = new Batch.Packer();
    own.forEach(packer::add);
    return packer.drain();
  }

  private void trace(Event event) {
    HeldRow before = rows.load(key).row;
    Event.Begin scan = state.scans.get(Scope.WHOLE);
    observer.clear();
    guard.accept(event);
    HeldRow after = rows.load(key).row;

    boolean wasCertain = uncertainBeforeMs == 0;
    if (!wasCertain && after.doubt() == null && settles(event, scan, before, after)) {
      uncertainBeforeMs = 0;
    }
    boolean certain = uncertainBeforeMs == 0;
    if (observer.weighed.isEmpty()
        && (observer.published != null || before.doubt() != after.doubt())) {
      listener.step(new Step(event, null, effect(after), null, after, wasCertain));
    }
    int lastAccepted = observer.refusals.lastIndexOf(null);
    for (int i = 0; i < observer.weighed.size(); i++) {
      Change change = observer.weighed.get(i);
      String refusal = observer.refusals.get(i);
      boolean paged = event instanceof Event.Rows page && page.origin() == Origin.REPAIR;
      Verdict verdict;
      if (certain && !wasCertain && i == lastAccepted) {
        listener.step(new Step(event, change, Verdict.APPLIED, null, after, true));
        continue;
      } else if (!wasCertain && before.receivedAt == 0 && change.kind() != Change.Kind.SAME) {
        verdict = Verdict.UNKNOWN;
        refusal = null;
      } else if (paged && !state.scans.containsKey(change.scope())) {
        // Its scan began before the journal does, so the guard here has passed it over.
        uncertainBeforeMs = event.at();
        verdict = Verdict.UNKNOWN;
      } else if (refusal != null) {
        verdict = Verdict.REFUSED;
      } else if (paged && guard.awaitsScanEnd(change)) {
        verdict = Verdict.WAITING;
      } else {
        verdict = i == lastAccepted ? effect(after) : Verdict.FOLDED;
      }
      listener.step(new Step(event, change, verdict, refusal, after, wasCertain));
    }
  }

  /**
   * Whether the row is now what it would be whatever the journal lacks.
   *
   * @param scan the whole topic's scan that was open before the event
   */
  private boolean settles(Event event, Event.@Nullable Begin scan, HeldRow before, HeldRow row) {
    if (event instanceof Event.End end
        && end.complete()
        && scan != null
        && scan.kind() == ScanKind.SNAPSHOT) {
      return scan.at() >= uncertainBeforeMs;
    }
    if (event instanceof Event.Rows frame && frame.origin() == Origin.STREAM) {
      // A frame may trail an unseen page for a few seconds, or have a lower version than an unseen
      // row.
      return row.wholeAt == frame.at()
          && !frame.replay()
          && frame.madeAfter() >= uncertainBeforeMs + Event.Evidence.STREAM_DELAY_MS
          && (row.version.equals(Version.NONE) || row.version.modifiedMs() >= uncertainBeforeMs);
    }
    // A page or a snapshot has overruled the stream, and knows of all that the journal lacks.
    return row.wholeAt != before.wholeAt
        && row.wholeAt >= Math.max(uncertainBeforeMs, row.touchedAt);
  }

  private Verdict effect(HeldRow after) {
    if (observer.published != null) {
      return observer.published.value() == null ? Verdict.REMOVED : Verdict.PUBLISHED;
    }
    return after.isMark() || after.standing == HeldRow.Standing.PUBLISHED
        ? Verdict.UNCHANGED
        : Verdict.WITHHELD;
  }

  /** What the guard did with one event. */
  private final class Observer implements GuardOutput {
    final List<Change> weighed = new ArrayList<>();

    /** One for each weighed change. */
    final List<@Nullable String> refusals = new ArrayList<>();

    @Nullable Outgoing published;

    void clear() {
      weighed.clear();
      refusals.clear();
      published = null;
    }

    @Override
    public void weighs(Change change) {
      weighed.add(change);
      refusals.add(null);
    }

    @Override
    public void publish(Outgoing record) {
      if (record.topic().equals(topic.name())) {
        published = record;
      }
    }

    /** What the supervisor made of the reports is in the journal, as scans and statuses. */
    @Override
    public void report(Event event) {}

    @Override
    public Counters counters(TopicId id) {
      return (metric, reason) -> {
        if (metric.equals("refusedUpdates")) {
          refusals.set(refusals.size() - 1, reason);
        }
      };
    }
  }
}
