package io.linekeeper.job.contract;

import static io.linekeeper.job.contract.SharpApiScript.json;
import static io.linekeeper.job.contract.SharpApiScript.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.job.rig.Rig;
import io.linekeeper.job.rig.Wire;
import io.linekeeper.schema.message.Status.State;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SharpApiEndingsContractTest {
  private static final String IN_PLAY = "{'id':'1','sportsbook':'fanduel','is_live':true}";

  @OnBothTransports
  void displacementHaltsForGood(String transport) {
    SharpApiScript api = new SharpApiScript(transport).load(row("1", 110));

    if (api.sse) {
      api.send("displaced", "{'code':'too_many_streams','reconnect':false}");
    } else {
      api.stream.close(4001, "displaced by newer session");
    }
    api.rig.advance(Duration.ofHours(1), Duration.ofMinutes(1));
    assertHalted(api, "displaced");

    api.rig.job().resync();
    assertThat(api.nextCursor()).isNull();
  }

  @Test
  void badKeyIsToldApartFromDisplacement() {
    SharpApiScript api = new SharpApiScript("websocket");
    api.stream = api.rig.stream().accept();

    api.send("error", "{'code':'invalid_api_key'}").stream.close(4001, "bad key " + Rig.API_KEY);

    assertHalted(api, "bad-key");
    assertThat(api.status().detail()).contains("${env:RIG_KEY}").doesNotContain(Rig.API_KEY);
  }

  @ParameterizedTest
  @CsvSource({
    "400, invalid_filter, bad-request",
    "401, expired_api_key, bad-key",
    "403, tier_restricted, not-entitled",
    "404, not_found, bad-request",
    "405, method_not_allowed, bad-request",
    "410, gone, bad-request",
    "429, too_many_streams, too-many-streams",
    "4029, too_many_streams, too-many-streams"
  })
  void lastingRefusalsHalt(int status, String code, String reason) {
    SharpApiScript api = new SharpApiScript("websocket");

    if (status > 999) {
      api.rig.stream().accept().close(status, code);
    } else {
      api.rig.stream().reply(status, json("{'error':{'code':'" + code + "'}}"));
    }

    assertHalted(api, reason);
    assertThat(api.status().detail()).contains(code);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          sse       | 403 | <!DOCTYPE html><html><title>Checking your browser</title></html>
          websocket | 403 | <!DOCTYPE html><html><title>Checking your browser</title></html>
          websocket | 404 | 404 page not found
          sse       | 401 | ""
          sse       | 403 | {'message':'Forbidden'}
          websocket | 410 | {'error':{'code':410,'message':'Gone'}}
          """)
  void proxysRefusalIsRetried(String transport, int status, String body) {
    SharpApiScript api = new SharpApiScript(transport).load(row("1", 110));
    api.stream.drop();

    api.rig.stream().reply(status, json(body));

    assertThat(api.status().state()).isEqualTo(State.DOWN);
    assertThat(api.status().detail()).contains("HTTP " + status, "proxy").doesNotContain("plan");
    long refusedAtMs = api.rig.nowMs();
    assertThat(api.rig.stream().atMs() - refusedAtMs).isLessThan(3_000);
    api.load(row("1", 110));
  }

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '"',
      value = {"429, 'retryAfter':12", "429, 'retryAfter':11.5", "503, 'retry_after':12"})
  void waitInTheBodyOfARefusedPageHoldsEveryRequestBack(int status, String wait) {
    SharpApiScript api = new SharpApiScript("websocket", "audit-interval: 30s").load(row("1", 110));
    Wire page = api.oddsRequest();
    api.pass(3);

    String error = "{'error':{'code':'rate_limited','limit':12,'remaining':0,%s}}".formatted(wait);
    page.reply(status, json(error));
    long refusedAtMs = api.rig.nowMs();

    assertThat(api.oddsRequest().atMs() - refusedAtMs).isBetween(12_000L, 13_000L);
  }

  @OnBothTransports
  void refusedCursorIsDroppedBeforeTheFeedHalts(String transport) {
    SharpApiScript api = new SharpApiScript(transport).load(row("1", 110));
    api.stream.drop();

    api.rig.stream().reply(400, json("{'error':{'code':'validation_error'}}"));

    assertThat(api.nextCursor()).isNull();
  }

  @ParameterizedTest
  @ValueSource(strings = {"'channels':['odds']", "'channels':null,'features':{'odds':true}"})
  void channelThatIsNotGrantedHalts(String greeting) {
    SharpApiScript api =
        new SharpApiScript("websocket", "channels: [odds, gamestate]").greet(greeting);

    assertHalted(api, "not-entitled");
    assertThat(api.status().detail()).contains("gamestate");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          429 | {'error':{'code':'rate_limited','retryAfter':12}}             | 12000
          429 | {'error':{'code':'rate_limited','retry_after':9}}             | 9000
          429 | {'error':{'code':'rate_limited','retry_after':1799964020000}} | 20000
          502 | <html>Bad gateway</html>                                      | 500
          """)
  void passingRefusalsAreRetried(int status, String body, long waitMs) {
    SharpApiScript api = new SharpApiScript("sse");

    api.rig.stream().reply(status, json(body));

    assertThat(api.rig.stream().atMs() - Rig.START_MS).isBetween(waitMs, waitMs + 1000);
  }

  @ParameterizedTest
  @CsvSource({
    "websocket, 1008, too-slow",
    "websocket, 4003, entitlements",
    "sse, backpressure, too-slow",
    "sse, tier_restricted, entitlements",
    "sse, invalid_api_key, entitlements"
  })
  void slownessAndEntitlementsDropTheCursor(String transport, String code, String reason) {
    SharpApiScript api = new SharpApiScript(transport).load(row("1", 110));

    if (api.sse) {
      api.send("error", "{'code':'" + code + "'}");
    } else {
      api.stream.close(Integer.parseInt(code), "");
    }

    assertThat(api.status().reason()).isEqualTo(reason);
    assertThat(api.nextCursor()).isNull();
  }

  @ParameterizedTest
  @ValueSource(ints = {1000, 1006, 1009, 1012, 4999})
  void otherClosesKeepTheCursor(int code) {
    SharpApiScript api = new SharpApiScript("websocket").load(row("1", 110));

    api.stream.close(code, "");

    assertThat(api.status().state()).isEqualTo(State.DOWN);
    assertThat(api.nextCursor()).isEqualTo("100");
  }

  @OnBothTransports
  void failingLoadsBackOff(String transport) {
    SharpApiScript api = new SharpApiScript(transport);

    for (int i = 0; i < 7; i++) {
      api.greet("").chunk(row("1", 110)).stream.drop();
    }
    assertThat(api.rig.stream().atMs() - api.stream.atMs()).isBetween(15_000L, 30_250L);

    api.load().stream.drop();
    long droppedAtMs = api.rig.nowMs();
    assertThat(api.rig.stream().atMs() - droppedAtMs).isLessThanOrEqualTo(1250);
  }

  @OnBothTransports
  void harmlessErrorsLeaveTheStreamOpen(String transport) {
    SharpApiScript api = new SharpApiScript(transport).load(row("1", 110));

    api.send("error", "{'code':'" + (api.sse ? "upstream_error" : "invalid_message") + "'}");
    api.pass(10);

    assertThat(api.status().state()).isEqualTo(State.LIVE);
    assertThat(api.rig.wires()).hasSize(1);
  }

  @Test
  void pongsAloneDoNotKeepTheStreamAlive() {
    SharpApiScript api = new SharpApiScript("websocket").load(row("1", 110));

    for (int pings = 1; api.stream.isOpen(); pings++) {
      int awaited = pings;
      api.rig.await("a ping", () -> !api.stream.isOpen() || api.stream.sent().size() >= awaited);
      if (api.stream.isOpen()) {
        api.send("pong", "{}");
      }
    }

    assertThat(api.stream.sent()).hasSizeGreaterThan(2).containsOnly(json("{'type':'ping'}"));
    assertThat(api.rig.topics().statuses()).anyMatch(status -> "silent".equals(status.reason()));
    assertThat(api.rig.stream().atMs() - api.status().lastFrameAt()).isBetween(60_000L, 62_000L);
    assertThat(api.status().reason()).isEqualTo("idle");
  }

  @OnBothTransports
  void frozenStreamIsReloadedWithBackoff(String transport) {
    SharpApiScript api = new SharpApiScript(transport);
    List<Integer> borne = new ArrayList<>();

    for (int i = 0; i < 3; i++) {
      borne.add(flatHeartbeats(api.greet("").chunk(IN_PLAY).complete("{}")));
      assertThat(api.status().reason()).isEqualTo("frozen");
      assertThat(api.nextCursor()).isNull();
    }
    assertThat(borne).containsExactly(3, 5, 9);

    api.greet("").chunk(row("pregame", 110)).complete("{}");
    assertThat(flatHeartbeats(api)).as("with no game in play").isEqualTo(40);
    assertThat(flatHeartbeats(api.update("101", IN_PLAY))).as("once data has flowed").isEqualTo(2);
  }

  @Test
  void silentSlateIsReloaded() {
    SharpApiScript api = new SharpApiScript("sse", "channels: gamestate", "filters: {league: nba}");
    api.greet("").send("gamestate:snapshot", "{'data':[{'event_id':'a'}]}").complete("{}");

    api.pass(120);
    assertThat(api.stream.isOpen()).isTrue();
    api.pass(1);
    api.greet("").complete("{}").pass(600);

    assertThat(api.rows("gamestate")).isEmpty();
    assertThat(api.rig.state("gamestate")).isEqualTo(State.LIVE);
    assertThat(api.rig.wires()).hasSize(2);
  }

  @OnBothTransports
  void quietBooksAreNamed(String transport) {
    SharpApiScript api = new SharpApiScript(transport).load(row("1", 110));

    if (api.sse) {
      api.send("book:status", "{'book':'pinnacle','state':'down'}");
      api.send(
          "heartbeat",
          "{'timestamp':'1970-01-01T00:10:00Z','book_updated_ms':{'fanduel':1000,'caesars':599000}}");
    } else {
      api.send(
              "source_health",
              "{'books':{'pinnacle':{'status':'stale'},'caesars':{'status':'streaming'}}}")
          .pass(150);
    }
    api.pass(1);
    assertThat(api.status().staleBooks()).containsExactly("fanduel", "pinnacle");
    assertThat(api.status().state()).isEqualTo(State.LIVE);

    api.update("101", row("1", 111)).pass(1);
    assertThat(api.status().staleBooks()).containsExactly("pinnacle");

    api.stream.drop();
    api.load(row("1", 111)).pass(1);
    assertThat(api.status().staleBooks()).isEmpty();
  }

  /** How many heartbeats with one sequence number pass before the job hangs up, up to forty. */
  private static int flatHeartbeats(SharpApiScript api) {
    int count = 0;
    for (; count < 40 && api.stream.isOpen(); count++) {
      api.rig.advance(Duration.ofSeconds(30), Duration.ofSeconds(5));
      api.send("heartbeat", "{'global_seq':'7'}");
    }
    return count;
  }

  private static void assertHalted(SharpApiScript api, String reason) {
    api.rig.advance(Duration.ofSeconds(55), Duration.ofSeconds(5));

    assertThat(api.status().state()).isEqualTo(State.HALTED);
    assertThat(api.status().reason()).isEqualTo(reason);
    assertThat(api.status().detail()).contains("resync");
    assertThat(api.rig.wires()).hasSize(1);
  }
}
