package io.linekeeper.client.prices;

import org.jspecify.annotations.Nullable;

/**
 * Lets prices share their equal immutable values, which would otherwise take as much memory as the
 * rows. A value pushes out the one in its slot, so the interner's own size is fixed.
 */
final class Interner {
  private static final int BITS = 16;

  private final Object[] slots = new Object[1 << BITS];

  @SuppressWarnings("unchecked") // A value equals only one of its own class.
  <T> T of(T value) {
    int slot = (value.hashCode() * 0x9E3779B9) >>> (Integer.SIZE - BITS);
    if (!value.equals(slots[slot])) {
      slots[slot] = value;
    }
    return (T) slots[slot];
  }

  <T> @Nullable T orNull(@Nullable T value) {
    return value == null ? null : of(value);
  }
}
