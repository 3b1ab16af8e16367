package io.linekeeper.connectors.source.connection;

import io.linekeeper.schema.event.Emitted;
import io.linekeeper.schema.event.Event;
import io.linekeeper.schema.state.SavedOffsets;
import io.linekeeper.schema.state.Split;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/** A split as of the last event that Flink took. Guarded by its {@link EventQueue}. */
final class SplitState {
  /** Sealing waits for a checkpoint, since a cursor can change with every frame. */
  Supplier<byte[]> sealedCursor;

  String memo;
  String fingerprint;
  final Map<String, SavedOffsets> offsets;

  /** The last anchor's offsets, which the next anchor makes safe. */
  private final Map<String, SavedOffsets> anchored = new HashMap<>();

  final Split restored;
  private final long run;
  private long position;

  /** How many of the run's journaled events are those of its read-back, which come first. */
  long readBackEvents;

  SplitState(Split restored, long nowMs) {
    this.restored = restored;
    this.sealedCursor = restored::sealedCursor;
    this.memo = restored.memo();
    this.fingerprint = restored.fingerprint();
    this.offsets = new TreeMap<>(restored.offsets());
    this.run = Math.max(nowMs, restored.run() + 1);
  }

  void anchor(String channel, SavedOffsets end) {
    SavedOffsets previous = anchored.put(channel, end);
    if (previous != null) {
      offsets.put(channel, previous);
    }
  }

  Emitted number(Event event, boolean journaled) {
    return new Emitted(restored.id(), run, journaled ? ++position : 0, event);
  }

  Split snapshot(Map<Long, Long> requestsByDay, long nowMs) {
    // Until read-back has ended, the guard's state is as old as the checkpoint that it came from.
    boolean started = position > readBackEvents;
    return new Split(
        restored.feed(),
        restored.connection(),
        restored.channels(),
        fingerprint,
        sealedCursor.get(),
        memo,
        new TreeMap<>(offsets),
        requestsByDay,
        started ? run : restored.run(),
        started ? position : restored.position(),
        started ? nowMs : restored.savedAt());
  }
}
