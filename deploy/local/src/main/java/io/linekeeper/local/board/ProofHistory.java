package io.linekeeper.local.board;

import io.linekeeper.client.TopicStatus;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.OptionalLong;

/** When one topic's scopes were proven, by its statuses. No record tells a repair's outcome. */
final class ProofHistory {
  private static final int MAX_CHANGES = 400;

  /** The statuses that are more than a renewal, oldest first. */
  private final Deque<TopicStatus> changes = new ArrayDeque<>();

  void add(TopicStatus status) {
    TopicStatus last = changes.peekLast();
    if (last == null
        || last.since() != status.since()
        || !last.state().equals(status.state())
        || !last.liveScopes().equals(status.liveScopes())) {
      changes.add(status);
    }
    if (changes.size() > MAX_CHANGES) {
      changes.removeFirst();
    }
  }

  /**
   * A time by which the scope was proven anew after the given one. A status that merely went on
   * trusting it does not count, since it may have been on its way when the gap opened.
   *
   * @param scope empty for the whole topic
   */
  OptionalLong regainedAfter(String scope, long fromMs) {
    boolean wasListed = false;
    for (TopicStatus status : changes) {
      boolean live = status.state().equals("live");
      boolean listed = status.liveScopes().contains(scope);
      long atMs = live ? status.since() : status.writtenAt();
      if ((live || listed) && !wasListed && atMs >= fromMs) {
        return OptionalLong.of(atMs);
      }
      wasListed = listed;
    }
    return OptionalLong.empty();
  }
}
