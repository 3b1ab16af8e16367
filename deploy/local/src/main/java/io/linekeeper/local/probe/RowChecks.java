package io.linekeeper.local.probe;

import io.linekeeper.connectors.api.Assumptions.Subject;
import io.linekeeper.connectors.api.Change;
import io.linekeeper.connectors.api.DriftRules;
import io.linekeeper.connectors.api.Feed;
import io.linekeeper.connectors.api.Origin;
import io.linekeeper.connectors.api.RowRules;
import io.linekeeper.connectors.api.ScanRules;
import io.linekeeper.connectors.api.Scope;
import io.linekeeper.connectors.api.Version;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.schema.event.Event;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Judges one channel by its events, and compares each row from REST with the folded stream.
 *
 * <p>Say that rest-lag is 20 s, and a scan begins at 12:01:00. Its row agrees if the fold had that
 * row at any time since 12:00:40. It trails if it is older than what the stream had given by then.
 * Any other row is ahead of the stream, or shows a change that the stream lost. The guard tells
 * which, a few seconds later.
 */
final class RowChecks {
  /** Without versions, a page is known to trail only by showing a row that the fold once had. */
  private static final int OUTDATED_ROWS_KEPT = 4;

  /** Bounds the memory. A row that is busier than this is not compared. */
  private static final int MAX_ROWS_KEPT = 32;

  /** The fold's row from some time on; missing for a removal. */
  private record Folded(long atMs, Json row, boolean streamed) {}

  private final Map<String, List<Folded>> historyByKey = new HashMap<>();
  private final Map<String, Event.Begin> scanByScope = new HashMap<>();

  /** For the last row of each scope that REST had and the fold never had. */
  private final Map<String, Supplier<String>> differenceByScope = new HashMap<>();

  private final String channel;
  private final RowRules rules;
  private final long longestLagMs;
  private final Findings findings;
  private List<Scope> scopes = List.of();
  private String lastReject = "";
  private boolean streaming;
  private boolean hasReadRest;
  private long nowMs;

  RowChecks(Feed feed, String channel, Findings findings) {
    this.channel = channel;
    this.rules = feed.rules(channel);
    this.longestLagMs = feed.longestLagMs();
    this.findings = findings;
  }

  List<Scope> scopes() {
    return scopes;
  }

  boolean hasReadRest() {
    return hasReadRest;
  }

  /** Takes each of the source's events, before the guard does. */
  void onEvent(Event event) {
    nowMs = event.at();
    streaming = event instanceof Event.Rows rows && rows.origin() != Origin.REPAIR;
    if (event instanceof Event.Rows rows) {
      rows.batches().forEach(batch -> batch.forEach(this::onChange));
    } else if (event instanceof Event.Begin begin) {
      scanByScope.put(begin.scope(), begin);
    } else if (event instanceof Event.End end) {
      scanByScope.remove(end.scope());
    } else if (event instanceof Event.Scopes listed) {
      scopes = listed.scopes();
    } else if (event instanceof Event.Reject reject) {
      lastReject = channel + ": " + reject.detail() + " " + reject.sample();
      if (!reject.reason().equals(Event.Reject.DISCARDED)) {
        findings.of(Check.READABLE).broken(1, () -> lastReject);
      }
    } else if (event instanceof Event.Evidence evidence && evidence.count() > 0) {
      findings.of(Check.USABLE).broken(evidence.count(), () -> lastReject);
    } else if (event instanceof Event.Outcome outcome && !outcome.requestId().isEmpty()) {
      onOutcome(outcome);
    }
  }

  /** Takes what the guard publishes. */
  void onFolded(String key, Json row) {
    List<Folded> history = historyByKey.computeIfAbsent(key, unused -> new ArrayList<>());
    history.add(new Folded(nowMs, row, streaming));
    long neededFromMs =
        scanByScope.values().stream()
            .mapToLong(Event.Begin::asOf)
            .reduce(nowMs - 2 * longestLagMs, Math::min);
    while (history.size() > MAX_ROWS_KEPT
        || (history.size() > OUTDATED_ROWS_KEPT + 1
            && history.get(OUTDATED_ROWS_KEPT + 1).atMs() < neededFromMs)) {
      history.remove(0);
    }
  }

  /** Takes the guard's finding that a scan has corrected rows for the stream. */
  void onCorrected(Event.Evidence evidence) {
    Supplier<String> vague = () -> name(evidence.scope()) + ": a scan had to correct rows.";
    findings
        .of(Check.COMPLETE)
        .broken(evidence.count(), differenceByScope.getOrDefault(evidence.scope(), vague));
  }

