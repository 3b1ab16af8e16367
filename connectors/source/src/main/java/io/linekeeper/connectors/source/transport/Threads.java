package io.linekeeper.connectors.source.transport;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.logging.Logger;
import okhttp3.ConnectionPool;
import okhttp3.OkHttpClient;
import okhttp3.internal.concurrent.TaskRunner;
import okhttp3.internal.connection.ConnectionListener;

/**
 * Every thread of one transport, OkHttp's included. Left alone, OkHttp runs its chores on a static
 * pool that nothing can stop, and whose threads would pin a cancelled job's class loader. Only its
 * internal API can replace that pool, and this is the one class that uses it.
 */
final class Threads implements AutoCloseable {
  /** Only a name lookup or a listener that ignores interrupts can take this long to end. */
  private static final int CLOSE_SECONDS = 5;

  private final ExecutorService workers = Executors.newCachedThreadPool(Threads::newThread);
  private final TaskRunner.RealBackend backend = new TaskRunner.RealBackend(Threads::newThread);
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, Threads::newThread);

  Threads() {
    timer.setRemoveOnCancelPolicy(true);
  }

  /** Has as many threads as tasks. */
  ExecutorService workers() {
    return workers;
  }

  ScheduledExecutorService timer() {
    return timer;
  }

  /**
   * A client that keeps no idle connection: one gone stale would fail a request, or need a retry.
   */
  OkHttpClient.Builder newClient() {
    TaskRunner chores = new TaskRunner(backend, Logger.getLogger(TaskRunner.class.getName()));
    return new OkHttpClient.Builder()
        .taskRunner$okhttp(chores)
        .connectionPool(
            new ConnectionPool(0, 1, SECONDS, chores, ConnectionListener.Companion.getNONE()));
  }

  /** The workers go first, because an exchange needs the others in order to end. */
  @Override
  public void close() {
    boolean interrupted = Thread.interrupted();
    for (ExecutorService pool : List.of(workers, timer, backend.getExecutor())) {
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
