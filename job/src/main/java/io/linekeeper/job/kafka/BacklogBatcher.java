package io.linekeeper.job.kafka;

import io.linekeeper.schema.message.Outgoing;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.operators.ProcessingTimeService;
import org.apache.flink.api.connector.sink2.StatefulSinkWriter;
import org.jspecify.annotations.Nullable;

/**
 * Gives a producer that hardly lingers the large batches that it needs to catch up. A fresh record
 * passes at once. Records that are late already are collected and passed on together, since a
 * request for every millisecond's rows would cost the job and the broker a tenth of their rate.
 */
final class BacklogBatcher<S> implements StatefulSinkWriter<Outgoing, S> {
  static final long LATE_MS = 50;
  static final long HOLD_MS = 20;
  static final int MAX_HELD_BYTES = 4 << 20;

  /** A record has its own timestamp. */
  private static final Context NO_CONTEXT =
      new Context() {
        @Override
        public long currentWatermark() {
          return Long.MIN_VALUE;
        }

        @Override
        public @Nullable Long timestamp() {
          return null;
        }
      };

  private final StatefulSinkWriter<Outgoing, S> writer;
  private final ProcessingTimeService time;
  private final List<Outgoing> held = new ArrayList<>();
  private long heldBytes;
  private boolean timerSet;

  /**
   * Kafka's writer throws for a lost record only once, and a task runs on for a moment after its
   * timer has thrown. No flush may succeed in that moment.
   */
  private @Nullable Exception failure;

  BacklogBatcher(StatefulSinkWriter<Outgoing, S> writer, ProcessingTimeService time) {
    this.writer = writer;
    this.time = time;
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // Flink fails the task if a timer throws.
  public void write(Outgoing record, Context context) throws IOException, InterruptedException {
    long nowMs = time.getCurrentProcessingTime();
    held.add(record);
    heldBytes += record.key().length + (record.value() == null ? 0 : record.value().length);
    if (record.isFlush() || nowMs - record.timestamp() < LATE_MS || heldBytes > MAX_HELD_BYTES) {
      release();
    } else if (!timerSet) {
      timerSet = true;
      time.registerTimer(
          nowMs + HOLD_MS,
          due -> {
            timerSet = false;
            release();
          });
    }
  }

  @Override
  public void flush(boolean endOfInput) throws IOException, InterruptedException {
    release();
    writer.flush(endOfInput);
  }

  @Override
  public List<S> snapshotState(long checkpointId) throws IOException {
    return writer.snapshotState(checkpointId);
  }

  /** No checkpoint covers what is still held, just as none covers the producer's own buffer. */
  @Override
  public void close() throws Exception {
    writer.close();
  }

  private void release() throws IOException, InterruptedException {
    if (failure != null) {
      throw new IOException("An earlier record did not reach Kafka.", failure);
    }
    try {
      for (Outgoing record : held) {
        writer.write(record, NO_CONTEXT);
      }
    } catch (IOException | InterruptedException | RuntimeException e) {
      failure = e;
      throw e;
    }
    held.clear();
    heldBytes = 0;
  }
}
