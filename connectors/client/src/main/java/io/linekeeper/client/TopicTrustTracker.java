package io.linekeeper.client;

import io.linekeeper.client.Trust.State;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Sets a data topic's statuses against what has been read of it, and tells the observer. */
final class TopicTrustTracker {
  final TopicProgress rows;

  /** Shared by the topics of one prefix. */
  final TopicProgress statuses;

  private final TopicObserver observer;
  private StatusChain chain;
  private Trust told;

  /** The log that was last read. */
  private @Nullable TopicIdentity read;

  private long toldAtMs;

  /** Whether the job has trusted nothing at some time since this reading first came to trust. */
  private boolean interrupted;

  private boolean everTrusted;

  TopicTrustTracker(String topic, TopicProgress statuses, TopicObserver observer) {
    this.rows = new TopicProgress(topic);
    this.statuses = statuses;
    this.observer = observer;
    this.chain = new StatusChain(topic);
    this.told = Trust.unread(topic);
  }

  void onStatus(TopicStatus status, long nowMs) {
    interrupted |= !chain.add(status, nowMs) && everTrusted;
    observer.onStatus(status);
  }

  /** Follows the start of a new reading of the rows or of the statuses. */
  void onStartOver(TopicProgress which, long nowMs) {
    if (which == statuses) {
      chain = new StatusChain(rows.name());
      tell(nowMs);
    } else if (which == rows) {
      TopicIdentity next = rows.identity();
      chain.unanchor(next != null && read != null && !read.isSameLog(next));
      read = next == null ? read : next;
      interrupted = false;
      everTrusted = false;
      tell(nowMs);
      observer.onStartOver(rows.name());
    }
  }

  /** With no topic ids, any interruption may have been the topic's being made again. */
  boolean mustStartOver(long nowMs) {
    TopicIdentity identity = rows.identity();
    return rows.mayHaveMissedRemovals()
        || (identity != null && identity.id().isEmpty() && interrupted && chain.isWaiting(nowMs));
  }

  boolean needsLookup() {
    return chain.needsLookup();
  }

  void onLookupStart() {
    chain.onLookupStart();
  }

  void onSameTopic() {
    chain.onSameTopic();
  }

  /** Whether trust waits for the reader's positions. */
  boolean isWaiting(long nowMs) {
    return !rows.hasReachedHeads() || !statuses.hasReachedHeads() || chain.isWaiting(nowMs);
  }

  /** Takes up the newest status whose rows have been read. No later status may be unread. */
  void advance() {
    TopicStatus reached = chain.advance(status -> rows.hasRead(status.endOffsets()));
    if (reached != null) {
      rows.onWholeAt(reached.asOf());
      everTrusted = true;
    }
  }

  /** Tells the observer of the trust as it is now. */
  void tell(long nowMs) {
    Trust trust = trustAt(nowMs);
    toldAtMs = nowMs;
    if (!trust.renews(told)
        || trust.validUntil() != told.validUntil()
        || !Objects.equals(trust.status(), told.status())) {
      told = trust;
      observer.onTrust(trust);
    }
  }

  /** When the trust that was last told changes with nothing more being read. */
  long changesAtMs() {
    TopicStatus newest = told.status();
    long lastMs = told.validUntil();
    if (lastMs == 0 && newest != null && newest.validUntil() >= toldAtMs) {
      lastMs = newest.validUntil();
    }
    return lastMs == 0 || lastMs == Long.MAX_VALUE ? Long.MAX_VALUE : lastMs + 1;
  }

  private Trust trustAt(long nowMs) {
    Trust trust = chain.trust(nowMs);
    if (trust.validUntil() != 0) {
      return trust;
    }
    String problem = rows.problem().isEmpty() ? statuses.problem() : rows.problem();
    if (!problem.isEmpty()) {
      return none(State.UNKNOWN, problem);
    }
    return rows.hasReachedHeads() && statuses.hasReachedHeads()
        ? trust
        : none(State.READING, Trust.unread(rows.name()).detail());
  }

  /** Ends trust for good. */
  void close(String why) {
    told = none(State.UNKNOWN, why);
    observer.onTrust(told);
  }

  boolean isBehind() {
    return told.state() == State.READING;
  }

  private Trust none(State state, String detail) {
    return Trust.none(rows.name(), state, detail, newestOnceRead());
  }

  private @Nullable TopicStatus newestOnceRead() {
    return statuses.hasReachedHeads() ? chain.newest() : null;
  }
}
