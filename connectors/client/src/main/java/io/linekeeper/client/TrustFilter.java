package io.linekeeper.client;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Holds values that rest on rows, and shows a listener those that a rule admits, as trust comes and
 * goes and as they expire. A {@link TopicObserver} feeds it. Any thread may call {@link #trust} and
 * {@link #admitted}, which never wait for the listener.
 *
 * @param <T> an immutable value
 */
public final class TrustFilter<T> {
  /**
   * Says which values may be relied on.
   *
   * @param <T> an immutable value
   */
  public interface Rule<T> {
    /** Returns whether the value may be relied on, given the trust of each topic by its name. */
    boolean admits(T value, Function<String, Trust> trust, long nowMs);

    /** Returns the time from which the value is never admitted, or {@link Long#MAX_VALUE}. */
    long expiresAt(T value);

    /** Returns whether the values of a topic can rest on the rows of another, or of the same. */
    default boolean restsOn(String topic, String other) {
      return topic.equals(other);
    }
  }

  private static final class Entry<T> {
    final long number;

    /** Null once the key is removed. */
    volatile @Nullable T value;

    @Nullable T shown;
    long shownUntilMs = Long.MAX_VALUE;

    Entry(long number) {
      this.number = number;
    }
  }

  private final Rule<T> rule;
  private final Listener<T> listener;
  private final LongSupplier clock;
  private final Map<String, Map<String, Entry<T>>> byTopic = new ConcurrentHashMap<>();
  private final Map<String, Trust> trusts = new ConcurrentHashMap<>();
  private final Function<String, Trust> trustOf = this::trust;
  private final NavigableSet<Entry<T>> expiring =
      new TreeSet<>(
          Comparator.<Entry<T>>comparingLong(entry -> entry.shownUntilMs)
              .thenComparingLong(entry -> entry.number));
  private long entries;
  private long latestMs;
  private boolean batchIsOpen;
  private @Nullable RuntimeException thrown;

  /** Makes an empty filter that trusts nothing. The clock gives epoch milliseconds. */
  public TrustFilter(Rule<T> rule, Listener<T> listener, LongSupplier clock) {
    this.rule = rule;
    this.listener = listener;
    this.clock = clock;
  }

  /** Sets a key's value, or removes it for null. */
  public void put(String topic, String key, @Nullable T value) {
    Map<String, Entry<T>> table = byTopic.computeIfAbsent(topic, t -> new ConcurrentHashMap<>());
    Entry<T> entry =
        value == null ? table.remove(key) : table.computeIfAbsent(key, k -> new Entry<>(entries++));
    if (entry != null) {
      entry.value = value;
      judge(entry);
    }
  }

  /** Removes all the values of a topic. */
  public void clear(String topic) {
    tableOf(topic).keySet().forEach(key -> put(topic, key, null));
  }

  /** Takes a topic's new trust, and judges anew what rests on it. */
  public void onTrust(Trust next) {
    Trust before = trust(next.topic());
    trusts.put(next.topic(), next);
    boolean news = !next.renews(before);
    long nowMs = now();
    // Values that came after the old trust ran out were held back, even if this one is the same.
    boolean lapsed = before.validUntil() != 0 && before.validUntil() < latestMs;
    List<Entry<T>> losing = new ArrayList<>();
    List<Entry<T>> hidden = new ArrayList<>();
    if (lapsed || !next.judgesLike(before)) {
      byTopic.forEach(
          (topic, table) -> {
            if (rule.restsOn(topic, next.topic())) {
              for (Entry<T> entry : table.values()) {
                if (entry.shown == null) {
                  hidden.add(entry);
                } else if (admittedOf(entry, nowMs) == null) {
                  losing.add(entry);
                }
              }
            }
          });
    }
    if (news && !losing.isEmpty()) {
      tell(() -> listener.onTrust(next));
    }
    losing.forEach(this::judge);
    hidden.forEach(this::judge);
    if (news && losing.isEmpty()) {
      tell(() -> listener.onTrust(next));
    }
  }

  /** Withdraws what has expired, ends the listener's batch, and returns the next expiry. */
  public long onTime() {
    while (!expiring.isEmpty() && expiring.first().shownUntilMs <= now()) {
      show(expiring.first(), null);
    }
    if (batchIsOpen) {
      batchIsOpen = false;
      listener.onBatchEnd();
    }
    if (thrown != null) {
      throw thrown;
    }
    return expiring.isEmpty() ? Long.MAX_VALUE : expiring.first().shownUntilMs;
  }

  /** Returns a topic's latest trust. */
  public Trust trust(String topic) {
    Trust trust = trusts.get(topic);
    return trust == null ? Trust.unread(topic) : trust;
  }

  /** Returns a topic's values that are admitted now, in no order. */
  public List<T> admitted(String topic) {
    List<T> values = new ArrayList<>();
    long nowMs = clock.getAsLong();
    for (Entry<T> entry : tableOf(topic).values()) {
      T value = admittedOf(entry, nowMs);
      if (value != null) {
        values.add(value);
      }
    }
    return values;
  }

  /** Returns a key's value if it is admitted now, and otherwise null. */
  public @Nullable T admitted(String topic, String key) {
    Entry<T> entry = tableOf(topic).get(key);
    return entry == null ? null : admittedOf(entry, clock.getAsLong());
  }

  private Map<String, Entry<T>> tableOf(String topic) {
    return byTopic.getOrDefault(topic, Map.of());
  }

  private @Nullable T admittedOf(Entry<T> entry, long nowMs) {
    T value = entry.value;
    return value != null && nowMs < rule.expiresAt(value) && rule.admits(value, trustOf, nowMs)
        ? value
        : null;
  }

  /** The clock is read for each value, since a slow listener can outlast a trust. */
  private void judge(Entry<T> entry) {
    show(entry, admittedOf(entry, now()));
  }

  private void show(Entry<T> entry, @Nullable T after) {
    T before = entry.shown;
    entry.shown = after;
    long untilMs = after == null ? Long.MAX_VALUE : rule.expiresAt(after);
    if (untilMs != entry.shownUntilMs) {
      expiring.remove(entry);
      entry.shownUntilMs = untilMs;
      if (untilMs != Long.MAX_VALUE) {
        expiring.add(entry);
      }
    }
    if (!Objects.equals(before, after)) {
      tell(() -> listener.onChange(before, after));
    }
  }

  /** What the listener throws waits for the batch's end, so that no withdrawal is left out. */
  private void tell(Runnable call) {
    batchIsOpen = true;
    try {
      call.run();
    } catch (Throwable e) {
      // Other languages throw checked exceptions from anywhere.
      RuntimeException unchecked =
          e instanceof RuntimeException same ? same : new IllegalStateException(e);
      thrown = thrown == null ? unchecked : thrown;
    }
  }

  private long now() {
    long nowMs = clock.getAsLong();
    latestMs = Math.max(latestMs, nowMs);
    return nowMs;
  }
}
