package io.linekeeper.job.contract;

import static io.linekeeper.job.contract.SharpApiScript.row;
import static io.linekeeper.job.contract.SportradarScript.TODAY;
import static io.linekeeper.job.contract.SportradarScript.game;
import static io.linekeeper.job.contract.SportradarScript.play;
import static io.linekeeper.job.contract.UnabatedScript.BOARD;
import static io.linekeeper.job.contract.UnabatedScript.line;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.job.rig.ConsumersRule;
import io.linekeeper.job.rig.MemoryJob;
import io.linekeeper.schema.message.Status;
import io.linekeeper.schema.message.Status.State;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Frames and pages that come late, wrongly stamped or not at all, at the worst moment. */
class LateAndLostTest {
  private static final long YEARS_AHEAD_MS = Duration.ofDays(3_653).toMillis();

  @Test
  void aRemovalThatAPageHasOvertakenPutsThePriceInDoubt() {
    SharpApiScript api =
        new SharpApiScript("websocket", "audit-interval: 1min").load(row("a", 100));
    String page = "{'data':[" + row("a", 120, "22:00:50") + "],'pagination':{'has_more':false}}";
    api.oddsRequest().reply(200, SharpApiScript.json(page));

    api.send("odds:removed", "{'ids':['a']}");

    assertThat(api.prices()).containsEntry("a", 120);
    assertThat(api.envelope("odds", "a").get("doubt").text()).isEqualTo("late-frame");
  }

  @ParameterizedTest
  @ValueSource(strings = {"odds:changed", "odds:update"})
  void aReplayWithAnUpdateThatCannotBeUsedIsNotPublished(String type) {
    SharpApiScript api = new SharpApiScript("websocket").load(row("a", 100));
    api.resume().send("odds:removed", "{'ids':['a']}");

    api.send(type, "{'data':[{'uid':'a','sportsbook':'fanduel','odds_american':110}]}");

    assertThat(api.stream.isOpen()).isFalse();
    assertThat(api.nextCursor()).isNull();
    assertThat(api.history("a")).containsExactly(100);
  }

  @Test
  void aSlateWithAKeylessRowRemovesNoGame() {
    SharpApiScript api = new SharpApiScript("sse", "channels: gamestate").greet("");
    api.send("gamestate:snapshot", "{'data':[{'event_id':'a'},{'event_id':'b'}]}")
        .complete("{}")
        .awaitLive("gamestate");

    api.send("gamestate:update", "{'data':[{'uid':'a'},{'event_id':'b'}]}");

    assertThat(api.rows("gamestate")).containsOnlyKeys("a", "b");
    assertThat(api.rig.state("gamestate")).isNotEqualTo(State.LIVE);
  }

  @Test
  void aPagesRowFromYearsAheadDoesNotBeatARecentUpdate() {
    UnabatedScript script = new UnabatedScript();
    long nowMs = script.rig.nowMs();
    script.stallBoard().start().send(priced(1, 120, nowMs));

    script.board(priced(1, 110, nowMs + YEARS_AHEAD_MS)).start();

    assertThat(script.requests(BOARD)).isNotEmpty().noneMatch(request -> request.isPending());
    assertThat(prices(script, 1)).containsOnly(120L);
  }

  @Test
  void aTrailingPageDoesNotReopenALineWhoseSuspensionWasBackdated() {
    UnabatedScript script = new UnabatedScript();
    long startMs = script.rig.nowMs();
    String suspended = priced(1, 100, startMs - 30_000).replace("\"statusId\":1", "\"statusId\":2");
    script.stallBoard().start().send(suspended);

    script.board(priced(1, 100, startMs)).start();
    script.board(suspended).rig.awaitLive("lines");
    script.rig.await("the doubt to be settled", () -> script.envelope(1).get("doubt").isMissing());

    assertThat(script.rig.topics().history("lines", "1"))
        .allMatch(row -> row.get("statusId").longOr(0) == 2);
  }

  @Test
  void aGameThatIsListedAfterADiscardIsAuditedForIt() {
    SportradarScript script = new SportradarScript("audit-interval: off");
    script.answer(TODAY, unanswered -> {});
    script.connect("session-one");
    script.rig.advance(ofSeconds(20));
    script.stream.message(SportradarScript.json("{'body':{'event':{'id':'e'}}}"));
    script.schedule(TODAY, game("g", "inprogress"));
    script.playByPlay("g", "inprogress", play("e", 1, "first"));
    script
        .rig
        .request(TODAY)
        .reply(200, SportradarScript.json("{'games':[" + game("g", "inprogress") + "]}"));
    script.rig.await("the game", () -> !script.rows("events").isEmpty());

    script.playByPlay("g", "inprogress", play("e", 2, "second"));
    script.rig.advance(Duration.ofMinutes(1));

    assertThat(script.descriptions("g:e")).containsExactly("first", "second");
  }

