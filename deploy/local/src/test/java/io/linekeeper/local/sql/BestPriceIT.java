package io.linekeeper.local.sql;

import static io.linekeeper.local.e2e.Patience.await;
import static java.util.stream.Collectors.toMap;
import static org.apache.flink.types.RowKind.DELETE;
import static org.apache.flink.types.RowKind.UPDATE_BEFORE;
import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.client.prices.Price;
import io.linekeeper.client.prices.TrustedPrices;
import io.linekeeper.local.deployment.Shipped;
import io.linekeeper.local.e2e.EndToEnd;
import io.linekeeper.local.e2e.Feed;
import io.linekeeper.local.e2e.Job;
import io.linekeeper.local.e2e.Mirror;
import io.linekeeper.local.e2e.Route;
import io.linekeeper.local.e2e.Scenario;
import io.linekeeper.simulator.SimulatedProvider;
import io.linekeeper.simulator.server.ServerOptions;
import io.linekeeper.simulator.server.SimulatorServer;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;

/** The SQL example, on a job that mirrors both simulated providers under the demo's names. */
@EndToEnd
class BestPriceIT {
  private static final String MODEL = "unabated:49";

  @Test
  void theExampleGivesTheClientsBestPricesAndRetractsThemWithTheirTrust(Scenario scenario)
      throws Exception {
    scenario.simulate(
        ServerOptions.loopback(),
        SimulatorServer.everyProvider(Scenario.SLATE.withSize(2, 5), System.currentTimeMillis())
            .toArray(SimulatedProvider[]::new));
    Feed odds = scenario.feed("nba-odds", Route.SHARPAPI_WEBSOCKET);
    Feed lines = scenario.feed("nba-lines", Route.UNABATED_SSE, "lines", "events", "teams");
    List<Mirror> mirrors = Stream.of(odds, lines).flatMap(feed -> feed.mirrors().stream()).toList();
    String brokers = scenario.cluster().broker().bootstrapServers();
    String script = Files.readString(Shipped.path("examples/best-price.sql"));
    script = Shipped.replace(script, "127.0.0.1:9092", brokers);
    script = Shipped.replace(script, "linekeeper.nba", scenario.prefix() + ".nba");
    Job job = scenario.submit();

    try (SqlTable best = new SqlTable(scenario.cluster(), "event", "outcome", "inPlay");
        TrustedPrices client =
            TrustedPrices.open(
                Map.of("bootstrap.servers", brokers),
                mirrors.stream().map(Mirror::topic).toList())) {
      best.start(new Configuration(), script, "SELECT * FROM best_price");
      mirrors.forEach(Mirror::awaitLive);
      await("a price").until(() -> !best.rows().isEmpty());
      odds.provider().step(200);
      lines.provider().step(200);
      mirrors.forEach(Mirror::assertTrue);

      await("the best prices")
          .untilAsserted(
              () -> {
                Map<String, Row> rows = best.rows();
                assertThat(client.all()).extracting(Price::book).contains(MODEL);
                assertThat(offersOf(rows)).isEqualTo(offersOf(client));
                assertThat(rows.values())
                    .extracting(row -> row.getField("feed"))
                    .contains("nba-odds", "nba-lines");
                assertThat(rows.keySet()).allMatch(bet -> bet.startsWith("nba:"));
              });
      assertThat(best.takeChanges()).noneMatch(row -> MODEL.equals(row.getField("book")));

      job.cancel();

      best.awaitColumn("book", Map.of());
      // The feeds' statuses end apart, so the other feed's price may take over. Its own never does.
      assertThat(best.takeChanges())
          .filteredOn(row -> row.getKind() == DELETE || row.getKind() == UPDATE_BEFORE)
          .map(BestPriceIT::betAndFeed)
          .isNotEmpty()
          .doesNotHaveDuplicates();
    }
  }

  private static List<String> betAndFeed(Row row) {
    return Stream.of("event", "outcome", "inPlay", "feed").map(f -> "" + row.getField(f)).toList();
  }

  private static Map<String, String> offersOf(Map<String, Row> rows) {
    return rows.entrySet().stream()
        .collect(
            toMap(
                Map.Entry::getKey,
                row ->
                    row.getValue().getField("book") + " " + row.getValue().getField("american")));
  }

  private static Map<String, String> offersOf(TrustedPrices client) {
    return client.best().entrySet().stream()
        .collect(
            toMap(
                best ->
                    "%s %s %s"
                        .formatted(
                            best.getKey().event(), best.getKey().outcome(), best.getKey().inPlay()),
                best -> best.getValue().book() + " " + best.getValue().american()));
  }
}
