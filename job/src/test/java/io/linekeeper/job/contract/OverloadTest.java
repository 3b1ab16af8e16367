package io.linekeeper.job.contract;

import static io.linekeeper.job.contract.SharpApiScript.row;
import static io.linekeeper.job.contract.UnabatedScript.BOARD;
import static io.linekeeper.job.contract.UnabatedScript.linked;
import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.job.rig.MemoryJob;
import io.linekeeper.job.rig.Rig;
import io.linekeeper.job.rig.Wire;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * What the driver does, for any provider, when there is too much: of rows, of findings, of
 * requests.
 */
class OverloadTest {
  private static final int QUEUE_BYTES = 20_000;

  @Test
  void overflowDropsTheBacklogAndReloadsWithNoCursor() {
    SharpApiScript api = withSmallQueue();
    api.load(row("a", 100));

    overflow(api);

    assertThat(api.status().reason()).isEqualTo("overflow");
    assertThat(api.status().detail()).doesNotContain("narrow the filters");
    assertThat(api.history("a")).containsExactly(100);
    api.reload(row("a", 500));
    assertThat(api.history("a")).containsExactly(100, 500);
  }

  @Test
  void repeatedOverflowSaysToNarrowTheFilters() {
    SharpApiScript api = withSmallQueue();
    overflow(api.load(row("a", 100)));
    overflow(api.load(row("a", 100)));

    assertThat(api.status().detail()).contains("narrow the filters");
  }

  @Test
  void aReadBackLargerThanTheQueueIsNoOverflow() {
    SharpApiScript api = new SharpApiScript("sse");
    api.load(IntStream.range(0, 300).mapToObj(i -> row("r" + i, 100)).toArray(String[]::new));
    api.rig.limitQueue(QUEUE_BYTES);
    api.rig.stall(true);
    api.rig.restore(MemoryJob.Checkpoint.NONE, Duration.ZERO);
    api.rig.stall(false);

    api.load(row("r0", 100));

    assertThat(api.prices()).containsOnlyKeys("r0");
  }

  @Test
  void aHoldPastItsByteBudgetEndsTheAttemptAndPublishesNothing() {
    SharpApiScript api = withSmallQueue();
    api.load(row("a", 100)).resume();

    flood(api);

    assertThat(api.status().detail()).contains("piled up");
    assertThat(api.history("a")).containsExactly(100);
    assertThat(api.nextCursor()).isNull();
  }

  @Test
  void aHoldPastItsTimeoutEndsTheAttempt() {
    SharpApiScript api = new SharpApiScript("sse").load(row("a", 100)).resume();
    for (int i = 1; i <= 17; i++) {
      api.update("a:" + (100 + i), row("a", 100 + i));
      api.rig.advance(Duration.ofSeconds(10));
    }
    assertThat(api.stream.isOpen()).isTrue();

    api.rig.await("the attempt to end", () -> !api.stream.isOpen());

    assertThat(api.status().detail()).contains("more than 180 s");
    assertThat(api.history("a")).containsExactly(100);
  }

  @Test
  void tenThousandFindingsInASecondCostOneScanAndItsConfirmation() {
    UnabatedScript api = new UnabatedScript().live(linked(1, 5, "-4.5"));
    api.rig.advance(Duration.ofSeconds(30));
    int before = api.requests(BOARD).size();
    String gap = "{\"droppedEvents\":1}";
    Wire stream = api.stream();

    api.rig.stall(true);
    for (int i = 1; i <= 10_000; i++) {
      stream.event("gap", null, gap);
      api.rig.advance(Duration.ofMillis(i % 10 == 0 ? 1 : 0));
    }
    api.rig.stall(false);

    assertThat(api.status().lastFrameAt())
        .as("findings do not push the clock")
        .isLessThan(api.rig.nowMs() + 50);
    assertThat(api.requests(BOARD)).hasSize(before + 1);
    api.rig.awaitLive("lines");
    assertThat(api.requests(BOARD)).hasSize(before + 2);
  }

  @Test
  void aThrottledPageIsAskedForAgainOnlyAfterRetryAfter() {
    UnabatedScript api = new UnabatedScript().stallBoard().start();
    long throttledAtMs = api.rig.nowMs();

    api.rig.request(BOARD).reply(429, "", "Retry-After", "40");

    assertThat(api.rig.request(BOARD).atMs() - throttledAtMs).isBetween(40_000L, 41_000L);
  }

  @Test
  void aLongRetryAfterIsCutToAnHourAndNamedInTheStatus() {
    UnabatedScript api = new UnabatedScript().stallBoard().start();

    api.rig.request(BOARD).reply(429, "", "Retry-After", "86400");
    api.rig.advance(Duration.ofSeconds(5));

    assertThat(api.status().detail()).contains("no requests with this key until 2027-01-14T23:00");
  }

  @Test
  void whatWasSpentOfTheBudgetSurvivesACrash() {
    Rig rig = new Rig("provider: sharpapi", "transport: sse", "requests-per-month: 10");
    rig.stream().drop();
    rig.stream().drop();
    rig.checkpoint();

    rig.crash(Duration.ofSeconds(1));
    rig.advance(Duration.ofMinutes(2));

    assertThat(rig.wires()).hasSize(2);
    assertThat(rig.topics().status("odds").reason()).isEqualTo("budget");
  }

  private static SharpApiScript withSmallQueue() {
    SharpApiScript api = new SharpApiScript("sse");
    api.rig.limitQueue(QUEUE_BYTES);
    api.rig.crash(Duration.ZERO);
    return api;
  }

  private static void overflow(SharpApiScript api) {
    api.rig.stall(true);
    flood(api);
    api.rig.stall(false);
  }

  private static void flood(SharpApiScript api) {
    for (int i = 101; i < 200 && api.stream.isOpen(); i++) {
      api.update("a:" + i, row("a", i));
    }
    assertThat(api.stream.isOpen()).isFalse();
  }
}
