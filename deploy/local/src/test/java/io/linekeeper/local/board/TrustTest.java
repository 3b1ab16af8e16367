package io.linekeeper.local.board;

import static io.linekeeper.schema.message.Status.State.LIVE;
import static io.linekeeper.schema.message.Status.State.SYNCING;
import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.job.kafka.StatusRecord;
import io.linekeeper.schema.message.Status;
import java.util.List;
import org.junit.jupiter.api.Test;

class TrustTest {
  private static final long VALID_FOR_MS = 10;

  private final Watch watch = new Watch(new TopicId("nba", "odds"), new Names());

  @Test
  void aLiveTopicIsTrustedOnlyOnceEveryPartitionIsReadToItsEndOffset() {
    assertThat(stateAt(0)).isEqualTo("unknown");
    publish(LIVE, 0, 0, 5L, 7L);

    assertThat(stateAfterReading(1, 9L, 6L)).isEqualTo("reading");
    assertThat(stateAfterReading(1, 9L)).isEqualTo("reading");
    assertThat(stateAfterReading(1, 5L, 7L)).isEqualTo("live");
    assertThat(stateAt(VALID_FOR_MS + 1)).isEqualTo("expired");
  }

  @Test
  void aReaderThatFallsBehindIsTrustedNoLongerThanTheLastStatusThatItReached() {
    publish(LIVE, 0, 0, 5L);
    publish(LIVE, 0, 8, 9L);

    assertThat(stateAfterReading(VALID_FOR_MS, 5L)).isEqualTo("live");
    assertThat(stateAt(VALID_FOR_MS + 1)).isEqualTo("reading");
  }

  @Test
  void whatWasReadBeforeAGapProvesNothingAfterIt() {
    publish(LIVE, 0, 0, 5L);
    assertThat(stateAfterReading(1, 5L)).isEqualTo("live");

    publish(SYNCING, 2, 2);
    assertThat(stateAfterReading(2, 5L)).isEqualTo("syncing");

    publish(LIVE, 3, 3, 9L);
    assertThat(stateAfterReading(3, 8L)).isEqualTo("reading");
  }

  @Test
  void aQuietStreamStaysLiveThoughItsAsOfIsOld() {
    publish(LIVE, Status.Proof.NONE, 0, 0, 3 * VALID_FOR_MS, List.of(5L));

    assertThat(stateAfterReading(4 * VALID_FOR_MS, 5L)).isEqualTo("live");
    assertThat(stateAt(4 * VALID_FOR_MS + 1)).isEqualTo("expired");
  }

  @Test
  void theEndOffsetsOfAPartlyProvenTopicDoNotVouchForAllOfIt() {
    publish(SYNCING, new Status.Proof(List.of("a"), List.of("b"), 1, 0), 0, 0, 0, List.of(5L));
    assertThat(stateAfterReading(1, 5L)).isEqualTo("syncing");

    publish(LIVE, 2, 2, 9L);
    assertThat(stateAfterReading(2, 5L)).isEqualTo("reading");
  }

  @Test
  void theTimelineJoinsRenewalsAndShowsWhereNoStatusWasValid() {
    publish(SYNCING, 0, 0);
    publish(LIVE, 2, 2, 1L);
    publish(LIVE, 2, 6, 1L);
    publish(LIVE, 2, 30, 1L);

    assertThat(watch.view(50).timeline())
        .extracting(stretch -> stretch.state() + " " + stretch.fromMs() + "-" + stretch.toMs())
        .containsExactly(
            "syncing 0-2", "live 2-16", "expired 16-30", "live 30-40", "expired 40-50");
  }

  private void publish(Status.State state, long since, long asOf, Long... endOffsets) {
    publish(state, Status.Proof.NONE, since, asOf, asOf, List.of(endOffsets));
  }

  private void publish(
      Status.State state,
      Status.Proof proof,
      long since,
      long asOf,
      long atMs,
      List<Long> endOffsets) {
    Status status =
        new Status(
            watch.id,
            "sharpapi",
            state,
            null,
            null,
            since,
            asOf,
            atMs + VALID_FOR_MS,
            0,
            List.of(),
            proof,
            Status.Counts.NONE);
    watch.add(new StatusRecord(status, endOffsets, "job"), atMs);
  }

  private String stateAfterReading(long nowMs, Long... positions) {
    watch.trust.readUpTo(List.of(positions));
    return stateAt(nowMs);
  }

  private String stateAt(long nowMs) {
    return watch.view(nowMs).state();
  }
}
