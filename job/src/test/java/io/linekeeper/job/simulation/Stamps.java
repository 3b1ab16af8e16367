package io.linekeeper.job.simulation;

/** Compares the times that rows are stamped with, to the second. Every run is in January 2027. */
final class Stamps {
  private static final int SECOND = "2027-01-01T00:00:00".length();

  private Stamps() {}

  /** Whether both are there, and the first is the later without being years ahead. */
  static boolean isLater(String stamp, String other) {
    return stamp.length() >= SECOND
        && other.length() >= SECOND
        && !isYearsAhead(stamp)
        && stamp.substring(0, SECOND).compareTo(other.substring(0, SECOND)) > 0;
  }

  static boolean isYearsAhead(String stamp) {
    return stamp.startsWith("203");
  }
}
