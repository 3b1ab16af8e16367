package io.linekeeper.local.board;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;

/** The newest few of items that come from several partitions, and so in no common order. */
final class Latest<T> {
  static final int KEPT = 40;

  private final List<T> items = new ArrayList<>();
  private final Comparator<T> newestFirst;

  Latest(Comparator<T> oldestFirst) {
    this.newestFirst = oldestFirst.reversed();
  }

  void add(T item) {
    // Of equals, the one that came last is the newest.
    items.add(0, item);
    items.sort(newestFirst);
    if (items.size() > KEPT) {
      items.remove(KEPT);
    }
  }

  void removeIf(Predicate<T> gone) {
    items.removeIf(gone);
  }

  List<T> newestFirst() {
    return List.copyOf(items);
  }
}
