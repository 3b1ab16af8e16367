package io.linekeeper.connectors.sharpapi;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * How many odds each event has, so that a table too large for one audit is read a few events at a
 * time.
 */
final class AuditRotation {
  /** Keeps a request's URL under 4 KB. */
  private static final int MAX_EVENTS_PER_AUDIT = 60;

  /** Ten times what the whole of SharpAPI lists. */
  private static final int MAX_EVENTS = 100_000;

  private static final int MAX_ID_CHARS = 200;

  private final NavigableMap<String, Integer> rowsByEvent = new TreeMap<>();
  private long rows;
  private String lastAudited = "";

  /** A snapshot of the odds begins. */
  void clear() {
    rowsByEvent.clear();
    rows = 0;
  }

  /** Counts a row of a snapshot, or of an audit that has found the table too large. */
  void count(String event) {
    rows++;
    if (isUsable(event)) {
      rowsByEvent.merge(event, 1, Integer::sum);
    }
  }

  /** Notes an event that may have been listed since the last snapshot. */
  void heard(String event) {
    if (isUsable(event)) {
      rowsByEvent.putIfAbsent(event, 1);
    }
  }

  /** Zero if the size is not known. */
  long rows() {
    return rows;
  }

  /** The next events in turn, as many as have about this many rows. */
  List<String> next(long maxRows) {
    List<String> events = new ArrayList<>();
    long taken = 0;
    String from = rowsByEvent.higherKey(lastAudited) == null ? "" : lastAudited;
    for (Map.Entry<String, Integer> event : rowsByEvent.tailMap(from, false).entrySet()) {
      taken += event.getValue();
      if (events.size() == MAX_EVENTS_PER_AUDIT || (taken > maxRows && !events.isEmpty())) {
        break;
      }
      events.add(event.getKey());
      lastAudited = event.getKey();
    }
    return events;
  }

  private boolean isUsable(String event) {
    return !event.isEmpty()
        && event.length() <= MAX_ID_CHARS
        && event.indexOf(',') < 0
        && rowsByEvent.size() < MAX_EVENTS;
  }
}
