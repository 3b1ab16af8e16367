package io.linekeeper.local.e2e;

import static io.linekeeper.local.e2e.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.simulator.Fault;
import io.linekeeper.simulator.TransportFault;
import io.linekeeper.simulator.server.ServerOptions;
import io.linekeeper.simulator.sharpapi.SharpApiFault;
import io.linekeeper.simulator.sportradar.SportradarFault;
import io.linekeeper.simulator.unabated.UnabatedFault;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@EndToEnd
class RepairIT {
  @ParameterizedTest(name = "{0}, fragmented: {1}, parallelism {2}")
  @CsvSource({
    "SHARPAPI_WEBSOCKET, true, 2",
    "SHARPAPI_SSE, true, 1",
    "UNABATED_SSE, false, 2",
    "SPORTRADAR_PUSH, true, 1"
  })
  void lostFramesAndConnectionsAreAdmittedAndRepaired(
      Route route, boolean fragmented, int parallelism, Scenario scenario) throws IOException {
    ServerOptions server = ServerOptions.loopback();
    scenario.simulate(fragmented ? server.withFragments() : server);
    scenario.flink("parallelism.default", parallelism);
    Feed feed = scenario.feed(route);
    scenario.submit();
    scenario.simulator().move(route.changesPerSecond());
    feed.mirror().awaitLive();

    for (Fault loss : losses(route)) {
      long atMs = System.currentTimeMillis();
      feed.provider().inject(loss);
      feed.mirror().awaitLeftLiveAndReturned(atMs);
    }
    feed.provider().inject(TransportFault.DROPPED_CONNECTION);
    feed.provider().step(10);

    feed.mirror().assertTrueAndForward();
  }

  @Test
  void theConnectionsOfASubtaskShareOneReaderAndOneAdminClient(Scenario scenario) throws Exception {
    OpenKafkaClients.countIn(scenario);
    List<Feed> feeds =
        List.of(
            scenario.feed(Route.SHARPAPI_WEBSOCKET),
            scenario.feed(Route.UNABATED_SSE),
            scenario.feed(Route.SPORTRADAR_PUSH));
    Job job = scenario.submit();
    feeds.forEach(feed -> feed.mirror().awaitLive());

    for (Feed feed : feeds) {
      int streams = feed.streamRequests().size();
      feed.resync();
      await("a new stream").until(() -> feed.streamRequests().size() > streams);
    }

    // A check of a data topic has a consumer for a moment. The status sink has an admin client.
    await("one consumer and two admin clients")
        .untilAsserted(
            () ->
                assertThat(OpenKafkaClients.of(scenario))
                    .filteredOn(kind -> !kind.equals("kafka.producer"))
                    .containsExactlyInAnyOrder(
                        "kafka.consumer", "kafka.admin.client", "kafka.admin.client"));
    job.cancel();
    await("no client").untilAsserted(() -> assertThat(OpenKafkaClients.of(scenario)).isEmpty());
  }

  /** Frames that are lost on an open connection, and then with one. */
  private static List<Fault> losses(Route route) {
    return switch (route) {
      case SHARPAPI_WEBSOCKET, SHARPAPI_SSE ->
          List.of(SharpApiFault.DROPPED_FRAMES, SharpApiFault.GAP_DETECTED);
      case UNABATED_SSE -> List.of(UnabatedFault.GAP, UnabatedFault.LOST_CURSOR);
      case SPORTRADAR_PUSH ->
          List.of(TransportFault.GARBAGE_FRAME, SportradarFault.SESSION_FORGOTTEN);
    };
  }
}
