package io.linekeeper.client;

import io.linekeeper.client.Trust.State;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One topic's statuses, from the last whose rows have been read to the newest, and the trust that
 * they give together.
 *
 * <p>A status often comes before its rows do, and under exactly-once it always does. Until they are
 * read, the earlier status stands, but only for the rows that every later one trusts too. So if
 * "live until 10:00:10" has been read up to, and "only nba/straight" arrives, the other scopes lose
 * trust at once; a following "live" gives them back only when its own offsets are reached.
 */
final class StatusChain {
  private final String topic;

  /** Oldest first. Each gives some trust, with no break between them. */
  private final List<TopicStatus> chain = new ArrayList<>();

  /** Whether the rows of the chain's first status have been read. */
  private boolean anchored;

  /** How many of the last statuses came after the start of the last lookup of the topic. */
  private int unasked;

  /** The same for the last lookup that has found the topic to be the one that is being read. */
  private int unconfirmed;

  private @Nullable TopicStatus newest;

  StatusChain(String topic) {
    this.topic = topic;
  }

  /** Returns false if the job has, or may have, trusted nothing since the status before. */
  boolean add(TopicStatus status, long nowMs) {
    boolean givesTrust = !TrustGrounds.of(status).equals(TrustGrounds.NONE);
    boolean unbroken = givesTrust && !chain.isEmpty() && continues(last(), status);
    if (!unbroken) {
      chain.clear();
      anchored = false;
    }
    while (!chain.isEmpty() && chain.get(0).validUntil() < nowMs) {
      chain.remove(0);
      anchored = false;
    }
    if (givesTrust) {
      chain.add(status);
      unasked++;
      unconfirmed++;
    }
    newest = status;
    return unbroken;
  }

  /** A state that began anew was left in between, though compaction may have hidden that. */
  private static boolean continues(TopicStatus before, TopicStatus after) {
    return before.owner().equals(after.owner())
        && after.writtenAt() <= before.validUntil()
        && (!before.state().equals(after.state()) || before.since() == after.since());
  }

  /** Whether a status is waiting for its rows. */
  boolean isWaiting(long nowMs) {
    return chain.size() > (anchored ? 1 : 0) && nowMs <= last().validUntil();
  }

  boolean needsLookup() {
    return unasked > 0;
  }

  void onLookupStart() {
    unasked = 0;
  }

  void onSameTopic() {
    unconfirmed = unasked;
  }

  /**
   * Moves on to the newest status whose rows have been read, and returns it if that is a move. A
   * status counts only once a later lookup has shown that its offsets are not a new topic's.
   */
  @Nullable TopicStatus advance(Predicate<TopicStatus> isRead) {
    for (int i = chain.size() - 1 - unconfirmed; i >= (anchored ? 1 : 0); i--) {
      if (isRead.test(chain.get(i))) {
        chain.subList(0, i).clear();
        anchored = true;
        return chain.get(0);
      }
    }
    return null;
  }

  /** The rows that were read are gone. A new log also voids the statuses of the old one. */
  void unanchor(boolean newLog) {
    if (newLog) {
      chain.subList(0, Math.max(0, chain.size() - unconfirmed)).clear();
    }
    anchored = false;
  }

  @Nullable TopicStatus newest() {
    return newest;
  }

  Trust trust(long nowMs) {
    if (newest == null || newest.state().isEmpty()) {
      return none(State.UNKNOWN, "No job has written this topic's status. Start the job.");
    }
    State state = stateOf(newest);
    if (nowMs > newest.validUntil() && state != State.RETIRED) {
      return none(State.EXPIRED, "The status was not renewed. Check the job and Kafka.");
    }
    if (TrustGrounds.of(newest).equals(TrustGrounds.NONE)) {
      return none(state, newest.detail());
    }
    long validUntil = chain.stream().mapToLong(TopicStatus::validUntil).min().orElse(0);
    if (!anchored || nowMs > validUntil) {
      return none(State.READING, "The reader is behind the topic.");
    }
    List<TrustGrounds> grounds =
        chain.stream().map(TrustGrounds::of).filter(each -> !each.live()).distinct().toList();
    Set<String> staleBooks = new HashSet<>();
    chain.forEach(status -> staleBooks.addAll(status.staleBooks()));
    TopicStatus weakest =
        chain.stream().filter(each -> stateOf(each) != State.LIVE).reduce(newest, (a, b) -> b);
    return new Trust(
        topic,
        stateOf(weakest),
        weakest.detail(),
        newest,
        grounds,
        Set.copyOf(staleBooks),
        validUntil);
  }

  private Trust none(State state, String detail) {
    return Trust.none(topic, state, detail, newest);
  }

  private TopicStatus last() {
    return chain.get(chain.size() - 1);
  }

  private static State stateOf(TopicStatus status) {
    return switch (status.state()) {
      case "live" -> State.LIVE;
      case "syncing" -> State.SYNCING;
      case "halted" -> State.HALTED;
      case "retired" -> State.RETIRED;
      default -> State.DOWN;
    };
  }
}
