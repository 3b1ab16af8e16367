package io.linekeeper.local.probe;

import io.linekeeper.connectors.api.Framing;
import io.linekeeper.connectors.api.Request;
import io.linekeeper.local.recording.Line;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Where a probe's requests go, and where its lines and its time come from. */
public interface Network {
  /**
   * Sends a request, or opens a stream if there is a framing.
   *
   * @param line the request as a recording has it, with the number of its exchange
   */
  void request(Line line, Request request, @Nullable Framing framing, Duration stallTimeout);

  void send(int exchange, String text);

  void cancel(int exchange);

  /** Waits for the next line from before the given time. Null once that time has come. */
  @Nullable Line next(long beforeMs) throws InterruptedException;
}
