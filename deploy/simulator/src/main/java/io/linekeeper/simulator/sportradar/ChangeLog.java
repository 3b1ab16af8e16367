package io.linekeeper.simulator.sportradar;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.linekeeper.simulator.Json;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;

/** When each game's results changed, to the second. */
final class ChangeLog {
  private static final long KEPT_MS = Duration.ofDays(8).toMillis();

  private final Map<String, NavigableSet<Long>> changedAtMs = new LinkedHashMap<>();

  /** When the log's day begins, which is at an hour of UTC that depends on the league. */
  static long startMs(League league, LocalDate day) {
    int hour = league == League.MLB ? 10 : league == League.UFL ? 4 : 5;
    return day.atTime(hour, 0).toInstant(ZoneOffset.UTC).toEpochMilli();
  }

  void add(String gameId, long nowMs) {
    NavigableSet<Long> times = changedAtMs.computeIfAbsent(gameId, unused -> new TreeSet<>());
    times.add(nowMs - nowMs % 1_000);
    times.headSet(nowMs - KEPT_MS).clear();
  }

  /** These games' entries for the day, as they stood at that time. */
  List<ObjectNode> results(Collection<String> gameIds, League league, LocalDate day, long atMs) {
    long endMs = Math.min(atMs, startMs(league, day.plusDays(1)) - 1);
    List<ObjectNode> results = new ArrayList<>();
    changedAtMs.forEach(
        (gameId, times) -> {
          Long lastMs = times.floor(endMs);
          if (gameIds.contains(gameId) && lastMs != null && lastMs >= startMs(league, day)) {
            results.add(
                Json.object().put("id", gameId).put("last_modified", Invent.timestamp(lastMs)));
          }
        });
    return results;
  }
}
