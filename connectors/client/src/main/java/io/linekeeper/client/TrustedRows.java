package io.linekeeper.client;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The trusted rows of some topics.
 *
 * <pre>{@code
 * var kafka = Map.of("bootstrap.servers", "127.0.0.1:9092");
 * var topics = List.of("linekeeper.nba-odds.odds");
 * try (var rows = TrustedRows.open(kafka, topics, (before, after) -> {
 *   if (before != null) pullQuote(before);
 *   if (after != null && after.offerable()) quote(after);
 * })) {
 *   rows.awaitClosed();
 * }
 * }</pre>
 */
public final class TrustedRows extends TrustedView<Row> {
  /** What becomes of a trusted price that has expired, or whose book has gone quiet. */
  public enum Lapsed {
    /** It is withdrawn, so that a row may be acted on whenever it is {@link Row#offerable}. */
    WITHDRAW,
    /** It stays, since it is still the provider's row. */
    KEEP
  }

  private TrustedRows(List<String> topics, TrustFilter<Row> filter, TopicFollower follower) {
    super(topics, filter, follower);
  }

  /** Opens a view with no listener, which withdraws lapsed prices. */
  public static TrustedRows open(Map<?, ?> kafka, List<String> topics) {
    return open(kafka, topics, (before, after) -> {});
  }

  /** Opens a view that withdraws lapsed prices. */
  public static TrustedRows open(Map<?, ?> kafka, List<String> topics, Listener<Row> listener) {
    return open(kafka, topics, Lapsed.WITHDRAW, listener);
  }

  /** Opens a view at once, empty until it has caught up. See {@link TopicFollower#start}. */
  public static TrustedRows open(
      Map<?, ?> kafka, List<String> topics, Lapsed lapsed, Listener<Row> listener) {
    TrustFilter<Row> filter =
        new TrustFilter<>(new RowRule(lapsed), listener, System::currentTimeMillis);
    return new TrustedRows(
        topics, filter, TopicFollower.start(kafka, topics, new RowObserver(filter)));
  }

  record RowRule(Lapsed lapsed) implements TrustFilter.Rule<Row> {
    @Override
    public boolean admits(Row row, Function<String, Trust> trustOf, long nowMs) {
      Trust trust = trustOf.apply(row.topic());
      return trust.covers(row, nowMs) && (lapsed == Lapsed.KEEP || !trust.isStale(row));
    }

    @Override
    public long expiresAt(Row row) {
      return lapsed == Lapsed.KEEP ? Long.MAX_VALUE : row.expiresAt();
    }
  }

  record RowObserver(TrustFilter<Row> filter) implements TopicObserver {
    @Override
    public void onRecord(String topic, String key, @Nullable Row row, long timestampMs) {
      filter.put(topic, key, row);
    }

    @Override
    public void onStartOver(String topic) {
      filter.clear(topic);
    }

    @Override
    public void onTrust(Trust trust) {
      filter.onTrust(trust);
    }

    @Override
    public long onTime(long nowMs) {
      return filter.onTime();
    }
  }
}
