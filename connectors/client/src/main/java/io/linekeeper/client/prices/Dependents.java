package io.linekeeper.client.prices;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Which rows have looked up which. Thousands of lines look up the same event, teams and book, so
 * they are filed as one group, which costs each of them one entry and not four.
 *
 * @param <T> a row
 */
final class Dependents<T> {
  /** A row that was asked for, whether or not it was there. */
  record Lookup(String topic, String key) {}

  /** The rows that made the same lookups. */
  static final class Group<T> {
    private final List<Lookup> lookups;
    private final Set<T> rows = new HashSet<>();

    private Group(List<Lookup> lookups) {
      this.lookups = lookups;
    }
  }

  private final Map<List<Lookup>, Group<T>> groups = new HashMap<>();
  private final Map<Lookup, Set<Group<T>>> byLookup = new HashMap<>();

  /** The group of the rows that have looked nothing up, which are not filed. */
  final Group<T> none = new Group<>(List.of());

  Group<T> move(T row, Group<T> from, List<Lookup> lookups) {
    if (from.lookups.equals(lookups)) {
      return from;
    }
    if (from.rows.remove(row) && from.rows.isEmpty()) {
      groups.remove(from.lookups);
      for (Lookup lookup : from.lookups) {
        byLookup.computeIfPresent(
            lookup, (key, users) -> users.remove(from) && users.isEmpty() ? null : users);
      }
    }
    if (lookups.isEmpty()) {
      return none;
    }
    Group<T> group = groups.computeIfAbsent(List.copyOf(lookups), Group::new);
    if (group.rows.isEmpty()) {
      lookups.forEach(
          lookup -> byLookup.computeIfAbsent(lookup, key -> new HashSet<>()).add(group));
    }
    group.rows.add(row);
    return group;
  }

  List<T> of(Lookup lookup) {
    Set<Group<T>> users = byLookup.get(lookup);
    return users == null
        ? List.of()
        : users.stream().flatMap(group -> group.rows.stream()).toList();
  }
}
