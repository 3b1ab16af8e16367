package io.linekeeper.connectors.source;

import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.connectors.source.connection.EventQueue;
import io.linekeeper.schema.event.Emitted;
import io.linekeeper.schema.event.Event;
import io.linekeeper.schema.state.Split;
import java.io.IOException;
import java.time.Instant;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Emits a savepoint's rows, and then the journal's events from the savepoint's position on. */
final class JournalSplitRunner extends SplitRunner {
  private static final Logger LOG = LoggerFactory.getLogger(JournalSplitRunner.class);

  /** A running connection journals an anchor far more often than this. */
  private static final long LOOK_BACK_MS = 10 * 60_000;

  private final BlockingQueue<Emitted> queue = new ArrayBlockingQueue<>(16);
  private final Journal journal;
  private final Split split;
  private final long untilMs;
  private final Runnable onAvailable;

  // These three belong to the runner's thread.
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
  }

  private boolean take(Emitted emitted) throws InterruptedException {
    boolean follows = emitted.run() == run && emitted.position() == position + 1;
    // A restart repairs whatever the run before it failed to journal at its end.
    boolean restarts = emitted.run() > run && emitted.position() == 1;
    if (!found) {
      found =
          follows
              || (emitted.run() == run && emitted.position() == position)
              || (restarts && run == 0);
      if (!found) {
        return true;
      }
      for (String channel : split.channels()) {
        put(
            new Emitted(
                split.id(),
                run,
                0,
                new Event.Republish(new TopicId(split.feed(), channel), split.savedAt())));
      }
    }
    if (emitted.event().at() > untilMs) {
      return false;
    }
    if (follows || restarts) {
      run = emitted.run();
      position = emitted.position();
      if (split.channels().contains(emitted.event().topic().channel())) {
        put(emitted);
      }
    } else if (emitted.run() == run && emitted.position() == position + 2) {
      LOG.warn(
          "The journal of {} has a hole; the replay goes on from its next restart.", split.id());
    }
    return true;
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