  @Test
  void aReplayedUpdateFromYearsAheadNeitherEndsTheReplayNorTakesItsLineBack() {
    UnabatedScript script = new UnabatedScript();
    long startMs = script.rig.nowMs();
    script.live(priced(1, 100, startMs)).send(priced(1, 120, script.rig.nowMs()));
    script.stream().drop();

    script.stream().comment();
    script.send(priced(1, 110, startMs + YEARS_AHEAD_MS));

    assertThat(prices(script, 1)).doesNotContain(110L);
  }

  @Test
  void aReplayedUpdateFromYearsAheadDoesNotBringASweptLineBack() {
    UnabatedScript script = new UnabatedScript();
    String ahead = priced(1, 110, script.rig.nowMs() + YEARS_AHEAD_MS);
    script.live(line(1, 1, ""), line(2, 1, "")).send(ahead);
    script.board(line(2, 1, "")).stream().drop();
    script.heartbeat(Duration.ofMinutes(5)).rig.await("the sweep", () -> script.row(1).isMissing());

    script.send(ahead);

    assertThat(script.rows()).containsOnlyKeys("2");
  }

  @Test
  void aReplayDoesNotReopenALineThatTheServersSnapshotHasSuspended() {
    UnabatedScript script = new UnabatedScript("server-snapshot: true").live(line(1, 1, ""));
    script.send(line(1, 2, ""));
    script.stallBoard().stream().drop();
    script.event(
        "market_line_snapshot", null, UnabatedScript.update(3, 1, line(1, 3, "'statusId':2")));

    script.send(line(1, 3, ""));

    assertThat(script.row(1).get("statusId").longOr(0)).isEqualTo(2);
  }

  @Test
  void aVersionThatIsSentAgainDoesNotMakeAStalePageLookCurrent() {
    UnabatedScript script = new UnabatedScript();
    long startMs = script.rig.nowMs();
    script.live(priced(1, 100, startMs), priced(2, 200, startMs));
    script.send(priced(1, 120, script.rig.nowMs()));
    script.rig.advance(ofSeconds(10));

    script.send(priced(2, 200, startMs));

    script.rig.await(
        "a failed scan",
        () -> String.valueOf(script.status().detail()).contains("trails the stream"));
    assertThat(script.price(1)).isEqualTo(120);
  }

  @Test
  void anyChangeOfASlowStreamCanShowThatAPageTrails() {
    UnabatedScript script = new UnabatedScript();
    script.live(priced(1, 100, script.rig.nowMs()));

    script.send(priced(2, 200, script.rig.nowMs()), priced(1, 120, script.rig.nowMs()));

    script.rig.await(
        "a failed scan",
        () -> String.valueOf(script.status().detail()).contains("trails the stream"));
    assertThat(script.rows()).containsOnlyKeys("1", "2");
  }

  @Test
  void auditsKeepTheirIntervalAfterALoadThatFailedOften() {
    UnabatedScript script = new UnabatedScript("rest-lag: 2s", "audit-interval: 6s");
    script.page(BOARD, UnabatedScript.FAILURE).start().rig.advance(Duration.ofMinutes(3));
    script.board(line(1, 1, "")).rig.awaitLive("lines");
    int before = script.requests(BOARD).size();

    script.rig.advance(ofSeconds(20));

    assertThat(script.requests(BOARD)).hasSizeGreaterThanOrEqualTo(before + 3);
  }

  @Test
  void aRowThatALateAuditRemovesIsNotTrustedMeanwhile() {
    UnabatedScript script = new UnabatedScript().live(line(1, 1, ""), line(2, 1, ""));
    script.send(line(1, 2, "'price':-120"));
    long provenAt = script.envelope(1).get("provenAt").longOr(0);
    script.page(BOARD, UnabatedScript.FAILURE).rig.advance(Duration.ofMinutes(4));
    int before = script.rig.topics().statuses().size();

    script.board(line(2, 1, "")).rig.await("the audit", () -> script.row(1).isMissing());
    long removedAtMs = script.rig.nowMs();
    script.rig.awaitLive("lines");

    List<Status> statuses = script.rig.topics().statuses();
    assertThat(statuses.subList(before, statuses.size()))
        .filteredOn(status -> status.validUntil() < removedAtMs + 10_000)
        .isNotEmpty()
        .noneMatch(status -> ConsumersRule.trusts(status, "nba/straight", provenAt));
  }

