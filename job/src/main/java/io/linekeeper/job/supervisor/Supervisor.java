package io.linekeeper.job.supervisor;

import io.linekeeper.connectors.api.RepairRequest;
import io.linekeeper.connectors.api.Scope;
import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.connectors.source.connection.Driver;
import io.linekeeper.connectors.source.connection.Tally;
import io.linekeeper.schema.Shards;
import io.linekeeper.schema.event.Event;
import io.linekeeper.schema.event.LinkState;
import io.linekeeper.schema.message.Status;
import io.linekeeper.schema.message.Status.State;
import io.linekeeper.schema.state.ScopeState;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One topic's status. A scope loses its trust on the first word of trouble from any shard. It gets
 * it back only once a tick from after the last trouble has passed every shard and a completed
 * checkpoint covers it, because then all that came before that tick is in Kafka and has had its
 * say. The topic is {@code live} when every scope is trusted.
 *
 * <p>Only the scopes are state. All else starts afresh with each run, so every start begins as
 * {@code syncing} or {@code down}. It reads no clock: time arrives on the events.
 */
public final class Supervisor {
  /** How many checkpoint intervals a status is good for. */
  public static final int VALID_INTERVALS = 5;

  /** Where statuses and repair requests go. */
  public interface Output {
    void status(Status status);

    void request(RepairRequest request);
  }

  /**
   * All that a consumer must hear of at once.
   *
   * @param freshSince as the gaps have it
   */
  private record Judgement(
      Verdict verdict, List<String> liveScopes, List<String> unprovenScopes, long freshSince) {
    Judgement(Verdict verdict) {
      this(verdict, List.of(), List.of(), 0);
    }
  }

  private static final long NEVER = Long.MAX_VALUE;

  /** The {@code freshSince} of a topic in which nothing lost is unrepaired. */
  private static final long EVER = 1;

  /**
   * While checkpoints fail, forgetting when the provider was heard only makes {@code asOf} older.
   */
  private static final int MAX_HEARINGS = 1_000;

  private static final Verdict AWAITS_CHECKPOINT =
      Verdict.syncing("checkpoint", "Waiting for a checkpoint to show that the rows are in Kafka.");
  private static final Verdict LAGGING =
      Verdict.syncing(
          "lagging", "Checkpoints are late, so nothing shows that recent rows are in Kafka.");

  private final TopicId topic;
  private final Policy policy;
  private final TopicProof proof;
  private final Drift drift;
  private final Tally tally;
  private final Output output;
  private final Event.Progress[] shards = new Event.Progress[Shards.COUNT];

  /** By tick, when the provider had last been heard from. */
  private final NavigableMap<Long, Long> heardAt = new TreeMap<>();

  private Event.@Nullable Tick tick;
  private @Nullable Judgement judged;

  /** Also read by the metrics' thread. */
  private volatile @Nullable Status published;

  private long publishedAt;
  private long now;
  private long durable;
  private long firstUpAt;

  /**
   * When the stream's last trouble ended, or the topic was given up; never, while there is trouble.
   */
  private long settledAt = NEVER;

  /** The scopes are changed in place, for the caller to checkpoint. */
  public Supervisor(
      TopicId topic,
      Policy policy,
      SortedMap<String, ScopeState> scopes,
      Tally tally,
      Output output) {
    this.topic = topic;
    this.policy = policy;
    this.proof = new TopicProof(topic, scopes, tally);
    this.drift = new Drift(topic, proof);
    this.tally = tally;
    this.output = output;
    Arrays.setAll(shards, shard -> new Event.Progress(topic, 0, shard, 0, List.of(), 0));
  }

  public void accept(Event event) {
    now = Math.max(now, event.at());
    if (event instanceof Event.Progress progress) {
      if (!isNews(progress)) {
        return;
      }
    } else if (event instanceof Event.Tick next) {
      onTick(next);
    } else if (event instanceof Event.Evidence evidence) {
      onEvidence(evidence);
    } else if (policy.repairable()) {
      onFinding(event);
    }
    if (tick != null) {
      publish(tick);
    }
  }

