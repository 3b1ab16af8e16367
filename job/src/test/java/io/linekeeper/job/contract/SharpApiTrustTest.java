package io.linekeeper.job.contract;

import static io.linekeeper.job.contract.SharpApiScript.json;
import static io.linekeeper.job.contract.SharpApiScript.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.json.JsonInput;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.job.rig.Wire;
import io.linekeeper.schema.message.Status;
import io.linekeeper.schema.message.Status.State;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a consumer may trust while SharpAPI misbehaves. Settings are the defaults unless given. */
class SharpApiTrustTest {
  private static final String SUSPENDED = "'is_active':false";
  private static final String OFTEN = "audit-interval: 1min";
  private static final int AUDIT_SECONDS = 30 * 60;
  private static final long TEN_YEARS_MS = Duration.ofDays(3650).toMillis();

  // ---- Updates that are discarded

  @ParameterizedTest
  @CsvSource({"websocket, odds:changed", "sse, odds:changed", "websocket, prices", "sse, prices"})
  void renamedUpdateEndsTrustThoughLocksAndRemovalsArrive(String transport, String name) {
    SharpApiServer sharp = new SharpApiServer(transport, "channels: [ev, odds]").start("1", "2");

    for (int second = 1; second <= 120; second++) {
      sharp.send(name, sharp.set("1", 110 + second));
      sharp.send("odds:locked", sharp.set("2", 110, SUSPENDED));
      sharp.api.send("odds:removed", "{'ids':['gone']}");
      sharp.pass(1);
      assertThat(second >= 5 && sharp.trusts("1")).as("trusted after %d s", second).isFalse();
    }
    assertThat(sharp.rig.topics().rejects()).anyMatch(reject -> reject.toString().contains(name));
    assertThat(sharp.api.status().reason()).isEqualTo("discarded");
    assertThat(sharp.api.status().counts().discarded()).isGreaterThan(100);

    for (int second = 1; !sharp.isLive(); second++) {
      assertThat(second).as("seconds until a working stream is trusted").isLessThan(180);
      sharp.update(sharp.set("1", 500));
      sharp.pass(1);
    }
    assertThat(sharp.offered("1")).isEqualTo(500);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ev:found", "opportunity"})
  void renamedOpportunityCostsOnlyItsChannel(String name) {
    SharpApiServer sharp = new SharpApiServer("websocket", "channels: [odds, ev]").start("1");

    for (int second = 1; second <= 10; second++) {
      sharp.send(name, "{'id':'a','ev_percentage':" + second + "}");
      sharp.pass(1);
    }

    assertThat(sharp.rig.topics().status("ev").reason()).isEqualTo("discarded");
    assertThat(sharp.statuses("odds")).allMatch(status -> status.state() == State.LIVE);
  }

  @OnBothTransports
  void renamedSnapshotIsNotTakenForAnEmptyTable(String transport) {
    SharpApiServer sharp = new SharpApiServer(transport);
    sharp.api.greet(SharpApiScript.RESYNC_GRANTED);
    sharp.send("bootstrap", sharp.set("1", 110));

    sharp.api.complete("{}").pass(4);
    assertThat(sharp.api.status().reason()).isEqualTo("unreadable-row");

    sharp.await("live", sharp::isLive);
    assertThat(sharp.offered("1")).isEqualTo(110);
  }

  @OnBothTransports
  void newFrameTypeBesideHealthyDataCostsNothing(String transport) {
    SharpApiServer sharp = new SharpApiServer(transport).start("1", "2");

    for (int second = 1; second <= 180; second++) {
      sharp.send("odds:insight", "{'id':'1','steam':true}");
      sharp.send("odds:insight", "{'id':'2','steam':true}");
      sharp.api.send("motd", "{'text':'hello'}");
      sharp.update(sharp.set("1", 110 + second));
      sharp.pass(1);
    }

    assertThat(sharp.statuses("odds")).allMatch(status -> status.state() == State.LIVE);
    assertThat(sharp.oddsSnapshots).isEqualTo(1);
    assertThat(sharp.rig.wires()).hasSizeLessThan(6);
    assertThat(sharp.offered("1")).isEqualTo(290);
  }

  @OnBothTransports
  void removalsThatMatchNothingBringAnAuditAndEndTrustIfTheyGoOn(String transport) {
    SharpApiServer sharp = new SharpApiServer(transport);
    sharp.start(IntStream.rangeClosed(0, 60).mapToObj(Integer::toString).toArray(String[]::new));

    for (int id = 1; id <= 60; id++) {
      sharp.odds.remove("" + id);
      sharp.api.send("odds:removed", "{'ids':['fanduel:" + id + "']}");
      sharp.update(sharp.set("0", 110 + id));
      sharp.pass(2);
      assertThat(id > 15 && sharp.trusts("1")).as("the first is gone within 30 s").isFalse();
      assertThat(id > 40 && sharp.trusts("" + id)).as("it has recurred").isFalse();
    }

    assertThat(sharp.rig.topics().rejects().get(0).get("reason").text()).isEqualTo("discarded");
    assertThat(sharp.api.status().counts().corrected()).isPositive();
  }

  @OnBothTransports
  void removalsOfRowsThatWeNeverHadCostNothing(String transport) {
    SharpApiServer sharp = new SharpApiServer(transport).start("1");

    for (int second = 1; second <= 120; second++) {
      sharp.api.send("odds:removed", "{'ids':['other-" + second + "']}");
      sharp.pass(1);
    }

    assertThat(sharp.served).isNotEmpty();
    assertThat(sharp.statuses("odds")).allMatch(status -> status.state() == State.LIVE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"'is_active':'false'", "'is_active':0", "'odds_american':'OFF'"})
  void rowWithAValueOfTheWrongTypeIsNotOffered(String field) {
    SharpApiServer sharp = new SharpApiServer("sse").start("1");

    sharp.update("{'id':'1'," + field + "}");

    assertThat(sharp.api.envelope("odds", "1").get("offerable").isFalse()).isTrue();
  }

  @OnBothTransports
  void replayWithFewerFramesThanItCountsIsAGap(String transport) {
    SharpApiServer sharp = new SharpApiServer(transport).start("1");
    sharp.update(sharp.set("1", 111));
    sharp.pass(3);
    sharp.rig.crash(Duration.ofSeconds(1));
    sharp.set("1", 111, SUSPENDED);

    sharp
        .api
        .greet("'resumed':true," + SharpApiScript.RESYNC_GRANTED)
        .complete("{'mode':'resume','replayed_count':1}");
    sharp.await("live", sharp::isLive);

    assertThat(sharp.offered("1")).isZero();
  }

  @OnBothTransports
  void emptySnapshotIsCheckedAgainstAPage(String transport) {
    SharpApiServer sharp = new SharpApiServer(transport);
    sharp.set("1", 110);
    sharp.api.greet(SharpApiScript.RESYNC_GRANTED).complete("{}");

    sharp.pass(60);

    assertThat(sharp.offered("1")).isEqualTo(110);
  }

  @OnBothTransports
  void pageThatSaysItIsOldIsNoAudit(String transport) {
    SharpApiServer sharp = new SharpApiServer(transport, OFTEN).start("1");
    String page =
        "{'data':[%s],'pagination':{'has_more':false},'updated_at':'%s'}"
            .formatted(sharp.odds.get("1"), Instant.ofEpochMilli(sharp.rig.nowMs()));
    sharp.rest = request -> request.reply(200, json(page));
    sharp.set("1", 110, SUSPENDED);

    sharp.pass(90);

    assertThat(sharp.offered("1")).isZero();
  }

  // ---- Silence

  @OnBothTransports
  void streamThatFallsBehindLosesTrustUntilItCatchesUp(String transport) {
    SharpApiServer sharp = new SharpApiServer(transport).start("0", "1", "2");
    for (int second = 0; second < 40; second++) {
      sharp.update(sharp.setAt(sharp.rig.nowMs() - 500L * second, "" + second % 3, 111 + second));
      sharp.pass(1);
      assertThat(second > 30 && sharp.trusts("1")).as("trusted after %d s", second).isFalse();
    }
    assertThat(sharp.api.status().reason()).isEqualTo("behind");

    sharp.update(sharp.set("1", 200));
    sharp.pass(4);
    assertThat(sharp.offered("1")).isEqualTo(200);
  }

  @OnBothTransports
  void busySocketThatFallsSilentLosesTrustInSeconds(String transport) {
    SharpApiServer sharp = new SharpApiServer(transport).start("1");
    for (int second = 1; second <= 40; second++) {
      sharp.pass(1);
      sharp.update(sharp.set("1", 110 + second));
    }
    long heardMs = sharp.rig.nowMs();

    sharp.rig.advance(Duration.ofSeconds(6));
    assertThat(sharp.api.status().reason()).isEqualTo("silent");
    assertThat(sharp.trusts("1")).isFalse();
    assertThat(sharp.statuses("odds")).allMatch(status -> status.asOf() <= heardMs + 10);

    sharp.await("live", sharp::isLive);
    assertThat(sharp.streams()).as("it was not dropped").isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({"websocket, 6", "sse, 36"})
  void quietSocketIsTrustedUntilItMissesAPongOrAHeartbeat(String transport, int seconds) {
    SharpApiScript api =
        new SharpApiScript(transport).greet("").chunk(row("1", 110)).complete("{}");
    int pongs = 0;
    for (int second = 1; second <= 120; second++) {
      api.rig.advance(Duration.ofSeconds(1));
      for (; pongs < api.stream.sent().size(); pongs++) {
        api.send("pong", "{}");
      }
      if (second % 30 == 0) {
        api.send("heartbeat", "{'global_seq':'7'}");
      }
      assertThat(second < 10 || api.status().state() == State.LIVE).as("%s", api.status()).isTrue();
    }

    api.rig.advance(Duration.ofSeconds(seconds));

    assertThat(api.status().reason()).isEqualTo("silent");
    assertThat(api.status().givesTrust()).isFalse();
  }

  // ---- Audits

  @ParameterizedTest
  @CsvSource({"websocket, false", "sse, false", "websocket, true", "sse, true"})
  void heartbeatsAloneWhilePricesMoveEndTrust(String transport, boolean rowsAppear) {
    SharpApiServer sharp = new SharpApiServer(transport).start("1");
    sharp.update(sharp.set("1", 111));

    for (int second = 1; second <= 600; second++) {
      sharp.set("1", 111 + second);
      if (rowsAppear) {
        sharp.set("new-" + second, 110);
      }
      sharp.pass(1);
      assertThat(second > 120 && sharp.trusts("1")).as("trusted after %d s", second).isFalse();
    }
    assertThat(sharp.api.status().reason()).isEqualTo("drift");
    assertThat(sharp.api.status().counts().corrected()).isPositive();
    assertThat(sharp.streams()).as("SSE needs a new one for each snapshot").isBetween(2L, 10L);

    for (int second = 1; !sharp.isLive(); second++) {
      assertThat(second).as("seconds until a working stream is trusted").isLessThan(300);
      sharp.update(sharp.set("1", 900));
      sharp.pass(1);
    }
    assertThat(sharp.api.prices().keySet()).isEqualTo(sharp.odds.keySet());
  }

  @Test
  void auditThatTakesAReconnectLetsThePagesOfTheOddsBeReadFirst() {
    SharpApiServer sharp = new SharpApiServer("sse", "channels: [odds, ev]", OFTEN).start("1");
    sharp.set("1", 150);

    sharp.pass(70);

    assertThat(sharp.served).containsExactly("1");
    assertThat(sharp.api.status().counts().corrected()).isEqualTo(1);
    assertThat(sharp.streams()).isGreaterThan(1);
  }

  @Test
  void snapshotThatCorrectsAnIdleChannelCountsAgainstTheStream() {
    SharpApiServer sharp =
        new SharpApiServer("websocket", "channels: [odds, ev]", OFTEN).start("1");

    for (int second = 1; second <= 180; second++) {
      sharp.opportunities.put("a", "{'id':'a','odds_american':" + (110 + second) + "}");
      sharp.pass(1);
    }

    assertThat(sharp.streams()).isGreaterThan(1);
    assertThat(sharp.rig.topics().status("ev").reason()).isEqualTo("drift");
    assertThat(sharp.isLive()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({"websocket, 200", "sse, 500"})
  void failingAuditsGiveWayToASnapshot(String transport, int status) {
    SharpApiServer sharp = new SharpApiServer(transport).start("1", "withdrawn");
    sharp.rest = request -> request.reply(status, json("{'success':false,'data':[]}"));
    sharp.odds.remove("withdrawn");

    sharp.pass(AUDIT_SECONDS + 20);

    assertThat(sharp.api.prices()).containsOnlyKeys("1");
    assertThat(sharp.offered("1")).isEqualTo(110);
    assertThat(sharp.rig.wires()).filteredOn(wire -> !wire.isStream()).hasSize(3);
  }

  @Test
  void auditThatNeverEndsCostsTrustAfterTwoIntervals() {
    SharpApiServer sharp = new SharpApiServer("websocket", OFTEN).start("1");
    sharp.rest = request -> {};

    sharp.pass(110);
    assertThat(sharp.trusts("1")).isTrue();
    sharp.pass(15);

    assertThat(sharp.api.status().reason()).isEqualTo("audit-overdue");
    assertThat(sharp.trusts("1")).isFalse();
  }

  @OnBothTransports
  void tricklingAuditDoesNotDelayTheRepairOfAGap(String transport) {
    SharpApiServer sharp = new SharpApiServer(transport, OFTEN).start("1");
    sharp.rest = request -> {};
    Wire audit = sharp.api.oddsRequest();

    sharp.set("1", 110, SUSPENDED);
    sharp.api.send("resync_required", "{}");
    assertThat(sharp.offered("1")).isZero();
    sharp.pass(3);

    assertThat(sharp.api.rows("odds").get("1").get("is_active").isFalse()).isTrue();
    assertThat(audit.isPending()).isFalse();
  }

  @Test
  void auditSnapshotOfOneChannelLeavesTheOthersLive() {
    SharpApiServer sharp = new SharpApiServer("websocket", "channels: [odds, ev]");
    sharp.opportunities.put("a", "{'id':'a','odds_american':110}");

    sharp.start("1").pass(AUDIT_SECONDS + 20);

    assertThat(sharp.api.resyncs()).containsExactly(json("{'type':'resync','channels':['ev']}"));
    assertThat(sharp.statuses("ev")).anyMatch(status -> status.state() == State.SYNCING);
    assertThat(sharp.statuses("odds")).allMatch(status -> status.state() == State.LIVE);
    assertThat(sharp.rig.state("ev")).isEqualTo(State.LIVE);
  }

  @OnBothTransports
  void largeTableIsAuditedAPartAtATime(String transport) {
    SharpApiServer sharp = large(transport);
    sharp.set("e64.199", 150);

    sharp.pass(95);
    assertThat(sharp.served).hasSize(9_000);
    sharp.await("the second part", () -> sharp.served.size() >= 13_000);

    assertThat(Set.copyOf(sharp.served)).isEqualTo(sharp.odds.keySet());
    assertThat(sharp.api.history("e64.199")).containsExactly(110, 150);
  }

  @OnBothTransports
  void rotationGoesOnAfterARestoreAndAResumeWithEveryTopicLive(String transport) {
    SharpApiServer sharp = large(transport);
    sharp.update(sharp.set("e00.0", 111), sharp.set("new.0", 110));
    sharp.await("the first part", () -> sharp.served.size() == 9_000);
    sharp.pass(3);
    assertThat(sharp.statuses("odds")).allMatch(status -> status.state() == State.LIVE);

    sharp.rig.crash(Duration.ofSeconds(1));
    sharp
        .api
        .greet("'resumed':true," + SharpApiScript.RESYNC_GRANTED)
        .complete("{'mode':'resume'}");
    sharp.api.awaitLive("odds");
    int before = sharp.statuses("odds").size();
    sharp.await("the second part", () -> sharp.served.size() > 13_000);
    sharp.pass(6);

    assertThat(sharp.served)
        .containsOnlyOnce("e00.0", "e64.199", "new.0")
        .hasSameSizeAs(sharp.odds.keySet());
    assertThat(sharp.statuses("odds").stream().skip(before))
        .allMatch(status -> status.state() == State.LIVE);
    assertThat(sharp.oddsSnapshots).isEqualTo(1);
  }

  @Test
  void tableThatOutgrowsTheBudgetIsAuditedInFullByParts() {
    SharpApiServer sharp =
        new SharpApiServer("websocket", OFTEN, "requests-per-minute: 12").start("a.0");
    for (int i = 0; i < 2_000; i += 200) {
      int from = i;
      sharp.update(
          IntStream.range(from, from + 200)
              .mapToObj(n -> sharp.set("e" + n / 100 + "." + n, 110))
              .toArray(String[]::new));
    }

    sharp.pass(600);

    assertThat(Set.copyOf(sharp.served)).isEqualTo(sharp.odds.keySet());
    assertThat(sharp.statuses("odds")).allMatch(status -> status.state() == State.LIVE);
  }

  // ---- Wrong stamps, and frames that come late

  @OnBothTransports
  void stampTenYearsAheadFreezesNothing(String transport) {
    SharpApiServer sharp = new SharpApiServer(transport, OFTEN).start("1", "2");
    long aheadMs = sharp.rig.nowMs() + TEN_YEARS_MS;
    sharp.update(sharp.setAt(aheadMs, "1", 111), sharp.setAt(aheadMs, "2", 111));

    sharp.update(sharp.set("1", 112));
    assertThat(sharp.offered("1")).isEqualTo(112);
    sharp.set("2", 112);
    sharp.await("an audit", () -> !sharp.served.isEmpty());

    assertThat(sharp.api.history("2")).containsExactly(110, 111, 112);
  }

  @OnBothTransports
  void snapshotRowStampedAheadYieldsToTheStream(String transport) {
    SharpApiServer sharp = new SharpApiServer(transport);
    long aheadMs = sharp.rig.nowMs() + TEN_YEARS_MS;

    sharp.api.greet("");
    sharp.update(compact("2", 112, sharp.rig.nowMs()));
    sharp.api.chunk(sharp.setAt(aheadMs, "1", 111), sharp.setAt(aheadMs, "2", 111));
    sharp.update(sharp.set("1", 112));
    sharp.api.complete("{}").awaitLive("odds");

    assertThat(List.of(sharp.offered("1"), sharp.offered("2"))).containsOnly(112L);
  }

  @OnBothTransports
  void backdatedSuspensionIsNeverOffered(String transport) {
    SharpApiServer sharp = new SharpApiServer(transport);
    long backMs = sharp.rig.nowMs() - 30_000;
    List<String> ids = List.of("before-its-chunk", "after-its-chunk", "after-the-snapshot");
    String[] rows = ids.stream().map(id -> sharp.set(id, 110)).toArray(String[]::new);
    ids.forEach(id -> sharp.setAt(backMs, id, 110, SUSPENDED));

    sharp.api.greet(SharpApiScript.RESYNC_GRANTED);
    sharp.send("odds:locked", compact(ids.get(0), 110, backMs));
    sharp.api.chunk(rows);
    sharp.send("odds:locked", compact(ids.get(1), 110, backMs));
    sharp.api.complete("{}");
    sharp.send("odds:locked", compact(ids.get(2), 110, backMs));

    for (int second = 1; second <= 150; second++) {
      sharp.pass(1);
      assertThat(ids).allMatch(id -> sharp.offered(id) == 0);
    }
    assertThat(sharp.isLive()).isTrue();
    assertThat(sharp.api.rows("odds").values()).allMatch(row -> row.get("is_active").isFalse());
    assertThat(sharp.api.status().counts().doubts()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"websocket, true", "sse, false"})
  void framesThatAPageHasOvertakenStepNothingBack(String transport, boolean whole) {
    SharpApiServer sharp = new SharpApiServer(transport, OFTEN).start("price", "lock");
    Wire audit = sharp.api.oddsRequest();
    long stampMs = sharp.rig.nowMs();
    String[] late = {sharp.set("price", 142), sharp.set("lock", 120)};
    String[] last = {sharp.set("price", 143), sharp.set("lock", 120, SUSPENDED)};

    sharp.servePage(audit);
    sharp.update(
        whole
            ? late
            : new String[] {compact("price", 142, stampMs), "{'id':'lock','is_active':true}"});
    assertThat(sharp.offered("lock")).isZero();
    assertThat(sharp.offered("price")).isIn(0L, 143L);
    sharp.update(
        whole
            ? last
            : new String[] {compact("price", 143, stampMs), "{'id':'lock'," + SUSPENDED + "}"});
    sharp.pass(50);

    assertThat(sharp.api.history("price")).isSorted();
    assertThat(sharp.rig.topics().history("odds", "lock").stream().skip(1))
        .allMatch(row -> row.get("is_active").isFalse());
    assertThat(sharp.offered("price")).isEqualTo(143);
    assertThat(sharp.statuses("odds")).allMatch(status -> status.state() == State.LIVE);
    assertThat(sharp.api.status().counts()).isEqualTo(Status.Counts.NONE);
  }

  // ---- Partial updates after a loss

  @ParameterizedTest
  @CsvSource({"sse, garbage", "sse, oversized", "websocket, garbage", "websocket, announced"})
  void priceAloneIsNotOfferedOnARowThatMayHaveMissedAChange(String transport, String loss) {
    SharpApiServer sharp = new SharpApiServer(transport);
    sharp.set("1", 110, "'line':4.5");
    sharp.start("2");
    sharp.set("1", 125, "'line':6.5");

    switch (loss) {
      case "garbage" -> sharp.api.send("odds:update", "{'odds':[{'id':'1','line':6.5");
      case "oversized" -> sharp.api.stream.oversizedFrame();
      default -> sharp.api.send("resync_required", "{}");
    }
    if (sharp.api.stream.isOpen()) {
      sharp.update(compact("1", 125, sharp.rig.nowMs()));
      assertThat(sharp.api.envelope("odds", "1").get("doubt").text()).isEqualTo("partial-update");
    }
    sharp.await("live", sharp::isLive);

    assertThat(sharp.offered("1")).isEqualTo(125);
    assertThat(sharp.rig.topics().records("odds"))
        .map(record -> JsonInput.parse(Slice.of(record.value())))
        .filteredOn(
            envelope ->
                envelope.get("offerable").isTrue()
                    && envelope.get("row").get("odds_american").longOr(0) == 125)
        .allMatch(envelope -> envelope.get("row").get("line").toString().equals("6.5"));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void suspensionLostSilentlyOnABusyRowEndsWithTheNextAudit(int audit) {
    SharpApiServer sharp = new SharpApiServer("sse", "audit-interval: 5min").start("1");
    int lostAt = 300 * audit - 70;

    for (int second = 0; second < lostAt + 120; second += 5) {
      int price = 200 + second;
      String flag = second < lostAt ? "'is_active':true" : SUSPENDED;
      sharp.set("1", price, flag);
      String delta = compact("1", price, sharp.rig.nowMs());
      // The stream's last word on the flag comes shortly before the change that is lost.
      sharp.update(second == lostAt - 10 ? delta.replace("}", "," + flag + "}") : delta);
      sharp.pass(5);
      assertThat(second >= lostAt || sharp.offered("1") == price).as("usable").isTrue();
    }

    assertThat(sharp.api.envelope("odds", "1").get("offerable").isTrue()).isFalse();
  }

  @Test
  void suspensionLostInAGapOutlivesUpdatesOfThePriceAlone() {
    SharpApiServer sharp = new SharpApiServer("websocket").start("1", "2");
    sharp.set("1", 110, SUSPENDED);
    sharp.api.resume().complete("{'mode':'resume','gap_detected':true}");

    for (int price = 111; price <= 130; price++) {
      sharp.set("1", price, SUSPENDED);
      sharp.update(compact("1", price, sharp.rig.nowMs()), sharp.set("2", price));
      assertThat(sharp.offered("1")).isZero();
      sharp.pass(5);
      assertThat(sharp.offered("1")).isZero();
      assertThat(price == 111 || sharp.offered("2") == price).as("a whole row is trusted").isTrue();
    }

    assertThat(sharp.isLive()).isTrue();
    assertThat(sharp.api.rows("odds").get("1")).hasToString(json(sharp.odds.get("1")));
  }

  // ---- Rows that cannot be read, and loads that take long

  @ParameterizedTest
  @CsvSource({"websocket, false", "sse, false", "websocket, true", "sse, true"})
  void rowThatStaysUnreadableCostsOnlyItself(String transport, boolean deep) {
    String spoiled = "'hold':" + (deep ? "[".repeat(2_000) + "]".repeat(2_000) : "NaN");
    SharpApiServer sharp = new SharpApiServer(transport).start("bad", "good", "still");
    int trusted = 0;

    for (int second = 1; second <= 600; second++) {
      String bad = sharp.set("bad", 110 + second, spoiled);
      String good = sharp.set("good", 110 + second);
      if (sharp.api.stream.isOpen()) {
        sharp.update(second % 2 == 1 ? bad : compact("bad", 110 + second, sharp.rig.nowMs()), good);
        assertThat(sharp.api.prices()).containsEntry("good", 110 + second).doesNotContainKey("bad");
      }
      trusted += sharp.offered("good") == 110 + second && sharp.trusts("still") ? 1 : 0;
      sharp.pass(1);
    }
    assertThat(trusted).isGreaterThan(570);
    assertThat(sharp.api.status().reason()).isEqualTo("unreadable-row");
    assertThat(sharp.oddsSnapshots).isBetween(2, 5);
    assertThat(sharp.rig.topics().rejects().get(0).get("input").text()).contains("hold");

    sharp.set("bad", 900);
    sharp.await("live", sharp::isLive);
    assertThat(sharp.offered("bad")).isEqualTo(900);
  }

  @OnBothTransports
  void unreadableRowThatComesWholeAgainNeedsNoSnapshot(String transport) {
    SharpApiServer sharp = new SharpApiServer(transport).start("1", "2");

    sharp.update(sharp.set("1", 111, "'hold':NaN"));
    sharp.pass(1);
    assertThat(sharp.isLive()).isFalse();
    assertThat(sharp.offered("2")).isEqualTo(110);
    sharp.update(sharp.set("1", 112));
    sharp.pass(60);

    assertThat(sharp.api.history("1")).containsExactly(110, 0, 112);
    assertThat(sharp.isLive()).isTrue();
    assertThat(sharp.oddsSnapshots).isEqualTo(1);
  }

  @Test
  void unreadableRowInAPageLosesTrustAndFailsNoAudit() {
    SharpApiServer sharp = new SharpApiServer("websocket", OFTEN).start("1", "2");
    sharp.set("1", 110, "'hold':NaN");
    sharp.set("2", 120);

    sharp.await("an audit", () -> !sharp.served.isEmpty());

    assertThat(sharp.api.prices()).containsEntry("2", 120);
    assertThat(sharp.trusts("1")).isFalse();

    sharp.await("the other row's trust", () -> sharp.offered("2") == 120);
    assertThat(sharp.api.prices()).containsOnlyKeys("2");
    assertThat(sharp.rig.job().count("repairs.failed")).isZero();
  }

  @OnBothTransports
  void snapshotRowWithNoIdIsTriedAgainEvenAfterARestore(String transport) {
    SharpApiServer sharp = new SharpApiServer(transport);
    sharp.api.greet("").chunk(sharp.set("1", 110), "{'id':NaN}").complete("{}");
    sharp.update(sharp.set("1", 111));
    sharp.api.pass(4);
    assertThat(sharp.isLive()).isFalse();

    sharp.rig.crash(Duration.ofSeconds(1));

    assertThat(sharp.api.nextCursor()).isNull();
    sharp.await("live", sharp::isLive);
  }

  @OnBothTransports
  void floodOfChangesDuringASnapshotRestartsNothing(String transport) {
    SharpApiServer sharp = new SharpApiServer(transport);
    String bulk = "'note':'" + "x".repeat(256 << 10) + "'";
    sharp.api.greet("").chunk(sharp.set("1", 100));

    for (int price = 101; price <= 260; price++) {
      sharp.update(sharp.set("1", price, bulk));
    }
    assertThat(sharp.api.prices()).as("they flow at once").containsEntry("1", 260);
    sharp.api.chunk(sharp.set("2", 110)).complete("{}").awaitLive("odds");

    assertThat(sharp.api.prices()).isEqualTo(Map.of("1", 260, "2", 110));
    assertThat(sharp.streams()).isEqualTo(1);
  }

  @OnBothTransports
  void snapshotThatStallsBesideLiveChangesIsGivenUp(String transport) {
    SharpApiServer sharp = new SharpApiServer(transport);
    sharp.api.greet("").chunk(sharp.set("1", 110));

    for (int second = 1; second <= 70; second++) {
      if (sharp.api.stream.isOpen()) {
        sharp.update(sharp.set("1", 110 + second));
      }
      sharp.pass(1);
    }

    assertThat(sharp.rig.job().count("reconnects.stalled")).isEqualTo(1);
    assertThat(sharp.isLive()).isTrue();
  }

  /** 13,000 rows in 65 events, of which one audit can afford 45. */
  private static SharpApiServer large(String transport) {
    return new SharpApiServer(transport, OFTEN)
        .start(
            IntStream.range(0, 13_000)
                .mapToObj(n -> "e%02d.%d".formatted(n / 200, n % 200))
                .toArray(String[]::new));
  }

  private static String compact(String id, int price, long stampMs) {
    return "{'id':'%s','odds_american':%d,'timestamp':'%s'}"
        .formatted(id, price, Instant.ofEpochMilli(stampMs));
  }
}