  @Test
  void aPageThatListsADisputedPlayAsDeletedRemovesIt() {
    SportradarScript script = new SportradarScript();
    script.schedule(TODAY, game("g", "inprogress"));
    script.playByPlay("g", "inprogress", play("e", 5, "first"));
    script.connectUntilLive("events");
    script.page(
        "/games/g/pbp.json",
        SportradarScript.with(
            game("g", "inprogress"), "'periods':[],'deleted_events':[{'id':'e'}]"));

    script.push("g", play("e", 1, "older"));
    script.rig.advance(ofSeconds(30));

    assertThat(script.descriptions("g:e")).containsExactly("first", "removed");
    assertThat(script.rig.state("events")).isEqualTo(State.LIVE);
  }

  @Test
  void aResyncKeepsAGameWhoseRowsAreStillQueued() {
    SportradarScript script = new SportradarScript();
    script.connectUntilLive("events");
    script.rig.stall(true);
    script.push("g", play("e", 1, "first"));

    script.rig.job().resync();
    script.rig.stall(false);

    assertThat(script.descriptions("g:e")).containsExactly("first");
  }

  @Test
  void aRestoreFromBeforeAChangeOfLeagueKeepsTheNewLeaguesGames() {
    SportradarScript script = new SportradarScript();
    script.connectUntilLive("events");
    script.push("old", play("e", 1, "first"));
    MemoryJob.Checkpoint before = script.rig.checkpoint();
    script.rig.restart(SportradarScript.feed("league: wnba"));
    script.connectUntilLive("events");
    script.push("new", play("e", 1, "first"));

    script.rig.restore(before, ofSeconds(5));

    assertThat(script.rows("events")).containsOnlyKeys("new:e");
    assertThat(script.descriptions("new:e")).containsExactly("first");
  }

  @Test
  void aLongPauseAmongAResumesRepeatsTakesNoPlayBack() {
    SportradarScript script = new SportradarScript();
    script.schedule(TODAY, game("g", "inprogress"));
    script.playByPlay("g", "inprogress", play("e", 1, "first"));
    script.connectUntilLive("events");
    List.of("second", "third", "fourth").forEach(text -> script.push("g", play("e", 1, text)));
    script.stream.drop();
    script.beats = false;
    script.connect("session-one");

    script.push("g", play("e", 1, "second"));
    script.playByPlay("g", "inprogress", play("e", 1, "fourth"));
    script.rig.advance(ofSeconds(31));
    script.push("g", play("e", 1, "third"));

    assertThat(script.descriptions("g:e")).containsExactly("first", "second", "third", "fourth");
  }

  @Test
  void aMessageWithBothItsShapeAndItsIdsRenamedIsStillCountedAsDiscarded() {
    SportradarScript script = new SportradarScript();
    script.connectUntilLive("events");
    String renamed =
        "{'body':{'uid':'e','type':'rebound','clock':'1:00','home':2,'away':4,'number':7}}";

    for (int messages = 0; messages < 5; messages++) {
      script.stream.message(SportradarScript.json(renamed));
    }

    assertThat(script.rig.topics().status("events").reason()).isEqualTo("discarded");
  }

  @Test
  void aClosedGameIsReadAgainAfterARunOfDiscards() {
    SportradarScript script = new SportradarScript("audit-interval: off");
    script.closedGames(1, game("g", "inprogress"));
    script.playByPlay("g", "inprogress", play("e", 1, "first"));
    script.connectUntilLive("events");
    script.playByPlay("g0", "closed", play("e", 2, "corrected"));
    for (int messages = 0; messages < 5; messages++) {
      script.stream.message(SportradarScript.json("{'body':{'event':{'id':'e'}}}"));
    }
    script.rig.advance(ofSeconds(1));

    script.push("g", play("e", 1, "first"));
    script.rig.awaitLive("events");

    assertThat(script.descriptions("g0:e")).containsExactly("final", "corrected");
  }

  /** A whole line whose two clocks both show that time. */
  private static String priced(long id, int price, long atMs) {
    return line(
        id, atMs, "'price':%d,'modifiedOn':'%s'".formatted(price, Instant.ofEpochMilli(atMs)));
  }

  private static List<Long> prices(UnabatedScript script, long id) {
    return script.rig.topics().history("lines", Long.toString(id)).stream()
        .map(row -> row.get("price").longOr(0))
        .toList();
  }
}
