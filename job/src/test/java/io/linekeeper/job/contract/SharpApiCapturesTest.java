package io.linekeeper.job.contract;

import static io.linekeeper.job.contract.SharpApiScript.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.JsonInput;
import io.linekeeper.job.rig.Rig;
import io.linekeeper.schema.message.Status;
import io.linekeeper.simulator.SimulatorOptions;
import io.linekeeper.simulator.sharpapi.SharpApi;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Real REST pages, which are not in this repository. No recording of a stream is known. */
class SharpApiCapturesTest {
  record Capture(String file, String channel, int rows) {}

  static List<Capture> captures() {
    return List.of(
        new Capture("odds.json", "odds", 1),
        new Capture("ev.json", "ev", 1),
        new Capture("arbitrage.json", "arbitrage", 1),
        new Capture("low-hold.json", "low_hold", 2),
        new Capture("middles_live.json", "middles", 2));
  }

  @ParameterizedTest
  @MethodSource("captures")
  void everyRealRowReachesItsTopicUnchanged(Capture capture) throws IOException {
    List<Json> rows = read(capture.file).get("data").elements();
    SharpApiScript api = new SharpApiScript("sse", "channels: " + capture.channel).greet("");

    Json chunk = Json.EMPTY_OBJECT.with(capture.channel, Json.array(rows));
    api.stream.event("snapshot", null, chunk.toString());
    api.complete("{}").awaitLive(capture.channel);

    assertThat(api.rows(capture.channel)).hasSize(capture.rows);
    assertThat(rows)
        .allMatch(row -> row.sameValue(api.rows(capture.channel).get(row.get("id").text())));
  }

  @Test
  void realPageIsFollowedByItsCursor() throws IOException {
    Json page = read("odds.json");
    SharpApiScript api = new SharpApiScript("sse", "audit-interval: 30s");
    api.load(page.get("data").elements().get(0).toString());

    api.oddsRequest().reply(200, current(page, api));

    assertThat(api.oddsRequest().query())
        .endsWith("&cursor=" + page.get("pagination").get("next_cursor").text());
  }

  @Test
  void realEmptyPageDeletesNothing() throws IOException {
    Json page = read("odds_empty_store_live.json");
    SharpApiScript api = new SharpApiScript("websocket", "audit-interval: 30s").load(row("1", 110));

    api.oddsRequest().reply(200, current(page, api));
    api.pass(1);

    assertThat(api.status().state()).isEqualTo(Status.State.SYNCING);
    assertThat(api.reload(row("1", 110)).history("1")).containsExactly(110);
  }

  @ParameterizedTest
  @MethodSource("captures")
  void simulatorSendsEveryFieldOfTheRealRows(Capture capture) throws IOException {
    Set<String> real = paths(read(capture.file).get("data"), "");
    // Only REST is known to have it, and no compact change would keep it current.
    real.remove("price_updated_at");

    SharpApi simulator = new SharpApi(SimulatorOptions.tiny(1), Rig.START_MS);
    Json rows = JsonInput.parse(simulator.table(capture.channel).values().toString());

    assertThat(paths(rows, "")).containsAll(real);
  }

  /** The names of all fields at any depth, such as {@code legs.line}. */
  private static Set<String> paths(Json value, String prefix) {
    Set<String> paths = new TreeSet<>();
    value.elements().forEach(element -> paths.addAll(paths(element, prefix)));
    value
        .fields()
        .forEach(
            (name, field) -> {
              paths.add(prefix + name);
              paths.addAll(paths(field, prefix + name + "."));
            });
    return paths;
  }

  private static String current(Json page, SharpApiScript api) {
    String now = Instant.ofEpochMilli(api.rig.nowMs()).toString();
    return page.with("updated_at", Json.of(now)).toString();
  }

  private static Json read(String file) throws IOException {
    Path path = Path.of(System.getProperty("linekeeper.captures", ""), "sharpapi", file);
    assumeTrue(Files.isReadable(path), "The recording " + file + " is not on this machine.");
    return JsonInput.parse(Files.readString(path));
  }
}
