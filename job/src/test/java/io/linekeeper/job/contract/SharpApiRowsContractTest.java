package io.linekeeper.job.contract;

import static io.linekeeper.job.contract.SharpApiScript.json;
import static io.linekeeper.job.contract.SharpApiScript.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.job.rig.Rig;
import io.linekeeper.job.rig.Wire;
import io.linekeeper.schema.message.Status.State;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SharpApiRowsContractTest {

  @OnBothTransports
  void keyTravelsInAHeaderAndFiltersInTheQuery(String transport) {
    SharpApiScript api =
        new SharpApiScript(
            transport, "channels: [odds, ev]", "filters: {league: [NFL, nba], event_id: 'a&b'}");
    Wire stream = api.rig.stream();

    assertThat(stream.request().uri().getRawQuery())
        .isEqualTo(
            (api.sse ? "channel=all" : "channels=odds,ev") + "&event_id=a%26b&league=nba,nfl");
    assertThat(stream.header(api.sse ? "X-API-Key" : "Sec-WebSocket-Protocol"))
        .isEqualTo((api.sse ? "" : "sharpapi-v1, sharpapi.key.") + Rig.API_KEY);
  }

  @OnBothTransports
  void snapshotReplacesTheTable(String transport) {
    SharpApiScript api =
        new SharpApiScript(transport)
            .load("{'id':'1','sportsbook':'fanduel','max_bet':5}", row("2", 120), row("3", 130));
    api.stream.drop();

    api.greet("'resumed':false").chunk(row("1", 111)).chunk(row("3", 130));
    assertThat(api.prices()).containsKey("2");
    assertThat(api.status().state()).isEqualTo(State.SYNCING);
    api.complete("{'mode':'full_resync','total_odds':2}").awaitLive("odds");

    assertThat(api.prices()).isEqualTo(Map.of("1", 111, "3", 130));
    assertThat(api.rows("odds").get("1")).hasToString(json(row("1", 111)));
    assertThat(api.envelope("odds", "1").get("origin").text()).isEqualTo("snapshot");
    assertThat(api.history("3")).containsExactly(130);
  }

  @OnBothTransports
  void shortSnapshotRemovesNothing(String transport) {
    SharpApiScript api = new SharpApiScript(transport).load(row("1", 110), row("2", 120));
    api.stream.drop();

    api.greet("").chunk(row("1", 110)).complete("{'total_odds':2}");

    assertThat(api.prices()).containsOnlyKeys("1", "2");
    assertThat(api.status().reason()).isEqualTo("snapshot-short");
    assertThat(api.nextCursor()).isNull();
  }

  @OnBothTransports
  void changesDuringASnapshotApplyAfterIt(String transport) {
    SharpApiScript api = new SharpApiScript(transport).greet("");

    api.update("101", "{'id':'1','odds_american':111}", row("3", 130))
        .send("odds:removed", "{'ids':['2']}");
    api.chunk(row("1", 110), row("2", 120)).complete("{}").awaitLive("odds");

    assertThat(api.prices()).isEqualTo(Map.of("1", 111, "3", 130));
    assertThat(api.rig.topics().repairs()).isEmpty();
  }

  @OnBothTransports
  void compactDeltaIsMergedIntoTheRow(String transport) {
    SharpApiScript api =
        new SharpApiScript(transport)
            .load("{'id':'1','sportsbook':'fanduel','odds_american':110,'line':4.5}");

    api.update("101", "{'id':'1','odds_american':-118,'line':null}", row("2", 120));

    assertThat(api.rows("odds").get("1"))
        .hasToString(json("{'id':'1','sportsbook':'fanduel','odds_american':-118,'line':null}"));
    assertThat(api.prices()).containsEntry("2", 120);
    assertThat(api.status().state()).isEqualTo(State.LIVE);
  }

  @OnBothTransports
  void compactDeltaForAnUnknownIdBringsASnapshot(String transport) {
    SharpApiScript api = new SharpApiScript(transport).load(row("1", 110));

    api.update("101", "{'id':'2','odds_american':120}");
    assertThat(api.prices()).containsOnlyKeys("1");
    assertThat(api.status().state()).isNotEqualTo(State.LIVE);

    assertThat(api.reload(row("1", 110), row("2", 120)).prices()).containsOnlyKeys("1", "2");
  }

  @OnBothTransports
  void lockedRowStaysButIsNotOfferable(String transport) {
    SharpApiScript api = new SharpApiScript(transport).load(row("1", 110));

    api.send("odds:locked", "{'" + (api.sse ? "odds" : "data") + "':[{'id':'1'}]}");
    api.update("101", "{'id':'1','is_active':false}");
    assertThat(api.history("1")).containsExactly(110, 110);
    assertThat(api.envelope("odds", "1").get("offerable")).hasToString("false");

    api.update("102", row("1", 115));
    assertThat(api.envelope("odds", "1").get("offerable")).hasToString("true");
  }

  @OnBothTransports
  void removedIdMayReturn(String transport) {
    SharpApiScript api = new SharpApiScript(transport).load(row("1", 110));

    api.send("odds:removed", "{'ids':['1','never-seen']}").update("102", row("1", 110));

    assertThat(api.history("1")).containsExactly(110, 0, 110);
    assertThat(api.status().state()).isEqualTo(State.LIVE);
  }

  @Test
  void sequenceNumbersAreNeverAGap() {
    SharpApiScript api = new SharpApiScript("websocket").load(row("1", 110));

    api.update("99999999999999999999999", row("1", 111)).update("7", row("1", 112));

    assertThat(api.history("1")).containsExactly(110, 111, 112);
    assertThat(api.status().state()).isEqualTo(State.LIVE);
  }

  @OnBothTransports
  void opportunitiesAreReplacedAndExpired(String transport) {
    SharpApiScript api =
        new SharpApiScript(transport, "channels: [ev, arbitrage, middles, low_hold]").greet("");
    Map<String, String> prefixes =
        Map.of("ev", "ev", "arbitrage", "arb", "middles", "middles", "low_hold", "low_hold");
    for (String channel : prefixes.keySet()) {
      api.send(
          api.sse ? "snapshot" : "opportunities_snapshot",
          "{'" + channel + "':[{'id':'a','old':1},{'id':'b'}]}");
    }
    api.complete("{}").awaitLive("ev");

    prefixes.forEach(
        (channel, prefix) -> {
          assertThat(api.rows(channel)).containsOnlyKeys("a", "b");
          String item = "{'id':'a','odds_american':110,'is_suspended':true}";
          api.send(
              prefix + ":detected",
              "{'" + (api.sse ? "opportunities" : "data") + "':[" + item + "]}");
          api.send(
              prefix + ":expired", api.sse ? "{'expired':['b']}" : "{'data':{'expired':['b']}}");

          assertThat(api.rows(channel)).containsOnlyKeys("a");
          assertThat(api.rows(channel).get("a")).hasToString(json(item));
        });
    assertThat(api.envelope("ev", "a").get("offerable")).hasToString("false");
    assertThat(api.envelope("middles", "a").get("offerable").isMissing()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'data':['a']}",
        "{'data':{'event_ids':['a']}}",
        "{'event_ids':['a']}",
        "{'ids':['a']}"
      })
  void webSocketGamesAreUpserted(String removal) {
    SharpApiScript api = new SharpApiScript("websocket", "channels: gamestate").greet("");
    api.send("gamestate:snapshot", "{'data':[{'event_id':'a'},{'event_id':'b','stale':true}]}")
        .complete("{}");

    api.send("gamestate:update", "{'data':[{'event_id':'b','home_score':2}]}");
    assertThat(api.rows("gamestate")).containsOnlyKeys("a", "b");
    api.send("gamestate:removed", removal);

    assertThat(api.rows("gamestate").values())
        .singleElement()
        .hasToString(json("{'event_id':'b','home_score':2}"));
  }

  @Test
  void sseSlateReplacesAllGames() {
    SharpApiScript api = new SharpApiScript("sse", "channels: gamestate").greet("");
    api.send("gamestate:snapshot", "{'data':[{'event_id':'a'},{'event_id':'b'}]}")
        .complete("{}")
        .awaitLive("gamestate");

    String finished = "{'data':[{'event_id':'b','status':'final'}]}";
    api.send("gamestate:final", finished).send("gamestate:final", finished);
    assertThat(api.rows("gamestate")).containsOnlyKeys("a", "b");
    api.send("gamestate:update", finished);
    assertThat(api.rows("gamestate")).containsOnlyKeys("b");
    assertThat(api.rig.topics().history("gamestate", "b")).hasSize(2);
    api.send("gamestate:update", "{'data':[]}");

    assertThat(api.rows("gamestate")).isEmpty();
    assertThat(api.rig.state("gamestate")).isEqualTo(State.LIVE);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void closingLinesAreAppendedOnce(boolean partialReplay) {
    SharpApiScript api = new SharpApiScript("websocket", "channels: [odds, closing_line]").load();
    String first = "{'global_seq':'101','data':{'event_id':'e','book':'fanduel'}}";
    String second =
        "{'global_seq':'102','data':[{'event_id':'e','book':'pinnacle'},{'event_id':'e','book':'caesars'}]}";
    api.send("closing_line:captured", first);

    api.resume().send("closing_line:captured", first).send("closing_line:captured", second);
    api.complete("{'mode':'resume','gap_detected':" + partialReplay + "}")
        .awaitLive("closing_line");

    assertThat(api.rig.topics().history("closing_line", "e"))
        .map(line -> line.get("book").text())
        .containsExactly("fanduel", "pinnacle", "caesars");
  }

  @OnBothTransports
  void unknownTypesAreSkippedAndUnknownFieldsKept(String transport) {
    SharpApiScript api = new SharpApiScript(transport).load(row("1", 110));

    api.send("odds:teleported", "{}").send("ev:detected", "{'data':[{'id':'not-ours'}]}");
    api.send("odds_update", "{'data':[{'id':'1','novel':0.10000000000000000001}]}");

    assertThat(api.rig.job().count("skippedFrames")).isEqualTo(1);
    assertThat(api.rows("odds").get("1").get("novel")).hasToString("0.10000000000000000001");
    assertThat(api.status().state()).isEqualTo(State.LIVE);
  }

  @OnBothTransports
  void rowWithoutAnIdIsRejectedAlone(String transport) {
    SharpApiScript api = new SharpApiScript(transport).load(row("1", 110));

    api.update("101", "{'odds_american':5}", row("1", 111));

    assertThat(api.prices()).isEqualTo(Map.of("1", 111));
    assertThat(api.rig.topics().rejects()).singleElement().asString().contains("no usable id");
    assertThat(api.reload(row("2", 5)).prices()).containsOnlyKeys("2");
  }
}
