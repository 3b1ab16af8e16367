package io.linekeeper.job.contract;

import static io.linekeeper.job.contract.SportradarScript.TODAY;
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
import org.junit.jupiter.api.Test;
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
    try (JsonParser parser = JsonInput.stream(Files.newInputStream(capture("push", file)))) {
      while (parser.nextToken() != null) {
        script.stream.message(JsonInput.copy(parser).toString());
      }
    }
    Map<String, Json> table = script.rows("events");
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
    "mlb, linescore, mlb-boxscore-inprogress.json, boxscore.json, 1"
  })
  void recordedPageFlattensToItsRows(
      String league, String channel, String file, String page, int rows) throws IOException {
    String body = Files.readString(capture("rest", file));
    Json root = JsonInput.parse(body);
    String id = root.get("game").get("id").textOr(root.get("id").textOr(""));
    SportradarScript script = new SportradarScript("league: " + league, "channels: " + channel);
    script.schedule("/schedule.json", game(id, "inprogress"));
    script.verbatim(id + "/" + page, body);
    script.connectUntilLive(channel);

    assertThat(script.rows(channel)).hasSize(rows);
    assertThat(script.rig.topics().records(channel))
        .as("reading it twice publishes it once")
        .hasSize(rows);
  }

  @Test
  void recordedScheduleYieldsItsGames() throws IOException {
    String body = Files.readString(capture("rest", "nba-daily-schedule-v3.json"));
    SportradarScript script = new SportradarScript();
    script.verbatim(
        TODAY,
        body.replaceAll(
            "\"scheduled\": ?\"[\\d-]+T[\\d:]+", "\"scheduled\":\"2027-01-14T18:00:00"));

    assertThat(script.requestsDuring(() -> script.connectUntilLive("events")).stream().distinct())
        .filteredOn(path -> path.endsWith("pbp.json"))
        .hasSize(9);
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
