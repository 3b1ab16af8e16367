package io.linekeeper.job.contract;

import static io.linekeeper.job.contract.SportradarScript.game;
import static io.linekeeper.job.contract.SportradarScript.json;
import static io.linekeeper.job.contract.SportradarScript.play;
import static io.linekeeper.job.contract.SportradarScript.with;
import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.job.rig.Wire;
import io.linekeeper.schema.message.Status;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SportradarRowsContractTest {
  private static final String GAME = game("g", "inprogress");

  @Test
  void playIsReplacedWholeAndCarriesItsGame() {
    SportradarScript nba = live("nba", "events");
    nba.push("g", with(play("e", 1, "rough"), "'qualifiers':[]"));
    nba.push("g", with(play("e", 2, "final"), "'sequence':1799459523400.0"));

    Json envelope = nba.rig.topics().envelopes("events").get("g:e");
    assertThat(envelope.get("row"))
        .hasToString(json(with(play("e", 2, "final"), "'sequence':1799459523400.0")));
    assertThat(envelope.get("game")).hasToString(json(GAME));
  }

  @Test
  void laterArrivalWinsATieAndOlderVersionsLose() {
    SportradarScript nba = live("nba", "events");
    Stream.of("a", "a", "b", "a").forEach(text -> nba.push("g", play("e", 5, text)));
    nba.push("g", play("e", 4, "older"));

    assertThat(nba.descriptions("g:e")).containsExactly("a", "b", "a");
  }

  @Test
  void deletedPlayStaysDeletedUntilANewerVersion() {
    SportradarScript nba = live("nba", "events");
    nba.push("g", play("e", 1, "first"));
    for (String id : List.of("e", "e", "unseen")) {
      nba.send(
          GAME,
          "'event':{'id':'" + id + "','deleted':'2027-01-14T21:30:05Z'}",
          "'operation':'delete'");
    }
    nba.page("/g/pbp.json", with(GAME, "'deleted_events':[{'id':'e'}]"));
    nba.rig.advance(Duration.ofMinutes(30), Duration.ofSeconds(10));
    nba.push("g", play("e", 5, "same second"));
    nba.push("g", play("unseen", 1, "late"));
    nba.push("g", play("e", 6, "newer"));

    assertThat(nba.descriptions("g:e")).containsExactly("first", "removed", "newer");
    assertThat(nba.rows("events")).containsOnlyKeys("g:e");
  }

  @Test
  void deleteWithoutItsOwnTimeAlwaysApplies() {
    SportradarScript nfl = live("nfl", "events");
    nfl.push("g", "{'id':'e','updated_at':'2027-01-14T21:30:09Z'}");
    nfl.send(
        GAME, "'event':{'id':'e','created_at':'2027-01-14T21:30:01Z'}", "'operation':'delete'");

    assertThat(nfl.rows("events")).isEmpty();
  }

  @Test
  void unknownMessagesAreSkippedAndKeylessOnesRejected() {
    SportradarScript nba = live("nba", "events");
    nba.stream.message(json("{'draft':{}}"));
    assertThat(nba.rig.state("events")).isEqualTo(Status.State.LIVE);

    nba.push("g", "{'description':'no id'}");
    nba.push("..", play("e", 1, "no game"));
    assertThat(nba.rig.topics().rejects()).hasSize(2);
    assertThat(nba.rig.state("events")).isEqualTo(Status.State.SYNCING);
  }

  @ParameterizedTest
  @CsvSource({"nba, clock, g", "nba, game_clock, g", "nhl, clock, g", "nfl, pulse, g:p"})
  void channelWithoutRestIsLiveWhenConnected(String league, String channel, String key) {
    SportradarScript script = live(league, channel);
    script.send(GAME, "'pulse':{'id':'p'},'clocks':{'game':'418'}", "");
    script.reconnect();
    script.rig.awaitLive(channel);

    assertThat(script.rows(channel)).containsOnlyKeys(key);
    assertThat(script.rig.wires()).allMatch(Wire::isStream);
  }

  @Test
  void basketballTotalsAreKeyedByPlayerOrTeam() {
    SportradarScript nba = live("nba", "statistics");
    nba.send(GAME, "'player':{'id':'p','statistics':{'points':2}}", "");
    nba.page(
        "/g/summary.json",
        "{'id':'g','home':{'id':'h','statistics':{'points':5},'players':[{'id':'p','statistics':{'points':5}},{'id':'bench'}]}}");
    repair(nba, "statistics");

    assertThat(nba.rows("statistics")).containsOnlyKeys("g:team:h", "g:player:p");
    assertThat(nba.rows("statistics").get("g:player:p"))
        .hasToString(json("{'id':'p','statistics':{'points':5}}"));
  }

  @Test
  void baseballTotalsHaveAKeyPerCategory() {
    SportradarScript mlb = live("mlb", "statistics");
    mlb.send(GAME, "'player':{'id':'p','statistics':{'h':1}}", "'stats_category':'hitting'");
    assertThat(mlb.rows("statistics")).containsOnlyKeys("g:player:p:hitting");
    mlb.page(
        "/g/summary.json",
        "{'game':{'id':'g','home':{'id':'h','players':[{'id':'p','statistics':{'hitting':{'h':2},'fielding':{'e':0}}}]}}}");
    repair(mlb, "statistics");

    assertThat(mlb.rows("statistics"))
        .containsOnlyKeys("g:player:p:hitting", "g:player:p:fielding");
  }

  @Test
  void footballCategoriesDoNotOverwriteEachOther() {
    SportradarScript nfl = live("nfl", "statistics");
    nfl.send(GAME, "'player':{'id':'p','passing':{'yards':9}}", "");
    nfl.send(GAME, "'player':{'id':'p','rushing':{'yards':1}}", "");
    assertThat(nfl.rows("statistics").get("g:player:p"))
        .hasToString(json("{'id':'p','passing':{'yards':9},'rushing':{'yards':1}}"));
    nfl.page(
        "/g/statistics.json",
        "{'id':'g','statistics':{'home':{'id':'h','passing':{'totals':{'yards':12},'players':[{'id':'p','yards':12}]},"
            + "'extra_points':{'kicks':{'players':[{'id':'p','made':1}]}}}}}");
    repair(nfl, "statistics");

    assertThat(nfl.rows("statistics").get("g:player:p"))
        .hasToString(json("{'id':'p','passing':{'yards':12},'extra_points':{'kicks':{'made':1}}}"));
    assertThat(nfl.rows("statistics").get("g:team:h").get("passing"))
        .hasToString(json("{'yards':12}"));
  }

  @Test
  void hockeyStrengthsDoNotOverwriteEachOther() {
    SportradarScript nhl = live("nhl", "statistics");
    nhl.send(GAME, "'player':{'id':'p','statistics':{'total':{'goals':2}}}", "'strength':'total'");
    nhl.send(GAME, "'player':{'id':'p','statistics':{'goals':1}}", "'strength':'powerplay'");

    assertThat(nhl.rows("statistics").get("g:player:p").get("statistics"))
        .hasToString(json("{'total':{'goals':2},'powerplay':{'goals':1}}"));
  }

  @Test
  void categoryLostInAGapIsRepairedWhileAnotherKeepsChanging() {
    SportradarScript nfl = live("nfl", "statistics");
    nfl.send(GAME, "'player':{'id':'p','passing':{'yards':9}}", "");
    nfl.page(
        "/g/statistics.json",
        "{'id':'g','statistics':{'home':{'id':'h','passing':{'players':[{'id':'p','yards':30}]},"
            + "'rushing':{'players':[{'id':'p','yards':0}]}}}}");
    nfl.reconnect();
    int yards = 0;
    while (nfl.rig.state("statistics") != Status.State.LIVE && yards < 600) {
      nfl.send(GAME, "'player':{'id':'p','rushing':{'yards':" + ++yards + "}}", "");
      nfl.rig.advance(Duration.ofSeconds(1));
    }

    assertThat(nfl.rig.state("statistics")).isEqualTo(Status.State.LIVE);
    assertThat(nfl.rows("statistics").get("g:player:p"))
        .hasToString(json("{'id':'p','passing':{'yards':30},'rushing':{'yards':" + yards + "}}"));
  }

  @Test
  void categoryThatAnEarlyScanLacksIsRepairedByTheConfirmingOne() {
    SportradarScript nfl = live("nfl", "statistics");
    String page =
        "{'id':'g','statistics':{'home':{'id':'h','passing':{'players':[{'id':'p','yards':%d}]}}}}";
    nfl.send(GAME, "'player':{'id':'p','passing':{'yards':9}}", "");
    nfl.page("/g/statistics.json", page.formatted(9));
    nfl.rig.advance(Duration.ofSeconds(2));
    nfl.stream.oversizedFrame();
    nfl.rig.advance(Duration.ofSeconds(5));
    nfl.page("/g/statistics.json", page.formatted(30));
    nfl.rig.awaitLive("statistics");

    assertThat(nfl.rows("statistics").get("g:player:p"))
        .hasToString(json("{'id':'p','passing':{'yards':30}}"));
  }

  @ParameterizedTest
  @CsvSource({"linescore, boxscore.json", "probables, summary.json"})
  void baseballGameRowsAreRepairedFromTheirPages(String channel, String page) {
    SportradarScript mlb = live("mlb", channel);
    mlb.send(GAME, "'note':1", "");
    mlb.page(
        "/g/" + page,
        "{'game':{'id':'g','status':'inprogress','home':{'runs':3,'probable_pitcher':{'id':'p'}}}}");
    repair(mlb, channel);

    assertThat(mlb.rows(channel).get("g").get("game").get("home"))
        .hasToString(json("{'runs':3,'probable_pitcher':{'id':'p'}}"));
  }

  @Test
  void golfIsRepairedByTournamentAndRound() {
    String tournaments =
        "{'season':{'year':2027},'tournaments':[{'id':'t','status':'inprogress','start_date':'2027-01-13','end_date':'2027-01-16'},"
            + "{'id':'old','status':'inprogress','start_date':'2027-01-01','end_date':'2027-01-04'},"
            + "{'id':'next','status':'scheduled','start_date':'2027-01-21','end_date':'2027-01-24'}]}";
    Map<String, List<String>> keys =
        Map.of("leaderboards", List.of("t"), "scorecards", List.of("t:1:p", "t:2:p"));
    keys.forEach(
        (channel, expected) -> {
          SportradarScript golf = new SportradarScript("league: golf", "channels: " + channel);
          golf.page("/2027/tournaments/schedule.json", tournaments);
          golf.page(
              "/2027/tournaments/t/leaderboard.json",
              "{'id':'t','status':'inprogress','leaderboard':[{'id':'p'}],'rounds':[{'number':1,'status':'closed'},"
                  + "{'number':2,'status':'inprogress'},{'number':3,'status':'scheduled'}]}");
          golf.page("/scores.json", "{'round':{'players':[{'id':'p','scores':[]}]}}");
          golf.connectUntilLive(channel);
          assertThat(golf.rows(channel)).containsOnlyKeys(expected);
          golf.stream.message(
              json(
                  "{'payload':{'player':{'scores':[4]}},'metadata':{'tournament':'sd:tournament:t','round':2,'player':'sd:player:p'}}"));

          assertThat(golf.rows(channel)).containsOnlyKeys(expected);
          assertThat(golf.rows(channel).toString()).contains("[4]");
          assertThat(golf.rig.wires()).noneMatch(wire -> wire.path().matches(".*/(old|next|3)/.*"));
        });
  }

  private static SportradarScript live(String league, String channel) {
    SportradarScript script = new SportradarScript("league: " + league, "channels: " + channel);
    script.connectUntilLive(channel);
    return script;
  }

  private static void repair(SportradarScript script, String channel) {
    script.reconnect();
    script.rig.awaitLive(channel);
  }
}
