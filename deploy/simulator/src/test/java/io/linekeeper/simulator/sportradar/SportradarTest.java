package io.linekeeper.simulator.sportradar;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.linekeeper.simulator.Exchange;
import io.linekeeper.simulator.Fault;
import io.linekeeper.simulator.Json;
import io.linekeeper.simulator.Request;
import io.linekeeper.simulator.SimulatorOptions;
import io.linekeeper.simulator.TransportFault;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SportradarTest {
  private Sportradar provider;
  private Client client;

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "GOLF")
  void playByPlayGivesTheTrueTableWhateverHasHappened(League league) {
    start(league, 0);
    for (Fault fault : provider.faults()) {
      provider.inject(fault, client.nowMs);
      provider.calm();
      client.step(70);
    }
    Map<String, JsonNode> plays = client.plays();
    assertThat(plays).hasSizeGreaterThan(200);
    assertThat(provider.differences("events", plays)).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void everyFeedCarriesItsTrueTable(League league) {
    start(league, 0);
    Map<String, Exchange> streams = new HashMap<>();
    Map<String, Map<String, JsonNode>> tables = new HashMap<>();
    for (String channel : league.channels()) {
      streams.put(channel, client.subscribe(channel, ""));
      tables.put(channel, provider.table(channel));
    }
    client.step(300);
    for (String channel : league.channels()) {
      Map<String, JsonNode> table = tables.get(channel);
      assertThat(provider.differences(channel, table)).as(channel).isNotEmpty();
      Client.messages(streams.get(channel)).forEach(message -> apply(channel, message, table));
      assertThat(provider.differences(channel, table)).as(channel).isEmpty();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"NBA", "NHL", "MLB", "NFL"})
  void restGivesTheTrueStatistics(League league) {
    start(league, 0);
    client.step(200);
    provider
        .table("statistics")
        .forEach(
            (key, truth) -> {
              String[] parts = key.split(":", -1);
              String name = league == League.NFL ? "statistics" : "summary";
              JsonNode body = client.rest("games/" + parts[0] + "/" + name + ".json").json();
              ObjectNode row = Json.object().put("id", parts[2]);
              collect(body, "", row);
              assertThat(Comparison.matches("statistics", truth, row)).as(key).isTrue();
            });
  }

  @Test
  void restGivesTheTrueLinescoresAndProbables() {
    start(League.MLB, 0);
    client.step(500);
    for (String channel : List.of("linescore", "probables")) {
      Map<String, JsonNode> rows = provider.table(channel);
      String name = channel.equals("linescore") ? "boxscore" : "summary";
      rows.replaceAll((id, row) -> client.rest("games/" + id + "/" + name + ".json").json());
      assertThat(rows).hasSize(2);
      assertThat(provider.differences(channel, rows)).isEmpty();
    }
  }

  @Test
  void restGivesTheTrueLeaderboardAndScorecards() {
    start(League.GOLF, 0);
    client.step(300);
    String id = client.rest("2027/tournaments/schedule.json").json().findPath("id").asText();
    JsonNode board = client.rest("2027/tournaments/" + id + "/leaderboard.json").json();
    Map<String, JsonNode> cards = new HashMap<>();
    for (JsonNode round : board.get("rounds").findValues("number")) {
      client
          .rest("2027/tournaments/" + id + "/rounds/" + round + "/scores.json")
          .json()
          .at("/round/players")
          .forEach(card -> cards.put(id + ":" + round + ":" + card.get("id").asText(), card));
    }
    assertThat(provider.differences("leaderboards", Map.of(id, board))).isEmpty();
    assertThat(provider.differences("scorecards", cards)).isEmpty();
  }

  @Test
  void footballTotalsStandBesideTheirOwnerAndMayLackTheGame() {
    start(League.NFL, 0);
    Exchange stream = client.subscribe("statistics", "");
    client.step(200);

    assertThat(Client.messages(stream))
        .map(message -> message.get("payload"))
        .allMatch(payload -> payload.has("rushing") && !payload.path("player").has("rushing"))
        .anyMatch(payload -> payload.has("game"))
        .anyMatch(payload -> !payload.has("game"));
  }

  @Test
  void anAutumnTournamentIsOnlyUnderNextYearsSeason() {
    long autumnMs = Client.START_MS - 60 * 86_400_000L;
    provider = new Sportradar(SimulatorOptions.tiny(3), League.GOLF, autumnMs);
    client = new Client(provider, League.GOLF);
    client.nowMs = autumnMs;
    JsonNode listed = client.rest("2027/tournaments/schedule.json").json().get("tournaments");
    String board = "/tournaments/" + listed.at("/0/id").asText() + "/leaderboard.json";

    assertThat(listed.findValuesAsText("event_type")).containsExactly("stroke", "match");
    assertThat(client.rest("2026/tournaments/schedule.json").json().get("tournaments")).isEmpty();
    assertThat(client.rest("2026" + board).status()).isEqualTo(404);
    assertThat(client.rest("2027" + board).status()).isEqualTo(200);
  }

  @Test
  void aClosedGamesPageIsCachedForAsLongAsItsHeadersSay() {
    start(League.NBDL, 0);
    provider.cacheClosedGames();
    String id = provider.startGame(League.NBDL, client.nowMs);
    String key = provider.addPlay(id, client.nowMs);
    provider.finishGame(id, client.nowMs);
    String page = "games/" + id + "/pbp.json";
    assertThat(client.rest(page).header("Cache-Control")).endsWith("max-age=600");
    provider.update("events", key, Json.object().put("description", "mended"), client.nowMs);

    client.nowMs += 599_000;
    assertThat(client.rest(page).header("Age")).isEqualTo("599");
    assertThat(client.rest(page).text()).doesNotContain("mended");
    client.nowMs += 1_000;
    assertThat(client.rest(page).text()).contains("mended");
  }

  @Test
  void restTrailsPushByItsLag() {
    start(League.NBA, 2_000);
    String key = provider.create("events", client.nowMs);
    client.nowMs += 1_999;
    assertThat(client.plays()).isNotEmpty().doesNotContainKey(key);
    client.nowMs++;
    assertThat(client.plays()).containsKey(key);
  }

  @Test
  void aScheduleListsAGameOnTheLeaguesDay() {
    start(League.NBA, 0);
    client.nowMs += 17 * 3_600_000L;
    String id = provider.startGame(League.NBA, client.nowMs);
    assertThat(client.rest("games/2027/01/15/schedule.json").text()).contains(id, "01-16T01:00");
    assertThat(client.rest("games/2027/01/16/schedule.json").text()).doesNotContain(id);
  }

  @Test
  void aTokenWorksOnceAndAKeyAtTheOtherOriginIsCounted() {
    start(League.NBA, 0);
    assertThat(client.subscribe("events", "").status()).isEqualTo(200);
    assertThat(provider.leakedKeys()).isZero();

    Request again = Request.of("GET", client.location, Map.of("x-api-key", "k"), "");

    assertThat(again.origin()).isNotEqualTo("http://127.0.0.1");
    assertThat(Exchange.of(provider, again, client.nowMs).status()).isEqualTo(401);
    assertThat(provider.leakedKeys()).isEqualTo(1);
  }

  @Test
  void aResumeRepeatsAFewMessagesAndReplaysFiveThousandAtMost() {
    start(League.NBA, 0);
    Exchange first = client.subscribe("events", "");
    String sessionId = client.sessionId();
    String key = provider.create("events", client.nowMs);
    first.hangUp();
    for (int i = 1; i <= 5_010; i++) {
      provider.update("events", key, Json.object().put("edit", i), client.nowMs);
    }

    List<JsonNode> replay = Client.messages(client.resume(""));

    assertThat(client.sessionId()).isEqualTo(sessionId);
    assertThat(replay).hasSize(5_001).startsWith(Client.messages(first).get(0));
    assertThat(replay.get(5_000).findPath("edit").asInt()).isEqualTo(5_000);
  }

  @Test
  void aLateOrChangedResumeSilentlyOpensANewSession() {
    start(League.NBA, 0);
    client.subscribe("events", "").hangUp();
    for (long waitMs : List.of(0L, 600_001L)) {
      String sessionId = client.sessionId();
      provider.create("events", client.nowMs);
      client.nowMs += waitMs;

      Exchange stream = client.resume("status=inprogress");

      assertThat(client.sessionId()).isNotEqualTo(sessionId);
      assertThat(stream.status()).isEqualTo(200);
      assertThat(stream.text()).isEmpty();
      stream.hangUp();
    }
  }

  @Test
  void aFilteredStreamThatIsIdleGetsHeartbeats() {
    start(League.NBA, 0);
    String wanted = provider.startGame(League.NBA, client.nowMs);
    String other = provider.startGame(League.NBA, client.nowMs);
    Exchange stream = client.subscribe("events", "match=sd:match:" + wanted);
    provider.addPlay(other, client.nowMs);
    provider.advance(client.nowMs + 5_000);
    assertThat(stream.text()).isEqualTo("{\"heartbeat\":{\"interval\":5000}}\r\n");
    provider.addPlay(wanted, client.nowMs + 5_000);
    assertThat(Client.messages(stream)).hasSize(1);
  }

  @Test
  void aPushOnlyRowIsOwedOnlyByAConnectionThatWasSentIt() {
    start(League.NFL, 0);
    provider.create("pulse", client.nowMs);
    client.subscribe("pulse", "");
    assertThat(provider.differences("pulse", Map.of())).isEmpty();
    String key = provider.create("pulse", client.nowMs);
    assertThat(provider.differences("pulse", Map.of())).singleElement().asString().startsWith(key);
  }

  @Test
  void aSeedAlwaysSendsTheSameBytes() {
    Map<String, Integer> runs = new HashMap<>();
    for (int i = 0; i < 2; i++) {
      start(League.MLB, 0);
      Exchange stream = client.subscribe("events", "");
      client.step(100);
      runs.merge(stream.text(), 1, Integer::sum);
    }
    assertThat(runs).hasSize(1).doesNotContainKey("");
  }

  private void start(League league, long restLagMs) {
    SimulatorOptions options = SimulatorOptions.tiny(3).withRestLagMs(restLagMs);
    provider = new Sportradar(options, league, Client.START_MS);
    client = new Client(provider, league);
  }

  @Test
  void aClosedGameCorrectedInAGapReachesTheChangeLogLate() {
    start(League.NBA, 0);
    Exchange stream = client.subscribe("events", "");
    provider.finishGame(client.plays().keySet().iterator().next().split(":", -1)[0], client.nowMs);
    Map<String, JsonNode> before = client.plays();
    provider.inject(SportradarFault.CLOSED_GAME_CORRECTED, client.nowMs);
    assertThat(stream.ended()).isTrue();
    assertThat(Client.messages(client.resume(""))).isEmpty();
    List<String> corrected = provider.differences("events", before);
    assertThat(corrected).hasSize(1);

    String log = "league/2027/01/15/changes.json";
    assertThat(client.rest(log).json().path("results")).isEmpty();
    client.nowMs += 35 * 60_000;
    JsonNode result = client.rest(log).json().at("/results/0");
    assertThat(corrected.get(0)).startsWith(result.get("id").asText());
    assertThat(result.get("last_modified").asText()).isEqualTo("2027-01-15T08:00:00+00:00");
    assertThat(client.rest("league/2027/01/14/changes.json").json().path("results")).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"STAMPED_AHEAD", "BACKDATED_CORRECTION"})
  void aPlaysCurrentVersionCanBeLowerThanAnEarlierOne(SportradarFault fault) {
    start(League.NBA, 0);
    Exchange stream = client.subscribe("events", "");
    provider.inject(fault, client.nowMs);
    JsonNode payload = Client.messages(stream).get(0).get("payload");
    String key = payload.at("/game/id").asText() + ":" + payload.at("/event/id").asText();
    if (fault == SportradarFault.STAMPED_AHEAD) {
      provider.update("events", key, Json.object(), client.nowMs);
    }

    long currentMs = Plays.versionMs(client.plays().get(key));
    assertThat(provider.history("events", key))
        .anyMatch(older -> Plays.versionMs(older.row()) >= currentMs + 30_000);
  }

  @Test
  void oneGamesPagesFailWhileTheScheduleWorks() {
    start(League.NFL, 0);
    provider.inject(SportradarFault.GAME_DOWN, client.nowMs);

    assertThat(client.rest("games/current_week/schedule.json").json().findPath("games"))
        .map(game -> client.rest("games/" + game.get("id").asText() + "/pbp.json").status())
        .containsOnlyOnce(500)
        .contains(200);
  }

  @Test
  void renamedMessagesHaveNoPayloadAndNoIds() {
    start(League.NBA, 0);
    Exchange stream = client.subscribe("events", "");
    provider.inject(TransportFault.RENAMED_UPDATES, client.nowMs);
    provider.inject(TransportFault.RENAMED_IDS, client.nowMs);
    client.step(10);

    assertThat(stream.text()).contains("\"body\":").doesNotContain("\"payload\":", "\"id\":");
  }

  /** Gathers into the row whatever the body says under its id, by category in football. */
  private static void collect(JsonNode node, String category, ObjectNode row) {
    if (node.path("id").equals(row.get("id"))) {
      row.setAll((ObjectNode) node);
      row.set(category, node);
    }
    node.properties()
        .forEach(f -> collect(f.getValue(), f.getValue().isArray() ? category : f.getKey(), row));
    if (node.isArray()) {
      node.forEach(item -> collect(item, category, row));
    }
  }

  private static void apply(String channel, JsonNode message, Map<String, JsonNode> table) {
    JsonNode payload = message.get("payload");
    JsonNode metadata = message.get("metadata");
    String key =
        metadata.get(metadata.has("match") ? "match" : "tournament").asText().split(":", -1)[2];
    String member =
        switch (channel) {
          case "events" -> "event";
          case "pulse" -> "pulse";
          case "scorecards" -> "player";
          default -> metadata.path("stats_type").asText();
        };
    JsonNode row = member.isEmpty() ? payload : payload.get(member);
    if (channel.equals("statistics")) {
      ((ObjectNode) row).setAll(payload.<ObjectNode>deepCopy().remove(List.of("game", member)));
    }
    for (JsonNode part :
        List.of(
            metadata.path("round"),
            metadata.path("stats_type"),
            row.path("id"),
            metadata.path("stats_category"))) {
      key += part.isMissingNode() ? "" : ":" + part.asText();
    }
    if (metadata.get("operation").asText().equals("delete")) {
      table.remove(key);
    } else {
      table.put(key, row);
    }
  }
}
