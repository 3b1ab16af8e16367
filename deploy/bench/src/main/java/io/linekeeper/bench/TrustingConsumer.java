package io.linekeeper.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.linekeeper.simulator.TrueTable.Version;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Follows the consumer's rule on one topic. It counts the provider's changes that it may use as
 * they arrive, and ends the run if it ever trusts a wrong row. It reads the records as JSON, with
 * none of the job's code, and may be used only where its history may.
 */
final class TrustingConsumer {
  /** A change that takes longer came by a replay or a repair, and is of no use "as it arrives". */
  static final long PROMPT_MS = 2_000;

  /** A change made just before {@code asOf} may still have been on its way to the job. */
  static final long IN_FLIGHT_MS = 2_000;

  /** A status's ten seconds and two of the simulator's heartbeats, whatever {@code asOf} claims. */
  static final long OLDEST_MS = 20_000;

  /**
   * A key's last record.
   *
   * @param envelope missing for a removal
   * @param reached the newest version that the key's records have shown
   * @param sound whether this record shows that version
   */
  private record Held(String key, JsonNode envelope, @Nullable Version reached, boolean sound) {}

  private record Arrival(Version change, JsonNode envelope) {}

  private final ProviderHistory history;
  private final UnaryOperator<String> scopeOfKey;
  private final Map<String, Held> table = new HashMap<>();
  private final List<Arrival> arrivals = new ArrayList<>();
  private final Set<String> unchecked = new HashSet<>();
  private JsonNode status = MissingNode.getInstance();
  private boolean statusChecked;
  private long fromMs = Long.MAX_VALUE;
  private long untilMs = Long.MAX_VALUE;
  private long arrived;
  private long usable;
  private long usableUnderLive;
  private long comparisons;

  /** A key with no row has no envelope to give its scope, so the caller tells it. */
  TrustingConsumer(ProviderHistory history, UnaryOperator<String> scopeOfKey) {
    this.history = history;
    this.scopeOfKey = scopeOfKey;
  }

  /** Counts the changes that the provider makes from the first time until before the second. */
  void count(long newFromMs, long newUntilMs) {
    fromMs = newFromMs;
    untilMs = newUntilMs;
  }

  void onStatus(JsonNode next) {
    status = next;
    statusChecked = false;
  }

  /** The envelope is missing for a removal. */
  void onRecord(String key, JsonNode envelope) {
    Held before = table.get(key);
    Version reached = before == null ? null : before.reached();
    Version shown = history.find(key, envelope.get("row"), reached);
    table.put(key, new Held(key, envelope, shown == null ? reached : shown, shown != null));
    unchecked.add(key);
    if (shown != null
        && !shown.equals(reached)
        && shown.atMs() >= fromMs
        && shown.atMs() < untilMs) {
      arrived++;
      arrivals.add(new Arrival(shown, envelope));
    }
  }

  /**
   * Judges what has arrived. Call it whenever the topic and the statuses are read to their ends.
   *
   * @param positions in the topic, by partition
   */
  void look(List<Long> positions, long nowMs) {
    JsonNode ends = status.path("endOffsets");
    if (IntStream.range(0, ends.size()).anyMatch(p -> positions.get(p) < ends.get(p).asLong())) {
      return;
    }
    if (nowMs <= status.path("validUntil").asLong()) {
      for (Arrival arrival : arrivals) {
        if (nowMs - arrival.change().atMs() <= PROMPT_MS && isUsable(arrival)) {
          usable++;
          usableUnderLive += isLive() ? 1 : 0;
        }
      }
      check(nowMs);
    }
    arrivals.clear();
  }

  Map<String, Double> figures() {
    double changes = (double) history.changes(fromMs, untilMs);
    if (changes == 0) {
      throw new InvalidRun("The provider made no change.");
    }
    return Map.of(
        "changes", changes,
        "arrived", arrived / changes,
        "usable", usable / changes,
        "usableUnderLive", usableUnderLive / changes,
        "comparisons", (double) comparisons);
  }

  private boolean isUsable(Arrival arrival) {
    String book = arrival.envelope().path("row").path("sportsbook").asText();
    return trusts(arrival.change().key(), arrival.envelope()) && !has("staleBooks", book);
  }

  /** That a key has no row is trusted only where no row can be missing. */
  private boolean trusts(String key, JsonNode envelope) {
    String scope =
        envelope.isMissingNode() ? scopeOfKey.apply(key) : envelope.path("scope").asText();
    boolean fresh =
        status.hasNonNull("freshSince")
            && envelope.hasNonNull("provenAt")
            && envelope.get("provenAt").asLong() >= status.get("freshSince").asLong();
    return !envelope.has("doubt") && (isLive() || has("liveScopes", scope) || fresh);
  }

  /** A new status vouches anew for every key, and an old one for those that have changed. */
  private void check(long nowMs) {
    if (!statusChecked) {
      statusChecked = true;
      unchecked.addAll(history.keys());
      unchecked.addAll(table.keySet());
    }
    long sinceMs = Math.max(status.path("asOf").asLong() - IN_FLIGHT_MS, nowMs - OLDEST_MS);
    for (String key : unchecked) {
      Held held = table.getOrDefault(key, new Held(key, MissingNode.getInstance(), null, false));
      if (trusts(key, held.envelope())) {
        comparisons++;
        String fault = fault(held, sinceMs);
        if (fault != null) {
          throw new InvalidRun(
              "A trusted row is wrong at %d: %s. Its envelope is %s, and the status %s"
                  .formatted(nowMs, fault, held.envelope(), status));
        }
      }
    }
    unchecked.clear();
  }

  private @Nullable String fault(Held held, long sinceMs) {
    JsonNode row = held.envelope().get("row");
    if (row != null && !held.sound()) {
      return held.key() + " went back, or was never so";
    }
    Version reached = held.reached();
    return held.sound() && reached != null && history.isNewest(reached)
        ? null
        : history.faultSince(held.key(), row, sinceMs);
  }

  private boolean isLive() {
    return status.path("state").asText().equals("live");
  }

  private boolean has(String list, String name) {
    return status.path(list).valueStream().anyMatch(entry -> entry.asText().equals(name));
  }
}
