package io.linekeeper.job.contract;

import static io.linekeeper.job.contract.UnabatedScript.BOARD;
import static io.linekeeper.job.contract.UnabatedScript.FAILURE;
import static io.linekeeper.job.contract.UnabatedScript.LAG;
import static io.linekeeper.job.contract.UnabatedScript.boardOf;
import static io.linekeeper.job.contract.UnabatedScript.json;
import static io.linekeeper.job.contract.UnabatedScript.line;
import static io.linekeeper.job.contract.UnabatedScript.reply;
import static io.linekeeper.job.contract.UnabatedScript.update;
import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.source.connection.ConnectionDriver;
import io.linekeeper.job.rig.MemoryJob;
import io.linekeeper.job.rig.Rig;
import io.linekeeper.job.rig.Wire;
import io.linekeeper.schema.format.StreamFormats;
import io.linekeeper.schema.message.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a consumer may trust while Unabated misbehaves or hiccups, under default settings. */
class UnabatedTrustTest {
  private static final String PROPS = "/market/nba/props/odds";
  private static final String UPDATE = "market_line_update";
  private static final long BOARD_AGE_MS = 30_000;
  private static final long TEN_YEARS_MS = Duration.ofDays(3_653).toMillis();
  private static final Duration NEVER = Duration.ofDays(1);

  /** By key and time, each line that the provider has had on its straight board. */
  private final Map<Long, NavigableMap<Long, String>> truth = new TreeMap<>();

  private UnabatedScript unabated;
  private Rig rig;
  private int price = 100;

  // ---- Updates that are discarded or never come

  @ParameterizedTest
  @CsvSource({
    "marketLineId, lineId",
    "marketLines, lines",
    "market_line_update, line_update",
    "leagueId':3, leagueId':303"
  })
  void renamedUpdatesEndTrustUntilTheStreamWorks(String name, String renamed) {
    live();
    during(
        10,
        second ->
            unabated.event(
                UPDATE.replace(name, renamed),
                "e",
                update(3, 1, change(1, repriced())).replace(name, renamed)));
    assertThat(unabated.status().reason()).isEqualTo("discarded");
    assertThat(unabated.status().counts().discarded()).isPositive();
    assertThat(rig.topics().rejects())
        .map(r -> r.get("reason").text())
        .containsExactly("discarded");

    during(300, second -> assertThat(unabated.isTrusted(1) || unabated.isTrusted(2)).isFalse());
    during(240, second -> move(2));
    assertThat(unabated.status().state()).isEqualTo(Status.State.LIVE);
    assertTrustedRowsAreTrue();
  }

