package io.linekeeper.job.contract;

import static io.linekeeper.job.contract.UnabatedScript.BOARD;
import static io.linekeeper.job.contract.UnabatedScript.boardOf;
import static io.linekeeper.job.contract.UnabatedScript.boardOfGroups;
import static io.linekeeper.job.contract.UnabatedScript.group;
import static io.linekeeper.job.contract.UnabatedScript.json;
import static io.linekeeper.job.contract.UnabatedScript.line;
import static io.linekeeper.job.contract.UnabatedScript.linked;
import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.job.rig.Wire;
import io.linekeeper.schema.message.Status;
import io.linekeeper.schema.message.Status.State;
import java.time.Duration;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Refusals, fields that only one side sends, and items of shapes that no document shows. */
class UnabatedShapesTest {
  private static final String NFL_BOARD = "/market/nfl/straight/odds";
  private static final String WEB_PAGE =
      "<!DOCTYPE html><html><title>Checking your browser</title></html>";

  private static Consumer<Wire> refusal(int status) {
    return wire -> wire.reply(status, "{\"success\":false,\"messages\":[\"No\"]}");
  }

  @ParameterizedTest
  @ValueSource(strings = {WEB_PAGE, "error code: 1020", ""})
  void proxysRefusalOfAReconnectIsRetried(String body) {
    UnabatedScript unabated = new UnabatedScript().live(linked(1, 5, "1"));
    unabated.on("/sse", wire -> {}).stream().drop();
    Wire reopened = unabated.rig.stream();

    unabated.on("/sse", Wire::accept);
    reopened.reply(403, body);
    assertThat(unabated.status().detail()).contains("HTTP 403", "proxy").doesNotContain("tier");

    unabated.rig.awaitLive("lines");
    assertThat(unabated.rig.topics().statuses()).noneMatch(s -> s.state() == State.HALTED);
  }

  @ParameterizedTest
  @CsvSource({
    "/league, 401",
    "/subscriptions, 400",
    "/subscriptions, 403",
    "/sse, 403",
    "/sse, 404",
    BOARD + ", 401",
    BOARD + ", 403"
  })
  void webPageNeverHaltsHoweverLongItLasts(String path, int status) {
    UnabatedScript unabated = new UnabatedScript().on(path, wire -> wire.reply(status, WEB_PAGE));

    unabated.start().rig.advance(Duration.ofMinutes(3));

    assertThat(unabated.rig.topics().statuses()).noneMatch(s -> s.state() == State.HALTED);
    assertThat(unabated.requests(path)).hasSizeGreaterThan(5);
  }

  @Test
  void refusalWithNoBodyHaltsOnceItHasLasted() {
    UnabatedScript unabated = new UnabatedScript().on("/league", wire -> wire.reply(401, ""));

    unabated.start().rig.await("a halt", () -> unabated.status().state() == State.HALTED);

    assertThat(unabated.status().reason()).isEqualTo("bad-key");
    assertThat(unabated.requests("/league")).hasSizeGreaterThan(3);
  }

  @ParameterizedTest
  @CsvSource({"401, bad-key", "403, forbidden"})
  void refusalOfTheOnlyBoardHaltsUntilItIsServedAgain(int status, String reason) {
    UnabatedScript unabated = new UnabatedScript().live(linked(1, 5, "1"));
    int before = unabated.requests(BOARD).size();

    unabated.on(BOARD, refusal(status)).rig.advance(Duration.ofMinutes(10));

    assertThat(unabated.status().state()).isEqualTo(State.HALTED);
    assertThat(unabated.status().reason()).isEqualTo(reason);
    assertThat(unabated.requests(BOARD)).hasSizeLessThan(before + 6);
    unabated.board(linked(1, 5, "1")).rig.awaitLive("lines");
  }

