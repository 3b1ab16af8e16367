package io.linekeeper.connectors.source.transport;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import okhttp3.OkHttpClient;

/** Every thread of one transport, OkHttp's included, so that none outlives it. */
final class TransportThreads implements AutoCloseable {
  /** Only a name lookup or a listener that ignores interrupts can take this long to end. */
  private static final int CLOSE_SECONDS = 5;

  private final ExecutorService workers =
      Executors.newCachedThreadPool(TransportThreads::newThread);
  private final OkHttpTaskRunner okHttp = new OkHttpTaskRunner(TransportThreads::newThread);
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, TransportThreads::newThread);

  TransportThreads() {
    timer.setRemoveOnCancelPolicy(true);
  }

  /** Has as many threads as tasks. */
  ExecutorService workers() {
    return workers;
  }

  ScheduledExecutorService timer() {
    return timer;
  }

  OkHttpClient.Builder newClient() {
    return okHttp.newClient();
  }

  /** The workers go first, because an exchange needs the others in order to end. */
  @Override
  public void close() {
    boolean interrupted = Thread.interrupted();
    for (ExecutorService pool : List.of(workers, timer, okHttp.pool())) {
      pool.shutdownNow();
      try {
        pool.awaitTermination(CLOSE_SECONDS, SECONDS);
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private static Thread newThread(Runnable task) {
    Thread thread = new Thread(task, "linekeeper-transport");
    thread.setDaemon(true);
    return thread;
  }
}
