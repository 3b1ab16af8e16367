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
 * Whether the stream delivers what changes. The first audit to show that it does not brings a new
 * stream. If the next does too, or if nearly all updates are being discarded, the topic is not
 * trusted until changes arrive again and an audit that knows of them finds nothing lost. A scope
 * that cannot be audited then holds back only itself.
 */
final class Drift {
  private static final int RECURS = 2;

  /**
   * A new stream brings a gap on every channel, so after the second they grow rarer, down to this.
   */
  private static final int MOST_AUDITS_PER_RECONNECT = 16;

  private static final Verdict DRIFTING =
      Verdict.syncing(
          "drift",
          "Audits find changes that the stream never delivered. Waiting to see the stream work.");

  private static final long REPEAT_REQUEST_MS = 2_500;
  private static final long FIRST_RECHECK_MS = 5_000;
  private static final long LONGEST_RECHECK_MS = 2 * 60_000;
  private static final long LONGEST_METERED_RECHECK_MS = 30 * 60_000;

  /** What the audits of one scope have shown since it was last blamed. */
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
  private boolean starved;
  private long blamedAt;

  /** When the first change came after the last blame; zero until one has. */
  private long workingAt;

  private boolean connected;
  private long connectedAt;
  private boolean wantsReconnect;
  private long askedAt;

  Drift(TopicId topic, TopicProof proof) {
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
    boolean starving = evidence.kind() == Event.Evidence.Kind.ONLY_DISCARDED;
    for (ScopeProof scope : proof.named(evidence.scope())) {
      if (scope.listing().inPlay() || !evidence.scope().equals(Scope.WHOLE)) {
        scope.auditEarly(evidence.at());
        if (starving) {
          scope.state.drifts = Math.max(RECURS, scope.state.drifts);
          auditsOf(scope).cleanAt = 0;
        }
      }
    }
    if (starving) {
      starved = true;
      blame(now);
    }
  }

  void onCorrected(Event.Evidence evidence, long now) {
    corrected += evidence.count();
    ScopeProof scope = proof.scope(evidence.scope());
    // Every shard reports the same scan. A stream need not tell of what is no longer in play.
    if (scope == null || !scope.listing().inPlay() || evidence.at() <= auditsOf(scope).dirtyAt) {
      return;
    }
    Audits fresh = new Audits();
    fresh.dirtyAt = evidence.at();
    audits.put(evidence.scope(), fresh);
    blame(now);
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
    if (workingAt == 0 && tick.lastUpdateAt() > blamedAt) {
      workingAt = tick.lastUpdateAt();
      if (starved) {
        distrustScopesNotInPlay(tick.at());
      }
    }
    boolean any = false;
    for (ScopeProof scope : proof.scopes()) {
      if (scope.state.drifts > 0) {
        recheck(scope, durable);
        any |= scope.state.drifts > 0;
      }
    }
    starved &= workingAt == 0 || proof.scopes().stream().anyMatch(this::holdsBackTopic);
    if (!any) {
      audits.clear();
    }
  }

  /**
   * Whether the stream is to be left, so that no scan is worth starting. It asks for that now and
   * then.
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
  @Nullable Verdict trouble() {
    if (starved) {
      return Verdict.syncing(
          "discarded",
          "The provider has been sending updates that cannot be used. See the rejects topic.");
    }
    return wantsReconnect || proof.scopes().stream().anyMatch(this::holdsBackTopic)
        ? DRIFTING
        : null;
  }

  /** Why nothing that the stream gives of this scope can be trusted, or null. */
  @Nullable Verdict trouble(ScopeProof scope) {
    return scope.state.drifts >= RECURS ? DRIFTING : null;
  }

  private boolean holdsBackTopic(ScopeProof scope) {
    return scope.state.drifts >= RECURS
        && (workingAt == 0 || (scope.listing().inPlay() && !scope.isFailing()));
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

  /** They get no early audit, and yet some of what was discarded may have been about them. */
  private void distrustScopesNotInPlay(long now) {
    String detail = "The provider has sent updates that could not be used.";
    for (ScopeProof scope : proof.scopes()) {
      if (!scope.listing().inPlay()) {
        proof.gap(
            new Event.Gap(
                topic, now, scope.listing().name(), GapReason.UNREADABLE, detail, blamedAt, false),
            now);
      }
    }
  }

  private void blame(long now) {
    blamedAt = now;
    workingAt = 0;
  }

  private Audits auditsOf(ScopeProof scope) {
    return audits.computeIfAbsent(scope.listing().name(), unused -> new Audits());
  }
}
