package io.linekeeper.job.supervisor;

import io.linekeeper.connectors.api.GapReason;
import io.linekeeper.connectors.api.RepairRequest;
import io.linekeeper.connectors.api.Scope;
import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.schema.event.Event;
import io.linekeeper.schema.event.LinkState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Detects a stream that is connected and yet fails to deliver changes, which the status calls
 * {@code drift}. The first audit that finds such changes causes a reconnect. If the next finds
 * more, or if nearly all updates are being discarded, the topic is not trusted until changes arrive
 * again and an audit that reflects them finds nothing lost. A scope that cannot be audited then
 * holds back only itself.
 */
final class DriftDetector {
  private static final int RECURS = 2;

  /**
   * A reconnect opens a gap on every channel, so it follows only the 1st, 2nd, 4th and 8th audit in
   * a row that finds lost changes, and then every 16th.
   */
  private static final int MOST_AUDITS_PER_RECONNECT = 16;

  private static final StateWithReason DRIFTING =
      StateWithReason.syncing(
          "drift",
          "Audits find changes that the stream never delivered. Waiting to see the stream work.");

  private static final long REPEAT_REQUEST_MS = 2_500;
  private static final long FIRST_RECHECK_MS = 5_000;
  private static final long LONGEST_RECHECK_MS = 2 * 60_000;
  private static final long LONGEST_METERED_RECHECK_MS = 30 * 60_000;

  /** What the audits of one scope have shown since the stream last lost changes of it. */
  private static final class Audits {
    /** When the last scan that corrected rows began. */
    long dirtyAt;

    boolean made;

    /** When one that found nothing ended, if its corrections may still be on their way; or zero. */
    long cleanAt;
  }

  private final TopicId topic;
  private final TopicProof proof;
  private final Map<String, Audits> audits = new HashMap<>();
  private long discarded;
  private long corrected;
  private boolean onlyDiscards;
  private long faultyAt;

  /** When the first change came after the stream was last found faulty; zero until one has. */
  private long workingAt;

  private boolean connected;
  private long connectedAt;
  private boolean wantsReconnect;
  private long askedAt;

  DriftDetector(TopicId topic, TopicProof proof) {
    this.topic = topic;
    this.proof = proof;
  }

  long discarded() {
    return discarded;
  }

  long corrected() {
    return corrected;
  }

  void onDiscarded(Event.Evidence evidence, long now) {
    discarded += evidence.count();
    boolean onlyDiscarded = evidence.kind() == Event.Evidence.Kind.ONLY_DISCARDED;
    for (ScopeProof scope : proof.named(evidence.scope())) {
      if (scope.listing().active() || !evidence.scope().equals(Scope.WHOLE)) {
        scope.auditEarly(evidence.at());
        if (onlyDiscarded) {
          scope.state.drifts = Math.max(RECURS, scope.state.drifts);
          auditsOf(scope).cleanAt = 0;
        }
      }
    }
    if (onlyDiscarded) {
      onlyDiscards = true;
      markFaulty(now);
    }
  }

  void onCorrected(Event.Evidence evidence, long now) {
    corrected += evidence.count();
    ScopeProof scope = proof.scope(evidence.scope());
    // Every shard reports the same scan. A stream need not update an inactive scope.
    if (scope == null || !scope.listing().active() || evidence.at() <= auditsOf(scope).dirtyAt) {
      return;
    }
    Audits fresh = new Audits();
    fresh.dirtyAt = evidence.at();
    audits.put(evidence.scope(), fresh);
    markFaulty(now);
    int drifts = ++scope.state.drifts;
    boolean due = Integer.bitCount(drifts) == 1 || drifts % MOST_AUDITS_PER_RECONNECT == 0;
    if (due && connected && evidence.at() >= connectedAt) {
      wantsReconnect = true;
      proof.gap(
          new Event.Gap(
              topic,
              now,
              Scope.WHOLE,
              GapReason.DRIFT,
              "An audit found changes that the stream never delivered.",
              now,
              false),
          now);
    }
  }

