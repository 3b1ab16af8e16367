package io.linekeeper.simulator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What one channel really holds, and what it held over its latest changes. Rows are shared, not
 * copied: nobody may change one that has been put here.
 */
public final class TrueTable {
  /**
   * One state of one key.
   *
   * @param position grows with every change to the table
   * @param row null for a removal
   */
  public record Version(String key, long position, long atMs, @Nullable ObjectNode row) {}

  private final Map<String, Deque<Version>> histories = new LinkedHashMap<>();
  private final Deque<Version> changes = new ArrayDeque<>();
  private final List<String> presentKeys = new ArrayList<>();
  private final int historyLimit;
  private Consumer<Version> watcher = version -> {};
  private long nextPosition;

  TrueTable(int historyLimit) {
    this.historyLimit = historyLimit;
  }

  /** Adds a row that has always been there, so that even a lagging REST read has it. */
  public void seed(String key, ObjectNode row) {
    put(key, row, Long.MIN_VALUE);
  }

  public void put(String key, ObjectNode row, long nowMs) {
    if (get(key) == null) {
      presentKeys.add(key);
    }
    append(new Version(key, nextPosition++, nowMs, row));
  }

  public void remove(String key, long nowMs) {
    if (presentKeys.remove(key)) {
      append(new Version(key, nextPosition++, nowMs, null));
    }
  }

  public @Nullable ObjectNode get(String key) {
    return getAt(key, Long.MAX_VALUE);
  }

  /** The key's current row, which must exist. */
  public ObjectNode require(String key) {
    ObjectNode row = get(key);
    if (row == null) {
      throw new IllegalArgumentException("No row has the key " + key);
    }
    return row;
  }

  /** The key's row once every change up to and including that time had been made. */
  public @Nullable ObjectNode getAt(String key, long atMs) {
    Deque<Version> history = histories.get(key);
    return history == null ? null : rowAt(history, atMs);
  }

  public int size() {
    return presentKeys.size();
  }

  /** The key of a current row. The table must not be empty. */
  public String randomKey(Random random) {
    return presentKeys.get(random.nextInt(presentKeys.size()));
  }

  /** The current rows, in the order in which their keys first appeared. */
  public Map<String, JsonNode> rows() {
    return rowsAt(Long.MAX_VALUE);
  }

  /** The rows at a past time, which is exact as far back as the history limit reaches. */
  public Map<String, JsonNode> rowsAt(long atMs) {
    Map<String, JsonNode> rows = new LinkedHashMap<>();
    histories.forEach(
        (key, history) -> {
          ObjectNode row = rowAt(history, atMs);
          if (row != null) {
            rows.put(key, row);
          }
        });
    return rows;
  }

  /** The key's remembered versions, oldest first. */
  public List<Version> history(String key) {
    Deque<Version> history = histories.get(key);
    return history == null ? List.of() : List.copyOf(history);
  }

  void watch(Consumer<Version> newWatcher) {
    watcher = watcher.andThen(newWatcher);
  }

  private static @Nullable ObjectNode rowAt(Deque<Version> history, long atMs) {
    for (var newestFirst = history.descendingIterator(); newestFirst.hasNext(); ) {
      Version version = newestFirst.next();
      if (version.atMs() <= atMs) {
        return version.row();
      }
    }
    return null;
  }

  private void append(Version version) {
    histories.computeIfAbsent(version.key(), key -> new ArrayDeque<>(2)).add(version);
    changes.add(version);
    watcher.accept(version);
    if (changes.size() > historyLimit) {
      forgetWhatPrecedes(changes.remove());
    }
  }

  private void forgetWhatPrecedes(Version oldest) {
    histories.computeIfPresent(
        oldest.key(),
        (key, history) -> {
          while (history.element().position() < oldest.position()) {
            history.remove();
          }
          return history.size() == 1 && oldest.row() == null ? null : history;
        });
  }
}
