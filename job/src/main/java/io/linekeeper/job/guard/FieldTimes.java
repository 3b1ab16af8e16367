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
  // The first entry is when all fields were last set. Each other is a time and a path's hash. Two
  // paths share a hash once in four million, and then count as set together.
  private static final int HASH_BITS = 22;
  private static final long HASH_MASK = (1L << HASH_BITS) - 1;

  /** Far more than a row has. Past it, as if a provider made up names, all count as set. */
  private static final int MAX_FIELDS = 1_024;

  private FieldTimes() {}

  /** For a row that a page has changed, of which only a page that is asked for later knows more. */
  static long[] setBy(Event.Begin scan, HeldRow row) {
    return allSetAt(Math.max(scan.at() - 1, row.heardAt()));
  }

  /** The row's times after a partial update that it has yet to take. */
  static long[] after(HeldRow row, Json update, long atMs) {
    int[] paths = FieldPaths.hashes(update);
    if (paths.length > MAX_FIELDS) {
      return allSetAt(Math.max(row.touchedAt, atMs));
    }
    long[] before = row.fieldTimes.length == 0 ? allSetAt(row.touchedAt) : row.fieldTimes;
    long[] times = Arrays.copyOf(before, before.length + paths.length);
    int used = before.length;
    int index = 0;
    for (int path : paths) {
      // Updates mostly name the same fields in the same order.
      index = has(times, index + 1, used, path) ? index + 1 : indexOf(times, used, path);
      used = Math.max(used, index + 1);
      times[index] = Math.max(times[index], atMs << HASH_BITS | (path & HASH_MASK));
    }
    return used > MAX_FIELDS ? allSetAt(Math.max(row.touchedAt, atMs)) : Arrays.copyOf(times, used);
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
    IntPredicate isRecent =
        path -> {
          int index = indexOf(times, times.length, path);
          return index < times.length && times[index] >>> HASH_BITS >= sinceMs;
        };
    Json update = FieldPaths.only(held, isRecent);
    for (String name : FieldPaths.only(scanned, isRecent).fields().keySet()) {
      // A provider's rules may drop a field that an update has cleared.
      update = held.get(name).isMissing() ? update.with(name, Json.NULL) : update;
    }
    return update;
  }

  private static long[] allSetAt(long atMs) {
    return new long[] {atMs};
  }

  private static int indexOf(long[] times, int used, int path) {
    int index = 1;
    while (index < used && !has(times, index, used, path)) {
      index++;
    }
    return index;
  }

  private static boolean has(long[] times, int index, int used, int path) {
    return index < used && ((times[index] ^ path) & HASH_MASK) == 0;
  }
}
