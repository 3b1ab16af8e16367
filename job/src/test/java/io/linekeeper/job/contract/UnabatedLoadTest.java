package io.linekeeper.job.contract;

import static io.linekeeper.job.contract.UnabatedScript.BOARD;
import static io.linekeeper.job.contract.UnabatedScript.FAILURE;
import static io.linekeeper.job.contract.UnabatedScript.LAG;
import static io.linekeeper.job.contract.UnabatedScript.boardOf;
import static io.linekeeper.job.contract.UnabatedScript.boardOfGroups;
import static io.linekeeper.job.contract.UnabatedScript.feed;
import static io.linekeeper.job.contract.UnabatedScript.group;
import static io.linekeeper.job.contract.UnabatedScript.json;
import static io.linekeeper.job.contract.UnabatedScript.line;
import static io.linekeeper.job.contract.UnabatedScript.linked;
import static io.linekeeper.job.contract.UnabatedScript.reply;
import static io.linekeeper.job.contract.UnabatedScript.success;
import static io.linekeeper.job.contract.UnabatedScript.update;
import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.job.rig.Rig;
import io.linekeeper.job.rig.Wire;
import io.linekeeper.schema.message.Status;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Boards, the updates that come beside them, gaps, and the server's snapshot. */
class UnabatedLoadTest {
  private static final String COMPLETE = "market_line_snapshot_complete";

  @Test
  void updatesFlowDuringALoadAndMeetTheBoardByVersion() {
    UnabatedScript unabated = new UnabatedScript().stallBoard().start();
    unabated.send(line(1, 4, "'price':101"), line(2, 6, "'price':102"));
    assertThat(unabated.rows()).containsOnlyKeys("1", "2");
    reply(unabated.rig.request(BOARD), boardOf(linked(1, 5, "-4.5"), linked(2, 5, "-4.5")));

    assertThat(unabated.price(1)).isEqualTo(-110);
    assertThat(unabated.price(2)).isEqualTo(102);
    assertThat(unabated.row(2).get("deepLink").text()).isEqualTo("link-4.5");
  }

  @Test
  void liveWaitsForABoardBuiltAfterTheStreamOpened() {
    UnabatedScript unabated =
        new UnabatedScript().board(linked(1, 5, "1"), linked(2, 5, "1")).start();
    assertThat(unabated.rows()).containsOnlyKeys("1", "2");

    unabated.board(linked(1, 6, "2")).rig.awaitLive("lines");

    assertThat(unabated.rig.nowMs() - Rig.START_MS).isGreaterThan(LAG.toMillis());
    assertThat(unabated.rows()).containsOnlyKeys("1");
    assertThat(unabated.row(1).get("points")).isEqualTo(Json.of(2));
  }

  @Test
  void boardThatNeverArrivesIsAskedForAgainOnTheSameStream() {
    UnabatedScript unabated = new UnabatedScript().stallBoard().start();
    unabated.board(linked(1, 5, "1")).rig.awaitLive("lines");

    assertThat(unabated.rows()).containsOnlyKeys("1");
    assertThat(unabated.requests("/sse")).singleElement().matches(Wire::isOpen);
  }

  @Test
  void manySlowBoardsAreNotATimeout() {
    UnabatedScript unabated =
        new UnabatedScript("leagues: [nba, nfl]", "channels: [lines, markets]")
            .stallBoard()
            .start();
    for (int board = 0; board < 4; board++) {
      Wire load = unabated.rig.request("/odds");
      unabated.rig.advance(Duration.ofSeconds(100));
      reply(load, boardOf(linked(board, 5, "1")));
    }

    assertThat(unabated.requests("/sse")).singleElement().matches(Wire::isOpen);
  }

