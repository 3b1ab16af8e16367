package io.linekeeper.job.contract;

import static io.linekeeper.job.contract.SportradarScript.TODAY;
import static io.linekeeper.job.contract.SportradarScript.game;
import static io.linekeeper.job.contract.SportradarScript.json;
import static io.linekeeper.job.contract.SportradarScript.play;
import static io.linekeeper.job.contract.SportradarScript.with;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.JsonInput;
import io.linekeeper.schema.message.Status;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Made-up pages and messages in the shapes of real ones, and in shapes that nobody has seen. */
class SportradarShapesTest {
  private static final String GAME = game("g", "inprogress");
  private static final String THIS_WEEK = "'start_date':'2027-01-13','end_date':'2027-01-16'";
  private static final String TWO_ROUNDS =
      "'rounds':[{'number':1,'status':'closed'},{'number':2,'status':'inprogress'}]";
  private static final String CARD = "{'round':{'players':[{'id':'p','scores':[4]}]}}";

  private SportradarScript script;
  private String channel;

  static Stream<Arguments> pages() {
    return Stream.of(
        Arguments.of(
            "mlb events pbp",
            "'innings':[{'number':7,'halfs':[{'half':'T','events':[{'at_bat':{'id':'atbat-1','events':["
                + "{'id':'pitch-1','type':'pitch'},{'warming_up':{'id':'warmup-1','last_name':'Quill'}},"
                + "{'id':'pitch-2','type':'pitch'}]}},{'mound_visit':{'id':'v','coach':{'id':'c'}}},"
                + "{'id':'bare','type':'steal'}]}]}]",
            "atbat-1 pitch-1 warmup-1 pitch-2 v bare"),
        Arguments.of(
            "nfl events pbp",
            "'periods':[{'pbp':[{'type':'drive','id':'d','events':[{'id':'a','clock':'0:01'}]}]},"
                + "{'pbp':[{'type':'drive','id':'d','events':[{'id':'b','statistics':[{'yards':3}]}]},"
                + "{'type':'tries','id':'c','events':[{'id':'e'}]},{'event':{'id':'w'}}]}]",
            "a b c e w"),
        Arguments.of(
            "nba events pbp",
            "'periods':[{'events':[{'id':'a','clock':'1:00'},{'id':'a','attempt':'1 of 2'}]}]",
            "a"),
        Arguments.of(
            "nhl statistics summary",
            "'home':{'id':'h','scoring':[{'points':1}],'coaches':[{'id':'c'}],'statistics':{'total':{'goals':1}},"
                + "'players':[{'full_name':'No Id','statistics':{'total':{'hits':2}}},{'id':'bench','scratched':true},"
                + "{'id':'p','position':'F','statistics':{'total':{'goals':1}}},"
                + "{'id':'p','position':'G','goaltending':{'total':{'saves':9}},'statistics':{}}]}",
            "team:h player:p"),
        Arguments.of(
            "mlb statistics summary",
            "'home':{'id':'h','lineup':[{'id':'p','order':1}],'statistics':{'hitting':{'ab':4}},'players':["
                + "{'id':'p','position':'P','statistics':{'pitching':{'k':7},'fielding':{'po':1}}},"
                + "{'id':'p','position':'DH','statistics':{'hitting':{'ab':4},'fielding':{'po':2},'running':{'sb':1}}}]}",
            "team:h:hitting player:p:pitching player:p:fielding player:p:hitting"),
        Arguments.of(
            "nfl statistics statistics",
            "'statistics':{'home':{'id':'h','rushing':{'totals':{'yards':9},'longest':{'yards':6},"
                + "'players':[{'id':'p','position':'QB','yards':7},{'name':'Team','yards':2}]},"
                + "'extra_points':{'conversions':{'players':[{'id':'p','category':'pass','made':1},"
                + "{'id':'p','category':'rush','made':0}]},'totals':{'made':1},'kicks':{'totals':{'made':1},"
                + "'players':[{'id':'p','position':'K','jersey':'3','made':1}]}}}}",
            "team:h player:p"));
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everyValueOfAPageReachesItsRow(String source, String fields, String keys) {
    String[] words = source.split(" ", -1);
    String page = "{'id':'g','status':'inprogress'," + fields + "}";
    start(words[0], words[1]);
    script.schedule("/schedule.json", GAME);
    script.page(
        "/g/" + words[2] + ".json", words[0].equals("mlb") ? "{'game':" + page + "}" : page);
    script.connectUntilLive(channel);

    assertThat(rows().keySet())
        .map(key -> key.substring("g:".length()))
        .containsExactlyInAnyOrder(keys.split(" ", -1));
    SportradarLosses.assertPageIsInRows(channel, parse(page), rows());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          nfl  | statistics | player | player:p | 'player':{'id':'p','name':'Ada'},'receiving':{'receptions':2,'yards':22} |
          ufl  | statistics | player | player:p | 'team':{'id':'h'},'player':{'id':'p'},'rushing':{'yards':3}              |
          nfl  | statistics | team   | team:h   | 'team':{'id':'h'},'rushing':{'totals':{'yards':3}}                       |
          nfl  | statistics | team   | team:h   | 'rushing':{'yards':3}                                  | ,'team':'sd:team:h'
          nfl  | statistics | player | player:p | 'rushing':{'yards':3}              | ,'team':'sd:team:h','player':'sd:player:p'
          nba  | statistics | player | player:p | 'player':{'id':'p'},'statistics':{'points':2}                            |
          mlb  | statistics | player | player:p:hitting | 'player':{'id':'p'},'statistics':{'hitting':{'h':1},'new':{'x':1}} |
          nfl  | events     | event  | e        | 'event':{'id':'e'},'drive':{'id':'d'}                                    |
          golf | scorecards | player | 1:p      | 'round':{'number':1},'player':{'id':'p'},'scores':[4]                    |
          """)
  void everyValueOfAMessageReachesItsRow(
      String league, String feed, String owner, String key, String fields, String metadata) {
    start(league, feed);
    script.connectUntilLive(channel);
    script.stream.message(
        json(
            "{'payload':{%s},'metadata':{'match':'sd:match:g','operation':'update'%s}}"
                .formatted(fields, metadata == null ? "" : metadata)));

    assertThat(rows()).containsOnlyKeys("g:" + key);
    SportradarLosses.assertMessageIsInRow(parse("{" + fields + "}"), owner, rows().get("g:" + key));
    assertThat(script.rig.state(channel)).isEqualTo(Status.State.LIVE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"'x':NaN", "'statistics':[{'team':{'share':-Infinity}}]", "'x':tru"})
  void valueThatIsNotJsonCostsOnlyItsOwnPlay(String odd) {
    script = new SportradarScript("channels: [events]");
    script.schedule(TODAY, with(GAME, "'attendance':NaN"));
    script.playByPlay(
        "g", "inprogress", play("a", 1, "a"), with(play("b", 2, "b"), odd), play("c", 3, "c"));

    script.connect("session-one");
    script.rig.advance(ofSeconds(30));

    assertThat(script.rows("events")).containsOnlyKeys("g:a", "g:c");
    assertThat(script.rig.topics().rejects().toString()).contains("game g", "g:b");
    assertThat(script.rig.topics().status("events").proof().unprovenScopes()).containsExactly("g");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "linescore | boxscore | 'runs':%d | 'runs':1,'starting_pitcher':{'id':'p%d'}",
        "probables | summary | 'runs':0,'probable_pitcher':{'id':'p%d'} | 'runs':%d,'probable_pitcher':{'id':'p1'}"
      })
  void auditThatChangesOnlyAnotherFeedsFieldsHoldsUpNoFrame(
      String feed, String file, String pushed, String paged) {
    script = new SportradarScript("league: mlb", "channels: [" + feed + "]", "audit-interval: 60s");
    String game = "{'id':'g','status':'inprogress','home':{'id':'h',%s}}";
    String path = "/games/g/" + file + ".json";
    script.schedule(TODAY, GAME);
    script.page(path, "{'game':" + game.formatted(paged.formatted(1)) + "}");
    script.connectUntilLive(feed);
    script.rig.advance(ofSeconds(10));
    script.send(game.formatted(pushed.formatted(1)), "'x':1", "");
    script.page(path, "{'game':" + game.formatted(paged.formatted(2)) + "}");
    Json before = script.rows(feed).get("g");
    script.rig.await("an audit", () -> !script.rows(feed).get("g").equals(before));

    script.send(game.formatted(pushed.formatted(3)), "'x':1", "");

    assertThat(script.rows(feed).get("g").toString()).contains(json(pushed.formatted(3)));
    script.rig.advance(ofSeconds(1));
    assertThat(script.rig.state(feed)).isEqualTo(Status.State.LIVE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "filters: {stats_type: player}"})
  void totalsThatAreNotJsonCostTheirPlayerAndTheirGamesProof(String filter) {
    script = new SportradarScript("channels: [statistics]", filter);
    script.schedule(TODAY, GAME);
    script.page(
        "/games/g/summary.json",
        "{'id':'g','status':'inprogress','home':{'id':'h','statistics':{'points':1},'players':["
            + "{'id':'p1','statistics':NaN},{'id':'p2','statistics':{'points':2}}]}}");

    script.connect("session-one");
    script.rig.advance(ofSeconds(30));

    assertThat(script.rows("statistics"))
        .containsKey("g:player:p2")
        .hasSize(filter.isEmpty() ? 2 : 1);
    assertThat(script.rig.topics().rejects().toString()).contains("g:player:p1");
    assertThat(script.rig.topics().status("statistics").proof().unprovenScopes())
        .containsExactly("g");
  }

  @Test
  void listOfDeletionsThatIsNotJsonIsNotTakenForAnEmptyOne() {
    script = new SportradarScript("channels: [events]");
    script.schedule(TODAY, GAME);
    script.page(
        "/games/g/pbp.json",
        with(GAME, "'deleted_events':NaN,'periods':[{'events':[" + play("a", 1, "a") + "]}]"));

    script.connect("session-one");
    script.rig.advance(ofSeconds(30));

    assertThat(script.rig.topics().status("events").proof().unprovenScopes()).containsExactly("g");
  }

  @Test
  void valueThatIsNotJsonAndBelongsToNoRowCostsNone() {
    script = new SportradarScript("channels: [events]");
    script.schedule(TODAY, GAME);
    script.page(
        "/games/g/pbp.json",
        with(
            GAME,
            "'attendance':NaN,'periods':[{'pace':NaN,'events':[" + play("a", 1, "a") + "]}]"));

    script.connectUntilLive("events");

    assertThat(script.rig.topics().envelopes("events").get("g:a").get("game").fields())
        .containsKey("status")
        .doesNotContainKey("attendance");
  }

  @ParameterizedTest
  @CsvSource({"Cache-Control, max-age=120", "Age, 120"})
  void cachedScheduleProvesNothingUntilItIsNewerThanTheGap(String header, String value) {
    script = new SportradarScript("channels: [events]");
    long staleUntilMs = script.rig.nowMs() + 120_000;
    script.answer(
        TODAY,
        wire -> {
          String games = script.rig.nowMs() < staleUntilMs ? "" : GAME;
          wire.reply(200, json("{'games':[" + games + "]}"), header, value);
        });
    script.playByPlay("g", "inprogress", play("a", 1, "a"));

    script.connectUntilLive("events");

    assertThat(script.rows("events")).containsOnlyKeys("g:a");
  }

  @Test
  void partsOfAFootballCategoryDoNotOverwriteEachOther() {
    start("nfl", "statistics");
    script.connectUntilLive(channel);
    script.send(GAME, "'player':{'id':'p'},'extra_points':{'kicks':{'made':1}}", "");
    script.send(GAME, "'player':{'id':'p'},'extra_points':{'conversions':{'made':2}}", "");

    assertThat(rows().get("g:player:p").get("extra_points"))
        .hasToString(json("{'kicks':{'made':1},'conversions':{'made':2}}"));
  }

  @Test
  void totalsOfAnUnknownOwnerDoNotGoToTheTeam() {
    start("nfl", "statistics");
    script.connectUntilLive(channel);
    script.send(GAME, "'team':{'id':'h'},'athlete':{'id':'p'},'rushing':{'yards':3}", "");

    assertThat(rows()).isEmpty();
  }

  @Test
  void newerOfTwoEntriesWithOneIdIsThePlay() {
    start("nba", "events");
    script.schedule(TODAY, GAME);
    script.playByPlay("g", "inprogress", play("e", 2, "newer"), play("e", 1, "older"));
    script.connectUntilLive(channel);

    assertThat(script.descriptions("g:e")).containsExactly("newer");
  }

  static Stream<String> oddPeriods() {
    return Stream.of(
        "{'events':[7]}",
        "{'events':[{'clock':'1:00','attribution':{'id':'team'}}]}",
        "{'events':[{'id':'" + "x".repeat(2_000) + "'}]}",
        "{'events':[{'id':'twice','points':2},{'id':'twice','points':3}]}",
        "{'events':{'id':'f'}}",
        "{'plays':[{'id':'f'}]}",
        "'overtime'");
  }

  @ParameterizedTest
  @MethodSource("oddPeriods")
  void oddItemCostsOnlyItselfAndItsGamesTrust(String period) {
    start("nba", "events");
    script.schedule(TODAY, GAME, game("other", "inprogress"));
    script.page(
        "/games/g/pbp.json",
        with(GAME, "'periods':[%s,{'events':[%s]}]".formatted(period, play("e", 1, "good"))));
    script.playByPlay("other", "inprogress", play("e", 1, "good"));
    script.connect("session-one");
    script.rig.advance(ofMinutes(1));

    assertThat(rows()).containsOnlyKeys("g:e", "other:e");
    assertRejectsNameTheGame();
    assertThat(proof().liveScopes()).containsExactly("other");

    script.playByPlay("g", "inprogress", play("e", 1, "good"), play("twice", 1, "mended"));
    script.rig.awaitLive(channel);
    assertThat(rows()).containsKey("g:twice");
  }

  @Test
  void oddPlayerCostsNoOtherPlayersRow() {
    start("nba", "statistics");
    script.schedule(TODAY, GAME);
    script.page(
        "/g/summary.json", "{'id':'g','home':{'id':'h','players':[7,{'id':'p','statistics':{}}]}}");
    script.connect("session-one");
    script.rig.advance(ofMinutes(1));

    assertThat(rows()).containsOnlyKeys("g:player:p");
    assertRejectsNameTheGame();
    assertThat(proof().unprovenScopes()).containsExactly("g");
  }

  @Test
  void pageOfNothingButOddItemsRemovesNoRow() {
    start("nba", "events");
    script.connectUntilLive(channel);
    script.push("g", play("e", 1, "pushed"));
    script.playByPlay("g", "inprogress", "{'uid':'e'}");
    script.reconnect();
    script.rig.advance(ofMinutes(1));

    assertThat(rows()).containsOnlyKeys("g:e");
    assertRejectsNameTheGame();
    assertThat(proof().unprovenScopes()).containsExactly("g");
  }

  @Test
  void oddMessageCostsOnlyItsGameUntilItsPageIsRead() {
    start("nba", "events");
    script.schedule(TODAY, GAME, game("other", "inprogress"));
    Stream.of("g", "other").forEach(id -> script.playByPlay(id, "inprogress", play("e", 1, "a")));
    script.connectUntilLive(channel);
    script.push("g", "{'description':'no id'}");
    script.playByPlay("g", "inprogress", play("e", 1, "a"), play("f", 2, "no id"));
    script.rig.advance(ofSeconds(2));

    assertRejectsNameTheGame();
    assertThat(proof().liveScopes()).containsExactly("other");
    script.rig.awaitLive(channel);
    assertThat(rows()).containsKey("g:f");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "500 | {}",
        "200 | {'message':'later'}",
        "200 | {'games':[{'status':'inprogress'}]}"
      })
  void oddScheduleHidesNoOtherDaysGamesAndProvesNothing(int status, String body) {
    start("nba", "events");
    script.page(TODAY, status, body);
    script.schedule("/2027/01/13/schedule.json", GAME);
    script.playByPlay("g", "inprogress", play("e", 1, "earlier"));
    script.connect("session-one");
    script.rig.advance(ofMinutes(1));

    assertThat(rows()).containsOnlyKeys("g:e");
    assertThat(script.rig.state(channel)).isEqualTo(Status.State.SYNCING);
  }

  @Test
  void scheduleMayListItsGamesUnderTheLeague() {
    start("nba", "events");
    script.page(TODAY, "{'league':{'date':'2027-01-14','games':[" + GAME + "]}}");
    script.playByPlay("g", "inprogress", play("e", 1, "first"));
    script.connectUntilLive(channel);

    assertThat(rows()).containsOnlyKeys("g:e");
  }

  @ParameterizedTest
  @ValueSource(strings = {"<html><h1>404 Not Found</h1></html>", "404 page not found"})
  void proxysNotFoundDoesNotProveASeasonEmpty(String body) {
    start("golf", "leaderboards");
    script.page("/2027/tournaments/schedule.json", "{'tour':{'alias':'euro'}}");
    script.page("/2028/tournaments/schedule.json", 404, body);
    script.connect("session-one");
    script.rig.advance(ofMinutes(2));

    assertThat(script.rig.state(channel)).isEqualTo(Status.State.SYNCING);
    assertThat(script.rig.topics().status(channel).detail()).contains("any proxy");
  }

  @Test
  void proxysNotFoundDoesNotProveAGameEmpty() {
    start("nba", "events");
    script.schedule(TODAY, GAME);
    script.page("/games/g/pbp.json", 404, "<html><h1>404 Not Found</h1></html>");
    script.connect("session-one");
    script.rig.advance(ofMinutes(2));
    assertThat(script.rig.state(channel)).isEqualTo(Status.State.SYNCING);

    script.playByPlay("g", "inprogress", play("e", 1, "first"));
    script.rig.awaitLive(channel);
    assertThat(rows()).containsOnlyKeys("g:e");
  }

  @ParameterizedTest
  @ValueSource(ints = {400, 404})
  void gameThatIsNotCoveredInFullMayHaveNoPlayByPlay(int status) {
    start("ncaamb", "events");
    script.schedule(TODAY, with(GAME, "'coverage':'extended_boxscore'"));
    script.page("/pbp.json", status, "");
    script.connectUntilLive(channel);

    assertThat(script.rig.topics().statuses())
        .noneMatch(one -> String.valueOf(one.detail()).contains("failed"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          match  | 404 | {}
          cup    | 200 | {'round':{'teams':[{'id':'usa'}]}}
          stroke | 200 | {'round':{'type':'playoff'}}
          stroke | 200 | {'round':{'matches':[]}}
          """)
  void golfRoundOfAKindWithoutCardsHasNone(String kind, int status, String body) {
    tournament("scorecards", "'event_type':'" + kind + "'," + TWO_ROUNDS);
    script.page("/rounds/1/scores.json", status, body);
    script.page("/rounds/2/scores.json", CARD);
    script.connectUntilLive(channel);

    assertThat(rows()).containsOnlyKeys("g:2:p");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {"500 | {}", "404 | {}", "200 | {'round':{'golfers':[]}}"})
  void oddGolfRoundKeepsItsCardsAndDelaysNoOtherRound(int status, String body) {
    tournament("scorecards", TWO_ROUNDS);
    script.page("/rounds/1/scores.json", CARD);
    script.page("/rounds/2/scores.json", "{'round':{'players':[]}}");
    script.connectUntilLive(channel);
    script.page("/rounds/1/scores.json", status, body);
    script.page("/rounds/2/scores.json", CARD);
    script.reconnect();
    script.rig.advance(ofMinutes(1));

    assertThat(rows()).containsOnlyKeys("g:1:p", "g:2:p");
    assertThat(proof().unprovenScopes()).containsExactly("g");
  }

  @Test
  void leaderboardWithoutAListOfRoundsShowsThemUnderItsPlayers() {
    tournament(
        "scorecards",
        "'leaderboard':[{'id':'p','rounds':[{'sequence':1,'thru':18},{'sequence':2,'thru':0}]}]");
    script.page("/scores.json", CARD);
    script.connectUntilLive(channel);

    assertThat(rows()).containsOnlyKeys("g:1:p");
  }

  @ParameterizedTest
  @ValueSource(ints = {2026, 2028})
  void tournamentOfAnotherYearsSeasonIsLoadedAndRepaired(int season) {
    start("golf", "leaderboards");
    String open = "{'id':'open-1','event_type':'stroke','status':'inprogress'," + THIS_WEEK + "}";
    String board = with(open, "'leaderboard':[{'id':'golfer-1','score':%d}]");
    String path = "/" + season + "/tournaments/";
    script.page("/2027/tournaments/schedule.json", "{'tour':{'alias':'euro'}}");
    script.page(path + "schedule.json", "{'tournaments':[" + open + "]}");
    script.page(path + "open-1/leaderboard.json", board.formatted(-3));
    script.connectUntilLive(channel);
    assertThat(rows()).containsOnlyKeys("open-1");

    script.page(path + "open-1/leaderboard.json", board.formatted(-4));
    script.reconnect();
    script.rig.awaitLive(channel);
    SportradarLosses.assertPageIsInRows(channel, parse(board.formatted(-4)), rows());
  }

  @Test
  void tournamentWithoutAStatusIsJudgedByItsDates() {
    start("golf", "leaderboards");
    script.page(
        "/2027/tournaments/schedule.json",
        "{'tournaments':[{'id':'now',%s},{'id':'later','start_date':'2027-03-04','end_date':'2027-03-07'}]}"
            .formatted(THIS_WEEK));
    script.page("/now/leaderboard.json", "{'id':'now','leaderboard':[{'id':'p'}]}");

    assertThat(script.requestsDuring(() -> script.connectUntilLive(channel)))
        .noneMatch(path -> path.contains("later"));
    assertThat(rows()).containsOnlyKeys("now");
  }

  /** The page is built 8 s before it enters the cache, and the correction comes just after. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          nbdl | 600   | Cache-Control | max-age=600
          nbdl | 600   | Vary          | Accept
          nhl  | 600   | Vary          | Accept
          nba  | 120   | Vary          | Accept
          nba  | 600   | Cache-Control | max-age=60, S-MaxAge=600
          nba  | 10800 | Cache-Control | public, max-age=10800
          nba  | 900   | Age           |
          """)
  void closedGamesCacheUndoesNoCorrectionHoweverLongItLasts(
      String league, int seconds, String header, String value) {
    start(league, "statistics");
    String summary =
        json(
            "{'id':'g','status':'closed','home':{'id':'h','players':[{'id':'p','statistics':{'assists':%d}}]}}");
    script.schedule(TODAY, game("g", "closed"));
    script.verbatim("/g/summary.json", summary.formatted(7));
    script.connect("session-one");
    script.rig.advance(ofMinutes(11), ofSeconds(1));
    long cachedAtMs = script.rig.nowMs() + 8_000;
    script.answer(
        "/g/summary.json",
        wire -> {
          long age = Math.max(0, script.rig.nowMs() - cachedAtMs) / 1000;
          String stated = value == null ? Long.toString(age % seconds) : value;
          wire.reply(200, summary.formatted(age < seconds ? 7 : 8), header, stated);
        });
    script.send(game("g", "closed"), "'player':{'id':'p','statistics':{'assists':8}}", "");
    script.reconnect();
    script.rig.advance(ofSeconds(2L * seconds + 300), ofSeconds(2));

    assertThat(script.rig.state(channel)).isEqualTo(Status.State.LIVE);
    assertThat(script.rig.topics().history(channel, "g:player:p"))
        .map(row -> row.get("statistics").get("assists").longOr(0))
        .containsExactly(7L, 8L);
  }

  @Test
  void closedGameWhoseHeadersGiveAShorterCacheIsProvenSooner() {
    start("nhl", "events");
    script.schedule(TODAY, game("g", "closed"));
    String page = with(game("g", "closed"), "'periods':[{'events':[{'id':'e'}]}]");
    script.answer("/pbp.json", wire -> wire.reply(200, json(page), "Cache-Control", "max-age=120"));
    script.connect("session-one");
    script.rig.advance(ofSeconds(150));

    assertThat(script.rig.state(channel)).isEqualTo(Status.State.LIVE);
  }

  @Test
  void whatOnlyAPageSaysOfATeamIsNoDrift() {
    start("mlb", "statistics");
    String page =
        "{'game':{'id':'g','home':{'id':'h','current_pitcher':{'id':'p','era':%d},'statistics':{'hitting':{'ab':1}}}}}";
    script.schedule(TODAY, GAME);
    script.page("/g/summary.json", page.formatted(3));
    script.connectUntilLive(channel);
    script.page("/g/summary.json", page.formatted(4));
    script.rig.advance(ofMinutes(3));

    assertThat(rows().get("g:team:h:hitting").get("current_pitcher").get("era")).hasToString("4");
    assertThat(script.stream.isOpen()).isTrue();
  }

  @Test
  void hockeyPlaysAreFilteredByStrengthAndZone() {
    channel = "events";
    script = new SportradarScript("league: nhl", "filters: {strength: even, zone: neutral}");
    script.schedule(TODAY, GAME);
    script.playByPlay(
        "g",
        "inprogress",
        "{'id':'both','strength':'even','zone':'neutral'}",
        "{'id':'zone','strength':'powerplay','zone':'neutral'}",
        "{'id':'strength','strength':'even','zone':'offensive'}");
    script.connectUntilLive(channel);

    assertThat(script.subscribe.query()).isEqualTo("strength=even&zone=neutral");
    assertThat(rows()).containsOnlyKeys("g:both");
  }

  private void start(String league, String feed) {
    channel = feed;
    script = new SportradarScript("league: " + league, "channels: " + feed);
  }

  private void tournament(String feed, String fields) {
    start("golf", feed);
    String entry = "{'id':'g','status':'inprogress'," + THIS_WEEK + "}";
    script.page("/2027/tournaments/schedule.json", "{'tournaments':[" + entry + "]}");
    script.page("/g/leaderboard.json", with(entry, fields));
  }

  private void assertRejectsNameTheGame() {
    assertThat(script.rig.topics().rejects())
        .isNotEmpty()
        .allMatch(reject -> reject.get("detail").textOr("").contains("game g "));
  }

  private Map<String, Json> rows() {
    return script.rows(channel);
  }

  private Status.Proof proof() {
    return script.rig.topics().status(channel).proof();
  }

  private static Json parse(String text) {
    return JsonInput.parse(json(text));
  }
}
