package io.linekeeper.connectors.source;

import io.linekeeper.schema.event.Emitted;
import io.linekeeper.schema.state.Split;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * A split at work on a thread of its own. Flink's thread calls the methods that are not abstract.
 */
abstract class SplitRunner implements AutoCloseable {
  private static final long CLOSE_WAIT_MS = 10_000;

  private final Thread thread;
  private volatile @Nullable Throwable failure;
  private volatile boolean ended;

  SplitRunner(Split split, Runnable onAvailable) {
    thread =
        new Thread(
            () -> {
              try {
                work();
              } catch (Throwable e) {
                failure = e;
              } finally {
                ended = true;
                onAvailable.run();
              }
            },
            "linekeeper " + split.id());
    thread.setDaemon(true);
  }

  /** Runs on the runner's thread until it is done or interrupted. */
  abstract void work() throws Exception;

  abstract @Nullable Emitted next();

  abstract Split snapshot();

  abstract long pendingBytes();

  void checkpointBegins(long id) {}

  void checkpointCompleted(long id) {}

  final void start() {
    thread.start();
  }

  /** The next event, if there is one. The work's failure is thrown here, to fail the job. */
  final @Nullable Emitted poll() throws Exception {
    Throwable thrown = failure;
    if (thrown != null) {
      ExceptionUtils.rethrowException(thrown);
    }
    return next();
  }

  final boolean isFinished() {
    return ended && failure == null && pendingBytes() == 0;
  }

  @Override
  public void close() {
    thread.interrupt();
    try {
      thread.join(CLOSE_WAIT_MS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
