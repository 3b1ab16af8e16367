package io.linekeeper.connectors.source.connection;

import io.linekeeper.connectors.api.Scope;
import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.schema.event.Event;
import org.jspecify.annotations.Nullable;

/** Weighs the updates of one channel that could not be used against those that could. */
final class DiscardTracker {
  /** This many frames of discards, with next to nothing between them, end trust. */
  private static final int FRAMES_THAT_END_TRUST = 5;

  /**
   * A new kind of frame may be this many times as frequent as the usable ones, and cost nothing.
   */
  private static final int FRAMES_PER_USABLE = 10;

  private static final int MAX_FRAMES = 3 * FRAMES_PER_USABLE;
  private static final long REPORT_EVERY_MS = 1_000;
  private static final long SAMPLE_EVERY_MS = 60_000;

  private final TopicId topic;
  private int frames;
  private boolean inThisFrame;
  private long unreported;
  private long reportAtMs;
  private long sampleAtMs;

  DiscardTracker(TopicId topic) {
    this.topic = topic;
  }

  /** Counts an update. Returns whether it should be kept as a sample. */
  boolean add(long nowMs) {
    unreported++;
    inThisFrame = true;
    boolean sample = nowMs >= sampleAtMs;
    sampleAtMs = sample ? nowMs + SAMPLE_EVERY_MS : sampleAtMs;
    return sample;
  }

  /** Returns what is to be reported now, or null. */
  Event.@Nullable Evidence frameEnded(boolean usable, long nowMs) {
    frames =
        Math.max(
            0,
            Math.min(
                MAX_FRAMES, frames + (inThisFrame ? 1 : 0) - (usable ? FRAMES_PER_USABLE : 0)));
    if (inThisFrame && frames == FRAMES_THAT_END_TRUST) {
      reportAtMs = 0;
    }
    inThisFrame = false;
    if (unreported == 0 || nowMs < reportAtMs) {
      return null;
    }
    Event.Evidence.Kind kind =
        frames >= FRAMES_THAT_END_TRUST
            ? Event.Evidence.Kind.ONLY_DISCARDED
            : Event.Evidence.Kind.DISCARDED;
    Event.Evidence evidence = new Event.Evidence(topic, nowMs, Scope.WHOLE, kind, unreported);
    unreported = 0;
    reportAtMs = nowMs + REPORT_EVERY_MS;
    return evidence;
  }
}
