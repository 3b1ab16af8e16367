package io.linekeeper.connectors.source.connection;

import io.linekeeper.connectors.api.Origin;
import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.schema.event.Event;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps a replay's changes back, so that only their net change is published. */
final class ReplayHold {
  private static final long TIMEOUT_MS = 180_000;

  private final Outbox outbox;
  private final long maxBytes;
  private final List<Event.Rows> held = new ArrayList<>();

  /** Changes to the split, which must not overtake the rows that are held. By what they set. */
  private final Map<String, Consumer<RunningSplit>> deferred = new LinkedHashMap<>();

  private boolean holding;
  private boolean holed;
  private long sinceMs;
  private long bytes;

  ReplayHold(Outbox outbox, long queueBytes) {
    this.outbox = outbox;
    // What is released must fit in the queue beside the frames that follow it.
    this.maxBytes = queueBytes / 2;
  }

  boolean isHolding() {
    return holding;
  }

  void begin(long nowMs) {
    sinceMs = holding ? sinceMs : nowMs;
    holding = true;
  }

  /** An update has come that cannot be used. */
  void lose() {
    holed = holding;
  }

  /** A replay that lacks an update could end on an older one, so it must not be released. */
  boolean hasHole() {
    return holed;
  }

  void add(Event.Rows rows) {
    held.add(rows);
    bytes += Outbox.sizeOf(rows);
  }

  void pass(String what, Consumer<RunningSplit> change) {
    if (holding) {
      deferred.put(what, change);
    } else {
      outbox.addChange(change);
    }
  }

  /** Hands over each topic's changes as one batch. */
  void release(long nowMs, Consumer<Event.Rows> out) {
    Map<TopicId, Staging> byTopic = new LinkedHashMap<>();
    held.forEach(rows -> byTopic.computeIfAbsent(rows.topic(), Staging::new).add(rows));
    boolean whole = held.stream().noneMatch(rows -> rows.madeAfter() == Event.Rows.UNKNOWN);
    byTopic
        .values()
        .forEach(
            staging ->
                out.accept(
                    staging.drain(Origin.STREAM, nowMs, true, whole ? nowMs : Event.Rows.UNKNOWN)));
    deferred.values().forEach(outbox::addChange);
    drop();
  }

  /** Drops the replay, and the cursor and memo that stood for it. */
  void drop() {
    holding = false;
    holed = false;
    held.clear();
    deferred.clear();
    bytes = 0;
  }

  /** Which limit the replay has passed, or null. */
  @Nullable String breach(long nowMs) {
    if (bytes > maxBytes) {
      return "More than " + (maxBytes >> 20) + " MiB of updates piled up during a replay.";
    }
    return holding && nowMs - sinceMs > TIMEOUT_MS
        ? "A replay took more than " + TIMEOUT_MS / 1000 + " s."
        : null;
  }
}