  private void onOutcome(Event.Outcome outcome) {
    hasReadRest = true;

    String failure = outcome.failure();
    String scan = name(outcome.scope()) + ": the scan ";
    if (failure == null) {
      findings
          .of(Check.REST)
          .held(() -> scan + "took " + (outcome.at() - outcome.beganAt()) + " ms.");
    } else {
      Check check = outcome.trailed() ? Check.REST_LAG : Check.REST;
      findings.of(check).broken(1, () -> scan + "failed: " + failure + ".");
    }
  }

  private void onChange(Change change) {
    if (!change.kind().hasRow()) {
      return;
    }
    Json row = Json.trusted(change.body());
    Supplier<String> example = () -> channel + " " + change.key() + ": " + row;
    findings.row(streaming ? Subject.STREAMED_ROW : Subject.SCANNED_ROW, channel, row);
    findings.of(Check.READABLE).held(example);
    Event.Begin scan = scanByScope.get(change.scope());
    if (streaming) {
      findings.of(Check.USABLE).held(example);
      long madeAtMs = rules.madeAtMs(row);
      if (madeAtMs != Version.ABSENT) {
        findings
            .of(Check.CLOCK)
            .count(
                !new Version(Version.ABSENT, madeAtMs).isAheadOf(nowMs),
                () ->
                    "%s %s: made at %s, and heard at %s."
                        .formatted(
                            channel,
                            change.key(),
                            Instant.ofEpochMilli(madeAtMs),
                            Instant.ofEpochMilli(nowMs)));
      }
    } else if (scan != null) {
      compare(change.key(), row, scan);
    }
  }

  private void compare(String key, Json scanned, Event.Begin scan) {
    List<Folded> history = historyByKey.getOrDefault(key, List.of());
    int due = (int) history.stream().filter(folded -> folded.atMs() < scan.asOf()).count() - 1;
    List<Folded> agreeing =
        history.stream()
            .skip(Math.max(0, due))
            .filter(folded -> agrees(folded.row(), scanned))
            .toList();
    Folded held = due < 0 ? new Folded(0, Json.MISSING, false) : history.get(due);
    if (!agreeing.isEmpty()) {
      Supplier<String> example =
          () -> channel + " " + key + ": REST has the row that the stream gave.";
      if (agreeing.stream().anyMatch(Folded::streamed)) {
        findings.of(Check.COMPLETE).held(example);
      }
      if (held.streamed()) {
        findings.of(Check.REST_LAG).held(example);
      }
    } else if (held.streamed() && isOlder(scanned, held.row(), history.subList(0, due))) {
      long ageMs = scan.at() - held.atMs();
      findings
          .of(Check.REST_LAG)
          .broken(
              1,
              () ->
                  "%s %s: REST lacks a change that came %d ms ago: %s"
                      .formatted(channel, key, ageMs, difference(held.row(), scanned)));
    } else {
      differenceByScope.put(
          scan.scope(), () -> channel + " " + key + ": " + difference(held.row(), scanned));
    }
  }

  private boolean agrees(Json folded, Json scanned) {
    return !folded.isMissing()
        && !DriftRules.of(rules).isStreamed(folded, ScanRules.of(rules).reload(folded, scanned));
  }

  private boolean isOlder(Json scanned, Json held, List<Folded> outdated) {
    if (held.isMissing()) {
      return outdated.stream()
          .anyMatch(folded -> rules.removalsAreFinal() && agrees(folded.row(), scanned));
    }
    Version.Order order = rules.version(scanned).comparedTo(rules.version(held));
    return order == Version.Order.OLDER
        || rules.isStale(held, scanned)
        || (order == Version.Order.TIED
            && !rules.isStale(scanned, held)
            && outdated.stream().anyMatch(folded -> agrees(folded.row(), scanned)));
  }

  private String name(String scope) {
    return (channel + " " + scope).strip();
  }

  private static String difference(Json streamed, Json scanned) {
    if (streamed.isMissing()) {
      return "only REST has " + scanned;
    }
    return scanned.fields().entrySet().stream()
        .filter(
            field ->
                streamed.get(field.getKey()).hasValue()
                    && !streamed.get(field.getKey()).sameValue(field.getValue()))
        .map(
            field ->
                "%s is %s in REST and %s in the stream"
                    .formatted(field.getKey(), field.getValue(), streamed.get(field.getKey())))
        .collect(Collectors.joining("; "));
  }
}
