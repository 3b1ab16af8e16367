package io.linekeeper.client;

import org.jspecify.annotations.Nullable;

/**
 * Is told each change to what may be relied on. Calls never overlap, though they come from more
 * than one thread. Return quickly: nothing is read or withdrawn during a call. A call that throws
 * closes the view, which then withdraws everything.
 *
 * @param <T> a row or a price
 */
@FunctionalInterface
public interface Listener<T> {
  /**
   * Takes one change.
   *
   * @param before what this listener was last given for the key; null if it holds nothing for it
   * @param after null if the value was removed, has lost trust or has lapsed: stop relying on it
   */
  void onChange(@Nullable T before, @Nullable T after);

  /**
   * Takes a change of a topic's trust: before the withdrawals that it causes, and otherwise after
   * the values that it brings. A mere renewal is no change.
   */
  default void onTrust(Trust trust) {}

  /** Ends each run of other calls, which is the moment to flush or to decide. */
  default void onBatchEnd() {}
}
