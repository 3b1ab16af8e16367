package io.linekeeper.job.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.linekeeper.schema.message.Outgoing;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.connector.sink2.StatefulSinkWriter;
import org.apache.flink.streaming.runtime.tasks.TestProcessingTimeService;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BacklogBatcherTest {
  private static final long NOW = 1_000_000;
  private static final long LATE = NOW - BacklogBatcher.LATE_MS;

  private final List<String> written = new ArrayList<>();
  private final TestProcessingTimeService time = new TestProcessingTimeService();
  private final BacklogBatcher<Void> batcher = new BacklogBatcher<>(new Recorder(), time);
  private @Nullable IOException failsOnce;

  @BeforeEach
  void setTheClock() throws Exception {
    time.setCurrentTime(NOW);
  }

  @Test
  void aFreshRecordPassesAtOnce() throws Exception {
    write("a", LATE + 1);

    assertThat(written).containsExactly("a");
    assertThat(time.getNumActiveTimers()).isZero();
  }

  @Test
  void lateRecordsPassTogetherAfterEachHold() throws Exception {
    write("a", LATE);
    time.advance(BacklogBatcher.HOLD_MS - 1);
    write("b", LATE);
    assertThat(written).isEmpty();

    time.advance(1);
    write("c", LATE);
    assertThat(written).containsExactly("a", "b");

    time.advance(BacklogBatcher.HOLD_MS);
    assertThat(written).containsExactly("a", "b", "c");
  }

  @Test
  void aFreshRecordTakesTheLateOnesAlongAndOvertakesNone() throws Exception {
    write("a", LATE);
    write("b", NOW);
    assertThat(written).containsExactly("a", "b");

    time.advance(BacklogBatcher.HOLD_MS);
    assertThat(written).containsExactly("a", "b");
  }

  @Test
  void nothingIsHeldPastTheFlushThatPrecedesAStatus() throws Exception {
    write("a", LATE);
    batcher.write(Outgoing.FLUSH, null);

    assertThat(written).containsExactly("a", "FLUSH");
  }

  @Test
  void nothingIsHeldPastACheckpoint() throws Exception {
    write("a", LATE);
    batcher.flush(false);

    assertThat(written).containsExactly("a", "flushed");
  }

  @Test
  void noFlushSucceedsOnceTheTimerHasMetALostRecord() throws Exception {
    write("a", LATE);
    IOException lost = new IOException("lost");
    failsOnce = lost;

    assertThatThrownBy(() -> time.advance(BacklogBatcher.HOLD_MS)).isSameAs(lost);
    assertThatThrownBy(() -> batcher.write(Outgoing.FLUSH, null)).hasCause(lost);
    assertThatThrownBy(() -> batcher.flush(false)).hasCause(lost);
    assertThat(written).isEmpty();
  }

  @Test
  void whatIsHeldIsBounded() throws Exception {
    write("a", LATE);
    byte[] large = new byte[BacklogBatcher.MAX_HELD_BYTES];
    batcher.write(new Outgoing("t", "b".getBytes(UTF_8), large, null, LATE), null);
    write("c", LATE);

    assertThat(written).containsExactly("a", "b");
  }

  private void write(String key, long timestamp) throws Exception {
    batcher.write(new Outgoing("t", key.getBytes(UTF_8), null, null, timestamp), null);
  }

  private final class Recorder implements StatefulSinkWriter<Outgoing, Void> {
    @Override
    public void write(Outgoing record, Context context) throws IOException {
      IOException failure = failsOnce;
      failsOnce = null;
      if (failure != null) {
        throw failure;
      }
      written.add(record.isFlush() ? "FLUSH" : new String(record.key(), UTF_8));
    }

    @Override
    public void flush(boolean endOfInput) {
      written.add("flushed");
    }

    @Override
    public List<Void> snapshotState(long checkpointId) {
      return List.of();
    }

    @Override
    public void close() {}
  }
}
