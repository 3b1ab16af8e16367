package io.linekeeper.job.contract;

import static io.linekeeper.job.contract.UnabatedScript.FAILURE;
import static io.linekeeper.job.contract.UnabatedScript.json;
import static io.linekeeper.job.contract.UnabatedScript.line;
import static io.linekeeper.job.contract.UnabatedScript.linked;
import static io.linekeeper.job.contract.UnabatedScript.success;
import static io.linekeeper.job.contract.UnabatedScript.update;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.job.rig.MemoryJob;
import io.linekeeper.job.rig.Wire;
import io.linekeeper.schema.message.Status;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Subscribing, resuming and renewing. */
class UnabatedStreamTest {

  @Test
  void namesAreLookedUpAndSubscribedToAsIds() {
    UnabatedScript unabated =
        new UnabatedScript(
                "leagues: [La Liga]",
                "channels: [lines, events, teams]",
                "filters: {betTypeIds: 2}")
            .list("/league", "{'id':25,'name':'LA LIGA'}")
            .list("/market-type", "{'id':9,'name':'Straight'}")
            .start();

    assertThat(unabated.subscription())
        .isEqualTo(
            json(
                "{'eventTypes':['market_line_update','event_update'],'leagueIds':[25],"
                    + "'marketTypeIds':[9],'betTypeIds':[2]}"));
    assertThat(unabated.rig.request("/odds").request().uri())
        .hasToString("http://127.0.0.1:1/market/la%20liga/straight/odds?betTypeId=2");
  }

  @Test
  void failedReferenceDataFallsBackToTheDocumentedIds() {
    UnabatedScript unabated =
        new UnabatedScript()
            .page("/league", FAILURE)
            .on("/market-type", wire -> wire.reply(500, ""))
            .live();

    assertThat(unabated.subscription().get("leagueIds")).isEqualTo(json("[3]"));
    assertThat(unabated.subscription().get("marketTypeIds")).isEqualTo(json("[1]"));
  }

  @Test
  void unknownLeagueHaltsAndNamesTheKnownOnes() {
    UnabatedScript unabated = new UnabatedScript("leagues: nbl").start();

    assertThat(unabated.status().state()).isEqualTo(Status.State.HALTED);
    assertThat(unabated.status().detail()).contains("[nbl]", "[nba, nfl]");
  }

