package io.linekeeper.connectors.source.connection;

import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.FeedSettings;
import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.Secret;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class AccountBudgetTest {
  /** 2027-01-14T22:00:00Z. */
  private static final long NOW_MS = 1_799_964_000_000L;

  private static final long DAY_MS = 86_400_000;

  @Test
  void feedsThatShareAKeyAreSpacedByTheStrictestLimit() {
    AccountBudget budget = new AccountBudget(List.of(feed(600, 1_000), feed(60, 1_000_000)));

    assertThat(budget.trySpend(NOW_MS)).isTrue();
    assertThat(budget.trySpend(NOW_MS + 999)).isFalse();
    assertThat(budget.trySpend(NOW_MS + 1_000)).isTrue();
    assertThat(budget.leftThisMonth(NOW_MS)).isEqualTo(998);
  }

  @Test
  void aDaySpendsAFifthOfTheMonthAndSpentDaysAgeOut() {
    AccountBudget budget = new AccountBudget(List.of(feed(60, 10)));

    assertThat(spendAll(budget, NOW_MS)).isEqualTo(2);
    assertThat(budget.shortage(NOW_MS)).contains("midnight UTC");
    assertThat(LongStream.range(1, 31).map(day -> spendAll(budget, NOW_MS + day * DAY_MS)).sum())
        .isEqualTo(8);
    assertThat(budget.shortage(NOW_MS + 30 * DAY_MS)).contains("10 a month is spent");
    assertThat(spendAll(budget, NOW_MS + 31 * DAY_MS)).isEqualTo(2);
  }

  @Test
  void copiesFromSeveralSplitsAreCountedOnce() {
    AccountBudget before = new AccountBudget(List.of(feed(60, 100)));
    before.trySpend(NOW_MS);
    Map<Long, Long> earlier = before.spentByDay();
    before.trySpend(NOW_MS + 1_000);

    AccountBudget restored = new AccountBudget(List.of(feed(60, 100)));
    restored.restore(before.spentByDay());
    restored.restore(earlier);

    assertThat(restored.leftThisMonth(NOW_MS)).isEqualTo(98);
  }

  @Test
  void retryAfterIsObeyedInEitherFormForAtMostAnHour() {
    assertThat(waitMs("7")).isEqualTo(7_000);
    assertThat(waitMs("Thu, 14 Jan 2027 22:00:30 GMT")).isEqualTo(30_000);
    assertThat(waitMs("999999999")).isEqualTo(3_600_000);
    assertThat(waitMs("soon")).isZero();
  }

  private static long waitMs(String retryAfter) {
    AccountBudget budget = new AccountBudget(List.of(feed(60, 100)));
    budget.obey(
        new Reply(429, Map.of("retry-after", retryAfter), InputStream.nullInputStream()), NOW_MS);
    return LongStream.iterate(0, ms -> ms + 1_000)
        .filter(ms -> budget.trySpend(NOW_MS + ms))
        .findFirst()
        .orElseThrow();
  }

  private static long spendAll(AccountBudget budget, long fromMs) {
    return LongStream.range(0, 20)
        .filter(second -> budget.trySpend(fromMs + second * 1_000))
        .count();
  }

  private static FeedSettings feed(long perMinute, long perMonth) {
    return new FeedSettings(
        "feed",
        new Secret(false, "KEY"),
        URI.create("http://127.0.0.1:1"),
        false,
        Map.of(),
        Duration.ofSeconds(60),
        null,
        Duration.ZERO,
        perMinute,
        perMonth);
  }
}
