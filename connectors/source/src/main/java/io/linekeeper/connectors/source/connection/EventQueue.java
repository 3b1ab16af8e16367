package io.linekeeper.connectors.source.connection;

import io.linekeeper.schema.event.Batch;
import io.linekeeper.schema.event.Emitted;
import io.linekeeper.schema.event.Event;
import io.linekeeper.schema.state.Split;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The one ordered queue between a connection and Flink. Changes to the split ride in it too, so a
 * cursor is saved only once the events before it are emitted. Socket threads add; Flink's thread
 * polls and snapshots.
 */
public final class EventQueue {
  private static final int ITEM_BYTES = 256;

  /** While Flink takes nothing, further ticks would say nothing new. */
  private static final int MAX_TICKS = 256;

  private record Item(
      @Nullable Event event,
      boolean journaled,
      @Nullable Consumer<SplitState> change,
      long bytes) {}

  private final Deque<Item> items = new ArrayDeque<>();
  private final SplitState split;
  private final DriverEnvironment environment;
  private Runnable onAvailable = () -> {};
  private long bytes;
  private int ticks;
  private int drops;
  private boolean closed;

  EventQueue(Split restored, DriverEnvironment environment) {
    this.split = new SplitState(restored, environment.clockMs().getAsLong());
    this.environment = environment;
  }

  /** Has the action run, on the adding thread, whenever the queue stops being empty. */
  public synchronized void onAvailable(Runnable action) {
    onAvailable = action;
  }

  public synchronized @Nullable Emitted poll() {
    for (Item item = items.poll(); item != null; item = items.poll()) {
      boolean wasCrowded = isCrowded();
      bytes -= item.bytes();
      if (wasCrowded && !isCrowded()) {
        notifyAll();
      }
      ticks -= item.event() instanceof Event.Tick ? 1 : 0;
      if (item.change() != null) {
        item.change().accept(split);
      }
      if (item.event() != null) {
        return split.number(item.event(), item.journaled());
      }
    }
    return null;
  }

  public synchronized Split snapshot() {
    return split.snapshot(environment.budget().spentByDay(), environment.clockMs().getAsLong());
  }

  public synchronized long bytes() {
    return bytes;
  }

  /** Waits until the queue is at most a quarter full, which leaves the rest for live frames. */
  public synchronized void awaitRoom() {
    try {
      while (isCrowded() && !closed) {
        wait();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** For a thread that adds, and that may be slowed. It must not hold the driver's lock. */
  void applyBackPressure() {
    environment.backPressure().accept(this);
  }

  Split restored() {
    return split.restored;
  }

  long maxBytes() {
    return environment.queueBytes();
  }

  void add(Event event) {
    add(new Item(event, true, null, sizeOf(event)));
  }

  /** Adds an event that changes the split at the moment that it is emitted. */
  void add(Event event, Consumer<SplitState> change) {
    add(new Item(event, true, change, sizeOf(event)));
  }

  void addReadBack(Event event) {
    add(event, emitted -> emitted.readBackEvents++);
  }

  void addUnjournaled(Event event) {
    add(new Item(event, false, null, sizeOf(event)));
  }

  void addChange(Consumer<SplitState> change) {
    add(new Item(null, false, change, ITEM_BYTES));
  }

  synchronized boolean hasRoomForTicks() {
    return ticks < MAX_TICKS;
  }

  /** Whether Flink has taken everything but ticks. */
  synchronized boolean isDrained() {
    return items.size() == ticks;
  }

  synchronized boolean overflowed() {
    return bytes > environment.queueBytes();
  }

  /** Drops what Flink has not taken, as a crash would. */
  synchronized void dropBacklog() {
    drops++;
    items.clear();
    bytes = 0;
    ticks = 0;
    notifyAll();
  }

  /** How often the backlog has been dropped. */
  synchronized int drops() {
    return drops;
  }

  synchronized String emittedMemo() {
    return split.memo;
  }

  synchronized void close() {
    closed = true;
    notifyAll();
  }

  /** About how much memory the event takes. */
  public static long sizeOf(Event event) {
    long size = ITEM_BYTES;
    if (event instanceof Event.Rows rows) {
      for (Batch batch : rows.batches()) {
        size += batch.packed().length() + 64;
      }
    } else if (event instanceof Event.Reject reject) {
      size += 2L * reject.sample().length();
    }
    return size;
  }

  private synchronized void add(Item item) {
    items.add(item);
    bytes += item.bytes();
    ticks += item.event() instanceof Event.Tick ? 1 : 0;
    if (items.size() == 1) {
      onAvailable.run();
    }
  }

  synchronized boolean isCrowded() {
    return bytes > environment.queueBytes() / 4;
  }
}