  @Test
  void streamGetsItsTokenAloneAndNoStatusShowsIt() {
    UnabatedScript unabated =
        new UnabatedScript().on("/sse", wire -> wire.reply(500, "bad " + wire.query())).start();
    Wire stream = unabated.requests("/sse").get(0);

    assertThat(stream.request().uri()).hasToString("http://127.0.0.1:1/sse/sub1?token=signed1");
    assertThat(stream.request().headers()).isEqualTo(Map.of("Accept", "text/event-stream"));
    assertThat(unabated.status().detail()).contains("HTTP 500").doesNotContain("signed1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"http://127.0.0.2:1/sse/s", "//127.0.0.1:2/sse/s", "https://127.0.0.1:1/s"})
  void streamUrlOnAnotherOriginIsNotOpened(String url) {
    UnabatedScript unabated =
        new UnabatedScript().page("/subscriptions", success("{'streamUrl':'" + url + "'}")).start();

    assertThat(unabated.rig.wires()).noneMatch(Wire::isStream);
    assertThat(unabated.status().detail()).contains("points away from base-url");
  }

  @Test
  void commentsAloneKeepAStreamLive() {
    UnabatedScript unabated = new UnabatedScript().heartbeat(Duration.ofSeconds(15)).live();
    long fromMs = unabated.rig.nowMs();
    unabated.rig.advance(Duration.ofMinutes(5));

    assertThat(unabated.requests("/sse")).hasSize(1);
    assertThat(unabated.wasLiveSince(fromMs)).isTrue();
  }

  @Test
  void reconnectSendsTheLastEventIdAndReloadsAnyway() {
    UnabatedScript unabated = new UnabatedScript().live(linked(1, 5, "1"));
    unabated.send(line(1, 6, "'points':1"));
    unabated.gap();
    unabated.event("market_line_update", "é", update(3, 1));
    unabated.board(linked(2, 7, "1")).stream().drop();

    assertThat(unabated.stream().header("Last-Event-ID")).isEqualTo("e1");
    assertThat(unabated.stream().path()).isEqualTo("/sse/sub1");
    assertThat(unabated.status().state()).isEqualTo(Status.State.SYNCING);
    unabated.rig.awaitLive("lines");
    assertThat(unabated.rows()).containsOnlyKeys("2");
  }

  @Test
  void restoredJobReopensTheSameStream() {
    UnabatedScript unabated = new UnabatedScript().live();
    unabated.send(line(1, 5, ""));
    MemoryJob.Checkpoint checkpoint = unabated.rig.checkpoint();
    unabated.send(line(1, 6, "'price':120"));
    unabated.board(line(1, 6, "'price':120")).rig.crash(Duration.ofSeconds(5));

    assertThat(unabated.stream().header("Last-Event-ID")).isEqualTo("e1");
    unabated.send(line(1, 5, ""), line(2, 5, ""));
    unabated.rig.advance(Duration.ofSeconds(5));
    assertThat(unabated.rows()).containsOnlyKeys("1", "2");
    assertThat(unabated.price(1)).isEqualTo(120);
    assertThat(unabated.requests("/subscriptions")).hasSize(1);
    assertThat(new String(checkpoint.splits().get("stream"), UTF_8)).doesNotContain("signed1");
  }

  @Test
  void subscriptionIsRenewedBeforeItsDayEnds() {
    UnabatedScript unabated = new UnabatedScript("audit-interval: off").live();
    unabated.send(linked(1, 5, "1"));
    unabated.rig.advance(Duration.ofHours(22), Duration.ofMinutes(5));
    unabated.rig.crash(Duration.ofSeconds(5));
    assertThat(unabated.stream().path()).isEqualTo("/sse/sub1");

    unabated.rig.advance(Duration.ofMinutes(70), Duration.ofSeconds(5));

    assertThat(unabated.stream().path()).isEqualTo("/sse/sub2");
    assertThat(unabated.stream().header("Last-Event-ID")).isNull();
  }

  @ParameterizedTest
  @ValueSource(ints = {400, 401, 404})
  void refusedTokenBringsANewSubscriptionAndLoad(int status) {
    UnabatedScript unabated = new UnabatedScript().live();
    unabated.send(line(1, 5, ""));
    unabated.on("/sse", wire -> {}).stream().drop();
    Wire reopened = unabated.rig.stream();
    unabated.on("/sse", Wire::accept).board(linked(2, 5, "1"));
    reopened.reply(status, "");
    unabated.rig.awaitLive("lines");

    assertThat(unabated.stream().path()).isEqualTo("/sse/sub2");
    assertThat(unabated.stream().header("Last-Event-ID")).isNull();
    assertThat(unabated.rows()).containsOnlyKeys("2");
  }

  @Test
  void rotatedKeyBringsANewSubscription() {
    UnabatedScript unabated = new UnabatedScript().live();
    unabated.rig.rotateKey("next-key");
    unabated.stream().drop();

    assertThat(unabated.stream().path()).isEqualTo("/sse/sub2");
    assertThat(unabated.requests("/subscriptions").get(1).header("X-Api-Key"))
        .isEqualTo("next-key");
  }

  @ParameterizedTest
  @CsvSource({
    "/sse, 403, forbidden",
    "/subscriptions, 403, forbidden",
    "/subscriptions, 401, bad-key",
    "/league, 401, bad-key",
    "/subscriptions, 400, bad-request"
  })
  void refusalThatNoRetryCuresHalts(String path, int status, String reason) {
    UnabatedScript unabated =
        new UnabatedScript().on(path, wire -> wire.reply(status, "{\"message\":\"No\"}")).start();
    unabated.rig.advance(Duration.ofSeconds(50));

    assertThat(unabated.status().state()).isEqualTo(Status.State.HALTED);
    assertThat(unabated.status().reason()).isEqualTo(reason);
    assertThat(unabated.requests(path)).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({
    "/subscriptions, 404",
    "/subscriptions, 500",
    "/subscriptions, 200",
    "/sse, 503",
    "/sse, 401",
    "/sse, 0"
  })
  void passingFaultsAreRetriedWithBackoff(String path, int status) {
    Consumer<Wire> fault =
        status == 0 ? wire -> wire.accept().drop() : wire -> wire.reply(status, "<html>");
    UnabatedScript unabated = new UnabatedScript().on(path, fault).start();
    unabated.rig.advance(Duration.ofMinutes(5));

    assertThat(unabated.requests(path)).hasSizeBetween(10, 25);
    assertThat(unabated.status().state()).isEqualTo(Status.State.DOWN);
  }

  @Test
  void unknownEventIsSkippedAndAnUnreadableOneIsAGap() {
    UnabatedScript unabated = new UnabatedScript().live();
    unabated.event("player_news", "e1", "{}");
    assertThat(unabated.rig.job().count("skippedFrames")).isEqualTo(1);
    assertThat(unabated.status().state()).isEqualTo(Status.State.LIVE);

    unabated.event("market_line_update", "e2", "{'data':{'marketLineUpdate':{'marketLines':[{");
    unabated.send(line(1, 5, "'marketLineId':'x'"), line(2, 5, ""));

    assertThat(unabated.rig.topics().rejects()).hasSize(2);
    assertThat(unabated.status().reason()).isEqualTo("unreadable");
    assertThat(unabated.rows()).containsOnlyKeys("2");
  }
}
