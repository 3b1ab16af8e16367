package io.linekeeper.sql;

import static java.util.Comparator.comparingDouble;
import static java.util.Comparator.reverseOrder;

import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiPredicate;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/**
 * The difference between what the client trusts and what the query holds. The client's threads note
 * the newest value of each key, and never wait for the query. Flink's thread takes changes at the
 * query's pace, retractions first. So a slow query skips versions, and costs no more memory.
 *
 * <p>Rows that lose trust together are retracted from the lowest rank up. If prices of 2.10, 2.05
 * and 1.95 went in that order, a query for the best would announce 2.05 and 1.95 on the way.
 */
final class Changelog<T> {
  /** The reverse of {@code ORDER BY decimal DESC, feed, key}. */
  private static final Comparator<EmittedRow> WORST_FIRST =
      comparingDouble(EmittedRow::rank)
          .thenComparing(row -> row.key().topicOrFeed(), reverseOrder())
          .thenComparing(row -> row.key().key(), reverseOrder());

  private final RowConverter<T> converter;

  /** Only Flink's thread changes it, under the lock, and so may read it without. */
  private final Map<RowKey, EmittedRow> emitted = new HashMap<>();

  /** Of Flink's thread alone. No other change is emitted until it is empty. */
  private final NavigableSet<EmittedRow> retracting = new TreeSet<>(WORST_FIRST);

  // Shared, under this object's lock. Withdrawn keys become due at the end of the client's batch.
  private final Map<RowKey, T> wanted = new LinkedHashMap<>();
  private Set<RowKey> withdrawn = new HashSet<>();
  private Set<RowKey> due = new HashSet<>();
  private CompletableFuture<Void> available = new CompletableFuture<>();

  /**
   * Starts by retracting all that the query held at its checkpoint, since nobody vouches for it.
   */
  Changelog(RowConverter<T> converter, List<EmittedRow> restored) {
    this.converter = converter;
    restored.forEach(row -> emitted.put(row.key(), row));
    retracting.addAll(restored);
  }

  synchronized void onChange(@Nullable T before, @Nullable T after) {
    if (after != null) {
      wanted.put(converter.keyOf(after), after);
    } else if (before != null) {
      RowKey key = converter.keyOf(before);
      wanted.remove(key);
      if (emitted.containsKey(key)) {
        withdrawn.add(key);
      }
    }
  }

  /** Retracts everything, since a view that has failed may not have withdrawn it all. */
  synchronized void onFailure() {
    wanted.clear();
    withdrawn.addAll(emitted.keySet());
    onBatchEnd();
  }

  synchronized void onBatchEnd() {
    due.addAll(withdrawn);
    withdrawn = new HashSet<>();
    available.complete(null);
  }

  /** Completes when {@link #next} may have something to give. */
  synchronized CompletableFuture<Void> availability() {
    if (isBehind()) {
      available.complete(null);
    } else if (available.isDone()) {
      available = new CompletableFuture<>();
    }
    return available;
  }

  synchronized boolean isBehind() {
    return !wanted.isEmpty() || !due.isEmpty() || !retracting.isEmpty();
  }

  /**
   * Returns the records of the next change, which may be none, and counts them as emitted.
   *
   * @param isTrusted is asked at the last moment, since after a pause of the whole process this
   *     thread can run before the client's timer does
   */
  List<RowData> next(BiPredicate<RowKey, T> isTrusted) throws IOException {
    Set<RowKey> taken = Set.of();
    synchronized (this) {
      if (!due.isEmpty()) {
        taken = due;
        due = new HashSet<>();
      } else if (retracting.isEmpty()) {
        return nextUpdate(isTrusted);
      }
    }
    taken.stream().map(emitted::get).filter(Objects::nonNull).forEach(retracting::add);
    EmittedRow row = retracting.pollFirst();
    if (row == null) {
      return List.of();
    }
    synchronized (this) {
      emitted.remove(row.key());
    }
    return List.of(as(RowKind.DELETE, converter.retractionOf(row)));
  }

  private List<RowData> nextUpdate(BiPredicate<RowKey, T> isTrusted) throws IOException {
    if (wanted.isEmpty()) {
      return List.of();
    }
    RowKey key = wanted.keySet().iterator().next();
    T value = Objects.requireNonNull(wanted.remove(key));
    if (!isTrusted.test(key, value)) {
      // The client is about to withdraw or replace it, unless a renewal has just come.
      wanted.put(key, value);
      return List.of();
    }
    withdrawn.remove(key);
    RowData row = converter.rowOf(value);
    EmittedRow after = converter.remember(value, row);
    EmittedRow before = emitted.put(key, after);
    if (before == null) {
      return List.of(row);
    }
    if (converter.isUpsert()) {
      return List.of(as(RowKind.UPDATE_AFTER, row));
    }
    return Arrays.equals(before.columns(), after.columns())
        ? List.of()
        : List.of(
            as(RowKind.UPDATE_BEFORE, converter.retractionOf(before)),
            as(RowKind.UPDATE_AFTER, row));
  }

  /** Returns all that the query holds. For Flink's thread. */
  List<EmittedRow> snapshot() {
    return List.copyOf(emitted.values());
  }

  synchronized int emittedRows() {
    return emitted.size();
  }

  /** For metrics, so the count of retractions may be a little old. */
  synchronized long pendingChanges() {
    return (long) wanted.size() + due.size() + retracting.size();
  }

  private static RowData as(RowKind kind, RowData row) {
    row.setRowKind(kind);
    return row;
  }
}
