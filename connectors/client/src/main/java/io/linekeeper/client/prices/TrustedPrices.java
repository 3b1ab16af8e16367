package io.linekeeper.client.prices;

import io.linekeeper.client.Listener;
import io.linekeeper.client.TopicFollower;
import io.linekeeper.client.Trust;
import io.linekeeper.client.TrustedView;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The prices that may be acted on now: trusted, offerable, unexpired, and not of a quiet book. It
 * is kept up to date on threads of its own. Any thread may ask it, and each answer is judged by the
 * clock at that moment.
 *
 * <pre>{@code
 * var kafka = Map.of("bootstrap.servers", "127.0.0.1:9092");
 * var topics = List.of("linekeeper.nba-odds.odds", "linekeeper.nba-lines.lines",
 *     "linekeeper.nba-lines.events", "linekeeper.nba-lines.teams");
 * try (var prices = TrustedPrices.open(kafka, topics, (before, after) -> {
 *   if (before != null) pullQuote(before);
 *   if (after != null) quote(after);
 * })) {
 *   prices.awaitClosed();
 * }
 * }</pre>
 */
public final class TrustedPrices implements AutoCloseable {
  private final PriceTable table;
  private final TrustedView<HeldPrice> view;

  private TrustedPrices(List<String> topics, PriceFilter filter, TopicFollower follower) {
    this.table = filter.table;
    this.view = new TrustedView<>(topics, filter.actionable, follower) {};
  }

  /** Opens a view with no listener. */
  public static TrustedPrices open(Map<?, ?> kafka, List<String> topics) {
    return open(kafka, topics, (before, after) -> {});
  }

  /** Opens a view with the mappings' own tables of books. */
  public static TrustedPrices open(Map<?, ?> kafka, List<String> topics, Listener<Price> listener) {
    return open(kafka, topics, BookOverrides.NONE, listener);
  }

  /**
   * Opens a view at once, empty until it has caught up. See {@link TopicFollower#start}.
   *
   * @param topics each feed's topic of prices, and those that give them names and games
   * @param listener wrap it in {@link BestPrices} to hear only of the best
   */
  public static TrustedPrices open(
      Map<?, ?> kafka, List<String> topics, BookOverrides books, Listener<Price> listener) {
    PriceFilter filter = new PriceFilter(topics, books, listener, System::currentTimeMillis);
    return new TrustedPrices(topics, filter, TopicFollower.start(kafka, topics, filter));
  }

  /** Returns the prices that may be acted on now, in no order. */
  public List<Price> all() {
    return view.all().stream().map(HeldPrice::price).toList();
  }

  /** Returns those of one topic. */
  public List<Price> all(String topic) {
    return view.all(topic).stream().map(HeldPrice::price).toList();
  }

  /** Returns the price with a {@link Price#key} if it may be acted on now, and otherwise null. */
  public @Nullable Price get(String topic, String key) {
    HeldPrice held = view.get(topic, key);
    return held == null ? null : held.price();
  }

  /**
   * Returns the best price of each bet now. It looks at every price; {@link BestPrices} does not.
   */
  public Map<Price.Bet, Price> best() {
    return BestPrices.of(all());
  }

  /** Returns a topic's trust, which says why prices are absent. */
  public Trust trust(String topic) {
    return view.trust(topic);
  }

  /** Returns how much could not be mapped, of all that is held now, trusted or not. */
  public Map<Unmapped, Integer> unmapped() {
    return table.unmapped();
  }

  /** Returns the channels that would give the prices names or games, once it has caught up. */
  public List<MissingChannel> missingChannels() {
    return table.missingChannels();
  }

  /** Waits as {@link TrustedView#awaitCaughtUp} does, and returns false if the time ran out. */
  public boolean awaitCaughtUp(Duration timeout) throws InterruptedException {
    return view.awaitCaughtUp(timeout);
  }

  /** Waits as {@link TrustedView#awaitClosed} does. */
  public void awaitClosed() throws InterruptedException {
    view.awaitClosed();
  }

  /** Withdraws everything from the listener, and stops. Hold no lock that the listener takes. */
  @Override
  public void close() {
    view.close();
  }
}
