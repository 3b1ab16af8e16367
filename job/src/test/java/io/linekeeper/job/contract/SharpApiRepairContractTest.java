package io.linekeeper.job.contract;

import static io.linekeeper.job.contract.SharpApiScript.json;
import static io.linekeeper.job.contract.SharpApiScript.list;
import static io.linekeeper.job.contract.SharpApiScript.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.job.rig.Wire;
import io.linekeeper.schema.message.Status.State;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SharpApiRepairContractTest {
  private static final String AUDITED = "audit-interval: 30s";

  @Test
  void resyncRequiredReloadsOnTheOpenSocket() {
    SharpApiScript api =
        new SharpApiScript("websocket", "channels: [odds, ev]").load(row("1", 110), row("2", 120));

    api.send("resync_required", "{'reason':'backpressure','dropped':17}");
    assertThat(api.status().reason()).isEqualTo("resync-required");
    assertThat(api.awaitResync(1)).isEqualTo(json("{'type':'resync','channels':['odds','ev']}"));
    api.send("resync:started", "{'channels':['odds','ev']}").chunk(row("1", 111)).complete("{}");
    api.awaitLive("odds").awaitLive("ev").pass(30);

    assertThat(api.prices()).isEqualTo(Map.of("1", 111));
    assertThat(api.resyncs()).hasSize(1);
    assertThat(api.rig.wires()).hasSize(1);
  }

  @OnBothTransports
  void resyncRequiredReconnectsWhereResyncIsNotGranted(String transport) {
    SharpApiScript api =
        new SharpApiScript(transport).greet("").complete("{}").update("101", row("1", 110));

    api.send("resync_required", "{}");

    assertThat(api.nextCursor()).isNull();
    assertThat(api.stream.isOpen()).isFalse();
    assertThat(api.resyncs()).isEmpty();
  }

  @Test
  void resyncRequiredOnSseHangsUpBeforeAnotherDeltaIsMerged() {
    SharpApiScript api = new SharpApiScript("sse").load(row("1", 110));

    api.send("resync_required", "{}");

    assertThat(api.stream.isOpen()).isFalse();
    assertThat(api.nextCursor()).isNull();
  }

  @ParameterizedTest
  @CsvSource({"resync_rate_limited, 4000", "resync_in_progress, 10000"})
  void postponedResyncIsAskedAgain(String code, long waitMs) {
    SharpApiScript api = new SharpApiScript("websocket").load(row("1", 110));
    api.send("resync_required", "{}").awaitResync(1);
    long refusedAtMs = api.rig.nowMs();

    api.send(
        "error",
        "{'code':'" + code + "'" + (code.endsWith("limited") ? ",'retry_after_ms':4000}" : "}"));
    api.awaitResync(2);

    assertThat(api.rig.nowMs() - refusedAtMs).isBetween(waitMs, waitMs + 500);
    assertThat(api.reload(row("2", 120)).prices()).containsOnlyKeys("2");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void failedResyncReconnects(boolean refused) {
    SharpApiScript api = new SharpApiScript("websocket").load(row("1", 110));
    api.send("resync_required", "{}").awaitResync(1);

    if (refused) {
      api.send("error", "{'code':'channel_not_subscribed'}");
    }

    assertThat(api.nextCursor()).isNull();
    assertThat(api.rig.job().count("reconnects.resync")).isEqualTo(1);
  }

  @Test
  void restIsPagedAndAnExpiredCursorRestarts() {
    SharpApiScript api = audited(row("1", 110), row("2", 120));
    String first = page("c/1", row("1", 111, "22:00:20"));

    odds(api).reply(200, first);
    assertThat(odds(api).query()).isEqualTo("include_futures=true&limit=200&cursor=c/1");
    // The pages are only ahead of the stream, which has lost nothing.
    api.update("101", row("1", 111, "22:00:20"));
    odds(api).reply(400, json("{'error':{'code':'cursor_expired'}}"));
    assertThat(odds(api).query()).doesNotContain("cursor");
    odds(api).reply(200, first);
    odds(api).reply(200, page(null, row("2", 121, "22:00:20")));
    api.pass(1);
    api.update("102", row("2", 121, "22:00:20")).pass(10);

    assertThat(api.prices()).isEqualTo(Map.of("1", 111, "2", 121));
    assertThat(api.status().state()).isEqualTo(State.LIVE);
    assertThat(api.resyncs()).isEmpty();
  }

  @Test
  void auditCorrectsOnlyRowsThatAreNewerAndDiffer() {
    SharpApiScript api = audited(row("older", 110), row("same", 120), row("newer", 130));

    odds(api)
        .reply(
            200,
            page(
                null,
                row("older", 111, "21:59:59"),
                row("same", 120, "22:00:20"),
                row("newer", 131, "22:00:20")));

    assertThat(api.history("older")).containsOnly(110);
    assertThat(api.envelope("odds", "older").get("doubt").text()).isEqualTo("older-version");
    assertThat(api.history("same")).containsExactly(120);
    assertThat(api.history("newer")).containsExactly(130, 131);
    assertThat(api.envelope("odds", "newer").get("origin").text()).isEqualTo("repair");
    assertThat(api.status().state()).isEqualTo(State.LIVE);
  }

  @Test
  void differingKeysBringASnapshot() {
    SharpApiScript api = audited(row("1", 110));

    odds(api).reply(200, page(null, row("2", 120, "22:00:20")));
    assertThat(api.prices()).containsOnlyKeys("1");
    assertThat(api.status().reason()).isEqualTo("keys-differ");

    assertThat(api.reload(row("2", 120)).prices()).containsOnlyKeys("2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          200 | {'data':[],'pagination':{'has_more':false},'meta':{'store':{'reason':'warming'}}}
          200 | {'data':null,'pagination':{'has_more':false},'meta':{'store':{'reason':'store_empty'}}}
          200 | {'data':[],'pagination':{'has_more':false},'meta':{'books':{'reason':'selection_disjoint'}}}
          200 | {'success':false,'data':[],'pagination':{'has_more':false}}
          200 | {'data':[],'pagination':{'has_more':true}}
          200 | {'data':[{'id':'1'
          200 | <html>Please sign in</html>
          503 | {'error':{'code':'not_ready'}}
          """)
  void falsePageDeletesNothing(int status, String body) {
    SharpApiScript api = audited(row("1", 110));

    for (int tries = 0; tries < 3; tries++) {
      Wire request = odds(api);
      assertThat(api.resyncs()).isEmpty();
      request.reply(status, json(body));
      assertThat(api.status().state()).as("it proves no loss either").isEqualTo(State.LIVE);
    }
    api.reload(row("1", 110));

    assertThat(api.history("1")).containsExactly(110);
  }

  @Test
  void repairBeyondTheBudgetGivesWayToASnapshot() {
    String[] rows =
        IntStream.range(0, 700).mapToObj(id -> row("" + id, 110)).toArray(String[]::new);
    SharpApiScript api = new SharpApiScript("websocket", "requests-per-minute: 6").load(rows);
    String partial = "{'mode':'resume','gap_detected':true}";

    api.resume().complete(partial).reload(row("1", 110));
    assertThat(api.rig.wires()).as("the size was known").allMatch(Wire::isStream);

    SharpApiScript grown =
        new SharpApiScript("websocket", "requests-per-minute: 6").load(row("1", 110));
    grown.rig.serve(
        wire -> {
          if (!wire.isStream()) {
            wire.reply(200, page("more", row("1", 110)));
          }
        });
    grown.resume().complete(partial).reload(row("1", 110));
    assertThat(grown.rig.wires())
        .as("the pages never ended")
        .filteredOn(wire -> !wire.isStream())
        .hasSizeBetween(1, 3);
  }

  @Test
  void rateLimitsPauseTheScan() {
    SharpApiScript api = audited(row("1", 110));
    Wire first = odds(api);
    long resetSeconds = api.rig.nowMs() / 1000 + 12;

    first.reply(
        200, page("next"), "X-RateLimit-Remaining", "0", "X-RateLimit-Reset", "" + resetSeconds);
    Wire second = odds(api);
    second.reply(429, "{}", "Retry-After", "7");

    assertThat(second.atMs()).isGreaterThanOrEqualTo(resetSeconds * 1000);
    assertThat(odds(api).atMs()).isGreaterThanOrEqualTo(second.atMs() + 7000);
    assertThat(odds(api).query()).contains("cursor=next");
  }

  private static SharpApiScript audited(String... rows) {
    return new SharpApiScript("websocket", AUDITED).load(rows);
  }

  private static Wire odds(SharpApiScript api) {
    api.pass(1);
    return api.oddsRequest();
  }

  private static String page(String nextCursor, String... rows) {
    String paging = nextCursor == null ? "false" : "true,'next_cursor':'" + nextCursor + "'";
    return json("{'data':" + list(rows) + ",'pagination':{'has_more':" + paging + "}}");
  }
}
