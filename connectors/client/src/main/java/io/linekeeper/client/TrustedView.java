package io.linekeeper.client;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What may be relied on in some topics, kept up to date on threads of its own. Any thread may ask
 * it, and each answer is judged by the clock at that moment.
 *
 * @param <T> a row or a price
 */
public class TrustedView<T> implements AutoCloseable {
  private final List<String> topics;
  private final TrustFilter<T> filter;
  private final TopicFollower follower;

  /** Makes a view of a filter that the follower's observer feeds. */
  protected TrustedView(List<String> topics, TrustFilter<T> filter, TopicFollower follower) {
    this.topics = topics.stream().distinct().toList();
    this.filter = filter;
    this.follower = follower;
  }

  /** Returns all that may be relied on now, in no order. */
  public final List<T> all() {
    return topics.stream().flatMap(topic -> filter.admitted(topic).stream()).toList();
  }

  /** Returns what may be relied on now in one topic, in no order. */
  public final List<T> all(String topic) {
    return filter.admitted(followed(topic));
  }

  /** Returns a key's value if it may be relied on now, and otherwise null. */
  public final @Nullable T get(String topic, String key) {
    return filter.admitted(followed(topic), key);
  }

  /** Returns a topic's trust, which says why values are absent, and whether any can be missing. */
  public final Trust trust(String topic) {
    return filter.trust(followed(topic));
  }

  /**
   * Waits until every topic has been read, or is known not to be readable, and returns false if the
   * time ran out. That need not bring trust: ask {@link #trust}.
   *
   * @throws IllegalStateException if the listener has thrown
   */
  public final boolean awaitCaughtUp(Duration timeout) throws InterruptedException {
    return follower.awaitCaughtUp(timeout);
  }

  /**
   * Waits until the view is closed.
   *
   * @throws IllegalStateException if that was because the listener has thrown
   */
  public final void awaitClosed() throws InterruptedException {
    follower.awaitClosed();
  }

  /** Withdraws everything from the listener, and stops. Hold no lock that the listener takes. */
  @Override
  public final void close() {
    follower.close();
  }

  private String followed(String topic) {
    if (!topics.contains(topic)) {
      throw new IllegalArgumentException("The view does not follow " + topic + ", but " + topics);
    }
    return topic;
  }
}
