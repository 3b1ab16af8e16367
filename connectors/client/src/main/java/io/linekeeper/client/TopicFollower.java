package io.linekeeper.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * Follows data topics and their statuses, and tells an observer each record and what may be
 * trusted. It holds no rows. Most programs want {@link TrustedRows}, which is built on it.
 *
 * <p>It waits for topics that do not exist yet and for a Kafka that is away. It reads a topic again
 * from its beginning when the topic was cut or made again, or when it has fallen behind by more
 * than the topic's {@code delete.retention.ms}.
 */
public final class TopicFollower implements AutoCloseable {
  /** A wait does not notice a clock that is set, or a machine that sleeps. */
  private static final long MAX_TIMER_WAIT_MS = 100;

  private interface Work {
    void run() throws InterruptedException;
  }

  // One thread reads, and another ends trust on time, whatever the first is waiting for. The lock
  // keeps their calls to the observer apart.
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition soonerDeadline = lock.newCondition();
  private final Condition caughtUp = lock.newCondition();
  private final FollowerSteps steps;
  private final CountDownLatch ended = new CountDownLatch(1);
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
  private volatile boolean closing;

  private TopicFollower(FollowerSteps steps) {
    this.steps = steps;
  }

  /**
   * Starts to follow, on daemon threads.
   *
   * @param kafka ordinary Kafka client properties, with {@code bootstrap.servers}. Those for
   *     groups, commits, isolation, offset resets, records in a poll and deserializers are
   *     overridden.
   * @param topics data topics, as {@code linekeeper.nba-odds.odds}
   * @throws IllegalArgumentException if a name is not a data topic's
   * @throws KafkaException if Kafka's clients refuse the properties
   */
  public static TopicFollower start(
      Map<?, ?> kafka, Collection<String> topics, TopicObserver observer) {
    TopicFollower follower =
        new TopicFollower(new FollowerSteps(kafka, topics, observer, System::currentTimeMillis));
    startThread("linekeeper-reader", follower::read);
    startThread("linekeeper-timer", () -> follower.untilClosed(follower::keepTime));
    return follower;
  }

  /**
   * Waits until no topic is {@link Trust.State#READING}, and returns false if the time ran out.
   *
   * @throws IllegalStateException if the observer has thrown
   */
  public boolean awaitCaughtUp(Duration timeout) throws InterruptedException {
    long leftNs = NANOSECONDS.convert(timeout);
    lock.lockInterruptibly();
    try {
      while (steps.isBehind() && leftNs > 0 && failure.get() == null) {
        leftNs = caughtUp.awaitNanos(leftNs);
      }
      throwIfFailed();
      return !steps.isBehind();
    } finally {
      lock.unlock();
    }
  }

  /**
   * Waits until the follower is closed.
   *
   * @throws IllegalStateException if that was because the observer has thrown
   */
  public void awaitClosed() throws InterruptedException {
    ended.await();
    throwIfFailed();
  }

  /**
   * Ends all trust, and stops. It waits for the observer to be told, so hold no lock that the
   * observer takes. The observer may call this too, and then does not wait.
   */
  @Override
  public void close() {
    closing = true;
    try {
      if (!lock.isHeldByCurrentThread()) {
        ended.await();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void read() {
    untilClosed(this::readOnce);
    for (String topic : steps.topics()) {
      guarded(() -> locked(() -> steps.endTrust(topic, whyClosed())));
    }
    guarded(() -> locked(steps::endBatch));
    guarded(steps::close);
    ended.countDown();
  }

  private void readOnce() throws InterruptedException {
    FollowerSteps.Fetch fetch = steps.fetch();
    locked(
        () -> {
          long beforeMs = steps.deadlineMs();
          steps.take(fetch);
          steps.settle();
          if (steps.deadlineMs() < beforeMs) {
            soonerDeadline.signal();
          }
        });
  }

  private void keepTime() throws InterruptedException {
    locked(
        () -> {
          long waitMs = steps.deadlineMs() - System.currentTimeMillis();
          while (waitMs > 0 && !closing) {
            soonerDeadline.await(Math.min(waitMs, MAX_TIMER_WAIT_MS), MILLISECONDS);
            waitMs = steps.deadlineMs() - System.currentTimeMillis();
          }
          if (!closing) {
            steps.settle();
          }
        });
  }

  private void locked(Work work) throws InterruptedException {
    lock.lock();
    try {
      work.run();
    } finally {
      caughtUp.signalAll();
      lock.unlock();
    }
  }

  private void untilClosed(Work work) {
    while (!closing) {
      guarded(work);
    }
  }

  /** Whatever goes wrong closes the follower, so that nothing stays trusted with nobody reading. */
  private void guarded(Work work) {
    try {
      work.run();
    } catch (Throwable e) {
      closing = true;
      if (failure.compareAndSet(null, e)) {
        Thread thread = Thread.currentThread();
        thread.getUncaughtExceptionHandler().uncaughtException(thread, e);
      }
    }
  }

  private String whyClosed() {
    Throwable cause = failure.get();
    return cause == null ? "The reader is closed." : "The reader has failed: " + cause;
  }

  private void throwIfFailed() {
    if (failure.get() != null) {
      throw new IllegalStateException(whyClosed(), failure.get());
    }
  }

  private static void startThread(String name, Runnable body) {
    Thread thread = new Thread(body, name);
    thread.setDaemon(true);
    thread.start();
  }
}
