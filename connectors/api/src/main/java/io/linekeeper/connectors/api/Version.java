package io.linekeeper.connectors.api;

/**
 * Where a row stands in its key's history, by up to two clocks that the provider gives.
 *
 * @param sequence a number that only grows for this key, or {@link #ABSENT}
 * @param modifiedMs when the provider last changed the row, or {@link #ABSENT}
 */
public record Version(long sequence, long modifiedMs) {
  public static final long ABSENT = Long.MIN_VALUE;
  public static final Version NONE = new Version(ABSENT, ABSENT);

  private static final long CLOCK_MARGIN_MS = 5_000;

  /** How one version stands to another. */
  public enum Order {
    OLDER,
    /** Equal, or not comparable. The rows may still differ. */
    TIED,
    NEWER,
    /** Newer by one clock and older by the other. */
    CONFLICTING
  }

  public Order comparedTo(Version held) {
    int bySequence = compare(sequence, held.sequence);
    int byTime = compare(modifiedMs, held.modifiedMs);
    if (bySequence * byTime < 0) {
      return Order.CONFLICTING;
    }
    int sum = bySequence + byTime;
    return sum == 0 ? Order.TIED : sum < 0 ? Order.OLDER : Order.NEWER;
  }

  /** Whether no clock of this version is behind the other's. */
  public boolean hasReached(Version other) {
    Order order = comparedTo(other);
    return order == Order.TIED || order == Order.NEWER;
  }

  /** Whether its time lies further ahead than a provider's clock can be of ours. */
  public boolean isAheadOf(long nowMs) {
    return modifiedMs > nowMs + CLOCK_MARGIN_MS;
  }

  /** The highest reading of each clock, so that a row without one does not erase the guard. */
  public Version highest(Version other) {
    return other.equals(NONE)
        ? this
        : new Version(Math.max(sequence, other.sequence), Math.max(modifiedMs, other.modifiedMs));
  }

  private static int compare(long a, long b) {
    return a == ABSENT || b == ABSENT ? 0 : Long.signum(Long.compare(a, b));
  }
}
