package io.linekeeper.local.e2e;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.linekeeper.local.e2e.Watcher.Seen;
import io.linekeeper.simulator.Json;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * What a consumer holds of one topic at one time, by the manual's rule and none of the job's code.
 *
 * @param envelopes by key
 * @param trusted the keys
 */
record Moment(String state, Map<String, String> envelopes, Set<String> trusted) {
  /** For a consumer that has read exactly these records, and whose clock shows this time. */
  static Moment of(List<Seen> rows, List<Seen> statuses, long nowMs) {
    Map<String, String> envelopes = new TreeMap<>();
    rows.forEach(row -> envelopes.compute(row.key(), (key, old) -> row.value()));
    JsonNode status =
        statuses.isEmpty()
            ? MissingNode.getInstance()
            : Json.parse(statuses.get(statuses.size() - 1).value());
    if (nowMs > status.path("validUntil").asLong()) {
      return new Moment("expired", envelopes, Set.of());
    }
    Set<String> trusted = new TreeSet<>(envelopes.keySet());
    trusted.removeIf(key -> !trusts(status, Json.parse(envelopes.get(key))));
    return new Moment(status.path("state").asText(), envelopes, trusted);
  }

  /** For one that has read all that was written by this time. */
  static Moment at(List<Seen> rows, List<Seen> statuses, long atMs) {
    return of(upTo(rows, atMs), upTo(statuses, atMs), atMs);
  }

  static List<Seen> upTo(List<Seen> records, long atMs) {
    return records.stream().filter(record -> record.timestamp() <= atMs).toList();
  }

  private static boolean trusts(JsonNode status, JsonNode envelope) {
    return Mirror.isLive(status)
        || status.path("liveScopes").valueStream().anyMatch(envelope.path("scope")::equals)
        || (status.hasNonNull("freshSince")
            && envelope.path("provenAt").asLong() >= status.get("freshSince").asLong());
  }
}
