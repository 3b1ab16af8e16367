package io.linekeeper.client;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one reader may trust of one topic, by the statuses and the rows that it has read. It is
 * immutable, and trusts nothing after {@link #validUntil}. Times are epoch milliseconds.
 */
public final class Trust {
  /** Why a reader trusts what it does. The first five are the job's own states. */
  public enum State {
    /** Every row is trusted, and none is missing. */
    LIVE,
    /** Some rows may be trusted. */
    SYNCING,
    /** The job is not connected to the provider. */
    DOWN,
    /** The provider refuses the feed. */
    HALTED,
    /** The topic has left the job's configuration. */
    RETIRED,
    /** The newest status was not renewed in time. */
    EXPIRED,
    /** The reader has not caught up with the topic or its statuses. */
    READING,
    /** There is no status, Kafka cannot be read, or the reader is closed. */
    UNKNOWN
  }

  private final String topic;
  private final State state;
  private final String detail;
  private final @Nullable TopicStatus status;
  private final List<TrustGrounds> grounds;
  private final Set<String> staleBooks;
  private final long validUntil;

  /**
   * @param grounds a row is trusted if all of these cover it
   */
  Trust(
      String topic,
      State state,
      String detail,
      @Nullable TopicStatus status,
      List<TrustGrounds> grounds,
      Set<String> staleBooks,
      long validUntil) {
    this.topic = topic;
    this.state = state;
    this.detail = detail;
    this.status = status;
    this.grounds = grounds;
    this.staleBooks = staleBooks;
    this.validUntil = validUntil;
  }

  static Trust none(String topic, State state, String detail, @Nullable TopicStatus status) {
    Set<String> stale = status == null ? Set.of() : Set.copyOf(status.staleBooks());
    return new Trust(topic, state, detail, status, List.of(TrustGrounds.NONE), stale, 0);
  }

  /** Returns the trust in a topic of which nothing has been read. */
  public static Trust unread(String topic) {
    return none(topic, State.READING, "The topic has not been read to its end yet.", null);
  }

  /** Returns whether the row is the provider's, as far as anyone can know. */
  public boolean covers(Row row, long nowMs) {
    for (TrustGrounds each : grounds) {
      if (!each.covers(row)) {
        return false;
      }
    }
    return nowMs <= validUntil;
  }

  /** Returns whether no row is missing from a scope, or from the whole topic for null. */
  public boolean isComplete(@Nullable String scope, long nowMs) {
    return nowMs <= validUntil && grounds.stream().allMatch(each -> each.isComplete(scope));
  }

  /** Returns whether the row's book has gone quiet, so that its prices must not be acted on. */
  public boolean isStale(Row row) {
    String book = row.book();
    return book != null && staleBooks.contains(book);
  }

  /** Returns the name of the Kafka topic. */
  public String topic() {
    return topic;
  }

  /** Returns the state when this trust was given out. */
  public State state() {
    return state;
  }

  /** Returns a sentence that says why the state is not live, or nothing. */
  public String detail() {
    return detail;
  }

  /** Returns the newest status that was read, which may have expired, or null if there is none. */
  public @Nullable TopicStatus status() {
    return status;
  }

  /** Returns the books that have gone quiet. */
  public Set<String> staleBooks() {
    return staleBooks;
  }

  /** Returns the last moment at which any row is trusted; zero if none is. */
  public long validUntil() {
    return validUntil;
  }

  /** Whether both judge every row alike, for as long as both are valid. */
  boolean judgesLike(Trust other) {
    return grounds.equals(other.grounds) && staleBooks.equals(other.staleBooks);
  }

  /** Whether this is the other again, at most with a later expiry. */
  boolean renews(Trust other) {
    return state == other.state && detail.equals(other.detail) && judgesLike(other);
  }

  @Override
  public String toString() {
    String text = (topic + " is " + state.name().toLowerCase(Locale.ROOT) + ". " + detail).strip();
    return text.endsWith(".") ? text : text + ".";
  }
}
