package io.linekeeper.job.kafka;

import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.schema.message.Status;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Follows the status topic to see which job submission may write to one connection's topics. A
 * submission claims a topic with a {@code starting} status. The newest wins, and begins once each
 * older one has written its last status or has let it expire.
 */
final class TopicOwnership {
  /** A stopped job's other tasks may close a moment after the one that says so. */
  private static final long CLOSING_MS = 1_000;

  private final String owner;
  private final List<TopicId> topics;
  private final long validMs;

  /** By topic, until when an older submission may still be writing. */
  private final Map<TopicId, Long> busyUntil = new HashMap<>();

  private final Map<TopicId, Status> own = new HashMap<>();

  /** The topics for which this submission has gone beyond claiming. */
  private final Set<TopicId> begun = new HashSet<>();

  private boolean superseded;
  private long disturbedAtMs;

  /** Takes the time for which this submission's own statuses are good. */
  TopicOwnership(String owner, List<TopicId> topics, long validMs) {
    this.validMs = validMs;
    this.owner = owner;
    this.topics = topics;
  }

  /** The record's timestamp is by its writer's clock, which may be ahead of ours. */
  void accept(StatusRecord record, long timestampMs, long nowMs) {
    long writtenAtMs = Math.min(timestampMs, nowMs);
    Status status = record.status();
    if (!topics.contains(status.topic())) {
      return;
    }
    if (record.owner().equals(owner)) {
      own.put(status.topic(), status);
      if (!StatusRecord.STARTING.equals(status.reason())) {
        begun.add(status.topic());
      }
      // Compaction may have removed the claim that this job gave way to.
      superseded |= Status.RELEASED.equals(status.reason());
    } else if (SubmissionIds.isNewer(record.owner(), owner)) {
      superseded |= status.state() != Status.State.RETIRED;
    } else {
      busyUntil.put(status.topic(), mayWriteUntil(record, timestampMs, writtenAtMs));
      long submittedAtMs = SubmissionIds.submittedAtMs(record.owner());
      boolean late = submittedAtMs > 0 && begun.contains(status.topic());
      disturbedAtMs = Math.max(disturbedAtMs, late ? writtenAtMs : submittedAtMs);
    }
  }

  boolean isSuperseded() {
    return superseded;
  }

  /**
   * When an older submission last began to write, or woke from a stall and wrote after this one had
   * taken over. A cursor from before then says nothing of what the topics now hold.
   */
  long disturbedAtMs() {
    return disturbedAtMs;
  }

  boolean isFree(long nowMs) {
    return busyUntil.values().stream().allMatch(until -> until < nowMs);
  }

  List<TopicId> topics() {
    return topics;
  }

  /** This submission's last status, if that was a halt. */
  Optional<Status> halt() {
    return own.values().stream().filter(status -> status.state() == Status.State.HALTED).findAny();
  }

  private long mayWriteUntil(StatusRecord record, long timestampMs, long writtenAtMs) {
    Status status = record.status();
    if (record.letsGo()) {
      return StatusRecord.STOPPED.equals(status.reason()) ? writtenAtMs + CLOSING_MS : 0;
    }
    // A job that lags writes statuses that have expired already, and is alive all the same.
    return writtenAtMs + Math.max(validMs / 2, status.validUntil() - timestampMs);
  }
}
