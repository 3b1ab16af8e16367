package io.linekeeper.job.supervisor;

import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.GapReason;
import io.linekeeper.connectors.api.RepairRequest;
import io.linekeeper.connectors.api.RepairRequest.Purpose;
import io.linekeeper.connectors.api.Scope;
import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.job.rig.ConsumersRule;
import io.linekeeper.schema.Shards;
import io.linekeeper.schema.event.Event;
import io.linekeeper.schema.event.LinkState;
import io.linekeeper.schema.message.Status;
import io.linekeeper.schema.message.Status.State;
import io.linekeeper.schema.state.ScopeState;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SupervisorTest {
  private static final TopicId TOPIC = new TopicId("feed", "odds");
  private static final long INTERVAL_MS = 2_000;
  private static final long LAG_MS = 30_000;
  private static final long TICK_MS = 250;

  private final List<Status> statuses = new ArrayList<>();
  private final List<RepairRequest> requests = new ArrayList<>();
  private final SortedMap<String, ScopeState> scopes = new TreeMap<>();
  private Supervisor supervisor = start();
  private LinkState link = LinkState.UP;
  private long nowMs = 1_000_000;
  private long durableAt;
  private long silentSince = Long.MAX_VALUE;
  private long updatedAt;

  @BeforeEach
  void listOneScope() {
    list(0, Scope.WHOLE);
  }

  @Test
  void wordThatNothingChangedProvesNoScopeWhoseHeldRowsAreInQuestion() {
    twoScopes(0);
    supervisor.accept(new Event.Gap(TOPIC, nowMs, "a", GapReason.CONNECT, "Lost.", nowMs, false));
    supervisor.accept(new Event.Gap(TOPIC, nowMs, "b", GapReason.READ_BACK, "Gone.", nowMs, false));
    pass(LAG_MS + INTERVAL_MS);
    for (String scope : List.of("a", "b")) {
      supervisor.accept(
          new Event.Outcome(
              TOPIC, nowMs, scope, Event.Outcome.UNCHANGED, nowMs, LAG_MS, false, null));
    }
    run(INTERVAL_MS);

    assertThat(last().proof().liveScopes()).containsExactly("a");
  }

  @Test
  void liveWaitsForACheckpointOnEveryShard() {
    tick();
    for (int shard = 0; shard < Shards.COUNT; shard++) {
      assertThat(last().state()).isEqualTo(State.SYNCING);
      supervisor.accept(new Event.Progress(TOPIC, nowMs + TICK_MS, shard, nowMs, List.of(), 0));
    }

    assertThat(last().state()).isEqualTo(State.LIVE);
    assertThat(last().asOf()).isEqualTo(nowMs);
    assertThat(last().validUntil()).isEqualTo(nowMs + 5 * INTERVAL_MS);
  }

  @Test
  void aGapLeavesLiveAtOnceAndNoCheckpointFromBeforeItsRepairCounts() {
    goLive();
    gap(nowMs);
    assertThat(last().state()).isEqualTo(State.SYNCING);

    checkpoint();
    supervisor.accept(
        new Event.Outcome(TOPIC, nowMs + 2, Scope.WHOLE, "", nowMs + 1, 0, false, null));
    tick();
    assertThat(last().reason()).isEqualTo("checkpoint");

    checkpoint();
    assertThat(last().state()).isEqualTo(State.LIVE);
  }

  @Test
  void aStatusIsRenewedInEveryIntervalAndKeepsItsSince() {
    link = LinkState.DOWN;
    pass(10 * INTERVAL_MS);

    assertThat(statuses)
        .hasSizeBetween(10, 13)
        .extracting(Status::since)
        .containsOnly(statuses.get(0).since());
    for (int i = 1; i < statuses.size(); i++) {
      assertThat(statuses.get(i).asOf() - statuses.get(i - 1).asOf()).isBetween(1L, INTERVAL_MS);
    }
  }

  @Test
  void withNoCheckpointsLiveIsNotExtendedAndEndsAsLagging() {
    goLive();
    long validUntil = last().validUntil();
    pass(validUntil - nowMs);
    assertThat(last().state()).isEqualTo(State.LIVE);
    assertThat(last().validUntil()).isEqualTo(validUntil);

    tick();
    assertThat(last().reason()).isEqualTo("lagging");
    checkpoint();
    assertThat(last().state()).isEqualTo(State.LIVE);
  }

  @Test
  void aSupersededJobReleasesTheTopicOnceItsRowsAreInKafkaAndThenSaysNoMore() {
    goLive();
    link = LinkState.SUPERSEDED;
    pass(3 * INTERVAL_MS);
    assertThat(last().state()).isEqualTo(State.DOWN);
    assertThat(last().reason()).isNotEqualTo(Status.RELEASED);

    checkpoint();
    int said = statuses.size();
    pass(3 * INTERVAL_MS);

    assertThat(last().reason()).isEqualTo(Status.RELEASED);
    assertThat(statuses).hasSize(said);
  }

  @Test
  void retiredIsSaidOnce() {
    link = LinkState.RETIRED;
    pass(3 * INTERVAL_MS);

    assertThat(statuses).extracting(Status::state).containsExactly(State.RETIRED);
  }

  @Test
  void tenThousandFindingsInASecondBringOneRequest() {
    goLive();
    for (int i = 1; i <= 10_000; i++) {
      gap(nowMs + i % 2_500 / 10);
      if (i % 2_500 == 0) {
        tick();
      }
    }

    assertThat(requests).hasSize(1);
    assertThat(statuses).as("freshSince moves once a tick").hasSizeLessThan(5 + 4);
  }

  @Test
  void anUnansweredRequestIsRepeatedUnderItsIdEverMoreSlowly() {
    gap(nowMs);
    pass(40_000);

    long firstAt = requests.get(0).requestedAt();
    assertThat(requests).extracting(RepairRequest::id).containsOnly(requests.get(0).id());
    assertThat(requests)
        .extracting(request -> request.requestedAt() - firstAt)
        .containsExactly(0L, 5_000L, 15_000L, 35_000L);
  }

  @Test
  void onlyAScanBegunALagAfterTheGapClosesItEvenAcrossARestore() {
    long gapAt = nowMs;
    gap(gapAt);
    tick();
    answer();
    supervisor = start();
    list(0, Scope.WHOLE);
    checkpoint();
    checkpoint();
    assertThat(last().reason()).isEqualTo("provider-gap");

    pass(gapAt + LAG_MS + TICK_MS - nowMs);
    assertThat(requests)
        .extracting(RepairRequest::purpose)
        .containsExactly(Purpose.REPAIR, Purpose.CONFIRM);
    answer();
    goLive();
  }

  @Test
  void aScanThatWasAskedForOtherReasonsClosesNoGap() {
    gap(nowMs);
    tick();
    supervisor.accept(
        new Event.Gap(TOPIC, nowMs, Scope.WHOLE, GapReason.OVERFLOW, "Worse.", nowMs, true));
    nowMs += 2 * LAG_MS;

    answer();
    tick();
    checkpoint();

    assertThat(last().reason()).isEqualTo("provider-gap");
    assertThat(requests.get(1).reasons())
        .containsExactly(GapReason.PROVIDER_GAP, GapReason.OVERFLOW);
  }

  @Test
  void asOfStopsAtTheLastFrameWhileValidUntilMovesOn() {
    goLive();
    silentSince = nowMs;

    run(4 * 5 * INTERVAL_MS);

    assertThat(last().state()).isEqualTo(State.LIVE);
    assertThat(last().asOf()).isEqualTo(silentSince);
    assertThat(last().validUntil()).isEqualTo(durableAt + 5 * INTERVAL_MS);
  }

  @Test
  void duringAGapOnlyWhatTheStreamHasGivenSinceIsTrusted() {
    goLive();
    long gapAt = nowMs;

    gap(gapAt);

    assertThat(ConsumersRule.trusts(last(), Scope.WHOLE, gapAt)).isFalse();
    assertThat(ConsumersRule.trusts(last(), Scope.WHOLE, gapAt + 1)).isTrue();
    assertThat(last().validUntil()).isEqualTo(durableAt + 5 * INTERVAL_MS);
  }

  @Test
  void aSilentOrLaggingStreamGivesNoTrustAtAll() {
    goLive();
    gap(nowMs);
    pass(6 * INTERVAL_MS);
    assertThat(last().givesTrust()).isFalse();
    checkpoint();
    assertThat(last().givesTrust()).isTrue();

    link = LinkState.SILENT;
    checkpoint();

    assertThat(last().givesTrust()).isFalse();
  }

  @Test
  void aScopeThatFailsDelaysNoOtherAndIsRetriedAlone() {
    twoScopes(0);
    gap(nowMs);
    requests.clear();

    run(5 * 60_000, "a");

    assertThat(last().state()).isEqualTo(State.SYNCING);
    assertThat(last().proof().liveScopes()).containsExactly("a");
    assertThat(last().proof().unprovenScopes()).containsExactly("b");
    assertThat(last().detail()).contains("The last scan of b failed: it broke");
    assertThat(requests).filteredOn(request -> request.scope().equals("a")).hasSize(2);
  }

  @Test
  void aScopeWhoseAuditsFailLosesTrustAfterTwoIntervalsAndSoDoItsOlderRows() {
    twoScopes(60_000);
    long auditedAt = last().proof().auditedAt();

    run(auditedAt + 2 * 60_000 - 1_000 - nowMs, "a");
    assertThat(last().state()).isEqualTo(State.LIVE);
    run(4_000, "a");

    assertThat(last().reason()).isEqualTo("audit-overdue");
    assertThat(last().proof().liveScopes()).containsExactly("a");
    assertThat(last().proof().auditedAt()).isEqualTo(auditedAt);
    assertThat(ConsumersRule.trusts(last(), "b", auditedAt)).isFalse();
    run(2 * 60_000, "a", "b");
    assertThat(last().state()).isEqualTo(State.LIVE);
  }

  @Test
  void aNewScopeIsAsProvenAsTheListThatItAppearsIn() {
    goLive();
    list(0, Scope.WHOLE, "a");
    assertThat(last().state()).isEqualTo(State.LIVE);

    gap(nowMs);
    list(0, Scope.WHOLE, "a", "b");
    run(2 * LAG_MS, Scope.WHOLE, "a");

    assertThat(last().proof().unprovenScopes()).containsExactly("b");
  }

  @Test
  void aGapDoesNotWaitForAnAuditThatIsUnderWay() {
    list(60_000, Scope.WHOLE);
    pass(60_000 + TICK_MS);

    gap(nowMs);
    tick();

    assertThat(requests)
        .extracting(RepairRequest::purpose)
        .containsExactly(Purpose.AUDIT, Purpose.REPAIR);
    assertThat(requests).extracting(RepairRequest::id).doesNotHaveDuplicates();
  }

  @Test
  void oneDriftCostsAReconnectAndASecondTheTrustUntilTheStreamWorks() {
    twoScopes(0);
    drift();
    assertThat(last().state()).isEqualTo(State.LIVE);

    drift();
    run(10 * 60_000, "a", "b");
    assertThat(last().reason()).isEqualTo("drift");
    assertThat(last().givesTrust()).isFalse();
    assertThat(last().counts().corrected()).isEqualTo(6);

    updatedAt = nowMs;
    run(LAG_MS, "a", "b");
    assertThat(last().reason()).isEqualTo("drift");
    run(10_000, "a", "b");
    assertThat(last().state()).isEqualTo(State.LIVE);
  }

  @Test
  void onceTheStreamWorksAScopeThatCannotBeAuditedHoldsBackOnlyItself() {
    twoScopes(0);
    evidence(Event.Evidence.Kind.ONLY_DISCARDED, Scope.WHOLE);
    tick();

    updatedAt = nowMs;
    run(3 * LAG_MS, "a");

    assertThat(last().proof().liveScopes()).containsExactly("a");
    assertThat(ConsumersRule.trusts(last(), "b", nowMs)).isFalse();
    run(3 * LAG_MS, "a", "b");
    assertThat(last().state()).isEqualTo(State.LIVE);
  }

  @Test
  void aChoreThatGetsNoAnswerKeepsNoAuditWaiting() {
    list(3 * 60_000, Scope.WHOLE);
    supervisor.accept(new Event.Chore(TOPIC, nowMs, Scope.WHOLE));

    pass(4 * 60_000);

    assertThat(requests)
        .extracting(RepairRequest::purpose)
        .startsWith(Purpose.CHORE)
        .endsWith(Purpose.AUDIT);
  }

  @Test
  void driftOutlivesARestart() {
    twoScopes(0);
    drift();
    drift();

    supervisor = start();
    list(0, "a", "b");
    run(2 * LAG_MS, "a", "b");

    assertThat(last().reason()).isEqualTo("drift");
  }

  @Test
  void discardsBringEarlyAuditsEverMoreRarelyAndCostNoTrust() {
    goLive();
    int statusesBefore = statuses.size();

    for (int second = 0; second < 20 * 60; second++) {
      evidence(Event.Evidence.Kind.DISCARDED, Scope.WHOLE);
      run(1_000, Scope.WHOLE);
    }

    assertThat(requests)
        .hasSizeBetween(4, 7)
        .allMatch(request -> request.purpose() == Purpose.AUDIT);
    assertThat(statuses.stream().skip(statusesBefore))
        .allMatch(status -> status.state() == State.LIVE);
    assertThat(last().counts().discarded()).isEqualTo(3 * 20 * 60);
  }

  @Test
  void nothingButDiscardsEndsTrustUntilAnAuditKnowsOfAUsableUpdate() {
    goLive();

    evidence(Event.Evidence.Kind.ONLY_DISCARDED, Scope.WHOLE);
    assertThat(last().givesTrust()).isFalse();
    run(5 * 60_000, Scope.WHOLE);
    assertThat(last().reason()).isEqualTo("discarded");

    updatedAt = nowMs;
    run(LAG_MS + 10_000, Scope.WHOLE);
    assertThat(last().state()).isEqualTo(State.LIVE);
  }

  private Supervisor start() {
    return new Supervisor(
        TOPIC,
        new SupervisedTopic("made-up", INTERVAL_MS, true),
        scopes,
        (metric, reason) -> {},
        new Supervisor.Output() {
          @Override
          public void status(Status status) {
            statuses.add(status);
          }

          @Override
          public void request(RepairRequest request) {
            requests.add(request);
          }
        });
  }

  private void goLive() {
    tick();
    checkpoint();
    assertThat(last().state()).isEqualTo(State.LIVE);
  }

  private void gap(long atMs) {
    supervisor.accept(
        new Event.Gap(TOPIC, atMs, Scope.WHOLE, GapReason.PROVIDER_GAP, "Lost.", atMs, true));
  }

  private void list(long auditMs, String... names) {
    supervisor.accept(
        new Event.Scopes(
            TOPIC,
            nowMs,
            Stream.of(names).map(name -> new Scope(name, LAG_MS, auditMs, true, false)).toList()));
  }

  /** Brings the scopes a and b to live. */
  private void twoScopes(long auditMs) {
    list(auditMs, "a", "b");
    run(LAG_MS + INTERVAL_MS, "a", "b");
    assertThat(last().state()).isEqualTo(State.LIVE);
  }

  /** Lets time pass with checkpoints. These scopes' scans succeed, and all others fail. */
  private void run(long ms, String... working) {
    for (long left = ms; left > 0; left -= TICK_MS) {
      int asked = requests.size();
      checkpoint();
      for (RepairRequest request : List.copyOf(requests.subList(asked, requests.size()))) {
        answer(request, List.of(working).contains(request.scope()) ? null : "it broke");
      }
    }
  }

  private void answer() {
    answer(requests.get(requests.size() - 1), null);
  }

  private void answer(RepairRequest request, String failure) {
    supervisor.accept(
        new Event.Outcome(
            TOPIC, nowMs, request.scope(), request.id(), nowMs + 1, LAG_MS, false, failure));
  }

  private void evidence(Event.Evidence.Kind kind, String scope) {
    supervisor.accept(new Event.Evidence(TOPIC, nowMs, scope, kind, 3));
  }

  /** An audit corrects rows, and the stream is opened afresh and loaded. */
  private void drift() {
    evidence(Event.Evidence.Kind.CORRECTED, "a");
    assertThat(last().givesTrust()).isFalse();
    tick();
    assertThat(requests.get(requests.size() - 1).purpose()).isEqualTo(Purpose.RECONNECT);
    link = LinkState.DOWN;
    tick();
    link = LinkState.UP;
    gap(nowMs);
    run(LAG_MS + INTERVAL_MS, "a", "b");
  }

  private long heardAt() {
    return Math.min(nowMs, silentSince);
  }

  private void checkpoint() {
    durableAt = nowMs;
    tick();
  }

  private void pass(long ms) {
    for (long left = ms; left > 0; left -= TICK_MS) {
      tick();
    }
  }

  private void tick() {
    nowMs += TICK_MS;
    supervisor.accept(
        new Event.Tick(TOPIC, nowMs, link, "reason", null, heardAt(), updatedAt, List.of(), 0));
    for (int shard = 0; shard < Shards.COUNT; shard++) {
      supervisor.accept(new Event.Progress(TOPIC, nowMs, shard, durableAt, List.of(), 0));
    }
  }

  private Status last() {
    return statuses.get(statuses.size() - 1);
  }
}