  @Test
  void gapFrameReloadsOnTheSameStream() {
    UnabatedScript unabated = new UnabatedScript().live(linked(1, 5, "1"), linked(2, 5, "1"));
    unabated.stallBoard().gap();
    unabated.send(line(1, 7, "'points':1,'price':107"));
    assertThat(unabated.status().reason()).isEqualTo("provider-gap");
    assertThat(unabated.price(1)).isEqualTo(107);

    Wire load = unabated.rig.request(BOARD);
    unabated.board(linked(1, 6, "1"));
    reply(load, boardOf(linked(1, 6, "1")));
    unabated.rig.awaitLive("lines");

    assertThat(unabated.rows()).containsOnlyKeys("1");
    assertThat(unabated.price(1)).isEqualTo(107);
    assertThat(unabated.requests("/sse")).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        FAILURE,
        "{'data':{'odds':{}},'success':false}",
        "{'data':{'odds':{}}}",
        "{'success':true}",
        "{'success':true,'data':{'odds':{}}",
        "{'success':true,'data':{'odds':'none'}}",
        "<html>Welcome</html>",
        ""
      })
  void replyThatIsNoBoardDeletesNothing(String body) {
    UnabatedScript unabated = new UnabatedScript().live(linked(1, 5, "1"));
    unabated.page(BOARD, body).gap();
    unabated.rig.advance(Duration.ofMinutes(3));

    assertThat(unabated.rows()).containsOnlyKeys("1");
    assertThat(unabated.status().state()).isEqualTo(Status.State.SYNCING);
    assertThat(unabated.status().detail()).contains(BOARD);
    assertThat(unabated.requests(BOARD)).hasSizeLessThan(15);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"{}", "{'odds':null}", "{'odds':{'x':{'periodTypes':{'x':{'live':{'x':null}}}}}}"})
  void lineThatLeavesTheBoardIsRemovedByTheAudit(String emptyBoard) {
    UnabatedScript unabated = new UnabatedScript().live(linked(1, 5, "1"));
    unabated.page(BOARD, success(emptyBoard)).rig.advance(Duration.ofMinutes(11));

    assertThat(unabated.rows()).isEmpty();
  }

  @Test
  void failingBoardDoesNotKeepTheOthersStale() {
    UnabatedScript unabated =
        new UnabatedScript("leagues: [nba, nfl]")
            .page(BOARD, FAILURE)
            .page("/market/nfl/straight/odds", boardOf(linked(1, 5, "1")))
            .start();
    unabated.rig.advance(Duration.ofMinutes(2));

    assertThat(unabated.rows()).containsOnlyKeys("1");
    assertThat(unabated.status().detail()).contains("Try later");
  }

  @Test
  void droppedLeaguesRowsLeave() {
    UnabatedScript unabated =
        new UnabatedScript("leagues: [nba, nfl]")
            .page("/market/nfl/straight/odds", boardOf(linked(2, 5, "1")))
            .live(linked(1, 5, "1"));
    unabated.event("market_line_update", "e", update(1, 1, line(3, 5, "")));
    assertThat(unabated.rows()).containsOnlyKeys("1", "2", "3");

    unabated.rig.restart(feed());
    unabated.event("market_line_update", "e", update(1, 1, line(4, 5, "")));
    unabated.rig.advance(Duration.ofSeconds(5));

    assertThat(unabated.rows()).containsOnlyKeys("1");
  }

  @Test
  void subscriptionsFiltersAreAppliedToBoards() {
    String alternates = "'alternateLines':[{'marketSourceId':9,'points':1},{'points':2}]";
    UnabatedScript unabated =
        new UnabatedScript("filters: {marketSourceIds: 2, eventIds: 50, betTypeIds: [2, 3]}")
            .page(
                BOARD,
                boardOfGroups(
                    group(50, 2, line(1, 5, alternates), line(2, 5, "'marketSourceId':9")),
                    group(51, 2, line(3, 5, "")),
                    group(50, 1, line(4, 5, ""))))
            .start();

    assertThat(unabated.rows()).containsOnlyKeys("1");
    assertThat(unabated.row(1).get("alternateLines")).isEqualTo(json("[{'points':2}]"));
    assertThat(unabated.requests(BOARD).get(0).query()).isEqualTo("betTypeId=2&betTypeId=3");
  }

  @Test
  void marketIsFilledFromTheTreeInAnyFieldOrder() {
    String side =
        "{'marketSourceLines':{'2':"
            + line(1, 5, "")
            + "},'personId':8,'sideIndex':0,'sideName':''}";
    String period =
        "{'live':{'x':{'sides':{'x':" + side + "},'betTypeId':73,'eventId':50}},'periodTypeId':4}";
    UnabatedScript unabated =
        new UnabatedScript()
            .page(BOARD, success("{'odds':{'x':{'periodTypes':{'x':" + period + "}}}}"))
            .start();

    assertThat(unabated.row(1).get("market"))
        .isEqualTo(
            json(
                "{'eventId':50,'marketTypeId':1,'betTypeId':73,'periodTypeId':4,'sideIndex':0,"
                    + "'personId':8,'live':true}"));
  }

  @Test
  void serverSnapshotAddsRowsButProvesNothing() {
    UnabatedScript unabated = new UnabatedScript("server-snapshot: true").stallBoard().start();
    Wire load = unabated.rig.request(BOARD);
    unabated.rig.advance(Duration.ofSeconds(5));
    unabated.event("market_line_snapshot", null, update(3, 1, line(1, 5, ""), line(2, 5, "")));
    unabated.event(COMPLETE, null, "{'lineCount':2,'sequence':9,'ready':true}");
    unabated.rig.advance(Duration.ofSeconds(5));

    assertThat(unabated.subscription().get("includeSnapshot").isTrue()).isTrue();
    assertThat(unabated.rig.topics().envelopes("lines").get("2").get("origin").text())
        .isEqualTo("snapshot");
    assertThat(unabated.status().state()).isEqualTo(Status.State.SYNCING);

    unabated.board(linked(1, 5, "-4.5"), linked(3, 5, "1"));
    reply(load, boardOf(linked(1, 5, "-4.5")));
    unabated.rig.awaitLive("lines");
    assertThat(unabated.rows()).containsOnlyKeys("1", "3");
  }

  @Test
  void serverSnapshotMayBeLargerThanTheQueue() {
    UnabatedScript unabated = new UnabatedScript("server-snapshot: true");
    unabated.rig.limitQueue(64 << 10);
    unabated.rig.crash(Duration.ZERO);
    unabated.stallBoard().start();
    for (int id = 0; id < 1_000; id++) {
      unabated.event("market_line_snapshot", null, update(3, 1, line(id, 5, "")));
    }

    assertThat(unabated.rows()).hasSize(1_000);
    assertThat(unabated.requests("/sse")).hasSize(1);
  }

  @Test
  void snapshotFramesLeaveTheCursorAndNewerRowsAlone() {
    UnabatedScript unabated = new UnabatedScript("server-snapshot: true").live();
    unabated.send(line(1, 6, "'price':106"));
    unabated.event("market_line_snapshot", null, update(3, 1, line(1, 5, "")));
    unabated.event(COMPLETE, null, "{'lineCount':1,'sequence':9,'ready':true}");
    unabated.stream().drop();

    assertThat(unabated.price(1)).isEqualTo(106);
    assertThat(unabated.stream().header("Last-Event-ID")).isEqualTo("e1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{'lineCount':0,'ready':true}", "{'lineCount':0,'ready':false}", ""})
  void emptyUnreadyOrAbsentSnapshotChangesNothing(String completion) {
    UnabatedScript unabated =
        new UnabatedScript("server-snapshot: true").board(linked(1, 5, "1")).start();
    if (!completion.isEmpty()) {
      unabated.event(COMPLETE, null, completion);
    }
    unabated.rig.awaitLive("lines");

    assertThat(unabated.rig.topics().history("lines", "1")).hasSize(1);
    assertThat(unabated.requests("/sse")).hasSize(1);
  }
}