  @Test
  void boardThatRefusesAReplacedKeyHaltsNothing() {
    UnabatedScript unabated = new UnabatedScript().live(linked(1, 5, "1"));
    unabated.rig.rotateKey("next-key");
    Consumer<Wire> board = wire -> UnabatedScript.reply(wire, boardOf(linked(2, 5, "1")));
    unabated.on(
        BOARD,
        wire -> (wire.header("X-Api-Key").equals("next-key") ? board : refusal(401)).accept(wire));

    unabated.rig.await("the new line to be trusted", () -> unabated.isTrusted(2));

    assertThat(unabated.rig.topics().statuses()).noneMatch(s -> s.state() == State.HALTED);
  }

  @Test
  void boardThatTheKeyDoesNotCoverCostsOnlyItselfAndSaysWhy() {
    UnabatedScript unabated =
        new UnabatedScript("leagues: [nba, nfl]")
            .board(linked(1, 5, "1"))
            .on(NFL_BOARD, refusal(403));

    unabated.start().rig.advance(Duration.ofMinutes(3));

    Status status = unabated.status();
    assertThat(status.proof().liveScopes()).containsExactly("nba/straight");
    assertThat(status.reason()).isEqualTo("forbidden");
    assertThat(status.detail()).contains("nfl/straight", "Check the account");
    unabated.page(NFL_BOARD, boardOf()).rig.awaitLive("lines");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ",'sideName':null"})
  void streamedMarketKeepsTheSideNameThatTheBoardGave(String said) {
    UnabatedScript unabated = new UnabatedScript().page(BOARD, namedBoard(linked(1, 5, "1")));
    unabated.start().rig.awaitLive("lines");

    unabated.send(line(1, 6, "'market':{'eventId':50,'live':true" + said + "}"));

    Json market = unabated.row(1).get("market");
    assertThat(market.get("sideName").text()).isEqualTo("Owls");
    assertThat(market.get("live").isTrue()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(ints = {5, 6})
  void lineFirstMetOnTheStreamGainsItsSideNameFromABoardOfAnyAge(int boardSequence) {
    UnabatedScript unabated = new UnabatedScript().live();
    String market =
        "{'eventId':50,'marketTypeId':1,'betTypeId':2,'periodTypeId':1,'sideIndex':1,'teamId':71,'live':false}";
    unabated.send(line(1, 6, "'market':" + market));

    unabated
        .page(BOARD, namedBoard(line(1, boardSequence, "")))
        .rig
        .advance(Duration.ofSeconds(100));

    assertThat(unabated.row(1).get("market").get("sideName").text()).isEqualTo("Owls");
  }

  @Test
  void streamedEventKeepsItsTeamsNamesButNotTheirOldScores() {
    String teams =
        "[{'teamId':70,'name':'Owls','rotationNumber':501,'score':3},{'teamId':71,'name':'Foxes','score':4}]";
    UnabatedScript unabated =
        new UnabatedScript("channels: events")
            .list("/event/nba/upcoming", "{'eventId':50,'eventTeams':" + teams + "}");
    unabated.start().rig.awaitLive("events");

    String streamed = "[{'teamId':71,'name':null,'score':6},{'teamId':70},{'teamId':72}]";
    unabated.event(
        "event_update",
        "e",
        "{'data':{'eventUpdate':{'leagueId':3,'event':{'eventId':50,'eventTeams':%s}}}}"
            .formatted(streamed));

    assertThat(unabated.rig.topics().rows("events").get("50").get("eventTeams"))
        .isEqualTo(
            json(
                "[{'teamId':71,'name':'Foxes','score':6},{'teamId':70,'name':'Owls','rotationNumber':501},{'teamId':72}]"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          {'eventId':51,'sides':[{'marketSourceLines':{'2':{'marketLineId':2}}}]}        | event 51
          {'eventId':51,'outcomes':{'x':{'marketSourceLines':{'2':{'marketLineId':2}}}}} | event 51
          {'eventId':51,'sides':{'x':{'marketSourceLines':[{'marketLineId':2}]}}}        | event 51
          {'eventId':51,'sides':{'x':{'marketSourceLines':{'2':{'marketLineId':'x'}}}}}  | event 51
          {'eventId':51,'sides':{'x':{'marketSourceLines':{'2':7}}}}                     | event 51
          [{'sides':{'x':{'marketSourceLines':{'2':{'marketLineId':2}}}}}]               | branch
          """)
  void oddGroupIsRejectedAndTheRestOfItsBoardIsLoaded(String odd, String named) {
    UnabatedScript unabated = new UnabatedScript();
    unabated.page(BOARD, boardOfGroups(odd, group(50, 2, linked(1, 5, "1"))));

    unabated.start().rig.advance(Duration.ofMinutes(2));

    assertThat(unabated.rows()).containsOnlyKeys("1");
    unabated.send(line(1, 6, "'points':1"));
    assertThat(unabated.isUsable(1)).isTrue();
    assertThat(unabated.status().reason()).isEqualTo("unreadable-row");
    assertThat(unabated.rig.topics().rejects().get(0).get("detail").text()).contains(named);
    unabated.board(linked(1, 6, "1")).rig.awaitLive("lines");
  }

  @Test
  void linesInAnUnknownPhaseDoNotGoMissingUnderLive() {
    String phase = "'halftime':{'g':" + group(51, 2, line(2, 5, "")) + "},'pregame'";
    UnabatedScript unabated =
        new UnabatedScript().page(BOARD, boardOf(linked(1, 5, "1")).replace("'pregame'", phase));

    unabated.start().rig.advance(Duration.ofMinutes(2));

    assertThat(unabated.rows()).containsOnlyKeys("1");
    assertThat(unabated.status().state()).isEqualTo(State.SYNCING);
  }

  @ParameterizedTest
  @ValueSource(strings = {"3", "[]", "{'eventId':51,'sides':[]}", "{'eventId':51,'sides':{'x':1}}"})
  void oddGroupThatHoldsNoLineCostsNothing(String odd) {
    UnabatedScript unabated = new UnabatedScript();
    unabated.page(BOARD, boardOfGroups(odd, group(50, 2, linked(1, 5, "1"))));

    unabated.start().rig.awaitLive("lines");

    assertThat(unabated.rows()).containsOnlyKeys("1");
  }

  @Test
  void oddRowOfAListAndAFailedPageCostOnlyThemselves() {
    UnabatedScript unabated =
        new UnabatedScript("channels: teams", "leagues: [nba, nfl]")
            .page("/team/nba", UnabatedScript.FAILURE)
            .list("/team/nfl", "{'name':'TBD'},{'id':71}");

    unabated.start().rig.advance(Duration.ofMinutes(1));

    assertThat(unabated.rig.topics().rows("teams")).containsOnlyKeys("71");
    assertThat(unabated.rig.topics().status("teams").detail()).contains("/team/nba");
  }

  @Test
  void listWhoseRowsAllLackTheirIdRemovesNothing() {
    UnabatedScript unabated = new UnabatedScript("channels: teams").list("/team/nba", "{'id':71}");
    unabated.start().rig.awaitLive("teams");

    unabated.list("/team/nba", "{'teamId':71}").rig.advance(Duration.ofMinutes(11));

    assertThat(unabated.rig.topics().rows("teams")).containsOnlyKeys("71");
  }

  @ParameterizedTest
  @ValueSource(strings = {"7", "[{'marketLineId':3}]"})
  void oddElementOfAFrameIsRejectedAlone(String odd) {
    UnabatedScript unabated = new UnabatedScript().live();

    unabated.send(line(1, 5, ""), odd, line(2, 5, ""));

    assertThat(unabated.rows()).containsOnlyKeys("1", "2");
    assertThat(unabated.status().reason()).isEqualTo("unreadable");
  }

  private static String namedBoard(String line) {
    return boardOf(line).replace("'sideIndex':1", "'sideIndex':1,'sideName':'Owls'");
  }
}
