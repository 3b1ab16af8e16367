package io.linekeeper.job.contract;

import static io.linekeeper.job.contract.SharpApiScript.json;
import static io.linekeeper.job.contract.SharpApiScript.list;
import static io.linekeeper.job.contract.SharpApiScript.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.job.rig.ConsumersRule;
import io.linekeeper.job.rig.Wire;
import io.linekeeper.schema.message.Status;
import io.linekeeper.schema.message.Status.State;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What SharpAPI's reference and real data show beyond its contract. */
class SharpApiShapesTest {
  private static final String EDGE =
      "{'id':'%s','game_id':'g','sportsbook':'%s','selection':'Ada Quill Over 22.5'}";
  private static final String ARBITRAGE = "{'id':'%s','event_id':'g','market_type':'%s'}";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          sse       | filter_warning | {'invalid':{'league':['xfl']}}
          websocket | filter_warning | {'message':'dropped xfl'}
          websocket | error          | {'code':'invalid_filter','message':'no league xfl'}
          sse       | error          | {'code':'invalid_filter','message':'no league xfl'}
          """)
  void refusedFilterHaltsBeforeAnEmptyTopicIsLive(String transport, String type, String body) {
    SharpApiScript api = new SharpApiScript(transport, "filters: {league: xfl}");

    api.greet("").send(type, body).complete("{}").pass(30);

    assertThat(api.rig.topics().statuses()).noneMatch(Status::givesTrust);
    assertThat(api.status().state()).isEqualTo(State.HALTED);
    assertThat(api.status().reason()).isEqualTo("bad-request");
    assertThat(api.status().detail()).contains("xfl", "filters");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          ev        | 'odds':true                  | HALTED
          gamestate | 'odds':true,'ev':true        | HALTED
          middles   | 'arbitrage':true             | HALTED
          low_hold  | 'odds':true                  | HALTED
          arbitrage | 'odds':true                  | LIVE
          middles   | 'odds':true,'ev':true        | LIVE
          ev        | 'ev':true,'arbitrage':true   | LIVE
          gamestate | 'game_state':true            | LIVE
          """)
  void echoedChannelNeedsItsFeatureToo(String channel, String features, State expected) {
    SharpApiScript api = new SharpApiScript("websocket", "channels: [odds, " + channel + "]");

    api.greet("'channels':['odds','%s'],'features':{%s}".formatted(channel, features));
    api.complete("{}").pass(5);

    assertThat(api.rig.state(channel)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'channels':['odds']",
        "'channels':['odds','closing_line'],'features':{'odds':true}"
      })
  void closingLinesThatAreNotPromisedCostOnlyTheirTopicUntilOneComes(String greeting) {
    SharpApiScript api = new SharpApiScript("websocket", "channels: [odds, closing_line]");

    api.greet(greeting).chunk(row("1", 110)).complete("{}").awaitLive("odds").pass(10);
    assertThat(api.rig.state("closing_line")).isEqualTo(State.DOWN);
    assertThat(api.rig.topics().status("closing_line").reason()).isEqualTo("forbidden");

    api.send("closing_line:captured", "{'data':{'event_id':'g'}}").awaitLive("closing_line");
    assertThat(api.rig.wires()).hasSize(1);
  }

  @Test
  void feedOfClosingLinesAloneHaltsWithoutThem() {
    SharpApiScript api = new SharpApiScript("websocket", "channels: closing_line");

    api.greet("'channels':[]");

    assertThat(api.rig.state("closing_line")).isEqualTo(State.HALTED);
  }

  @Test
  void compositeExpiryRemovesTheOneItemThatItFits() {
    SharpApiScript api = opportunities();

    api.send("ev:expired", "{'data':{'expired':['g:fanduel:Ada Quill Over 22.5']}}");
    api.send("arb:expired", "{'data':{'expired':['g:moneyline']}}").pass(5);

    assertThat(api.rows("ev")).containsOnlyKeys("e2");
    assertThat(api.rows("arbitrage")).containsOnlyKeys("a2", "a3");
    assertThat(api.rig.state("ev")).isEqualTo(State.LIVE);
    assertThat(api.resyncs()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"g:total_points", "32825-35775-2026-02-08:moneyline"})
  void compositeExpiryThatFitsSeveralItemsOrNoneEndsTrustUntilASnapshot(String composite) {
    SharpApiScript api = opportunities();

    api.send("arb:expired", "{'data':{'expired':['" + composite + "']}}").pass(1);

    Status status = api.rig.topics().status("arbitrage");
    assertThat(
            ConsumersRule.trusts(
                status, "", api.envelope("arbitrage", "a2").get("provenAt").longOr(0)))
        .isFalse();
    assertThat(api.rows("arbitrage")).containsOnlyKeys("a1", "a2", "a3");
    assertThat(api.rig.state("ev")).isEqualTo(State.LIVE);
    assertThat(api.awaitResync(1)).contains("arbitrage");
    api.send("resync:started", "{'channels':['arbitrage']}").complete("{}").awaitLive("arbitrage");
    assertThat(api.rows("arbitrage")).isEmpty();
  }

  @Test
  void compositeExpiryIsNotGuessedFromTheFewItemsThatARestoredSessionKnows() {
    SharpApiScript api = opportunities();
    api.rig.checkpoint();
    api.rig.crash(Duration.ofSeconds(2));
    api.greet("'resumed':true," + SharpApiScript.RESYNC_GRANTED).complete("{'mode':'resume'}");
    api.awaitLive("arbitrage");

    api.send("arb:detected", "{'data':" + list(ARBITRAGE.formatted("a4", "moneyline")) + "}");
    api.send("arb:expired", "{'data':{'expired':['g:moneyline']}}").pass(1);

    assertThat(api.rows("arbitrage")).containsKeys("a1", "a4");
    assertThat(api.rig.state("arbitrage")).isEqualTo(State.SYNCING);
  }

  @OnBothTransports
  void bookThatWasAskedForAndNeverSpeaksIsStale(String transport) {
    SharpApiScript api =
        new SharpApiScript(transport, "filters: {sportsbook: [fanduel, pinnacle]}");
    api.load(row("1", 110)).pass(100);
    assertThat(api.status().staleBooks()).isEmpty();

    api.update("101", row("1", 111)).pass(30);

    assertThat(api.status().staleBooks()).containsExactly("pinnacle");
  }

  @Test
  void feedWithoutOddsExpectsNoBookToSpeak() {
    SharpApiScript api =
        new SharpApiScript("websocket", "channels: ev", "filters: {sportsbook: pinnacle}");

    api.greet("").complete("{}").pass(150);

    assertThat(api.rig.topics().status("ev").staleBooks()).isEmpty();
  }

  @Test
  void pageWithAnOddRowStillCorrectsTheOthers() {
    SharpApiScript api = new SharpApiScript("websocket", "audit-interval: 30s").load(row("1", 110));

    api.oddsRequest().reply(200, page("{'price':5}", row("1", 120, "22:00:20")));

    assertThat(api.prices()).containsEntry("1", 120);
    assertThat(api.rig.topics().rejects()).hasSize(1);
  }

  @Test
  void idThatCoversTwoTeamsIsNoSignOfAFaultyStream() {
    SharpApiScript api = new SharpApiScript("websocket", "audit-interval: 30s");
    api.load(teamTotal("Owls", 110), teamTotal("Foxes", 120));

    api.oddsRequest().reply(200, page(teamTotal("Owls", 110), teamTotal("Foxes", 120)));
    assertThat(api.history("1")).endsWith(120).containsOnlyOnce(120);
    api.oddsRequest().reply(200, page(teamTotal("Foxes", 120), teamTotal("Owls", 110)));
    api.pass(10);

    assertThat(api.status().state()).isEqualTo(State.LIVE);
    assertThat(api.status().counts().corrected()).isZero();
  }

  @Test
  void compactChangeIsNotPutOnEitherOfTwoTeamsThatShareItsId() {
    SharpApiScript api = new SharpApiScript("sse");
    api.load(teamTotal("Owls", 110), teamTotal("Foxes", 120), row("2", 100));

    api.update("a:101", "{'id':'1','odds_american':111}", "{'id':'2','odds_american':101}").pass(3);

    assertThat(api.prices()).isEqualTo(Map.of("1", 120, "2", 101));
    assertIsShared(api);
    assertThat(api.rig.job().count("refusedUpdates.shared-id")).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"websocket", "sse"})
  void idOfTwoTeamsInOneSnapshotIsReportedAndInDoubtUntilASnapshotHasItOnce(String transport) {
    SharpApiScript api = new SharpApiScript(transport).greet("");
    api.chunk(teamTotal("Owls", 110)).chunk(teamTotal("Foxes", 120)).complete("{}");
    api.awaitLive("odds");
    assertIsShared(api);

    api.update("a:101", teamTotal("Owls", 111));
    api.rig.crash(Duration.ofSeconds(1));
    api.greet("").chunk(teamTotal("Foxes", 121));
    assertThat(api.envelope("odds", "1").get("offerable").isFalse()).isTrue();
    api.chunk(teamTotal("Owls", 112)).complete("{}").awaitLive("odds");
    assertIsShared(api);

    api.rig.crash(Duration.ofSeconds(1));
    api.load(teamTotal("Owls", 112));
    assertThat(api.envelope("odds", "1").get("offerable").isTrue()).isTrue();
  }

  @Test
  void idOfTwoTeamsInOneFrameIsInDoubtUntilItIsRemoved() {
    SharpApiScript api = new SharpApiScript("websocket").load(row("2", 100));

    api.update("a:101", teamTotal("Owls", 110), teamTotal("Foxes", 120));
    assertIsShared(api);

    api.send("odds:removed", "{'ids':['1']}").update("a:102", teamTotal("Owls", 110));
    assertThat(api.envelope("odds", "1").get("offerable").isTrue()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({"Owls,Foxes,false", "Foxes,Owls,false", "Owls,Foxes,true", "Foxes,Owls,true"})
  void idOfTwoTeamsOnTwoPagesIsReportedAndInDoubt(String first, String second, boolean busy) {
    SharpApiScript api = new SharpApiScript("websocket", "audit-interval: 30s");
    api.load(teamTotal("Owls", 110));
    Wire request = api.oddsRequest();
    if (busy) {
      api.update("a:101", teamTotal("Owls", 111));
    }

    request.reply(200, firstPage(teamTotal(first, 110)));
    api.oddsRequest().reply(200, page(teamTotal(second, 110)));

    assertIsShared(api);
  }

  @Test
  void rowThatPagesRepeatOrWhoseLineOrNameChangesIsNoSharedId() {
    SharpApiScript api = new SharpApiScript("websocket", "audit-interval: 30s");
    api.load(teamTotal("Owls", 110), teamTotal("Owls 3.5", 115));

    api.oddsRequest().reply(200, firstPage(teamTotal("The Owls 3.5", 115)));
    api.oddsRequest()
        .reply(200, page(teamTotal("The Owls 3.5", 115), teamTotal("The Owls 4", 105)));

    assertThat(api.prices()).isEqualTo(Map.of("1", 105));
    assertThat(api.envelope("odds", "1").get("offerable").isTrue()).isTrue();
    assertThat(api.rig.topics().rejects()).isEmpty();
  }

  @Test
  void nameThatChangesBetweenTwoReplayedFramesIsNoSharedId() {
    SharpApiScript api = new SharpApiScript("websocket");
    api.load(teamTotal("Owls", 110));
    api.update("a:101", teamTotal("Owls", 111)).pass(2);

    api.resume();
    api.update("a:102", teamTotal("Owls", 112)).update("a:103", teamTotal("The Owls", 113));
    api.complete("{'mode':'resume'}").pass(20);

    assertThat(api.envelope("odds", "1").get("offerable").isTrue()).isTrue();
  }

  @Test
  void sharedIdThatAnAuditListsOnceIsPutToOneSnapshot() {
    SharpApiScript api = new SharpApiScript("websocket", "audit-interval: 30s");
    api.greet(SharpApiScript.RESYNC_GRANTED).chunk(teamTotal("Owls", 110)).complete("{}");
    api.awaitLive("odds");
    for (int audit = 0; audit < 2; audit++) {
      api.oddsRequest().reply(200, page(teamTotal("Owls", 110), teamTotal("Foxes", 120)));
      api.send("heartbeat", "{}");
    }
    api.pass(3);
    assertIsShared(api);
    assertThat(api.rig.topics().rejects()).hasSize(1);

    api.oddsRequest().reply(200, page(teamTotal("Owls", 110)));
    api.awaitResync(1);
    api.send("resync:started", "{'channels':['odds']}");
    api.chunk(teamTotal("Owls", 110)).complete("{}").awaitLive("odds");

    assertThat(api.envelope("odds", "1").get("offerable").isTrue()).isTrue();
  }

  private static void assertIsShared(SharpApiScript api) {
    Json envelope = api.envelope("odds", "1");
    assertThat(envelope.get("doubt").text()).isEqualTo("shared-id");
    assertThat(envelope.get("offerable").isFalse()).isTrue();
    assertThat(api.rig.topics().rejects().toString()).contains("shared-id", "Owls", "Foxes");
    assertThat(api.status().state()).isEqualTo(State.LIVE);
  }

  private static String firstPage(String... rows) {
    return json("{'data':" + list(rows) + ",'pagination':{'has_more':true,'next_cursor':'c'}}");
  }

  private static SharpApiScript opportunities() {
    SharpApiScript api = new SharpApiScript("websocket", "channels: [ev, arbitrage]");
    String edges = list(EDGE.formatted("e1", "fanduel"), EDGE.formatted("e2", "caesars"));
    String arbitrages =
        list(
            ARBITRAGE.formatted("a1", "moneyline"),
            ARBITRAGE.formatted("a2", "total_points"),
            ARBITRAGE.formatted("a3", "total_points"));
    return api.greet(SharpApiScript.RESYNC_GRANTED)
        .send("opportunities_snapshot", "{'ev':" + edges + "}")
        .send("opportunities_snapshot", "{'arbitrage':" + arbitrages + "}")
        .complete("{}")
        .awaitLive("ev")
        .awaitLive("arbitrage");
  }

  private static String teamTotal(String team, int price) {
    return row("1", price).replace("}", ",'selection':'" + team + " over'}");
  }

  private static String page(String... rows) {
    return json("{'data':" + list(rows) + ",'pagination':{'has_more':false}}");
  }
}
