package io.linekeeper.connectors.source.transport;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import okhttp3.internal.concurrent.Task;
import okhttp3.internal.concurrent.TaskRunner;
import org.junit.jupiter.api.Test;

/** Fails when an upgrade of OkHttp changes how its background tasks are run. */
final class OkHttpTaskRunnerTest {
  private final List<Thread> threads = new CopyOnWriteArrayList<>();
  private final List<Throwable> uncaught = new CopyOnWriteArrayList<>();
  private final OkHttpTaskRunner runner = new OkHttpTaskRunner(this::newThread);
  private final TaskRunner tasks = runner.newClient().build().getTaskRunner$okhttp();

  @Test
  void tasksRunOnOurThreadsWhichEndQuietlyThoughMoreTasksComeDuringShutdown() throws Exception {
    CompletableFuture<Thread> running = new CompletableFuture<>();
    CompletableFuture<Boolean> mayEnd = new CompletableFuture<>();
    schedule(
        () -> {
          running.complete(Thread.currentThread());
          mayEnd.join();
        });
    Thread thread = running.get(30, SECONDS);

    runner.pool().shutdownNow();
    try {
      schedule(() -> {});
      schedule(() -> {});
    } finally {
      mayEnd.complete(true);
    }

    assertThat(threads).contains(thread);
    thread.join();
    assertThat(uncaught).isEmpty();
  }

  private void schedule(Runnable work) {
    Task once =
        new Task("test", false) {
          @Override
          public long runOnce() {
            work.run();
            return -1;
          }
        };
    tasks.newQueue().schedule(once, 0);
  }

  private Thread newThread(Runnable work) {
    Thread thread = new Thread(work);
    thread.setUncaughtExceptionHandler((dying, failure) -> uncaught.add(failure));
    threads.add(thread);
    return thread;
  }
}
