package io.linekeeper.job.supervisor;

import io.linekeeper.connectors.api.GapReason;
import io.linekeeper.connectors.api.RepairRequest;
import io.linekeeper.connectors.api.Scope;
import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.connectors.source.connection.Counters;
import io.linekeeper.schema.event.Event;
import io.linekeeper.schema.state.ScopeState;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One topic's scopes. It hands each gap and outcome to the scopes that it concerns, and gathers
 * their repair requests.
 */
final class TopicProof {
  /** Inactive scopes can be hundreds, and their requests would only queue up at the source. */
  private static final int MAX_WAITING_INACTIVE = 8;

  /** Any write makes a checkpoint flush a memtable, so a time that always moves is kept coarse. */
  private static final long INTACT_STEP_MS = 60_000;

  private final TopicId topic;
  private final SortedMap<String, ScopeState> states;
  private final Counters counters;

  /** Empty until the source has listed them. The active ones come first. */
  private Map<String, ScopeProof> scopes = Map.of();

  private int requests;

  /** Also read by the metrics' thread. */
  private volatile long lastRepairMs;

  TopicProof(TopicId topic, SortedMap<String, ScopeState> states, Counters counters) {
    this.topic = topic;
    this.states = states;
    this.counters = counters;
  }

  Collection<ScopeProof> scopes() {
    return scopes.values();
  }

  /** The scope of this name, or all of them for {@link Scope#WHOLE}. */
  List<ScopeProof> named(String scope) {
    return scope.equals(Scope.WHOLE)
        ? List.copyOf(scopes.values())
        : Stream.ofNullable(scopes.get(scope)).toList();
  }

  @Nullable ScopeProof scope(String name) {
    return scopes.get(name);
  }

  void list(Event.Scopes listing, long now) {
    ScopeState whole = states.get(Scope.WHOLE);
    ScopeProof list = scopes.get(Scope.WHOLE);
    boolean inherits =
        listing.scopes().stream().anyMatch(scope -> scope.name().equals(Scope.WHOLE));
    Map<String, ScopeProof> listed = new LinkedHashMap<>();
    for (Scope scope :
        listing.scopes().stream().sorted(Comparator.comparing(any -> !any.active())).toList()) {
      ScopeProof proof = scopes.get(scope.name());
      if (proof == null) {
        boolean known = states.containsKey(scope.name());
        ScopeState state = states.computeIfAbsent(scope.name(), unused -> new ScopeState());
        if (whole != null && whole.hasGap() && !scope.name().equals(Scope.WHOLE)) {
          whole.gapReasons.forEach(
              reason ->
                  ScopeProof.addGap(
                      state,
                      new Event.Gap(
                          topic,
                          now,
                          scope.name(),
                          reason,
                          whole.gapDetail,
                          whole.gapUntil,
                          true)));
        } else if (!known && !inherits) {
          ScopeProof.addGap(
              state,
              new Event.Gap(
                  topic, now, scope.name(), GapReason.CONNECT, GapReason.LOADING, now, true));
        }
        proof = new ScopeProof(scope, state, now);
        if (list != null) {
          proof.inherit(list);
        }
      }
      proof.relist(scope);
      listed.put(scope.name(), proof);
    }
    scopes = listed;
    states.keySet().retainAll(listed.keySet());
  }

  void gap(Event.Gap gap, long now) {
    if (scopes.isEmpty()) {
      // Read-back comes before the listing, which passes this on to every scope.
      ScopeProof.addGap(states.computeIfAbsent(Scope.WHOLE, unused -> new ScopeState()), gap);
    }
    boolean opened = scopes.isEmpty();
    for (ScopeProof scope : named(gap.scope())) {
      opened |= scope.gap(gap, now);
    }
    ScopeProof list = scopes.get(Scope.WHOLE);
    if (list != null && !scopes.containsKey(gap.scope())) {
      // A scope's first rows come before its listing, in which it inherits this gap.
      opened |= list.gap(gap, now);
    }
    if (opened) {
      counters.add("gaps", gap.reason().word());
    }
  }

  void chore(Event.Chore chore) {
    ScopeProof scope = scopes.get(chore.scope());
    if (scope != null) {
      scope.state.choreAt = Math.max(scope.state.choreAt, chore.at());
    }
  }

  /** Returns the scope if the outcome was that of an audit which succeeded, and otherwise null. */
  @Nullable ScopeProof outcome(Event.Outcome outcome, long now) {
    ScopeProof scope = scopes.get(outcome.scope());
    if (scope == null) {
      return null;
    }
    boolean hadGap = scope.state.hasGap();
    if (!scope.outcome(outcome, now)) {
      return null;
    }
    if (hadGap || !outcome.requestId().isEmpty()) {
      counters.add("repairs", outcome.failure() == null ? "complete" : "failed");
      lastRepairMs = outcome.at() - outcome.beganAt();
    }
    return hadGap || outcome.failure() != null ? null : scope;
  }

  /** The connection has ended, and every scan with it. */
  void cancelRequests() {
    scopes.values().forEach(ScopeProof::cancelRequest);
  }

  void request(long now, Consumer<RepairRequest> out) {
    long room =
        MAX_WAITING_INACTIVE
            - scopes.values().stream()
                .filter(scope -> !scope.listing().active() && scope.isWaiting())
                .count();
    for (ScopeProof scope : scopes.values()) {
      boolean takesRoom = !scope.listing().active() && !scope.isWaiting();
      RepairRequest request =
          takesRoom && room <= 0 ? null : scope.request(topic, now, () -> nextId(now));
      if (request != null) {
        room -= takesRoom ? 1 : 0;
        out.accept(request);
      }
    }
  }

  /** The stream is working, and has been heard from at this time. */
  void heard(long at) {
    for (ScopeProof scope : scopes.values()) {
      if (!scope.state.hasGap() && at - scope.state.intactAt >= INTACT_STEP_MS) {
        scope.state.intactAt = at;
      }
    }
  }

  /** When the stalest scope was last compared in full; zero if one that needs it has not been. */
  long auditedAt() {
    return scopes.values().stream()
        .filter(scope -> scope.state.scannedAt != 0 || scope.state.hasGap())
        .mapToLong(scope -> scope.state.scannedAt)
        .min()
        .orElse(0);
  }

  long lastRepairMs() {
    return lastRepairMs;
  }

  String nextId(long now) {
    return topic.channel() + "-" + now + "-" + ++requests;
  }
}
