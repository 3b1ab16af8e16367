package io.linekeeper.connectors.providers.sharpapi;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * How many odds each event has, so that a table too large for one audit is read a few events at a
 * time. It is kept in the session's memo, because a resumed stream brings no snapshot to count.
 */
final class OddsAuditRotation {
  /** Keeps a request's URL under 4 KB. */
  private static final int MAX_EVENTS_PER_AUDIT = 60;

  /** Well over what the whole of SharpAPI lists. */
  private static final int MAX_EVENTS = 20_000;

  /** An id that a request's list of events, and a line of the memo, can carry. */
  private static final Pattern USABLE = Pattern.compile("[^,\\p{Cntrl}]{1,128}");

  private static final int MAX_IN_PLAY = 5;

  /** Stands for every event that cannot be asked for. */
  private static final String OTHERS = "";

  private final Map<String, Long> rowsByEvent = new HashMap<>();

  /** The events that were last seen in play, the latest last. Not stored. */
  private final Set<String> inPlay = new LinkedHashSet<>();

  private boolean counted;
  private String lastAudited;

  OddsAuditRotation(String memo) {
    List<String> lines = memo.lines().toList();
    counted = !lines.isEmpty();
    lastAudited = counted ? lines.get(0) : "";
    lines.stream()
        .skip(1)
        .map(line -> line.split(" ", 2))
        .forEach(entry -> rowsByEvent.put(entry[1], Long.valueOf(entry[0])));
  }

  /** A line with the last event that was audited, then one with each event's count and id. */
  String memo() {
    StringBuilder memo = new StringBuilder(lastAudited).append('\n');
    new TreeMap<>(rowsByEvent)
        .forEach((event, rows) -> memo.append(rows).append(' ').append(event).append('\n'));
    return memo.toString();
  }

  /** A snapshot of the odds begins. */
  void clear() {
    rowsByEvent.clear();
    counted = true;
  }

  /** Counts a row of a snapshot. */
  void count(String event) {
    rowsByEvent.merge(entryFor(event), 1L, Long::sum);
  }

  /** Notes an event that may have been listed since the last snapshot. */
  void heard(String event) {
    rowsByEvent.putIfAbsent(entryFor(event), 1L);
  }

  /** A stream that has stopped shows first where prices move, so such events are in every audit. */
  void inPlay(String event) {
    if (inPlay.add(event) && inPlay.size() > MAX_IN_PLAY) {
      inPlay.remove(inPlay.iterator().next());
    }
  }

  /** False until a snapshot or a scan has shown the table's size. */
  boolean isCounted() {
    return counted;
  }

  long rows() {
    return rowsByEvent.values().stream().mapToLong(Long::longValue).sum();
  }

  /** A few events in play and then the next in turn, as many as have about this many rows. */
  List<String> next(long maxRows) {
    NavigableMap<String, Long> sorted = new TreeMap<>(rowsByEvent);
    String from = sorted.higherKey(lastAudited) == null ? OTHERS : lastAudited;
    List<String> events = new ArrayList<>();
    long taken = 0;
    for (String event : inPlay) {
      Long rows = event.equals(OTHERS) ? null : rowsByEvent.get(event);
      if (rows != null && taken + rows <= maxRows / 4) {
        taken += rows;
        events.add(event);
      }
    }
    boolean first = true;
    for (Map.Entry<String, Long> event : sorted.tailMap(from, false).entrySet()) {
      // The next audit starts after the last event of the list, so that must be one in turn.
      taken += events.remove(event.getKey()) ? 0 : event.getValue();
      if (events.size() == MAX_EVENTS_PER_AUDIT || (taken > maxRows && !first)) {
        break;
      }
      events.add(event.getKey());
      first = false;
    }
    return events;
  }

  /**
   * Takes a scan's counts, and moves on to the events after its own.
   *
   * @param events those that it asked for; empty for all
   * @param whole false if it stopped before its last page
   */
  void scanned(List<String> events, Map<String, Long> found, boolean whole) {
    counted = true;
    lastAudited = events.isEmpty() ? lastAudited : events.get(events.size() - 1);
    if (whole) {
      // An event may be too new for REST, so it leaves only when a second scan lacks it too.
      for (String event : events.isEmpty() ? List.copyOf(rowsByEvent.keySet()) : events) {
        rowsByEvent.computeIfPresent(event, (same, rows) -> rows == 0 ? null : 0L);
      }
    }
    found.forEach((event, rows) -> rowsByEvent.merge(entryFor(event), rows, Math::max));
  }

  private String entryFor(String event) {
    return rowsByEvent.containsKey(event)
            || (rowsByEvent.size() < MAX_EVENTS && USABLE.matcher(event).matches())
        ? event
        : OTHERS;
  }
}