  /** The last status, for the metrics; null before the first. */
  public @Nullable Status status() {
    return published;
  }

  public long lastRepairMs() {
    return proof.lastRepairMs();
  }

  private boolean isNews(Event.Progress progress) {
    Event.Progress before = shards[progress.shard()];
    shards[progress.shard()] = progress;
    long durableBefore = durable;
    if (progress.durableAt() != before.durableAt()) {
      durable = Arrays.stream(shards).mapToLong(Event.Progress::durableAt).min().orElseThrow();
      heardAt.headMap(Objects.requireNonNullElse(heardAt.floorKey(durable), 0L)).clear();
    }
    return durable != durableBefore || !progress.unfit().equals(before.unfit());
  }

  private void onTick(Event.Tick next) {
    if (tick == null || tick.link() != next.link()) {
      settledAt = NEVER;
    }
    tick = next;
    if (heardAt.size() < MAX_HEARINGS) {
      heardAt.put(next.at(), next.lastFrameAt());
    }
    drift.onTick(next, durable);
    if (next.link() == LinkState.UP) {
      firstUpAt = firstUpAt == 0 ? next.at() : firstUpAt;
      proof.heard(next.lastFrameAt());
    }
    if (next.link() != LinkState.UP && next.link() != LinkState.SILENT) {
      proof.cancelRequests();
    } else if (!drift.requestsReconnect(now, output::request)) {
      proof.request(now, output::request);
    }
  }

  private void onEvidence(Event.Evidence evidence) {
    switch (evidence.kind()) {
      case PAUSED, DISCARDED, ONLY_DISCARDED -> drift.onDiscarded(evidence, now);
      case BUSY -> proof.named(evidence.scope()).forEach(scope -> scope.busy(evidence.at()));
      case CORRECTED -> drift.onCorrected(evidence, now);
      case REWRITTEN -> {
        // Any row that a consumer has read may be wrong until it has read the rewritten ones.
        settledAt = NEVER;
        tally.add("rewrites", "");
      }
    }
  }

  private void onFinding(Event event) {
    if (event instanceof Event.Scopes listing) {
      proof.list(listing, now);
    } else if (event instanceof Event.Gap gap) {
      proof.gap(gap, now);
    } else if (event instanceof Event.Chore chore) {
      proof.chore(chore);
    } else if (event instanceof Event.Outcome outcome) {
      ScopeProof audited = proof.outcome(outcome, now);
      if (audited != null) {
        drift.onAudit(audited, outcome);
      }
    }
  }

  private void publish(Event.Tick link) {
    Status last = published;
    if (last != null && (last.state() == State.RETIRED || Status.RELEASED.equals(last.reason()))) {
      return;
    }
    Judgement judgement = judge(link);
    Verdict verdict = judgement.verdict();
    boolean trusts =
        verdict.state() == State.LIVE
            || judgement.freshSince() != 0
            || !judgement.liveScopes().isEmpty();
    long provenAt = trusts ? durable : now;
    long validUntil = provenAt + validMs();
    if (last != null
        && judgement.equals(judged)
        && link.staleBooks().equals(last.staleBooks())
        && !(trusts && validUntil > last.validUntil())
        && now - publishedAt < Math.max(1, policy.checkpointIntervalMs() - Driver.TICK_MS)) {
      return;
    }
    long freshSince = judgement.freshSince();
    for (ScopeProof scope : freshSince == 0 ? List.<ScopeProof>of() : proof.scopes()) {
      freshSince = Math.max(freshSince, scope.auditedSince(now));
    }
    judged = judgement;
    publishedAt = now;
    published =
        new Status(
            topic,
            policy.provider(),
            verdict.state(),
            verdict.reason(),
            verdict.detail(),
            last != null && last.state() == verdict.state() ? last.since() : now,
            asOf(provenAt),
            validUntil,
            link.lastFrameAt(),
            link.staleBooks(),
            new Status.Proof(
                judgement.liveScopes(), judgement.unprovenScopes(), freshSince, proof.auditedAt()),
            new Status.Counts(
                Arrays.stream(shards).mapToLong(Event.Progress::doubts).sum(),
                drift.discarded(),
                drift.corrected()));
    output.status(published);
  }

