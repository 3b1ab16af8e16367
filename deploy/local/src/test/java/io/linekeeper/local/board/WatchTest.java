package io.linekeeper.local.board;

import static io.linekeeper.local.board.Literals.status;
import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.TopicId;
import org.junit.jupiter.api.Test;

class WatchTest {
  private static final String TOPIC = "p.nba.lines";
  private static final long VALID_FOR_MS = 10;

  private final Watch watch = new Watch(new TopicId("nba", "lines"), TOPIC);

  @Test
  void theTimelineJoinsRenewalsAndShowsWhereNoStatusWasValid() {
    for (int reading = 0; reading < 2; reading++) {
      publish("syncing", 0, 0, "");
      publish("live", 2, 2, "");
      publish("live", 2, 6, "");
      publish("live", 2, 30, "");
    }

    assertThat(watch.view(50).timeline())
        .extracting(stretch -> stretch.state() + " " + stretch.fromMs() + "-" + stretch.toMs())
        .containsExactly(
            "syncing 0-2", "live 2-16", "expired 16-30", "live 30-40", "expired 40-50");
  }

  @Test
  void aStatusThatOnlyGoesOnTrustingAScopeShowsNoRepair() {
    publish("live", 0, 6, "");
    assertThat(watch.proofs.regainedAfter("a", 5)).isEmpty();

    publish("syncing", 7, 7, "'b'");
    publish("syncing", 7, 9, "'b','c'");
    assertThat(watch.proofs.regainedAfter("a", 5)).isEmpty();
    assertThat(watch.proofs.regainedAfter("b", 8)).isEmpty();
    assertThat(watch.proofs.regainedAfter("c", 8)).hasValue(9);

    publish("live", 12, 13, "");
    assertThat(watch.proofs.regainedAfter("a", 5)).hasValue(12);
    assertThat(watch.proofs.regainedAfter("", 5)).hasValue(12);
  }

  private void publish(String state, long sinceMs, long atMs, String liveScopes) {
    watch.add(
        status(
            TOPIC,
            atMs,
            "'state':'%s','since':%d,'validUntil':%d,'liveScopes':[%s]"
                .formatted(state, sinceMs, atMs + VALID_FOR_MS, liveScopes)));
  }
}
