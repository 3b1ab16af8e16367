package io.linekeeper.sql;

import static io.linekeeper.sql.LinekeeperConnectorOptions.SCAN_STARTUP_TIMEOUT;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.linekeeper.client.Listener;
import io.linekeeper.client.Trust;
import io.linekeeper.client.Trust.State;
import io.linekeeper.sql.Content.View;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import org.apache.flink.util.ExceptionUtils;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Opens the client's view, watches it and closes it, on a thread of its own. Opening can wait for a
 * name server or a login, which must not hold up the retractions after a restore.
 *
 * <p>A query that has never found its topics is probably mistaken, and fails. One that has is in an
 * outage, and waits, since a job that keeps failing may never commit its retractions.
 */
final class ViewThread<T> implements Listener<T> {
  private static final Logger LOG = LoggerFactory.getLogger(ViewThread.class);
  private static final long CHECK_INTERVAL_MS = 200;
  private static final long REOPEN_INTERVAL_MS = 5_000;

  private final Content<T> content;
  private final ViewSettings settings;
  private final Changelog<T> changelog;
  private final Thread thread = new Thread(this::run, "linekeeper-view");
  private final CountDownLatch stopping = new CountDownLatch(1);
  private final Set<String> neverFound = ConcurrentHashMap.newKeySet();

  // Set by this object's thread, and read by Flink's.
  private volatile @Nullable View<T> view;
  private volatile @Nullable Throwable failure;

  ViewThread(
      Content<T> content, ViewSettings settings, Changelog<T> changelog, boolean foundTopics) {
    this.content = content;
    this.settings = settings;
    this.changelog = changelog;
    if (!foundTopics) {
      neverFound.addAll(settings.topics());
    }
  }

  /** Kafka's clients find login modules and config providers through the class loader. */
  void start(ClassLoader userCode) {
    thread.setContextClassLoader(userCode);
    thread.setDaemon(true);
    thread.start();
  }

  /** Returns once the view is closed. */
  void stop() throws InterruptedException {
    stopping.countDown();
    thread.join();
  }

  /** Whether the value is the key's, and may be relied on at this moment. */
  boolean trusts(RowKey key, T value) {
    View<T> opened = view;
    return opened != null && value.equals(opened.get(key));
  }

  State stateOf(String topic) {
    View<T> opened = view;
    return opened == null ? State.UNKNOWN : opened.trust(topic).state();
  }

  boolean hasFoundTopics() {
    return neverFound.isEmpty();
  }

  /** What ended the view, once it has withdrawn everything. */
  @Nullable Throwable failure() {
    return failure;
  }

  @Override
  public void onChange(@Nullable T before, @Nullable T after) {
    changelog.onChange(before, after);
  }

  @Override
  public void onBatchEnd() {
    changelog.onBatchEnd();
  }

  @Override
  public void onTrust(Trust trust) {
    if (trust.state() != State.UNKNOWN && trust.state() != State.READING) {
      neverFound.remove(trust.topic());
    }
    if (trust.validUntil() != 0 || trust.state() == State.READING || stopping.getCount() == 0) {
      LOG.info("{}", trust);
    } else {
      LOG.warn("{} The query has none of its rows.", trust);
    }
  }

  private void run() {
    try (View<T> opened = open()) {
      if (opened != null) {
        view = opened;
        watch(opened);
      }
    } catch (InterruptedException | RuntimeException | Error e) {
      changelog.onFailure();
      failure = e;
      changelog.onBatchEnd();
    }
  }

  /** Returns null if it was stopped first. */
  private @Nullable View<T> open() throws InterruptedException {
    do {
      try {
        return content.open(settings, this);
      } catch (KafkaException e) {
        String refusal = refusalOf(e);
        if (!hasFoundTopics()) {
          throw new IllegalArgumentException(refusal);
        }
        LOG.warn("{} The query has no rows, and will try again.", refusal);
      }
    } while (!stopping.await(REOPEN_INTERVAL_MS, MILLISECONDS));
    return null;
  }

  /** Kafka's complaint about a malformed JAAS configuration can quote its password. */
  private static String refusalOf(KafkaException refusal) {
    StringBuilder causes = new StringBuilder("Kafka's client refuses the table's properties");
    if (ExceptionUtils.findThrowableWithMessage(refusal, " in JAAS config").isPresent()) {
      return causes + ": sasl.jaas.config is malformed. Check its quotes.";
    }
    for (Throwable cause = refusal; cause != null; cause = cause.getCause()) {
      causes.append(": ").append(cause.getMessage());
    }
    return causes + ".";
  }

  private void watch(View<T> opened) throws InterruptedException {
    Set<String> logged = new HashSet<>();
    long startNs = System.nanoTime();
    while (!stopping.await(CHECK_INTERVAL_MS, MILLISECONDS)) {
      opened.check().stream().filter(logged::add).forEach(LOG::warn);
      if (Duration.ofNanos(System.nanoTime() - startNs).compareTo(settings.startupTimeout()) > 0) {
        for (String topic : neverFound) {
          Trust trust = opened.trust(topic);
          if (trust.state() == State.UNKNOWN) {
            throw new IllegalStateException(
                "%s was not found within '%s'. %s"
                    .formatted(topic, SCAN_STARTUP_TIMEOUT.key(), trust.detail()));
          }
        }
      }
    }
  }
}
