package io.linekeeper.client;

import org.jspecify.annotations.Nullable;

/**
 * Is told all that a {@link TopicFollower} reads, trusted or not. Calls never overlap, though they
 * come from more than one thread. A call that throws stops the follower, which then ends all trust.
 */
public interface TopicObserver {
  /** Takes a key's new row, or null for its removal. */
  void onRecord(String topic, String key, @Nullable Row row, long timestampMs);

  /** Follows the removal of a key whose record is someone else's, and no envelope. */
  default void onForeignRecord(String topic, String key) {}

  /** Forgets all of a topic's rows, which are now read again. Its trust has ended by then. */
  void onStartOver(String topic);

  /** Takes a topic's trust whenever it changes, expires or is renewed. */
  void onTrust(Trust trust);

  /** Takes each status of the followed topics, the past ones too. */
  default void onStatus(TopicStatus status) {}

  /**
   * Ends each run of other calls.
   *
   * @return the time at which to be called again at the latest, in epoch milliseconds
   */
  default long onTime(long nowMs) {
    return Long.MAX_VALUE;
  }
}
