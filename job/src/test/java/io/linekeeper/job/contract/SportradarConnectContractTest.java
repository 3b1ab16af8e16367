package io.linekeeper.job.contract;

import static io.linekeeper.job.contract.SportradarScript.HEARTBEAT;
import static io.linekeeper.job.contract.SportradarScript.TODAY;
import static io.linekeeper.job.contract.SportradarScript.feed;
import static io.linekeeper.job.contract.SportradarScript.game;
import static io.linekeeper.job.contract.SportradarScript.play;
import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.job.rig.Rig;
import io.linekeeper.job.rig.Wire;
import io.linekeeper.schema.message.Status;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SportradarConnectContractTest {
  private final SportradarScript nba = new SportradarScript("filters: {status: inprogress}");
  private final Rig rig = nba.rig;

  @Test
  void keyNeverGoesToTheRedirectsHost() {
    nba.connect("session-one");

    assertThat(nba.subscribe.header("x-api-key")).isEqualTo(Rig.API_KEY);
    assertThat(nba.subscribe.header("accept")).isEqualTo("application/json");
    assertThat(nba.subscribe.query()).isEqualTo("status=inprogress");
    assertThat(nba.stream.request().uri())
        .hasToString("http://127.0.0.2:1/push?sessionId=session-one&token=token-number-1");
    assertThat(nba.stream.request().headers()).containsOnlyKeys("accept");
  }

  @ParameterizedTest
  @ValueSource(ints = {301, 303, 307, 308})
  void otherRedirectsAndRelativeOnesAreFollowed(int status) {
    rig.stream().reply(status, "", "Location", "/push?token=t&sessionId=a%2Fb+c");
    rig.request("/push").accept().drop();

    assertThat(rig.stream().query()).endsWith("resumeSessionId=a/b+c");
  }

  @Test
  void streamWithoutASessionIdIsNotResumed() {
    nba.stream = rig.stream().accept();
    rig.awaitLive("events");
    nba.stream.drop();

    assertThat(rig.stream().query()).isEqualTo("status=inprogress");
  }

  @Test
  void redirectFromHttpsToHttpIsRefused() {
    Rig secure = new SportradarScript("base-url: https://127.0.0.1:1").rig;
    secure.stream().reply(302, "", "Location", "http://127.0.0.1:1/push?sessionId=s");

    assertThat(secure.topics().status("events").reason()).isEqualTo("insecure-redirect");
    assertThat(secure.wires()).noneMatch(wire -> wire.path().equals("/push"));
  }

  @Test
  void sessionIdAndTokenAreNeverPublished() {
    nba.connect("session-one");
    nba.stream.message("session-one token-number-1");

    assertThat(rig.topics().rejects()).hasSize(1);
    assertThat(rig.topics().rejects() + " " + rig.topics().statuses())
        .doesNotContain("session-one", "token-number-1");
  }

  @Test
  void resumeRepeatsTheParametersAndTakesAFreshToken() {
    nba.connectUntilLive("events");
    nba.stream.drop();
    nba.connect("session-one");

    assertThat(nba.subscribe.query()).isEqualTo("status=inprogress&resumeSessionId=session-one");
    assertThat(nba.stream.query()).endsWith("token-number-2");
  }

  @Test
  void restoredJobOffersItsSessionIdUnlessTheFiltersChanged() {
    nba.connectUntilLive("events");
    rig.crash(Duration.ofSeconds(5));
    assertThat(rig.stream().query()).endsWith("resumeSessionId=session-one");

    rig.restart(feed("filters: {status: created}"));
    assertThat(rig.wires().get(rig.wires().size() - 1).query()).isEqualTo("status=created");
  }

  @Test
  void silentNewSessionIsRepairedAndItsIdKept() {
    nba.connectUntilLive("events");
    nba.schedule(TODAY, game("g", "inprogress"));
    nba.playByPlay("g", "inprogress", play("e", 1, "missed"));
    rig.crash(Duration.ofMinutes(11));
    nba.connect("session-two");
    rig.advance(Duration.ofSeconds(2));

    assertThat(nba.rows("events")).containsOnlyKeys("g:e");
    nba.stream.drop();
    assertThat(rig.stream().query()).endsWith("resumeSessionId=session-two");
  }

  @Test
  void gapOutlastsTheReplayAndItsHoleIsRepaired() {
    nba.connectUntilLive("events");
    nba.playByPlay("g", "inprogress", play("e", 1, "edit in the hole"), play("f", 1, "hole"));
    nba.stream.drop();
    nba.connect("session-one");
    for (int second = 0; second < 29; second++) {
      rig.advance(Duration.ofSeconds(1));
      nba.push("g", play("e", 1, "replayed " + second));
      assertThat(rig.state("events")).isEqualTo(Status.State.SYNCING);
    }
    rig.awaitLive("events");

    assertThat(nba.rows("events")).containsOnlyKeys("g:e", "g:f");
    assertThat(nba.descriptions("g:e")).endsWith("edit in the hole").doesNotHaveDuplicates();
  }

  @Test
  void heartbeatEndsTheReplayEarly() {
    nba.connectUntilLive("events");
    nba.reconnect();
    long caughtUpMs = rig.nowMs();
    rig.awaitLive("events");

    assertThat(rig.nowMs() - caughtUpMs).isBetween(10_000L, 20_000L);
  }

  @Test
  void repeatedOpeningRunIsDroppedButARevertIsNot() {
    nba.connectUntilLive("events");
    Stream.of("rough", "assist").forEach(text -> nba.push("g", play("e", 1, text)));
    nba.stream.drop();
    nba.playByPlay("g", "inprogress", play("e", 1, "rough"));
    nba.connect("session-one");
    Stream.of("rough", "assist", "rough").forEach(text -> nba.push("g", play("e", 1, text)));
    rig.awaitLive("events");

    assertThat(nba.descriptions("g:e")).containsExactly("rough", "assist", "rough");
  }

  @Test
  void repeatsAfterARestartPublishOnlyTheirNetChange() {
    nba.connectUntilLive("events");
    Stream.of("rough", "assist").forEach(text -> nba.push("g", play("e", 1, text)));
    rig.crash(Duration.ofSeconds(5));
    nba.connect("session-one");
    Stream.of("rough", "assist").forEach(text -> nba.push("g", play("e", 1, text)));
    nba.push("g", play("f", 2, "missed"));
    nba.playByPlay("g", "inprogress", play("e", 1, "assist"), play("f", 2, "missed"));
    rig.awaitLive("events");

    assertThat(nba.descriptions("g:e")).containsExactly("rough", "assist");
    assertThat(nba.descriptions("g:f")).containsExactly("missed");
  }

  @Test
  void refusedTokenBringsANewSubscription() {
    nba.connectUntilLive("events");
    nba.stream.drop();
    nba.redirect("session-one").reply(403, "");
    assertThat(rig.stream().query()).contains("resumeSessionId");

    nba.redirect("session-one").reply(403, "");
    assertThat(rig.stream().query()).doesNotContain("resumeSessionId");
  }

  @ParameterizedTest
  @CsvSource({"401, unauthorized", "403, unauthorized", "400, bad-request", "404, bad-request"})
  void refusalHaltsAfterOneTryWithoutTheSessionId(int status, String reason) {
    nba.connectUntilLive("events");
    nba.stream.drop();
    rig.stream().reply(status, "<h1>Not Authorized</h1>");
    assertThat(rig.stream().query()).doesNotContain("resumeSessionId");
    rig.stream().reply(status, "<h1>Not Authorized</h1>");

    assertThat(rig.state("events")).isEqualTo(Status.State.HALTED);
    assertThat(rig.topics().status("events").reason()).isEqualTo(reason);
  }

  @ParameterizedTest
  @CsvSource({
    "403, <!DOCTYPE html><html><title>Checking your browser</title></html>",
    "403, <p>You are not authorized to use this proxy</p>",
    "404, <h1>404 Not Found</h1>",
    "401, ''",
    "400, {\"error\":\"blocked\"}"
  })
  void proxysRefusalIsRetriedWithTheSessionId(int status, String body) {
    nba.connectUntilLive("events");
    nba.stream.drop();
    for (int tries = 0; tries < 3; tries++) {
      rig.stream().reply(status, body);
      assertThat(rig.state("events")).isEqualTo(Status.State.DOWN);
    }
    assertThat(rig.topics().status("events").detail()).contains("proxy", "HTTP " + status);

    nba.connectUntilLive("events");
    assertThat(nba.subscribe.query()).endsWith("resumeSessionId=session-one");
  }

  @ParameterizedTest
  @CsvSource({"404, {\"message\":\"No\"}", "403, <h1>Not Authorized</h1>", "404, ''", "596, ''"})
  void golfTakesWhicheverPushPathWorks(int status, String body) {
    SportradarScript golf = new SportradarScript("league: golf");
    golf.rig.request("/stream/pga/leaderboards/subscribe").reply(status, body);
    golf.connectUntilLive("leaderboards");
    golf.reconnect();

    assertThat(golf.subscribe.path()).endsWith("/stream/pga/en/leaderboards/subscribe");
  }

  @Test
  void golfHaltsOnceBothPathsRefuseAndBlamesTheKey() {
    Rig golf = new SportradarScript("league: golf").rig;
    golf.stream().reply(403, "<h1>Not Authorized</h1>");
    golf.stream().reply(404, "Invalid route.");

    assertThat(golf.state("leaderboards")).isEqualTo(Status.State.HALTED);
    assertThat(golf.topics().status("leaderboards").reason()).isEqualTo("unauthorized");
  }

  @ParameterizedTest
  @CsvSource({
    "429, Throttled, throttled, 2",
    "403, Developer Over QPS, throttled, 2",
    "429, Quota Exceeded, quota, 3600",
    "403, Developer Over Rate, quota, 3600",
    "596, Service Not Found, unavailable, 0"
  })
  void limitsAndOutagesAreWaitedOut(int status, String body, String reason, long seconds) {
    rig.stream().reply(status, body);
    long refusedMs = rig.nowMs();
    assertThat(rig.topics().status("events").reason()).isEqualTo(reason);
    rig.advance(Duration.ofSeconds(seconds), Duration.ofSeconds(1));

    assertThat(rig.stream().atMs() - refusedMs).isGreaterThanOrEqualTo(seconds * 1000);
  }

  @Test
  void heartbeatsKeepAQuietStreamAndSilenceEndsIt() {
    rig.restart("provider: sportradar", "league: nba", "access-level: production");
    nba.connect("session-one");
    for (int beat = 0; beat < 20; beat++) {
      rig.advance(Duration.ofSeconds(5));
      nba.stream.message(HEARTBEAT);
    }
    assertThat(rig.state("events")).isEqualTo(Status.State.LIVE);

    nba.beats = false;
    rig.advance(Duration.ofSeconds(21));
    assertThat(nba.stream.isOpen()).isFalse();
  }

  @Test
  void dayOfReconnectsStaysInsideATrialsBudgetAndSaysSo() {
    SportradarScript trial = new SportradarScript("access-level: trial");
    trial.schedule(TODAY, game("g", "inprogress"));
    trial.playByPlay("g", "inprogress", play("e", 1, "only"));
    for (int minute = 0; minute < 24 * 60; minute++) {
      if (trial.stream != null && trial.stream.isOpen()) {
        trial.stream.drop();
      }
      trial.rig.advance(Duration.ofSeconds(10), Duration.ofSeconds(5));
      if (trial.rig.wires().stream().anyMatch(wire -> wire.isStream() && wire.isPending())) {
        trial.connect("session-one");
        trial.stream.message(HEARTBEAT);
      }
      trial.rig.advance(Duration.ofSeconds(50), Duration.ofSeconds(5));
    }

    List<Long> spentAtMs =
        trial.rig.wires().stream()
            .filter(wire -> wire.header("x-api-key") != null)
            .map(Wire::atMs)
            .toList();
    // The day lies across two UTC days, each of which may spend a fifth of the month.
    assertThat(spentAtMs).hasSize(400);
    assertThat(IntStream.range(1, 400).mapToLong(i -> spentAtMs.get(i) - spentAtMs.get(i - 1)))
        .allMatch(spacingMs -> spacingMs >= 1000);
    assertThat(trial.rig.topics().status("events").detail())
        .contains("request budget", "1000 a month");
  }
}
