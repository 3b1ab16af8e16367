package io.linekeeper.job.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class TopicCheckScheduleTest {
  private static final long INTERVAL_MS = 600_000;

  private final TopicCheckSchedule schedule =
      new TopicCheckSchedule(Duration.ofMillis(INTERVAL_MS), List.of(0), 1);

  @Test
  void aQuietTopicIsCheckedOnceAnInterval() {
    schedule.see(List.of(0), 2);
    assertThat(schedule.dueAtMs()).isEqualTo(1 + INTERVAL_MS);

    schedule.begin(700_000);
    schedule.end(true, 700_500);
    assertThat(schedule.dueAtMs()).isEqualTo(700_000 + INTERVAL_MS);
  }

  @Test
  void aRequestDuringACheckGetsOneOfItsOwn() {
    schedule.begin(2);
    schedule.request(3);
    schedule.end(true, 4);

    assertThat(schedule.dueAtMs()).isEqualTo(3);
  }

  @Test
  void aNewLeaderCountsOnlyAfterACompleteCheckThatBeganUnderIt() {
    schedule.begin(2);
    schedule.see(List.of(1), 3);
    schedule.end(true, 4);
    assertThat(schedule.dueAtMs()).isEqualTo(3);

    schedule.begin(5);
    schedule.end(false, 6);
    assertThat(schedule.checkedEpochs()).containsExactly(0);
    assertThat(schedule.dueAtMs()).isLessThan(60_000);

    schedule.begin(60_000);
    schedule.end(true, 60_001);
    assertThat(schedule.checkedEpochs()).containsExactly(1);
  }
}
