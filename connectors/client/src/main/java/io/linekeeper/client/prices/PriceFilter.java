package io.linekeeper.client.prices;

import io.linekeeper.client.Listener;
import io.linekeeper.client.Row;
import io.linekeeper.client.TopicObserver;
import io.linekeeper.client.Trust;
import io.linekeeper.client.TrustFilter;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Shows a listener the prices of a table that may be acted on. It does no I/O. */
final class PriceFilter implements TopicObserver {
  final PriceTable table;
  final TrustFilter<HeldPrice> actionable;

  PriceFilter(
      List<String> topics, BookOverrides books, Listener<Price> listener, LongSupplier clock) {
    actionable = new TrustFilter<>(new Rule(), new WithoutRows(listener), clock);
    table = new PriceTable(topics, PriceMappings.all(), books, false, actionable::put);
  }

  @Override
  public void onRecord(String topic, String key, @Nullable Row row, long timestampMs) {
    table.onRecord(topic, key, row, timestampMs);
  }

  @Override
  public void onStartOver(String topic) {
    table.onStartOver(topic);
  }

  /** The table learns each provider from here alone, since a past status may name another. */
  @Override
  public void onTrust(Trust trust) {
    table.onTrust(trust);
    actionable.onTrust(trust);
  }

  @Override
  public long onTime(long nowMs) {
    return actionable.onTime();
  }

  private final class Rule implements TrustFilter.Rule<HeldPrice> {
    @Override
    public boolean admits(HeldPrice price, Function<String, Trust> trust, long nowMs) {
      return price.standing(trust, nowMs) == Standing.ACTIONABLE;
    }

    @Override
    public long expiresAt(HeldPrice price) {
      return price.expiresAt();
    }

    @Override
    public boolean restsOn(String topic, String other) {
      return table.restsOn(topic, other);
    }
  }

  /** A row can change and leave its price as it was. */
  private record WithoutRows(Listener<Price> listener) implements Listener<HeldPrice> {
    @Override
    public void onChange(@Nullable HeldPrice before, @Nullable HeldPrice after) {
      Price old = before == null ? null : before.price();
      Price next = after == null ? null : after.price();
      if (!Objects.equals(old, next)) {
        listener.onChange(old, next);
      }
    }

    @Override
    public void onTrust(Trust trust) {
      listener.onTrust(trust);
    }

    @Override
    public void onBatchEnd() {
      listener.onBatchEnd();
    }
  }
}
