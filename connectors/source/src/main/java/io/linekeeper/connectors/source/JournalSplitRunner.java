package io.linekeeper.connectors.source;

import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.connectors.source.connection.EventQueue;
import io.linekeeper.schema.event.Emitted;
import io.linekeeper.schema.event.Event;
import io.linekeeper.schema.message.Status;
import io.linekeeper.schema.state.Split;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Emits a savepoint's rows, and then the journal's events from the savepoint's position on. The
 * statuses come with them, for as long as the journal lacks no event.
 */
final class JournalSplitRunner extends SplitRunner {
  private static final Logger LOG = LoggerFactory.getLogger(JournalSplitRunner.class);

  /** A running connection journals an anchor far more often than this. */
  private static final long LOOK_BACK_MS = 10 * 60_000;

  /** A status and an event have different producers, so the later one can lie first. */
  private static final long READ_ON_MS = 60_000;

  /** The largest time that a JSON reader with doubles takes exactly. */
  private static final long NEVER_EXPIRES = (1L << 53) - 1;

  private final BlockingQueue<Emitted> queue = new ArrayBlockingQueue<>(16);
  private final Journal journal;
  private final Split split;
  private final long untilMs;
  private final Runnable onAvailable;

  // The rest belong to the runner's thread.
  private final Map<TopicId, Event.Published> lastStatuses = new HashMap<>();

  /** A status waits for the first later event, which shows that none before it is missing. */
  private final Deque<Event.Published> waiting = new ArrayDeque<>();

  private boolean passedUntil;
  private boolean hasHole;
  private long reachedMs;
  private boolean found;
  private long run;
  private long position;

  JournalSplitRunner(Journal journal, Split split, long untilMs, Runnable onAvailable) {
    super(split, onAvailable);
    this.journal = journal;
    this.split = split;
    this.untilMs = untilMs;
    this.onAvailable = onAvailable;
    this.run = split.run();
    this.position = split.position();
    this.reachedMs = split.savedAt();
    start();
  }

  @Override
  void work() throws IOException, InterruptedException {
    journal.read(split.id(), Math.max(0, split.savedAt() - LOOK_BACK_MS), this::take);
    if (!found && split.run() != 0) {
      journal.read(split.id(), 0, this::take);
    }
    if (!found && split.run() != 0) {
      throw new SuppressRestartsException(
          new IOException(
              "The journal no longer reaches the savepoint of feed "
                  + split.feed()
                  + ", taken at "
                  + Instant.ofEpochMilli(split.savedAt())
                  + ". Replay from a newer savepoint, and raise kafka.journal-retention."));
    }
    putStatusesBefore(Long.MAX_VALUE);
  }

  private boolean take(Emitted emitted) throws InterruptedException {
    Event event = emitted.event();
    if (event instanceof Event.Published status) {
      takeStatus(status);
    } else if (event instanceof Event.Restored restored) {
      takeRestore(restored);
    } else if (!passedUntil) {
      takeNumbered(emitted);
    }
    return !found || event.at() - READ_ON_MS <= untilMs;
  }

  private void takeNumbered(Emitted emitted) throws InterruptedException {
    boolean follows = emitted.run() == run && emitted.position() == position + 1;
    // A restart repairs whatever the run before it failed to journal at its end.
    boolean restarts = emitted.run() > run && emitted.position() == 1;
    if (!found) {
      found =
          follows
              || (emitted.run() == run && emitted.position() == position)
              || (restarts && run == 0);
      if (!found) {
        return;
      }
      for (String channel : split.channels()) {
        put(new Event.Republish(new TopicId(split.feed(), channel), split.savedAt()));
      }
      List.copyOf(lastStatuses.values()).forEach(this::takeStatus);
    }
    if (!follows && !restarts && isAhead(emitted.run(), emitted.position())) {
      withdrawTrust();
    }
    if (emitted.event().at() > untilMs) {
      passedUntil = true;
    } else if (follows || restarts) {
      run = emitted.run();
      position = emitted.position();
      reachedMs = Math.max(reachedMs, emitted.event().at());
      putStatusesBefore(emitted.event().at());
      if (split.channels().contains(emitted.event().topic().channel())) {
        put(emitted);
      }
    }
  }

  /** None is given a time before the savepoint's, since the rows of that time are not known. */
  private void takeStatus(Event.Published status) {
    boolean replayed = split.channels().contains(status.topic().channel());
    // A connection that is newer than the savepoint has no rows until its first event.
    if (!replayed || hasHole || status.at() > untilMs || (!found && run == 0)) {
      return;
    }
    lastStatuses.put(status.topic(), status);
    if (found) {
      long atMs = Math.max(status.at(), split.savedAt());
      waiting.add(new Event.Published(status.topic(), atMs, status.status(), status.owner()));
    }
  }

  private void putStatusesBefore(long atMs) throws InterruptedException {
    while (!waiting.isEmpty() && waiting.getFirst().at() < atMs) {
      put(waiting.removeFirst());
    }
  }

  /** A restart skips what its state holds, which the journal lacks if it was off at the time. */
  private void takeRestore(Event.Restored restored) throws InterruptedException {
    if ((found || run == 0)
        && !passedUntil
        && restored.at() <= untilMs
        && isAhead(restored.run(), restored.position())) {
      withdrawTrust();
    }
  }

  private boolean isAhead(long otherRun, long otherPosition) {
    return otherRun > run || (otherRun == run && otherPosition > position);
  }

  /** No later restart need load what was missed, so the later statuses vouch for other rows. */
  private void withdrawTrust() throws InterruptedException {
    if (hasHole) {
      return;
    }
    hasHole = true;
    waiting.clear();
    LOG.warn("The journal of {} has a hole; the replay goes on from its next restart.", split.id());
    String detail =
        "The journal lacks events after "
            + Instant.ofEpochMilli(reachedMs)
            + ", so later rows may not be those of the original run. Replay from a later savepoint.";
    for (Event.Published last : lastStatuses.values()) {
      Status down =
          Status.down(
              last.topic(),
              last.status().provider(),
              "journal-hole",
              detail,
              reachedMs,
              NEVER_EXPIRES);
      put(new Event.Published(last.topic(), reachedMs, down, last.owner()));
    }
  }

  private void put(Event event) throws InterruptedException {
    put(new Emitted(split.id(), run, 0, event));
  }

  private void put(Emitted emitted) throws InterruptedException {
    queue.put(emitted);
    onAvailable.run();
  }

  @Override
  @Nullable Emitted next() {
    return queue.poll();
  }

  /** A replay takes no checkpoints: one that fails is started again from the savepoint. */
  @Override
  Split snapshot() {
    return split;
  }

  @Override
  long pendingBytes() {
    return queue.stream().mapToLong(emitted -> EventQueue.sizeOf(emitted.event())).sum();
  }
}
