package io.linekeeper.job.simulation;

/** Compares the times that rows are stamped with, to the second. */
final class Stamps {
  private static final int YEAR = "2027".length();
  private static final int SECOND = "2027-01-01T00:00:00".length();

  private Stamps() {}

  /** Whether the second is later than the first, and neither is absent or years off. */
  static boolean isOrdinaryStep(String earlier, String later) {
    return earlier.length() >= SECOND
        && later.length() >= SECOND
        && earlier.regionMatches(0, later, 0, YEAR)
        && earlier.substring(0, SECOND).compareTo(later.substring(0, SECOND)) < 0;
  }
}
