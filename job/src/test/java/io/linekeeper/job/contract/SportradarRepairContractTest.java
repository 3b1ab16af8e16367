package io.linekeeper.job.contract;

import static io.linekeeper.job.contract.SportradarScript.HEARTBEAT;
import static io.linekeeper.job.contract.SportradarScript.TODAY;
import static io.linekeeper.job.contract.SportradarScript.feed;
import static io.linekeeper.job.contract.SportradarScript.game;
import static io.linekeeper.job.contract.SportradarScript.json;
import static io.linekeeper.job.contract.SportradarScript.play;
import static io.linekeeper.job.contract.SportradarScript.with;
import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.schema.message.Status;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SportradarRepairContractTest {
  private static final Duration MINUTE = Duration.ofMinutes(1);

  private SportradarScript script = new SportradarScript();

  @Test
  void repairAddsCorrectsAndRemovesWithinAGame() {
    script.connectUntilLive("events");
    Stream.of("edited", "vanished", "listed")
        .forEach(id -> script.push("g", play(id, 1, "pushed")));
    String plays = String.join(",", play("edited", 1, "fixed"), play("new", 1, "missed"));
    script.page(
        "/g/pbp.json",
        with(
            game("g", "inprogress"),
            "'deleted_events':[{'event':{'id':'listed'}}],'periods':[{'events':[" + plays + "]}]"));
    repair();

    assertThat(script.rows("events")).containsOnlyKeys("g:edited", "g:new");
    assertThat(script.descriptions("g:edited")).containsExactly("pushed", "fixed");
    assertThat(script.rig.topics().envelopes("events").get("g:new").get("game"))
        .hasToString(json(game("g", "inprogress")));
  }

  @Test
  void repairSparesWhatOnlyPushSends() {
    script = new SportradarScript("league: mlb");
    script.connectUntilLive("events");
    script.push("g", "{'id':'half','type':'half_start'}");
    script.push("g", "{'id':'bat','type':'atbat','sequence':7}");
    script.push("g", "{'id':'gone','type':'pitch'}");
    script.page(
        "/g/pbp.json",
        "{'game':{'id':'g','innings':[{'number':1,'halfs':[{'half':'T','events':[{'at_bat':{'id':'bat','events':[{'id':'p','type':'pitch'}]}}]}]}]}}");
    repair();

    assertThat(script.rows("events")).containsOnlyKeys("g:half", "g:bat", "g:p");
    assertThat(script.rows("events").get("g:bat").get("sequence")).hasToString("7");
    assertThat(script.rows("events").get("g:p"))
        .hasToString(
            json("{'id':'p','type':'pitch','inning':1,'inning_half':'T','atbat_id':'bat'}"));
  }

  @Test
  void gameThatBeganAndEndedDuringAnOutageIsRecovered() {
    script.connectUntilLive("events");
    // It begins on the 16th in UTC, which is still the 15th for the league.
    script.schedule("/games/2027/01/15/schedule.json", game("g", "closed", "2027-01-16T03:00:00Z"));
    script.playByPlay("g", "closed", play("e", 1, "missed"));
    script.rig.crash(Duration.ofHours(76));

    assertThat(script.requestsDuring(() -> script.connectUntilLive("events")))
        .contains(TODAY, "/games/2027/01/17/schedule.json")
        .doesNotContain("/games/2027/01/18/schedule.json");
    assertThat(script.rows("events")).containsOnlyKeys("g:e");
  }

  @ParameterizedTest
  @CsvSource({"REG, 5, /2026/REG/4/schedule.json", "PST, 1, /2026/REG/schedule.json"})
  void footballWeekThatRolledOverIsReadToo(String type, int week, String before) {
    script = new SportradarScript("league: nfl");
    script.page(
        "/current_week/schedule.json",
        "{'year':2026,'type':'%s','week':{'sequence':%d,'games':[%s]}}"
            .formatted(type, week, game("next", "scheduled", "2027-01-17T18:00:00Z")));
    script.page(before, "{'weeks':[{'games':[" + game("g", "closed") + "]}]}");
    script.page(
        "/g/pbp.json",
        "{'id':'g','periods':[{'number':1,'pbp':[{'type':'drive','id':'d','gain':5,'events':[{'id':'e'}]}]}]}");
    script.connectUntilLive("events");

    assertThat(script.rows("events").get("g:e"))
        .hasToString(json("{'id':'e','period':{'number':1},'drive':{'id':'d'}}"));
  }

  @Test
  void withdrawnGameLeavesAtOnce() {
    script.connectUntilLive("events");
    script.push("g", play("e", 1, "pushed"));
    script.schedule(TODAY, with(game("g", "scheduled"), "'deleted':true"));
    repair();

    assertThat(script.rows("events")).isEmpty();
  }

  @Test
  void trialReadsOnlyWhatCanHaveChangedAndOnlyOnce() {
    script = new SportradarScript("access-level: trial");
    script.schedule(
        TODAY,
        game("done", "closed"),
        game("on", "inprogress"),
        game("off", "postponed"),
        game("later", "scheduled", "2027-01-15T03:00:00Z"));
    script.playByPlay("done", "closed", play("e", 1, "final"));
    script.playByPlay("on", "inprogress", play("e", 1, "so far"));
    script.connectUntilLive("events");

    assertThat(script.requestsDuring(this::repair))
        .containsExactly(TODAY, "/games/on/pbp.json", "/games/done/pbp.json");
  }

  @Test
  void healthyDaysAreNotReadAgain() {
    script = new SportradarScript("access-level: trial");
    script.connectUntilLive("events");
    script.rig.advance(Duration.ofDays(3), Duration.ofMinutes(10));
    script.stream.message(HEARTBEAT);

    assertThat(script.requestsDuring(this::repair))
        .containsExactly("/games/2027/01/17/schedule.json");
  }

  @Test
  void correctionToAClosedGameIsFoundByRepairsAndAudits() {
    script.schedule(TODAY, game("g", "closed"));
    script.playByPlay("g", "closed", play("e", 1, "final"));
    script.connectUntilLive("events");
    script.playByPlay("g", "closed", play("e", 2, "in a gap"));
    repair();
    script.playByPlay("g", "closed", play("e", 3, "never pushed"));
    script.rig.advance(Duration.ofMinutes(65), Duration.ofSeconds(10));

    assertThat(script.descriptions("g:e")).containsExactly("final", "in a gap", "never pushed");
  }

  @Test
  void everyFinishedGameIsReadAgainOnceItsCacheHasPassedTheGap() {
    List<String> ids = loadClosedGames(30);
    script.reconnect();
    script.rig.advance(Duration.ofMinutes(2));
    assertThat(script.rig.topics().status("events").proof().unprovenScopes())
        .hasSameElementsAs(ids);
    ids.forEach(id -> script.playByPlay(id, "closed", play("e", 2, "corrected")));

    assertThat(script.requestsDuring(() -> script.rig.awaitLive("events"))).hasSameSizeAs(ids);
    assertThat(ids)
        .allSatisfy(
            id -> assertThat(script.descriptions(id + ":e")).containsExactly("final", "corrected"));
  }

  @Test
  void gamesInPlayDoNotWaitForTheFinishedOnes() {
    loadClosedGames(3);
    script.push("on", play("e", 1, "pushed"));
    script.playByPlay("on", "inprogress", play("e", 2, "missed"));

    assertThat(
            script.requestsDuring(
                () -> {
                  script.reconnect();
                  script.rig.advance(Duration.ofSeconds(20));
                }))
        .containsOnly(TODAY, "/games/on/pbp.json");
    assertThat(script.descriptions("on:e")).containsExactly("pushed", "missed");
  }

  @Test
  void finishedGameThatFailsIsTheOnlyOneAskedForAgain() {
    loadClosedGames(3);
    script.page("/games/g1/pbp.json", 503, "");
    script.reconnect();
    script.rig.advance(Duration.ofMinutes(3));
    script.playByPlay("g1", "closed", play("e", 1, "final"));

    assertThat(script.requestsDuring(() -> script.rig.awaitLive("events")))
        .containsExactly("/games/g1/pbp.json");
  }

  @Test
  void closedGamesCachedPageUndoesNoCorrectionAfterACrash() {
    loadClosedGames(1);
    script.rig.advance(Duration.ofMinutes(5));
    script.send(game("g0", "closed"), "'event':" + play("added", 2, "correction"), "");
    script.rig.crash(Duration.ofSeconds(20));
    script.connect("session-one");
    script.rig.advance(Duration.ofSeconds(90));
    script.playByPlay("g0", "closed", play("e", 1, "final"), play("added", 2, "correction"));
    script.rig.awaitLive("events");

    assertThat(script.descriptions("g0:added")).containsExactly("correction");
  }

  @Test
  void closedGamesCachedPageUndoesNoCorrection() {
    script.schedule(TODAY, game("g", "closed"));
    script.playByPlay("g", "closed", play("e", 1, "final"));
    script.connectUntilLive("events");
    script.send(game("g", "closed"), "'event':" + play("added", 2, "correction"), "");
    script.reconnect();
    script.rig.advance(Duration.ofMinutes(2));
    script.playByPlay("g", "closed", play("e", 1, "final"), play("added", 2, "correction"));
    script.rig.awaitLive("events");

    assertThat(script.descriptions("g:added")).containsExactly("correction");
  }

  @Test
  void correctionToAGameThatIsNotInTheTopicLoadsAllOfIt() {
    script.connectUntilLive("events");
    script.playByPlay("old", "closed", play("e", 1, "final"), play("f", 2, "correction"));
    script.send(game("old", "closed"), "'event':" + play("f", 2, "correction"), "");
    assertThat(script.rig.state("events")).isEqualTo(Status.State.SYNCING);
    script.rig.awaitLive("events");

    assertThat(script.rows("events")).containsOnlyKeys("old:e", "old:f");
  }

  @Test
  void gameThatOnlyTheTopicKnowsIsRepairedAfterACrash() {
    script.connectUntilLive("events");
    script.rig.checkpoint();
    script.push("g", play("ghost", 1, "deleted during the outage"));
    script.playByPlay("g", "closed", play("e", 1, "missed"));
    script.rig.crash(Duration.ofMinutes(20));
    script.connectUntilLive("events");

    assertThat(script.rows("events")).containsOnlyKeys("g:e");
  }

  @Test
  void gameWithNeitherPageNorRowsDoesNotKeepTheTopicFromLive() {
    script.schedule(TODAY, game("pageless", "inprogress"), game("g", "inprogress"));
    script.playByPlay("g", "inprogress", play("e", 1, "read"));
    script.connect("session-one");

    assertThat(script.requestsDuring(() -> script.rig.awaitLive("events")))
        .filteredOn(path -> path.contains("pageless"))
        .hasSizeGreaterThan(1);
    assertThat(script.rows("events")).containsOnlyKeys("g:e");

    script.push("pageless", play("e", 1, "pushed"));
    assertThat(script.rig.topics().status("events").proof().unprovenScopes())
        .containsExactly("pageless");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          /g/pbp.json    | 200 | <html>Maintenance</html>
          /g/pbp.json    | 200 | {'message':'try later'}
          /g/pbp.json    | 200 | {'id':'g','periods':[{'events':[
          /g/pbp.json    | 503 | {'id':'g','periods':[]}
          /schedule.json | 200 | {'message':'try later'}
          /schedule.json | 404 | Not Found
          """)
  void pageThatIsNotDataDeletesAndProvesNothing(String path, int status, String body) {
    script.connectUntilLive("events");
    script.push("g", play("e", 1, "pushed"));
    script.page(path, status, body);
    script.reconnect();
    script.rig.advance(Duration.ofMinutes(3));

    assertThat(script.rig.state("events")).isEqualTo(Status.State.SYNCING);
    assertThat(script.rows("events")).containsOnlyKeys("g:e");
  }

  @Test
  void gameWithoutPlayByPlayKeepsItsPushedRowsUnproven() {
    script.connectUntilLive("events");
    script.push("g", play("e", 1, "pushed"));
    script.page("/g/pbp.json", with(game("g", "inprogress"), "'coverage':'boxscore'"));
    script.reconnect();
    script.rig.advance(MINUTE);

    assertThat(script.rig.topics().status("events").proof().unprovenScopes()).containsExactly("g");
    assertThat(script.rows("events")).containsOnlyKeys("g:e");
  }

  @Test
  void newFiltersRemoveWhatTheyExcludeAndLoadWhatTheyAdmit() {
    script.schedule(TODAY, game("g", "closed"), game("other", "closed"));
    script.playByPlay(
        "g",
        "closed",
        with(play("home", 1, "a"), "'attribution':{'id':'h-g'}"),
        with(play("away", 1, "b"), "'attribution':{'id':'a-g'}"));
    script.playByPlay("other", "closed", play("e", 1, "c"));
    script.connectUntilLive("events");

    assertThat(refiltered("team: h-g")).containsOnly("g:home");
    assertThat(refiltered("match: other")).containsOnly("other:e");
    assertThat(refiltered("event_type: rebound")).containsOnly("g:home", "g:away", "other:e");
    assertThat(refiltered("event_type: turnover")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"events", "clock"})
  void finishedGameLeavesAfterRetention(String channel) {
    script = new SportradarScript("channels: " + channel, "retention: 1h", "audit-interval: off");
    script.connectUntilLive(channel);
    script.push("done", play("e", 1, "a"));
    script.send(game("done", "complete"), "'event':" + play("e", 2, "b"), "");
    script.push("silent", play("e", 1, "a"));
    script.rig.advance(Duration.ofMinutes(59), MINUTE);
    assertThat(script.rows(channel)).hasSize(2);

    script.rig.crash(Duration.ofMinutes(2));
    script.schedule(TODAY, game("done", "closed"));
    script.playByPlay("done", "closed", play("e", 2, "b"));
    script.playByPlay("silent", "inprogress", play("e", 1, "a"));
    script.connectUntilLive(channel);
    assertThat(script.rows(channel).keySet()).singleElement().asString().startsWith("silent");

    script.rig.advance(Duration.ofHours(24), Duration.ofMinutes(10));
    assertThat(script.rows(channel)).isEmpty();
  }

  private List<String> loadClosedGames(int count) {
    List<String> ids = script.closedGames(count);
    script.connectUntilLive("events");
    return ids;
  }

  private Set<String> refiltered(String filter) {
    script.rig.checkpoint();
    script.rig.restart(feed("filters: {" + filter + "}"));
    script.connectUntilLive("events");
    return script.rows("events").keySet();
  }

  private void repair() {
    script.reconnect();
    script.rig.awaitLive("events");
  }
}
