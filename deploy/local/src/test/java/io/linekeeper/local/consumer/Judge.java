package io.linekeeper.local.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.linekeeper.local.e2e.Mirror;
import io.linekeeper.simulator.SimulatedProvider;
import io.linekeeper.simulator.TrueTable.Version;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Keeps what consumers of one topic have held, and judges it by the provider's history and by the
 * statuses that a plain consumer has seen. It uses none of the client's code.
 */
final class Judge {
  /** A change made just before a status's {@code asOf} may still have been on its way. */
  private static final long IN_FLIGHT_MS = 2_000;

  /**
   * @param sinceMs only a status that was valid then, or is later, can have been its ground
   * @param complete whether it claimed that no row is missing
   */
  private record Look(String who, long sinceMs, Map<String, JsonNode> rows, boolean complete) {}

  private final Mirror mirror;
  private final List<Look> looks = new ArrayList<>();

  /** Used on the provider's thread. */
  private final Map<String, List<Version>> history = new HashMap<>();

  Judge(Mirror mirror) {
    this.mirror = mirror;
    mirror
        .feed()
        .provider()
        .run(
            (provider, nowMs) -> {
              provider
                  .table(mirror.channel())
                  .forEach((key, row) -> add(new Version(key, -1, 0, (ObjectNode) row)));
              provider.watch(
                  (channel, version) -> {
                    if (channel.equals(mirror.channel())) {
                      add(version);
                    }
                  });
            });
  }

  synchronized void note(String who, long sinceMs, Map<String, JsonNode> rows, boolean complete) {
    looks.add(new Look(who, sinceMs, rows, complete));
  }

  /** Whether the rows are exactly the provider's now. */
  boolean isWhole(Map<String, JsonNode> rows) {
    return faults(new Look("", 0, rows, true), Long.MAX_VALUE).isEmpty();
  }

  synchronized void assertNoRowWasWrong(Set<String> consumers) {
    List<JsonNode> statuses = mirror.statuses().stream().filter(Mirror::givesTrust).toList();
    Set<String> judged = new TreeSet<>();
    for (Look look : looks) {
      long asOfMs =
          statuses.stream()
              .filter(status -> status.path("validUntil").asLong() >= look.sinceMs())
              .mapToLong(Mirror::asOf)
              .min()
              .orElse(Long.MAX_VALUE);
      assertThat(faults(look, asOfMs - IN_FLIGHT_MS))
          .as("what %s held of %s at %d", look.who(), mirror.topic(), look.sinceMs())
          .isEmpty();
      if (!look.rows().isEmpty()) {
        judged.add(look.who());
      }
    }
    assertThat(judged).isEqualTo(consumers);
  }

  /** The keys whose rows, or whose absence, were not true at any time from the given one on. */
  private List<String> faults(Look look, long sinceMs) {
    return mirror
        .feed()
        .provider()
        .call(
            (provider, nowMs) -> {
              Set<String> keys = new TreeSet<>(look.rows().keySet());
              keys.addAll(look.complete() ? history.keySet() : Set.of());
              return keys.stream()
                  .filter(key -> !wasTrue(provider, key, look.rows().get(key), sinceMs))
                  .map(key -> key + " as " + look.rows().get(key))
                  .toList();
            });
  }

  private boolean wasTrue(SimulatedProvider provider, String key, JsonNode row, long sinceMs) {
    List<Version> versions = history.getOrDefault(key, List.of());
    for (int i = versions.size() - 1; i >= 0; i--) {
      ObjectNode truth = versions.get(i).row();
      if (provider.agree(mirror.channel(), truth, withTimestampOf(truth, row))) {
        return true;
      }
      if (versions.get(i).atMs() <= sinceMs) {
        return false;
      }
    }
    return row == null;
  }

  /** A SharpAPI row whose timestamp alone has moved is not published again. */
  private static JsonNode withTimestampOf(JsonNode truth, JsonNode row) {
    return truth != null && truth.has("timestamp") && row instanceof ObjectNode held
        ? held.deepCopy().set("timestamp", truth.get("timestamp"))
        : row;
  }

  private void add(Version version) {
    history.computeIfAbsent(version.key(), key -> new ArrayList<>()).add(version);
  }
}
