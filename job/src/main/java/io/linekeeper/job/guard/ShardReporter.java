package io.linekeeper.job.guard;

import io.linekeeper.connectors.api.GapReason;
import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.schema.event.Event;
import io.linekeeper.schema.state.Doubt;
import io.linekeeper.schema.state.HeldRow;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Collects the gaps, requests for scans and evidence that one event reveals in a shard, and sends
 * each kind to the supervisor once.
 */
final class ShardReporter {
  /** Every shard keeps its own samples. */
  private static final long SAMPLE_EVERY_MS = 10 * 60_000;

  private static final int SAMPLE_BYTES = 16 << 10;

  private final TopicId topic;
  private final GuardOutput output;
  private final RowPublisher publisher;
  private final Map<List<Object>, Event> found = new LinkedHashMap<>();

  /** By key, since when. Most doubts end with the key's next frame, and need no scan. */
  private final Map<String, Long> youngDoubts = new LinkedHashMap<>();

  private long at;
  private long sampleAt;

  ShardReporter(TopicId topic, GuardOutput output, RowPublisher publisher) {
    this.topic = topic;
    this.output = output;
    this.publisher = publisher;
  }

  void begin(long eventAt) {
    at = eventAt;
  }

  void gap(String scope, GapReason reason, String detail) {
    found.putIfAbsent(
        List.of(scope, reason), new Event.Gap(topic, at, scope, reason, detail, at, true));
  }

  void keysDiffer(String scope, String key) {
    gap(
        scope,
        GapReason.KEYS_DIFFER,
        "REST and the stream disagree on whether " + key + " exists.");
  }

  /** Asks for a scan of the scope, which stays live meanwhile. */
  void chore(String scope) {
    found.putIfAbsent(List.of(scope), new Event.Chore(topic, at, scope));
  }

  /**
   * Asks for the scan that settles a key in doubt. A published price carries its own {@code doubt}
   * field, so its scope stays live. Any other key opens a gap, which lasts until a scan reflects
   * the given time.
   */
  void doubt(String key, HeldRow row, long untilMs) {
    if (publisher.showsEveryDoubt(row)) {
      if (row.doubt() == Doubt.OLDER_PAGE) {
        // No frame is on its way for a doubt that a page has raised.
        chore(row.scope);
      } else {
        youngDoubts.putIfAbsent(key, at);
      }
    } else {
      String detail = "It is not certain which version of " + key + " is the newest.";
      found.merge(
          List.of(row.scope, GapReason.VERSION_CONFLICT),
          new Event.Gap(topic, at, row.scope, GapReason.VERSION_CONFLICT, detail, untilMs, false),
          (known, next) -> ((Event.Gap) known).until() < untilMs ? next : known);
    }
  }

  /** Asks for a scan for each price that the stream has had time to settle, and has not. */
  void ageDoubts(Map<String, String> scopeByDoubtedKey) {
    for (Iterator<Map.Entry<String, Long>> each = youngDoubts.entrySet().iterator();
        each.hasNext(); ) {
      Map.Entry<String, Long> doubt = each.next();
      if (at - doubt.getValue() < Event.Evidence.STREAM_DELAY_MS) {
        return;
      }
      String scope = scopeByDoubtedKey.get(doubt.getKey());
      if (scope != null) {
        chore(scope);
      }
      each.remove();
    }
  }

  void unmatchedRemoval(String key, String scope) {
    evidence(Event.Evidence.Kind.DISCARDED, scope, at);
    if (at >= sampleAt) {
      sampleAt = at + SAMPLE_EVERY_MS;
      publisher.reject(
          new Event.Reject(
              topic, at, Event.Reject.DISCARDED, "A removal names a key that has no row.", key));
    }
  }

  void sharedId(String key, Json one, Json other) {
    String detail = "Two different rows have the id " + key + ". The topic has one, in doubt.";
    String both = Json.array(List.of(one, other)).slice().prefix(SAMPLE_BYTES).toString();
    publisher.reject(new Event.Reject(topic, at, Doubt.SHARED_ID.word, detail, both));
  }

  void ruleFailed(String key, String failure) {
    String detail = "A rule of the provider has failed on this row: " + failure;
    publisher.reject(new Event.Reject(topic, at, "unreadable", detail, key));
  }

  void evidence(Event.Evidence.Kind kind, String scope, long seenAt) {
    found.compute(
        List.of(scope, kind, seenAt),
        (unused, known) ->
            new Event.Evidence(
                topic,
                seenAt,
                scope,
                kind,
                known instanceof Event.Evidence before ? before.count() + 1 : 1));
  }

  void report() {
    found.values().forEach(output::report);
    found.clear();
  }
}
