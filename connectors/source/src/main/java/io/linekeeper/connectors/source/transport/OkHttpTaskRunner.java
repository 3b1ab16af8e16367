package io.linekeeper.connectors.source.transport;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.logging.Logger;
import okhttp3.ConnectionPool;
import okhttp3.OkHttpClient;
import okhttp3.internal.concurrent.TaskRunner;
import okhttp3.internal.connection.ConnectionListener;

/**
 * Runs OkHttp's background tasks, such as a WebSocket's writes, on a pool that we can shut down.
 * Left alone, OkHttp uses a static pool whose threads outlive a cancelled job and pin its class
 * loader. No public API replaces or stops that pool, so this one class uses OkHttp's internals.
 */
final class OkHttpTaskRunner {
  private final TaskRunner.RealBackend backend;

  OkHttpTaskRunner(ThreadFactory threads) {
    backend = new TaskRunner.RealBackend(threads);
    // A task that ends during shutdown may ask for another thread, and OkHttp expects no refusal.
    backend.getExecutor().setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy());
  }

  /**
   * A client that keeps no idle connection: one gone stale would fail a request, or need a retry.
   */
  OkHttpClient.Builder newClient() {
    TaskRunner tasks = new TaskRunner(backend, Logger.getLogger(TaskRunner.class.getName()));
    return new OkHttpClient.Builder()
        .taskRunner$okhttp(tasks)
        .connectionPool(
            new ConnectionPool(0, 1, SECONDS, tasks, ConnectionListener.Companion.getNONE()));
  }

  ExecutorService pool() {
    return backend.getExecutor();
  }
}