  void onAudit(ScopeProof scope, Event.Outcome outcome) {
    if (scope.state.drifts > 0) {
      Audits since = auditsOf(scope);
      since.made = true;
      if (since.cleanAt == 0
          && workingAt != 0
          && outcome.beganAt() - outcome.lagMs() >= workingAt) {
        since.cleanAt = outcome.at();
      }
    }
  }

  void onTick(Event.Tick tick, long durable) {
    boolean open =
        tick.link() == LinkState.UP
            || tick.link() == LinkState.SILENT
            || (connected && tick.link() == LinkState.SETTLING);
    connectedAt = open && !connected ? tick.at() : connectedAt;
    connected = open;
    wantsReconnect &= open;
    if (workingAt == 0 && tick.lastUpdateAt() > faultyAt) {
      workingAt = tick.lastUpdateAt();
      if (onlyDiscards) {
        distrustInactiveScopes(tick.at());
      }
    }
    boolean any = false;
    for (ScopeProof scope : proof.scopes()) {
      if (scope.state.drifts > 0) {
        recheck(scope, durable);
        any |= scope.state.drifts > 0;
      }
    }
    onlyDiscards &= workingAt == 0 || proof.scopes().stream().anyMatch(this::holdsBackTopic);
    if (!any) {
      audits.clear();
    }
  }

  /**
   * Whether a reconnect is pending, so that no scan is worth starting. It repeats the request now
   * and then.
   */
  boolean requestsReconnect(long now, Consumer<RepairRequest> out) {
    if (wantsReconnect && now - askedAt >= REPEAT_REQUEST_MS) {
      askedAt = now;
      out.accept(
          new RepairRequest(
              topic,
              Scope.WHOLE,
              proof.nextId(now),
              RepairRequest.Purpose.RECONNECT,
              List.of(GapReason.DRIFT),
              0,
              now));
    }
    return wantsReconnect;
  }

  /** Why nothing that the stream gives can be trusted, or null. */
  @Nullable StateWithReason trouble() {
    if (onlyDiscards) {
      return StateWithReason.syncing(
          "discarded",
          "The provider has been sending updates that cannot be used. See the rejects topic.");
    }
    return wantsReconnect || proof.scopes().stream().anyMatch(this::holdsBackTopic)
        ? DRIFTING
        : null;
  }

  /** Why nothing that the stream gives of this scope can be trusted, or null. */
  @Nullable StateWithReason trouble(ScopeProof scope) {
    return scope.state.drifts >= RECURS ? DRIFTING : null;
  }

  private boolean holdsBackTopic(ScopeProof scope) {
    return scope.state.drifts >= RECURS
        && (workingAt == 0 || (scope.listing().active() && !scope.isFailing()));
  }

  private void recheck(ScopeProof scope, long durable) {
    Audits since = auditsOf(scope);
    if (since.cleanAt != 0) {
      scope.state.drifts =
          durable > since.cleanAt + Event.Evidence.STREAM_DELAY_MS ? 0 : scope.state.drifts;
    } else if (!scope.state.hasGap() && (workingAt != 0 || !since.made)) {
      Scope listing = scope.listing();
      long pauseMs =
          Math.min(
              FIRST_RECHECK_MS << Math.min(scope.state.drifts - 1, 10),
              listing.metered() ? LONGEST_METERED_RECHECK_MS : LONGEST_RECHECK_MS);
      scope.auditBy(
          Math.max(
              workingAt + listing.lagMs(),
              scope.comparedAt() + Math.max(listing.lagMs(), pauseMs)));
    }
  }

  /**
   * Inactive scopes get no early audit, and yet some of what was discarded may have been about
   * them.
   */
  private void distrustInactiveScopes(long now) {
    String detail = "The provider has sent updates that could not be used.";
    for (ScopeProof scope : proof.scopes()) {
      if (!scope.listing().active()) {
        proof.gap(
            new Event.Gap(
                topic, now, scope.listing().name(), GapReason.UNREADABLE, detail, faultyAt, false),
            now);
      }
    }
  }

  private void markFaulty(long now) {
    faultyAt = now;
    workingAt = 0;
  }

  private Audits auditsOf(ScopeProof scope) {
    return audits.computeIfAbsent(scope.listing().name(), unused -> new Audits());
  }
}
