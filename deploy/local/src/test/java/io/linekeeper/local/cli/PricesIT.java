package io.linekeeper.local.cli;

import static io.linekeeper.local.e2e.Patience.await;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.linekeeper.local.e2e.EndToEnd;
import io.linekeeper.local.e2e.Feed;
import io.linekeeper.local.e2e.Job;
import io.linekeeper.local.e2e.Mirror;
import io.linekeeper.local.e2e.Route;
import io.linekeeper.local.e2e.Scenario;
import io.linekeeper.simulator.SimulatedProvider;
import io.linekeeper.simulator.server.ServerOptions;
import io.linekeeper.simulator.server.SimulatorServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The prices command, on a job that mirrors both simulated providers of prices. */
@EndToEnd
class PricesIT {
  private static final String MODEL = "unabated:49";

  @Test
  void aGameMatchesAcrossProvidersAndItsBestPricesLeaveWithTheJob(Scenario scenario)
      throws Exception {
    scenario.simulate(
        ServerOptions.loopback(),
        SimulatorServer.everyProvider(Scenario.SLATE.withSize(2, 5), System.currentTimeMillis())
            .toArray(SimulatedProvider[]::new));
    Feed odds = scenario.feed(Route.SHARPAPI_WEBSOCKET);
    Feed lines = scenario.feed(Route.UNABATED_SSE, "lines", "events", "teams");
    Path file = Files.writeString(scenario.folder().resolve("feeds.yaml"), scenario.yaml());
    Job job = scenario.submit();
    odds.mirror().awaitLive();
    lines.mirrors().forEach(Mirror::awaitLive);

    Outcome all = whileLive("prices", file);
    List<JsonNode> prices = parse(all.succeeds());
    assertThat(all.err()).contains("channel sources", "channel players").doesNotContain("teams");
    assertThat(prices)
        .allMatch(price -> price.get("game").asText().matches("nba:.*:(nyk@bos|lal@den)"));
    Map<String, Set<String>> providers =
        prices.stream()
            .filter(
                price ->
                    price.get("book").asText().equals("fanduel") && price.get("main").asBoolean())
            .collect(
                groupingBy(
                    PricesIT::bet, mapping(price -> price.get("provider").asText(), toSet())));
    assertThat(providers.values()).containsOnly(Set.of("sharpapi", "unabated")).hasSize(12);

    List<JsonNode> best = parse(whileLive("prices", file, "--best").succeeds());
    assertThat(odds(best))
        .hasSameSizeAs(best)
        .isEqualTo(odds(prices.stream().filter(price -> !isModel(price)).toList()));
    assertThat(
            parse(whileLive("prices", file, "--best", "--book", MODEL + "=sportsbook").succeeds()))
        .anyMatch(PricesIT::isModel);

    String key =
        prices.stream()
            .filter(price -> price.get("provider").asText().equals("unabated"))
            .findAny()
            .orElseThrow()
            .get("sourceKey")
            .asText();
    assertThat(Outcome.of("explain", file, lines.name(), "lines", key + "@1.5").succeeds())
        .contains("a price of the row " + key);

    try (Background follower =
        new Background(scenario.folder(), "prices", file, "--best", "--follow", "--heartbeat")) {
      await("the best prices")
          .untilAsserted(() -> assertThat(held(follower)).isEqualTo(Set.copyOf(best)));
      odds.provider().step(100);
      lines.provider().step(100);
      await("the best prices after some changes")
          .untilAsserted(
              () ->
                  assertThat(held(follower))
                      .isNotEmpty()
                      .isNotEqualTo(Set.copyOf(best))
                      .isEqualTo(
                          Set.copyOf(parse(whileLive("prices", file, "--best").succeeds()))));

      job.cancel();

      await("no price").untilAsserted(() -> assertThat(held(follower)).isEmpty());
      await("the end of trust")
          .untilAsserted(
              () ->
                  assertThat(follower.lines())
                      .contains("{\"validUntil\":0}")
                      .anyMatch(line -> line.matches("\\{\"validUntil\":\\d{13}}")));
      assertThat(follower.stop().err()).contains("No row is trusted", "channel sources");
    }
  }

  /** A busy machine can let a status expire, and the command then rightly leaves prices out. */
  private static Outcome whileLive(Object... args) {
    return await("every topic to be live")
        .until(
            () -> Outcome.of(args), outcome -> !outcome.err().matches("(?s).*(trusted|missing).*"));
  }

  /** What a reader holds that keeps each feed's and key's last line. */
  private static Set<JsonNode> held(Background follower) throws IOException {
    Map<String, JsonNode> held = new HashMap<>();
    for (JsonNode line : parse(String.join("\n", follower.lines()))) {
      if (line.has("validUntil")) {
        continue;
      }
      held.compute(
          line.get("feed") + " " + line.get("key"),
          (key, old) -> line.has("removed") ? null : line);
    }
    return Set.copyOf(held.values());
  }

  /** The highest odds of each bet. */
  private static Map<String, Double> odds(List<JsonNode> prices) {
    Map<String, Double> highest = new HashMap<>();
    prices.forEach(price -> highest.merge(bet(price), price.get("decimal").asDouble(), Math::max));
    return highest;
  }

  private static boolean isModel(JsonNode price) {
    return price.get("book").asText().equals(MODEL);
  }

  private static String bet(JsonNode price) {
    return price.get("game") + " " + price.get("outcome") + " " + price.get("inPlay");
  }

  private static List<JsonNode> parse(String lines) throws IOException {
    return new ObjectMapper().readerFor(JsonNode.class).<JsonNode>readValues(lines).readAll();
  }
}