  /** Nothing is known of the provider after the last thing that it said. */
  private long asOf(long provenAt) {
    Map.Entry<Long, Long> heard = heardAt.floorEntry(provenAt);
    long heardBy = heard != null && heard.getValue() != 0 ? heard.getValue() : firstUpAt;
    return heardBy == 0 ? provenAt : Math.min(provenAt, heardBy);
  }

  private Judgement judge(Event.Tick link) {
    Verdict trouble =
        switch (link.link()) {
          case DOWN -> new Verdict(State.DOWN, link.reason(), link.detail());
          case HALTED -> new Verdict(State.HALTED, link.reason(), link.detail());
          case RETIRED -> new Verdict(State.RETIRED, link.reason(), link.detail());
          case SETTLING, SILENT -> new Verdict(State.SYNCING, link.reason(), link.detail());
          case SUPERSEDED -> null;
          case UP -> drift.trouble();
        };
    settledAt = trouble != null ? NEVER : Math.min(settledAt, now);
    if (link.link() == LinkState.SUPERSEDED) {
      return new Judgement(
          new Verdict(
              State.DOWN, durable >= settledAt ? Status.RELEASED : link.reason(), link.detail()));
    }
    if (trouble != null) {
      return trouble.state() == State.SYNCING
          ? new Judgement(trouble, List.of(), names(proof.scopes().stream()), 0)
          : new Judgement(trouble);
    }
    return judgeScopes(link);
  }

  private Judgement judgeScopes(Event.Tick link) {
    boolean lagging = now > durable + validMs();
    boolean settled = durable >= settledAt;
    List<Event.Unfit> unfit =
        Arrays.stream(shards).flatMap(shard -> shard.unfit().stream()).toList();
    Set<ScopeProof> proven = new HashSet<>();
    long freshSince = settled ? EVER : settledAt;
    Verdict first = null;
    boolean healthy = !lagging && !proof.scopes().isEmpty();
    for (ScopeProof scope : proof.scopes()) {
      Verdict drifting = drift.trouble(scope);
      Verdict trouble = scope.trouble(now, link.detail());
      trouble = trouble == null ? drifting : trouble;
      healthy &= drifting == null;
      boolean lacksRow =
          unfit.stream()
              .anyMatch(
                  row ->
                      row.scope().equals(Scope.WHOLE)
                          || row.scope().equals(scope.listing().name()));
      if (scope.settle(trouble != null || lacksRow, now, durable) && settled && !lagging) {
        proven.add(scope);
      }
      freshSince = Math.max(freshSince, scope.freshSince());
      first = first == null ? trouble : first;
    }
    if (first == null && !unfit.isEmpty()) {
      first = withdrawn(unfit.get(0));
      // With no scopes, nothing else would wait for the row's return to reach Kafka.
      settledAt = proof.scopes().isEmpty() ? NEVER : settledAt;
    }
    if (first == null && settled && !lagging && proven.size() == proof.scopes().size()) {
      return new Judgement(new Verdict(State.LIVE, null, null));
    }
    return new Judgement(
        first != null ? first : settled && lagging ? LAGGING : AWAITS_CHECKPOINT,
        names(proof.scopes().stream().filter(proven::contains)),
        names(proof.scopes().stream().filter(scope -> !proven.contains(scope))),
        healthy ? freshSince : 0);
  }

  private static Verdict withdrawn(Event.Unfit row) {
    return row.oversized()
        ? Verdict.syncing(
            "oversized-row",
            "The row "
                + row.key()
                + " is too large for Kafka, and is withdrawn until it shrinks or leaves.")
        : Verdict.syncing(
            "unreadable-row",
            "The row "
                + row.key()
                + " cannot be read, and is withdrawn until it can. See the rejects topic.");
  }

  private static List<String> names(Stream<ScopeProof> scopes) {
    return scopes
        .map(scope -> scope.listing().name())
        .filter(name -> !name.equals(Scope.WHOLE))
        .sorted()
        .toList();
  }

  private long validMs() {
    return VALID_INTERVALS * policy.checkpointIntervalMs();
  }
}
