package io.linekeeper.job.contract;

import static io.linekeeper.job.contract.SportradarScript.game;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.core.JsonParser;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.JsonInput;
import io.linekeeper.schema.message.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Recordings of the real service, which the project may not hold. Skipped where they are absent.
 */
class SportradarCapturesTest {
  @ParameterizedTest
  @CsvSource({
    "nba, nba-events-2023-07-19-two-games.ndjson, 335, 2",
    "nba, nba-events-2022-10-02-vendor-sample.concat.json, 29, 2",
    "mlb, mlb-events-2024-05-21.ndjson, 15, 0"
  })
  void recordedStreamFoldsToItsTable(String league, String file, int rows, int deleted)
      throws IOException {
    SportradarScript script = new SportradarScript("league: " + league);
    script.connectUntilLive("events");
    Map<String, Json> newest = new HashMap<>();
    try (JsonParser parser = JsonInput.stream(Files.newInputStream(capture("push", file)))) {
      while (parser.nextToken() != null) {
        Json message = JsonInput.parse(JsonInput.copy(parser).toString());
        script.stream.message(message.toString());
        Json payload = message.get("payload");
        newest.merge(
            payload.get("game").get("id").textOr("")
                + ":"
                + payload.get("event").get("id").textOr(""),
            payload,
            (held, next) -> timeOf(next).compareTo(timeOf(held)) < 0 ? held : next);
      }
    }
    Map<String, Json> table = script.rows("events");
    table.forEach(
        (key, row) -> SportradarLosses.assertMessageIsInRow(newest.get(key), "event", row));
    if (league.equals("nba")) {
      // A version that steps back asks for its game's page.
      servePlayByPlay(script, table);
    }
    script.rig.advance(Duration.ofSeconds(30));

    assertThat(script.rig.state("events")).isEqualTo(Status.State.LIVE);
    assertThat(script.rows("events")).isEqualTo(table);
    assertThat(script.rig.topics().rejects()).isEmpty();
    assertThat(script.rows("events")).hasSize(rows);
    assertThat(script.rig.topics().records("events"))
        .filteredOn(record -> record.value() == null)
        .hasSize(deleted);
  }

  @ParameterizedTest
  @CsvSource({
    "nba, events, nba-pbp-v3.json, pbp.json, 421",
    "nfl, events, nfl-pbp.json, pbp.json, 183",
    "nhl, events, nhl-pbp-overtime.json, pbp.json, 301",
    "mlb, events, mlb-pbp-2021-inprogress.json, pbp.json, 73",
    "nba, statistics, nba-summary-v3.json, summary.json, 31",
    "nhl, statistics, nhl-summary.json, summary.json, 128",
    "nfl, statistics, nfl-statistics.json, statistics.json, 68",
    "mlb, linescore, mlb-boxscore-inprogress.json, boxscore.json, 1",
    "mlb, events, mlb-pbp-v6-nested-warmups.json, pbp.json, 402",
    "mlb, events, mlb-pbp-2016-inprogress.json, pbp.json, 191",
    "mlb, statistics, mlb-summary-v6.json, summary.json, 56",
    "ncaamb, events, ncaamb-pbp-v3.json, pbp.json, 318",
    "ncaamb, statistics, ncaamb-summary-v3.json, summary.json, 33",
    "nhl, statistics, nhl-summary-v5.json, summary.json, 48",
    "nba, statistics, nba-summary-v4.json, summary.json, 31",
    "golf, leaderboards, golf-leaderboard-2019.json, leaderboard.json, 1"
  })
  void recordedPageFlattensToItsRowsAndLosesNothing(
      String league, String channel, String file, String page, int rows) throws IOException {
    String body = Files.readString(capture("rest", file));
    Json root = JsonInput.parse(body);
    String id = root.get("game").get("id").textOr(root.get("id").textOr(""));
    SportradarScript script = new SportradarScript("league: " + league, "channels: " + channel);
    script.schedule("/schedule.json", game(id, "inprogress"));
    script.verbatim(id + "/" + page, body);
    script.connect("session-one");
    // A closed game is proven once its page's cache has run out.
    script.rig.advance(Duration.ofMinutes(2), Duration.ofSeconds(2));
    script.rig.awaitLive(channel);

    SportradarLosses.assertPageIsInRows(channel, root, script.rows(channel));
    assertThat(script.rig.topics().rejects()).isEmpty();

    assertThat(script.rows(channel)).hasSize(rows);
    assertThat(script.rig.topics().records(channel))
        .as("reading it twice publishes it once")
        .hasSize(rows);
  }

  /** Every game is moved to today. */
  @ParameterizedTest
  @CsvSource({
    "nba, nba-daily-schedule-v3.json, /2027/01/14, 9",
    "ncaamb, ncaamb-daily-schedule-v3.json, /2027/01/14, 140",
    "nfl, nfl-weekly-schedule-v7.json, /current_week, 16",
    "golf, golf-schedule-2016-v2.json, /2027/tournaments, 48"
  })
  void recordedScheduleYieldsItsGames(String league, String file, String folder, int games)
      throws IOException {
    SportradarScript script = new SportradarScript("league: " + league);
    script.verbatim(
        folder + "/schedule.json",
        Files.readString(capture("rest", file))
            .replaceAll("(\"scheduled\": ?\")[\\d-]+T[\\d:]+", "$12027-01-14T18:00:00")
            .replaceAll("(\"(start|end)_date\": ?\")[\\d-]+", "$12027-01-14"));
    script.connect("session-one");

    assertThat(
            script.requestsDuring(() -> script.rig.advance(Duration.ofMinutes(3))).stream()
                .distinct())
        .filteredOn(path -> !path.endsWith("schedule.json"))
        .hasSize(games);
  }

  private static String timeOf(Json payload) {
    Json play = payload.get("event");
    return play.get("updated").or(play.get("updated_at")).or(play.get("created_at")).textOr("");
  }

  private static void servePlayByPlay(SportradarScript script, Map<String, Json> table) {
    Map<String, List<Json>> games = new HashMap<>();
    table.forEach(
        (key, play) ->
            games
                .computeIfAbsent(key.substring(0, key.indexOf(':')), id -> new ArrayList<>())
                .add(play));
    games.forEach(
        (id, plays) ->
            script.verbatim(
                id + "/pbp.json",
                SportradarScript.json("{'id':'%s','periods':[{'events':%s}]}")
                    .formatted(id, Json.array(plays))));
  }

  private static Path capture(String folder, String file) {
    Path path = Path.of(System.getProperty("linekeeper.captures", ""), "sportradar", folder, file);
    assumeTrue(Files.isReadable(path), "The recording " + file + " is not on this machine.");
    return path;
  }
}
