package io.linekeeper.local.cli;

import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Takes over SIGINT and SIGTERM. A shutdown hook could not take a savepoint: Flink's own hooks
 * would run beside it and delete the job's working files.
 */
final class StopSignal {
  private static final int INTERRUPTED_EXIT_CODE = 130;

  private final CountDownLatch raised = new CountDownLatch(1);

  private StopSignal() {}

  /** By reflection, since naming sun.misc.Signal brings a warning that cannot be suppressed. */
  static StopSignal install() {
    StopSignal stop = new StopSignal();
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
      Object handler =
          Proxy.newProxyInstance(
              StopSignal.class.getClassLoader(),
              new Class<?>[] {handlerType},
              (proxy, method, arguments) -> {
                stop.raise();
                return null;
              });
      for (String name : List.of("INT", "TERM")) {
        signal
            .getMethod("handle", signal, handlerType)
            .invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
      }
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This JVM does not let signals be handled", e);
    }
    return stop;
  }

  void await() throws InterruptedException {
    raised.await();
  }

  boolean isRaised() {
    return raised.getCount() == 0;
  }

  /** Whether a signal has come by the end of the wait. */
  boolean await(Duration wait) throws InterruptedException {
    return raised.await(wait.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** A second signal is from someone who will not wait. */
  private void raise() {
    if (isRaised()) {
      Runtime.getRuntime().halt(INTERRUPTED_EXIT_CODE);
    }
    raised.countDown();
  }
}