  @Test
  void newFrameTypeBesideHealthyUpdatesCostsNothing() {
    long fromMs = live();
    during(
        300,
        second -> {
          move(1);
          unabated.event("play_by_play", "e", "{'data':{'playByPlay':{'eventId':50}}}");
        });

    assertThat(unabated.wasLiveSince(fromMs)).isTrue();
    assertThat(unabated.requests(BOARD)).hasSizeLessThan(14);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "odds",
        "periodTypes",
        "pregame",
        "sides",
        "marketSourceLines",
        "marketLineId",
        "marketSourceId",
        "eventId",
        "betTypeId"
      })
  void boardWithARenamedFieldDoesNotPassForAnEmptyOne(String name) {
    start(2, "filters: {marketSourceIds: 2, eventIds: 50, betTypeIds: 2}");
    unabated.start().rig.awaitLive("lines");
    unabated.page(BOARD, board(0).replace(name, "renamed"));
    rig.advance(LAG.multipliedBy(2).plusSeconds(5));

    assertThat(unabated.rows()).containsOnlyKeys("1", "2");
    assertThat(unabated.isTrusted(1)).isFalse();
    assertThat(unabated.status().detail()).contains(BOARD);
  }

  @Test
  void renamedPriceOnTheStreamIsDrift() {
    live(3);
    during(
        400,
        second -> {
          if (second % 50 == 0) {
            unabated.stream();
            unabated.send(change(1 + second / 50 % 3, repriced()).replace("\"price\"", "\"odds\""));
          }
        });

    assertThat(reasons()).contains("drift");
  }

  @Test
  void renamedPriceOnLinesThatNeverRestIsDrift() {
    live();
    during(
        600,
        second -> {
          unabated.stream();
          unabated.send(change(1, repriced()).replace("\"price\"", "\"odds\""));
          assertThat(second > 240 && unabated.isTrusted(1)).as("after %d s", second).isFalse();
        });

    assertThat(unabated.status().reason()).isEqualTo("drift");
    assertThat(unabated.status().counts().corrected()).isPositive();
  }

  @Test
  void streamThatFallsBehindLosesTrustUntilItCatchesUp() {
    live(3);
    List<String> made = new ArrayList<>();
    during(
        60,
        second -> {
          made.add(change(1 + second % 3, repriced()));
          if (second % 2 == 0) {
            unabated.stream();
            unabated.send(made.remove(0));
          }
          assertThat(second > 30 && unabated.isTrusted(1)).as("after %d s", second).isFalse();
        });
    assertThat(unabated.status().reason()).isEqualTo("behind");

    made.forEach(unabated::send);
    during(120, second -> move(1 + second % 3));
    assertThat(unabated.status().state()).isEqualTo(Status.State.LIVE);
    assertTrustedRowsAreTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'disabled':'true'",
        "'disabled':1",
        "'price':'OFF'",
        "'freshnessExpiresAt':1793668330120",
        "'freshnessExpiresAt':'soon'"
      })
  void lineWithAValueOfTheWrongTypeIsNotOffered(String field) {
    live();
    assertThat(unabated.envelope(1).get("offerable").isTrue()).isTrue();

    unabated.send(change(1, field));

    assertThat(unabated.envelope(1).get("offerable").isFalse()).isTrue();
  }

  @Test
  void commentsAloneWhilePricesMoveAreDrift() {
    live();
    during(100, second -> change(1, repriced()));
    assertThat(unabated.requests("/sse")).hasSizeGreaterThan(1);
    assertThat(unabated.status().counts().corrected()).isPositive();

    during(120, second -> change(1, repriced()));
    during(
        600,
        second -> {
          change(1, repriced());
          assertThat(unabated.isTrusted(1)).isFalse();
        });
    assertThat(reasons()).contains("drift");
    assertThat(unabated.requests("/sse")).hasSizeLessThan(8);

    during(300, second -> move(1));
    assertThat(unabated.status().state()).isEqualTo(Status.State.LIVE);
    assertTrustedRowsAreTrue();
  }

  @ParameterizedTest
  @ValueSource(ints = {200, 500, 0})
  void failingAuditsEndTrustAfterTwoIntervals(int status) {
    live();
    unabated.on(
        BOARD,
        wire -> {
          if (status != 0) {
            wire.reply(status, json(FAILURE).toString());
          }
        });
    leave(2);
    during(80, second -> move(1));
    assertThat(unabated.isTrusted(2)).isTrue();

    during(15, second -> move(1));
    assertThat(unabated.status().reason()).isEqualTo("audit-overdue");
    assertThat(unabated.isTrusted(2)).isFalse();

    serveBoard();
    rig.awaitLive("lines");
    assertThat(unabated.rows()).containsOnlyKeys("1");
  }

  @Test
  void lineThatLeavesItsBoardGoesWithinTwoRebuildsAndBlamesNoStream() {
    long fromMs = live();
    move(2);
    leave(2);
    during(92, second -> move(1));

    assertThat(unabated.rows()).containsOnlyKeys("1");
    during(30, second -> move(1));
    assertThat(unabated.wasLiveSince(fromMs)).isTrue();
  }

  @Test
  void busyStreamThatFallsSilentLosesTrustInSecondsAndIsKept() {
    live();
    during(40, second -> move(1));
    unabated.heartbeat(NEVER);
    long heardMs = rig.nowMs();
    rig.advance(Duration.ofSeconds(6));

    assertThat(unabated.status().reason()).isEqualTo("silent");
    assertThat(unabated.isTrusted(1)).isFalse();
    assertThat(unabated.status().asOf()).isLessThan(heardMs + ConnectionDriver.TICK_MS);

    during(5, second -> move(1));
    assertThat(unabated.isUsable(2)).isTrue();
    assertThat(unabated.requests("/sse")).hasSize(1);
  }

  @Test
  void quietStreamLosesTrustAfterItsHeartbeatPeriodAndAMargin() {
    live();
    unabated.heartbeat(Duration.ofSeconds(15));
    rig.advance(Duration.ofSeconds(60));
    unabated.heartbeat(NEVER);
    rig.advance(Duration.ofSeconds(20));
    assertThat(unabated.isTrusted(1)).isTrue();

    rig.advance(Duration.ofSeconds(6));
    assertThat(unabated.status().reason()).isEqualTo("silent");
    assertThat(unabated.isTrusted(1)).isFalse();
  }

  // ---- Versions that would freeze a key

  /** A change to line 1, and then a suspension whose version is lower. */
  private enum Fault {
    STAMP_AHEAD,
    SUSPENSION_BACKDATED,
    SEQUENCE_RESTARTS,
    ALTERNATE_AHEAD,
    ALTERNATE_SEQUENCE_RESTARTS,
    ALTERNATE_CLOCKS_DISAGREE
  }

  private List<String> changes(Fault fault) {
    long now = rig.nowMs();
    String alternate = "'alternateLines':[{'points':1,'price':150,'statusId':%d,%s}]";
    String unstamped = "'modifiedOn':null,'sequenceNumber':";
    return switch (fault) {
      case STAMP_AHEAD -> List.of(stamp(now + TEN_YEARS_MS), "'statusId':2");
      case SUSPENSION_BACKDATED -> List.of(repriced(), "'statusId':2," + stamp(now - 30_000));
      case SEQUENCE_RESTARTS -> List.of(unstamped + now, "'statusId':2," + unstamped + 1);
      case ALTERNATE_AHEAD ->
          List.of(
              alternate.formatted(1, stamp(now + TEN_YEARS_MS)),
              alternate.formatted(2, stamp(now)));
      case ALTERNATE_SEQUENCE_RESTARTS ->
          List.of(alternate.formatted(1, unstamped + now), alternate.formatted(2, unstamped + 1));
      case ALTERNATE_CLOCKS_DISAGREE ->
          List.of(
              alternate.formatted(1, stamp(now)),
              alternate.formatted(2, clocks(now + 1_000, now - 1_000)));
    };
  }

  @ParameterizedTest
  @EnumSource
  void lowerVersionPutsOneLineInDoubtUntilTheBoardAgrees(Fault fault) {
    long fromMs = live();
    for (String fields : changes(fault)) {
      unabated.send(change(1, fields));
      rig.advance(Duration.ofSeconds(1));
    }
    assertThat(unabated.envelope(1).get("doubt").text()).isNotNull();
    assertThat(unabated.isUsable(1)).isFalse();
    assertThat(unabated.isUsable(2)).isTrue();

    during(92, second -> assertTrustedRowsAreTrue());
    assertSettled(1);
    assertThat(unabated.wasLiveSince(fromMs)).isTrue();
  }

  @ParameterizedTest
  @EnumSource
  void lineThatKeepsMovingUnderItsLowerVersionIsSettledToo(Fault fault) {
    live();
    List<String> changes = changes(fault);
    changes.forEach(fields -> unabated.send(change(1, fields)));
    during(
        150,
        second -> {
          if (second % 5 == 0) {
            String sequence = ",'modifiedOn':null,'sequenceNumber':" + (second + 2);
            unabated.send(
                change(1, repriced() + (fault == Fault.SEQUENCE_RESTARTS ? sequence : "")));
          }
          assertTrustedRowsAreTrue();
        });

    assertSettled(1);
  }

  @ParameterizedTest
  @EnumSource
  void lowerVersionThatTheStreamNeverSentIsTakenFromABoardThatMovesOn(Fault fault) {
    live();
    List<String> changes = changes(fault);
    unabated.send(change(1, changes.get(0)));
    change(1, changes.get(1));
    during(140, second -> move(2));

    assertSettled(1);
  }

  @ParameterizedTest
  @EnumSource
  void noKindOfStartLeavesAKeyFrozenOrMissing(Fault fault) {
    for (String start : List.of("resync", "no state", "deleted topic")) {
      live();
      List<String> changes = changes(fault);
      unabated.send(change(1, changes.get(0)));
      rig.advance(Duration.ofSeconds(2));
      change(1, changes.get(1));
      switch (start) {
        case "resync" -> rig.job().resync();
        case "no state" -> rig.restore(MemoryJob.Checkpoint.NONE, Duration.ofSeconds(5));
        default -> {
          rig.topics().makeAgain("lines");
          rig.crash(Duration.ofSeconds(5));
        }
      }
      unabated.stream();
      during(
          120,
          second -> {
            move(2);
            assertTrustedRowsAreTrue();
          });

      assertThat(unabated.rows()).as(start).containsOnlyKeys("1", "2");
      assertSettled(1);
    }
  }

  @Test
  void oneLineInTwoHundredWithDisagreeingClocksCostsOnlyItself() {
    long fromMs = live(200);
    int fetched = unabated.requests(BOARD).size();
    during(
        300,
        second -> {
          if (second % 30 == 0) {
            int id = 1 + second / 30;
            move(id);
            unabated.send(
                change(id, repriced() + "," + clocks(rig.nowMs() + 1, rig.nowMs() - 1_000)));
            assertThat(unabated.isUsable(id)).isFalse();
          }
          assertThat(unabated.status().counts().doubts()).isLessThanOrEqualTo(4);
        });
    rig.advance(LAG.multipliedBy(2));

    assertThat(unabated.wasLiveSince(fromMs)).isTrue();
    IntStream.rangeClosed(1, 200).forEach(this::assertSettled);
    assertThat(unabated.requests(BOARD)).hasSizeLessThanOrEqualTo(fetched + 9);
  }

  // ---- Partial updates

  @ParameterizedTest
  @ValueSource(strings = {"gap", "reconnect", "unreadable frame"})
  void priceOnlyUpdatesNeverReopenALineWhoseSuspensionWasLost(String loss) {
    live();
    change(1, "'statusId':2");
    switch (loss) {
      case "gap" -> unabated.gap();
      case "reconnect" -> unabated.stream().drop();
      default -> unabated.event(UPDATE, "e", "{'data':{'marketLineUpdate':{'marketLines':[{");
    }
    during(
        60,
        second -> {
          if (second % 5 == 0) {
            movePriceOnly(1);
            assertThat(unabated.envelope(1).get("offerable").isTrue()).isFalse();
          }
          assertThat(unabated.isUsable(1)).isFalse();
        });

    assertThat(unabated.status().state()).isEqualTo(Status.State.LIVE);
    assertSettled(1);
  }

  @Test
  void priceOnlyUpdatesDoNotShieldASuspensionThatWasLostSilently() {
    live();
    change(1, "'statusId':2");
    during(
        100,
        second -> {
          if (second % 5 == 0) {
            movePriceOnly(1);
          }
        });

    assertThat(unabated.envelope(1).get("offerable").isTrue()).isFalse();
    assertThat(quote(unabated.row(1))).isEqualTo(quote(current(1)));
    assertThat(prices(1)).isSorted();
  }

  @Test
  void lineFirstMetAsAPriceAloneIsNotOfferedUntilABoardCompletesIt() {
    live();
    change(3, "'statusId':2");
    during(
        150,
        second -> {
          movePriceOnly(3);
          assertThat(unabated.isUsable(3)).isFalse();
          assertTrustedRowsAreTrue();
        });

    assertSettled(3);
  }

  @Test
  void priceOnlyUpdatesOnAHealthyStreamStayUsable() {
    long fromMs = live();
    during(
        300,
        second -> {
          movePriceOnly(1);
          assertThat(unabated.isUsable(1)).isTrue();
          assertTrustedRowsAreTrue();
        });

    assertThat(unabated.wasLiveSince(fromMs)).isTrue();
  }

  @Test
  void fieldThatALostUpdateAddedOutlivesNoConfirmingScan() {
    live();
    change(1, "'alternateLines':[{'points':1,'price':150,'statusId':1}]");
    unabated.gap();
    during(
        60,
        second -> {
          unabated.send(json(change(1, repriced())).without("alternateLines").toString());
          assertTrustedRowsAreTrue();
        });

    assertSettled(1);
  }

  @Test
  void wholeUpdateIsUsableAtOnceDuringAGap() {
    live();
    unabated.gap();
    rig.advance(Duration.ofSeconds(1));
    move(1);

    assertThat(unabated.isUsable(1)).isTrue();
    assertThat(unabated.isTrusted(2)).isFalse();
  }

  // ---- Pages and frames that pass each other

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void frameThatAPageOvertookDoesNotReopenALine(boolean versioned) {
    live();
    String version = versioned ? stamp(rig.nowMs()) : "'sequenceNumber':null,'modifiedOn':null";
    unabated.send(change(1, version));
    rig.advance(LAG.plusSeconds(5));
    unabated.stallBoard();
    Wire audit = rig.request(BOARD);
    String open = change(1, "'liquidity':5," + version);
    String suspended = change(1, "'statusId':2," + version);
    reply(audit, board(0));
    int published = rig.topics().history("lines", "1").size();
    serveBoard();

    rig.advance(Duration.ofSeconds(1));
    unabated.send(open);
    unabated.send(suspended);
    rig.advance(LAG.multipliedBy(2));

    assertThat(rig.topics().history("lines", "1").stream().skip(published - 1))
        .allMatch(row -> row.get("statusId").longOr(0) == 2);
    assertSettled(1);
  }

  @Test
  void framesThatAPageOvertookDoNotTakeAScoreBack() {
    String event = "{'eventId':50,'eventTeams':[{'score':%d}]}";
    String events = "/event/nba/upcoming";
    unabated = new UnabatedScript("channels: events").list(events, event.formatted(41)).start();
    rig = unabated.rig;
    rig.awaitLive("events");
    unabated.list(events, event.formatted(43));
    rig.await("the audit", () -> rig.topics().history("events", "50").size() == 2);
    for (int score : List.of(42, 43)) {
      unabated.event(
          "event_update", "e", "{'data':{'eventUpdate':{'event':" + event.formatted(score) + "}}}");
    }
    rig.awaitLive("events");

    assertThat(rig.topics().history("events", "50"))
        .containsExactly(json(event.formatted(41)), json(event.formatted(43)));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void wholePageThatTrailsTheStreamFailsAndRollsNothingBack(boolean keepsMoving) {
    live();
    unabated.page(BOARD, board(0));
    move(1);
    move(3);
    during(
        200,
        second -> {
          if (keepsMoving) {
            move(1);
          }
        });

    assertThat(prices(1)).isSorted();
    assertThat(unabated.rows()).containsOnlyKeys("1", "2", "3");
    assertThat(unabated.status().detail()).contains("trails the stream");
    assertThat(unabated.isTrusted(2)).isFalse();

    serveBoard();
    rig.awaitLive("lines");
    assertSettled(1);
  }

  @Test
  void pageThatTrailsReopensNoLineThatGetsOnlyPartialUpdates() {
    live();
    String stale = board(0);
    unabated.send(change(1, "'statusId':2"));
    during(60, second -> movePriceOnly(1));

    unabated.page(BOARD, stale);
    during(200, second -> movePriceOnly(1));

    assertThat(rig.topics().history("lines", "1").stream().skip(1))
        .allMatch(row -> row.get("statusId").equals(Json.of(2)));
  }

  @Test
  void alternatesSuspensionThatIsLostOutlivesNoAuditThoughItsPriceKeepsMoving() {
    IntFunction<String> alternate =
        n ->
            "'alternateLines':[{'marketLineId':77,'points':1,'price':%d,'sequenceNumber':%d"
                .formatted(150 + n, 10 + n);
    BiFunction<Integer, Integer, String> line =
        (n, status) ->
            UnabatedScript.line(
                1,
                10 + n,
                "'deepLink':'l',"
                    + alternate.apply(n)
                    + ",'deepLink':'l','statusId':"
                    + status
                    + "}]");
    UnabatedScript script = new UnabatedScript();
    script.live(line.apply(0, 1));
    script.rig.advance(Duration.ofSeconds(60));

    for (int n = 1; n <= 40; n++) {
      script.send(
          "{'marketLineId':1,'points':-4.5,'sequenceNumber':%d,%s}]}"
              .formatted(10 + n, alternate.apply(n)));
      script.board(line.apply(Math.max(1, n - 2), 2));
      script.rig.advance(Duration.ofSeconds(5));
      Json rung = script.row(1).get("alternateLines").elements().get(0);
      boolean open = script.isUsable(1) && rung.get("statusId").equals(Json.of(1));
      assertThat(open && n > 19).as("open after rest-lag and an interval").isFalse();
    }

    assertThat(script.row(1).get("alternateLines").elements().get(0).get("statusId"))
        .isEqualTo(Json.of(2));
  }

  @Test
  void lineThatOneBoardLeavesOutDoesNotCountAgainstTheStream() {
    long fromMs = live();
    String line = current(1).toString();
    leave(1);
    rig.await("the sweep", () -> !unabated.rows().containsKey("1"));

    truth.get(1L).put(rig.nowMs(), line);
    during(200, second -> move(2));

    assertSettled(1);
    assertThat(unabated.wasLiveSince(fromMs)).isTrue();
  }

  @Test
  void pageThatTrailsUndoesNoChangeThatLeftTheVersionAlone() {
    live(3);
    String stale = board(0);
    unabated.send(change(1, "'statusId':2," + stamp(current(1).get("sequenceNumber").longOr(0))));
    leave(3);
    during(100, second -> move(2));
    assertThat(unabated.rows()).containsOnlyKeys("1", "2");

    unabated.page(BOARD, stale);
    during(
        100,
        second -> {
          move(2);
          assertThat(unabated.rows()).containsOnlyKeys("1", "2");
          assertThat(unabated.row(1).get("statusId")).isEqualTo(Json.of(2));
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {12, 50})
  void lateReplayTakesNoLineBackAndRevivesNone(int lateSeconds) {
    live();
    move(1);
    rig.advance(LAG);
    unabated.on("/sse", wire -> {}).stream().drop();
    String older = change(1, repriced());
    String left = change(2, repriced());
    String cameAndLeft = change(3, repriced());
    rig.advance(Duration.ofSeconds(1));
    change(1, repriced());
    leave(2);
    leave(3);
    rig.advance(Duration.ofSeconds(40));
    rig.stream().accept().comment();
    rig.advance(Duration.ofSeconds(lateSeconds));
    assertThat(unabated.rows()).containsOnlyKeys("1");

    unabated.send(older, left, cameAndLeft);
    during(
        100,
        second -> {
          assertThat(unabated.rows()).doesNotContainKey("2");
          assertThat(unabated.isUsable(3)).isFalse();
        });

    assertThat(prices(1)).isSorted();
    assertThat(unabated.rows()).containsOnlyKeys("1");
    assertSettled(1);
  }

  // ---- Boards that fail, trickle or are large

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void boardThatFailsOrTricklesCostsOnlyItself(boolean fails) {
    start(2, "market-types: [straight, props]");
    unabated.on(PROPS, fails ? wire -> reply(wire, FAILURE) : wire -> {}).start();
    rig.advance(LAG.plusSeconds(5));
    int fetched = unabated.requests(BOARD).size();
    during(600, second -> assertThat(unabated.isUsable(1)).isTrue());

    assertThat(unabated.status().state()).isEqualTo(Status.State.SYNCING);
    assertThat(unabated.status().proof().liveScopes()).containsExactly("nba/straight");
    assertThat(unabated.requests(BOARD)).hasSizeLessThanOrEqualTo(fetched + 14);
    assertThat(unabated.requests(PROPS)).hasSizeBetween(3, 20);
    assertThat(unabated.requests("/sse")).hasSize(1);

    unabated.event(UPDATE, "e", update(3, 3, line(9, 5, "")));
    assertThat(unabated.isUsable(9)).isTrue();
    unabated.page(PROPS, boardOf(line(9, 5, ""))).rig.awaitLive("lines");
  }

  @Test
  void gapDoesNotWaitForAnAuditThatTrickles() {
    live();
    Wire audit = unabated.stallBoard().rig.request(BOARD);
    change(1, "'statusId':2");
    unabated.on(BOARD, wire -> reply(wire, board(0))).gap();
    rig.advance(Duration.ofSeconds(3));

    assertThat(audit.isPending()).isFalse();
    assertThat(unabated.row(1).get("statusId")).isEqualTo(Json.of(2));
  }

  @Test
  void fortyMebibytesOfUpdatesDuringALoadDoNotRestartIt() {
    start(2);
    Wire load = unabated.stallBoard().start().rig.request(BOARD);
    String padding = ",'marketLineKey':'" + "x".repeat(256 << 10) + "'";
    for (int frame = 0; frame < 160; frame++) {
      unabated.send(line(1, rig.nowMs(), repriced() + padding));
    }
    move(1);
    assertThat(load.isPending()).isTrue();
    assertThat(unabated.isUsable(1)).isTrue();

    serveBoard();
    reply(load, board(BOARD_AGE_MS));
    rig.awaitLive("lines");
    assertThat(unabated.requests("/sse")).hasSize(1);
    assertSettled(1);
  }

  @Test
  void boardInWhichNothingChangedAddsNextToNothingToTheJournal() {
    live(1_000);
    rig.advance(LAG.multipliedBy(2));
    int fetched = unabated.requests(BOARD).size();
    AtomicLong bytes = new AtomicLong();
    rig.job().readJournal(event -> bytes.addAndGet(StreamFormats.EMITTED.toBytes(event).length));
    rig.advance(LAG);

    assertThat(unabated.requests(BOARD)).hasSize(fetched + 1);

    assertThat(bytes.get()).isBetween(1L, board(0).length() / 10L);
    assertThat(rig.topics().records("lines")).hasSize(1_000);
  }

  // ---- Lines that cannot be read

  private static String spoil(String text, String fault) {
    String value = fault.equals("too deep") ? "[".repeat(100) + "]".repeat(100) : fault;
    return text.replace("\"liquidity\":777", "\"liquidity\":" + value);
  }

  @ParameterizedTest
  @ValueSource(strings = {"NaN", "too deep"})
  void lineThatStaysUnreadableIsWithdrawnAndAllOthersGoOn(String fault) {
    start(3, "market-types: [straight, props]");
    unabated.page(PROPS, boardOf(line(9, 5, ""))).start().rig.awaitLive("lines");
    unabated.on(BOARD, wire -> reply(wire, spoil(board(BOARD_AGE_MS), fault)));
    leave(3);
    during(
        200,
        second -> {
          unabated.send(spoil(change(1, "'liquidity':777"), fault), change(2, repriced()));
          assertThat(unabated.rows()).doesNotContainKey("1");
          assertThat(unabated.isUsable(2) && unabated.isUsable(9)).isTrue();
          assertThat(unabated.price(2)).isEqualTo(price);
        });
    assertThat(unabated.rows()).containsOnlyKeys("2", "9");
    assertThat(unabated.status().reason()).isEqualTo("unreadable-row");
    assertThat(unabated.status().proof().liveScopes()).containsExactly("nba/props");
    assertThat(rig.topics().rejects()).isNotEmpty();
    assertThat(unabated.requests("/sse")).hasSize(1);

    unabated.send(change(1, "'liquidity':5"));
    rig.awaitLive("lines");
    assertSettled(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"NaN", "too deep"})
  void unreadableLineOnABoardCostsNoOtherLine(String fault) {
    start(2);
    change(1, "'liquidity':777");
    unabated.on(BOARD, wire -> reply(wire, spoil(board(0), fault))).start();
    rig.advance(LAG.multipliedBy(3));

    assertThat(unabated.rows()).containsOnlyKeys("2");
    assertThat(unabated.status().reason()).isEqualTo("unreadable-row");
    assertThat(unabated.requests(BOARD)).hasSizeLessThan(7);
    move(2);
    assertThat(unabated.isUsable(2)).isTrue();

    leave(1);
    rig.awaitLive("lines");
  }

  @Test
  void partialUpdateAfterAnUnreadableLineWaitsForABoardThatKnowsOfIt() {
    live();
    rig.advance(Duration.ofSeconds(30));
    unabated.send(spoil(change(1, "'points':7,'liquidity':777"), "NaN"));
    during(
        120,
        second -> {
          unabated.send(only(change(1, repriced()), "price", "statusId"));
          assertTrustedRowsAreTrue();
        });

    assertSettled(1);
  }

  @Test
  void unreadableLineWithNoIdIsAGap() {
    live();
    unabated.send("{'marketLineId':NaN}", change(2, repriced()));

    assertThat(unabated.price(2)).isEqualTo(price);
    assertThat(unabated.status().reason()).isEqualTo("unreadable");
    assertThat(unabated.isTrusted(1)).isFalse();
  }

  @Test
  void unreadableEventCostsNoOtherEvent() {
    unabated =
        new UnabatedScript("channels: events")
            .list("/event/nba/upcoming", "{'eventId':50,'x':NaN},{'eventId':51},{'eventId':52}")
            .start();
    unabated.event(
        "event_update", "e", "{'data':{'eventUpdate':{'event':{'eventId':52,'x':NaN}}}}");

    assertThat(unabated.rig.topics().rows("events")).containsOnlyKeys("51");
    assertThat(unabated.rig.topics().rejects()).hasSize(2);
  }

  // ---- The provider

  private void start(int lines, String... keys) {
    unabated = new UnabatedScript(keys);
    rig = unabated.rig;
    truth.clear();
    for (long id = 1; id <= lines; id++) {
      long madeMs = rig.nowMs() - 3_600_000;
      truth.put(id, new TreeMap<>(Map.of(madeMs, line(id, 0, stamp(madeMs)))));
    }
    serveBoard();
  }

  private long live() {
    return live(2);
  }

  /** Returns when lines 1 to the given one went live. */
  private long live(int lines) {
    start(lines);
    unabated.start().rig.awaitLive("lines");
    return rig.nowMs();
  }

  private void serveBoard() {
    unabated.on(BOARD, wire -> reply(wire, board(BOARD_AGE_MS)));
  }

  private String board(long ageMs) {
    List<String> lines = new ArrayList<>();
    for (NavigableMap<Long, String> versions : truth.values()) {
      Map.Entry<Long, String> version = versions.floorEntry(rig.nowMs() - ageMs);
      if (version != null && !version.getValue().isEmpty()) {
        Json line = json(version.getValue());
        lines.add(line.with("deepLink", Json.of("link" + line.get("points"))).toString());
      }
    }
    return boardOf(lines.toArray(String[]::new));
  }

  private Json current(long id) {
    String line = truth.containsKey(id) ? truth.get(id).lastEntry().getValue() : "";
    return line.isEmpty() ? Json.MISSING : json(line);
  }

  /** Changes a line, stamped now unless the fields say otherwise, and returns it unsent. */
  private String change(long id, String fields) {
    Json before = current(id).isMissing() ? json(line(id, 0, "")) : current(id);
    String line =
        before
            .merge(json("{" + stamp(rig.nowMs()) + "}"))
            .merge(json("{" + fields + "}"))
            .toString();
    truth.computeIfAbsent(id, unused -> new TreeMap<>()).put(rig.nowMs(), line);
    return line;
  }

  private void leave(long id) {
    truth.get(id).put(rig.nowMs(), "");
  }

  private void move(long id) {
    unabated.stream();
    unabated.send(change(id, repriced()));
  }

  private void movePriceOnly(long id) {
    unabated.stream();
    unabated.send(only(change(id, repriced()), "price"));
  }

  /** The line's ids and version, and these fields. */
  private static String only(String line, String... fields) {
    List<String> kept = new ArrayList<>(List.of(fields));
    kept.addAll(List.of("marketLineId", "marketSourceId", "sequenceNumber", "modifiedOn"));
    Json update = Json.EMPTY_OBJECT;
    for (String name : kept) {
      update = update.with(name, json(line).get(name));
    }
    return update.toString();
  }

  /** Prices only rise, so a fall in a key's history is a step back. */
  private String repriced() {
    return "'price':" + ++price;
  }

  private static String stamp(long atMs) {
    return clocks(atMs, atMs);
  }

  private static String clocks(long sequence, long modifiedMs) {
    return "'sequenceNumber':%d,'modifiedOn':'%s'"
        .formatted(sequence, Instant.ofEpochMilli(modifiedMs));
  }

  private void during(int seconds, IntConsumer eachSecond) {
    for (int second = 0; second < seconds; second++) {
      rig.advance(Duration.ofSeconds(1));
      eachSecond.accept(second);
    }
  }

  // ---- The consumer

  private void assertTrustedRowsAreTrue() {
    rig.topics()
        .envelopes("lines")
        .forEach(
            (key, envelope) -> {
              long id = Long.parseLong(key);
              if (unabated.isTrusted(id) && envelope.get("doubt").isMissing()) {
                assertThat(quote(envelope.get("row")))
                    .as("%s", envelope)
                    .isEqualTo(quote(current(id)));
              }
            });
  }

  private void assertSettled(long id) {
    Json envelope = unabated.envelope(id);
    assertThat(quote(envelope.get("row"))).isEqualTo(quote(current(id)));
    assertThat(envelope.get("doubt").text()).isNull();
    assertThat(envelope.get("scope").text()).isEqualTo("nba/straight");
    assertThat(unabated.isTrusted(id)).as("%s", unabated.status()).isTrue();
  }

  private static List<Json> quote(Json line) {
    List<Json> quote =
        new ArrayList<>(List.of(line.get("points"), line.get("price"), line.get("statusId")));
    line.get("alternateLines").elements().forEach(alternate -> quote.addAll(quote(alternate)));
    return quote;
  }

  private List<Long> prices(long id) {
    return rig.topics().history("lines", Long.toString(id)).stream()
        .map(row -> row.get("price").longOr(Long.MIN_VALUE))
        .toList();
  }

  private List<String> reasons() {
    return rig.topics().statuses().stream().map(Status::reason).toList();
  }
}
