package io.linekeeper.job.guard;

import io.linekeeper.connectors.api.json.FieldPaths;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.schema.event.Event;
import io.linekeeper.schema.state.HeldRow;
import java.util.Arrays;
import java.util.function.IntPredicate;

/**
 * Keeps {@link HeldRow#fieldTimes}, so that a page can be compared with a row that partial updates
 * never leave alone.
 *
 * <p>Say that a suspension is lost at 12:00:00, and that updates of the price alone follow every 5
 * s. A page that knows of 12:00:30 may have an old price, but nothing has set the flag since then,
 * so its flag is right.
 */
final class FieldTimes {
  // The first entry is when all fields were last set. The others are sorted, and each is 22 bits of
  // a path's hash and a time. Two paths share a hash once in four million, and then count as one.
  private static final int TIME_BITS = 42;
  private static final long TIME_MASK = (1L << TIME_BITS) - 1;

  /** Far more than a row has. Past it, as if a provider made up names, all count as set. */
  private static final int MAX_FIELDS = 16_384;

  private FieldTimes() {}

  /** For a row that a page has changed, of which only a page that is asked for later knows more. */
  static long[] setBy(Event.Begin scan, HeldRow row) {
    return allSetAt(Math.max(scan.askedAt() - 1, row.heardAt()));
  }

  /** The row's times after a partial update that it has yet to take. */
  static long[] after(HeldRow row, Json update, long atMs) {
    long[] before = row.fieldTimes.length == 0 ? allSetAt(row.touchedAt) : row.fieldTimes;
    return update.isObject()
        ? with(before, FieldPaths.hashes(update), atMs)
        : allSetAt(Math.max(row.touchedAt, atMs));
  }

  /** For a row that is about to be a page's, with the stream's updates laid over it. */
  static long[] laidOver(Event.Begin scan, HeldRow row, Json updates) {
    long[] times = Arrays.copyOf(row.fieldTimes, Math.max(1, row.fieldTimes.length));
    times[0] = scan.askedAt() - 1;
    int[] untimed =
        Arrays.stream(FieldPaths.hashes(updates))
            .filter(path -> !isSetSince(0, times, path))
            .toArray();
    return with(times, untimed, row.heardAt());
  }

  private static long[] with(long[] before, int[] paths, long atMs) {
    long[] times = Arrays.copyOf(before, before.length + paths.length);
    for (int i = 0; i < paths.length; i++) {
      times[before.length + i] = entry(paths[i], atMs);
    }
    Arrays.sort(times, 1, times.length);
    int used = 1;
    for (int i = 1; i < times.length; i++) {
      if (i == times.length - 1 || !isOfSamePath(times[i], times[i + 1])) {
        times[used++] = times[i];
      }
    }
    return used > MAX_FIELDS ? allSetAt(Math.max(before[0], atMs)) : Arrays.copyOf(times, used);
  }

  /**
   * One update that sets all that the stream has set since a time, to lay over a page's row. It is
   * missing if that may be every field.
   */
  static Json setSince(long sinceMs, HeldRow row, Json held, Json scanned) {
    long[] times = row.fieldTimes;
    if (times.length == 0 || times[0] >= sinceMs) {
      return Json.MISSING;
    }
    IntPredicate isRecent = path -> isSetSince(sinceMs, times, path);
    Json update = FieldPaths.only(held, isRecent);
    for (String name : FieldPaths.only(scanned, isRecent).fields().keySet()) {
      // A provider's rules may drop a field that an update has cleared.
      update = held.get(name).isMissing() ? update.with(name, Json.NULL) : update;
    }
    return update;
  }

  private static boolean isSetSince(long sinceMs, long[] times, int path) {
    long earliest = entry(path, sinceMs);
    int index = Arrays.binarySearch(times, 1, times.length, earliest);
    return index >= 0 || (~index < times.length && isOfSamePath(times[~index], earliest));
  }

  private static long[] allSetAt(long atMs) {
    return new long[] {atMs};
  }

  private static long entry(int path, long atMs) {
    return (long) path << TIME_BITS | (atMs & TIME_MASK);
  }

  private static boolean isOfSamePath(long one, long other) {
    return (one ^ other) >>> TIME_BITS == 0;
  }
}
