package io.linekeeper.local.cli;

import io.linekeeper.client.Trust;
import io.linekeeper.job.config.JobConfig;
import io.linekeeper.job.kafka.TopicReader;
import io.linekeeper.local.LocalException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A command that prints from one of the client's views. */
abstract class ViewCommand extends Subcommand {
  /** Far longer than a large topic takes, but a reader that is too slow for it would never end. */
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  private static final long CHECK_MS = 200;

  private final Set<String> everRead = ConcurrentHashMap.newKeySet();

  /** A view of rows or of prices. */
  interface View {
    boolean awaitCaughtUp(Duration timeout) throws InterruptedException;
  }

  /** A view would wait in silence for a broker, a login or a topic that is not there. */
  static void requireReadable(JobConfig config, List<String> topics) {
    new TopicReader(config.kafka(), topics).close();
  }

  static void catchUp(View view) throws InterruptedException {
    if (!view.awaitCaughtUp(PATIENCE)) {
      throw new LocalException(
          "The topics grow faster than they can be read from here. Run this nearer to Kafka.");
    }
  }

  /** Returns once nobody reads the output, as after {@code head}. */
  final void followUntilUnread(View view) throws InterruptedException {
    while (terminal().flush()) {
      // This also throws if the view has failed.
      view.awaitCaughtUp(Duration.ZERO);
      Thread.sleep(CHECK_MS);
    }
  }

  /** Says on standard error what a topic's trust leaves out, if anything. */
  final void warnUnlessLive(Trust trust) {
    // Every topic is being read at first.
    boolean first = trust.state() == Trust.State.READING && !everRead.contains(trust.topic());
    if (!first) {
      everRead.add(trust.topic());
    }
    if (trust.state() != Trust.State.LIVE && !first) {
      terminal()
          .warn(
              trust + (trust.validUntil() == 0 ? " No row is trusted." : " Rows may be missing."));
    }
  }
}
