package io.linekeeper.client.prices;

import io.linekeeper.client.Listener;
import io.linekeeper.client.Trust;
import io.linekeeper.client.prices.Price.Bet;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Passes on only the best price of each {@link Price#bet}: the first by {@link Price#BEST_FIRST} of
 * those that {@link Price#canBeBest}.
 *
 * <pre>{@code
 * TrustedPrices.open(kafka, topics, new BestPrices((before, after) -> ...));
 * }</pre>
 *
 * <p>When another price becomes the best, the old one is withdrawn first. Changes are passed on at
 * each batch's end, after its changes of trust. A loss of trust withdraws prices one by one, and
 * would otherwise promote each runner-up just before its own turn.
 */
public final class BestPrices implements Listener<Price> {
  private static final class Contest {
    final Bet bet;
    final List<Price> prices = new ArrayList<>(2);
    @Nullable Price shown;
    @Nullable Price best;

    Contest(Bet bet) {
      this.bet = bet;
    }
  }

  private final Listener<Price> listener;
  private final Map<Bet, Contest> contests = new HashMap<>();
  private Set<Contest> changed = new LinkedHashSet<>();
  private @Nullable RuntimeException thrown;

  /** Makes a listener for one view. */
  public BestPrices(Listener<Price> listener) {
    this.listener = listener;
  }

  /** Returns the best of these prices for each bet. */
  public static Map<Bet, Price> of(Collection<Price> prices) {
    Map<Bet, Price> best = new HashMap<>();
    for (Price price : prices) {
      if (price.canBeBest()) {
        best.merge(price.bet(), price, BinaryOperator.minBy(Price.BEST_FIRST));
      }
    }
    return best;
  }

  @Override
  public void onChange(@Nullable Price before, @Nullable Price after) {
    if (before != null && before.canBeBest()) {
      contestOf(before).prices.remove(before);
    }
    if (after != null && after.canBeBest()) {
      contestOf(after).prices.add(after);
    }
  }

  @Override
  public void onTrust(Trust trust) {
    listener.onTrust(trust);
  }

  @Override
  public void onBatchEnd() {
    Set<Contest> batch = changed;
    changed = new LinkedHashSet<>();
    // A line that moves takes its key to another bet, so every withdrawal goes before any new best.
    for (Contest contest : batch) {
      contest.best =
          contest.prices.isEmpty() ? null : Collections.min(contest.prices, Price.BEST_FIRST);
      if (contest.best == null) {
        contests.remove(contest.bet);
      }
      if (contest.best == null || !hasKeyOf(contest.best, contest.shown)) {
        show(contest, null);
      }
    }
    batch.forEach(contest -> show(contest, contest.best));
    listener.onBatchEnd();
    if (thrown != null) {
      throw thrown;
    }
  }

  private Contest contestOf(Price price) {
    Contest contest = contests.computeIfAbsent(Objects.requireNonNull(price.bet()), Contest::new);
    changed.add(contest);
    return contest;
  }

  private static boolean hasKeyOf(Price price, @Nullable Price other) {
    return other != null && price.key().equals(other.key()) && price.feed().equals(other.feed());
  }

  /** What the listener throws waits for the batch's end, so that no withdrawal is left out. */
  private void show(Contest contest, @Nullable Price after) {
    Price before = contest.shown;
    contest.shown = after;
    try {
      if (!Objects.equals(before, after)) {
        listener.onChange(before, after);
      }
    } catch (Throwable e) {
      // Other languages throw checked exceptions from anywhere.
      RuntimeException unchecked =
          e instanceof RuntimeException same ? same : new IllegalStateException(e);
      thrown = thrown == null ? unchecked : thrown;
    }
  }
}
