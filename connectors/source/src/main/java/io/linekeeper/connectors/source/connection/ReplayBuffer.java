package io.linekeeper.connectors.source.connection;

import io.linekeeper.connectors.api.Origin;
import io.linekeeper.connectors.api.Replay;
import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.schema.event.Event;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Knows whether the stream may be repeating old frames, and holds their changes back when asked to.
 * Say that a replay repeats the scores 41, 42 and 43 of a row that stands at 43: released as one
 * batch, they publish nothing.
 */
final class ReplayBuffer implements Replay {
  private static final long TIMEOUT_MS = 180_000;

  private final Tables tables;
  private final ConnectionClock clock;
  private final Runnable onHoldChanged;
  private final long maxBytes;
  private final List<Event.Rows> held = new ArrayList<>();

  /** The last action of each name that must not overtake the held rows. */
  private final Map<String, Runnable> deferred = new LinkedHashMap<>();

  private boolean open;
  private boolean holding;
  private boolean hasHole;
  private long sinceMs;
  private long bytes;

  ReplayBuffer(Tables tables, ConnectionClock clock, long queueBytes, Runnable onHoldChanged) {
    this.tables = tables;
    this.clock = clock;
    this.onHoldChanged = onHoldChanged;
    // What is released must fit in the queue beside the frames that follow it.
    this.maxBytes = queueBytes / 2;
  }

  @Override
  public void begin() {
    tables.flush();
    open = true;
  }

  @Override
  public boolean isOpen() {
    return open;
  }

  @Override
  public void end() {
    tables.flush();
    open = false;
  }

  @Override
  public void hold() {
    tables.flush();
    sinceMs = holding ? sinceMs : clock.now();
    holding = true;
    onHoldChanged.run();
  }

  @Override
  public void release() {
    tables.flush();
    long nowMs = clock.now();
    Map<TopicId, BatchBuilder> byTopic = new LinkedHashMap<>();
    held.forEach(rows -> byTopic.computeIfAbsent(rows.topic(), BatchBuilder::new).add(rows));
    boolean whole = held.stream().noneMatch(rows -> rows.madeAfter() == Event.Rows.UNKNOWN);
    for (BatchBuilder batch : byTopic.values()) {
      tables.emit(batch.drain(Origin.STREAM, nowMs, true, whole ? nowMs : Event.Rows.UNKNOWN));
    }
    deferred.values().forEach(Runnable::run);
    drop();
  }

  @Override
  public void drop() {
    tables.flush();
    holding = false;
    hasHole = false;
    held.clear();
    deferred.clear();
    bytes = 0;
    onHoldChanged.run();
  }

  boolean isHolding() {
    return holding;
  }

  void add(Event.Rows rows) {
    held.add(rows);
    bytes += EventQueue.sizeOf(rows);
  }

  /** Runs the action once the changes so far are queued: now, or at the release. */
  void afterChanges(String name, Runnable action) {
    tables.flush();
    if (holding) {
      deferred.put(name, action);
    } else {
      action.run();
    }
  }

  void cancel(String name) {
    deferred.remove(name);
  }

  void updateLost() {
    hasHole = holding;
  }

  /** A replay that lacks an update could end on an older one, so it must not be released. */
  boolean hasHole() {
    return hasHole;
  }

  /** Which limit the held replay has passed, or null. */
  @Nullable String passedLimit() {
    if (bytes > maxBytes) {
      return "More than " + (maxBytes >> 20) + " MiB of updates piled up during a replay.";
    }
    return holding && clock.now() - sinceMs > TIMEOUT_MS
        ? "A replay took more than " + TIMEOUT_MS / 1000 + " s."
        : null;
  }
}
