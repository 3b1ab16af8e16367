package io.linekeeper.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.linekeeper.simulator.SimulatedProvider;
import io.linekeeper.simulator.TrueTable.Version;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Every version that one channel of a simulated provider has had; the simulator itself forgets old
 * ones. Like its provider, it may be used only on the provider's thread. A null row is a removal.
 */
final class ProviderHistory {
  private final SimulatedProvider provider;
  private final String channel;
  private final Map<String, List<Version>> versions = new HashMap<>();

  ProviderHistory(SimulatedProvider provider, String channel) {
    this.provider = provider;
    this.channel = channel;
    provider
        .table(channel)
        .forEach((key, row) -> add(new Version(key, -1, Long.MIN_VALUE, (ObjectNode) row)));
    provider.watch(
        (changed, version) -> {
          if (changed.equals(channel)) {
            add(version);
          }
        });
  }

  Set<String> keys() {
    return versions.keySet();
  }

  /** How many changes were made from the first time until before the second. */
  long changes(long fromMs, long untilMs) {
    return versions.values().stream()
        .flatMap(List::stream)
        .filter(version -> version.atMs() >= fromMs && version.atMs() < untilMs)
        .count();
  }

  /**
   * The first version after the given one that the row stands for, or else the given one if it
   * does, or else null.
   */
  @Nullable Version find(String key, @Nullable JsonNode row, @Nullable Version reached) {
    for (Version version : versions.getOrDefault(key, List.of())) {
      if ((reached == null || version.position() > reached.position()) && agrees(version, row)) {
        return version;
      }
    }
    return reached != null && agrees(reached, row) ? reached : null;
  }

  boolean isNewest(Version version) {
    List<Version> all = versions.getOrDefault(version.key(), List.of());
    return all.get(all.size() - 1).position() == version.position();
  }

  /**
   * Null if the row was the provider's at some moment from the given time on, or is one that no
   * client could have repaired. Otherwise a sentence that says how it is wrong.
   */
  @Nullable String faultSince(String key, @Nullable JsonNode row, long sinceMs) {
    List<Version> all = versions.getOrDefault(key, List.of());
    for (int i = all.size() - 1; i >= 0; i--) {
      Version version = all.get(i);
      if (agrees(version, row)) {
        return null;
      }
      if (version.atMs() <= sinceMs) {
        return difference(key, version.row(), row);
      }
    }
    return difference(key, null, row);
  }

  private @Nullable String difference(
      String key, @Nullable JsonNode truth, @Nullable JsonNode row) {
    List<String> differences = provider.differences(channel, table(key, truth), table(key, row));
    return differences.isEmpty() ? null : differences.get(0);
  }

  private boolean agrees(Version version, @Nullable JsonNode row) {
    return provider.agree(channel, version.row(), row);
  }

  /** A row that is put again as it was is no change. */
  private void add(Version version) {
    List<Version> all = versions.computeIfAbsent(version.key(), key -> new ArrayList<>());
    if (all.isEmpty() || !Objects.equals(all.get(all.size() - 1).row(), version.row())) {
      all.add(version);
    }
  }

  private static Map<String, JsonNode> table(String key, @Nullable JsonNode row) {
    return row == null ? Map.of() : Map.of(key, row);
  }
}
