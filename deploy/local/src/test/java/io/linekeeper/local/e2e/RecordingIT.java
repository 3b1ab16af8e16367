package io.linekeeper.local.e2e;

import static io.linekeeper.local.e2e.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.linekeeper.job.config.JobConfig;
import io.linekeeper.local.probe.LiveNetwork;
import io.linekeeper.local.probe.Probe;
import io.linekeeper.local.probe.RecordedNetwork;
import io.linekeeper.local.probe.Report;
import io.linekeeper.local.recording.RecordingReader;
import io.linekeeper.local.recording.RecordingWriter;
import io.linekeeper.simulator.Json;
import io.linekeeper.simulator.playback.RecordingPlayer;
import io.linekeeper.simulator.server.ServerOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A probe on real sockets, and its recording played to a real job. */
@EndToEnd
class RecordingIT {
  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "SHARPAPI_SSE")
  void theJobMakesTheRecordedTableOfARecording(Route route, Scenario scenario) throws Exception {
    Feed feed = scenario.feed(route);
    // The player waits half of this for a request, and a job on a busy machine needs that long.
    feed.with("rest-lag", "4 s");
    JobConfig config = scenario.config();
    var probed = config.feeds().get(0);
    String key = Files.readString(feed.keyFile()).strip();
    Path file = scenario.folder().resolve("recording.jsonl");
    Probe.Plan plan = new Probe.Plan(System.currentTimeMillis(), 10_000, key);
    scenario.simulator().move(route.changesPerSecond());
    Map<String, JsonNode> recorded = new HashMap<>();
    Report report;
    try (RecordingWriter recording = new RecordingWriter(file, plan.mask());
        LiveNetwork network = new LiveNetwork(() -> false)) {
      Probe probe = new Probe(config, probed, plan, network, recording, line -> {});
      report = probe.run();
      probe
          .table(route.mainChannel())
          .forEach((id, row) -> recorded.put(id, Json.parse(row.toString())));
    }

    assertThat(Files.readString(file)).doesNotContain(key);
    try (RecordingReader recording = RecordingReader.open(file)) {
      RecordedNetwork network = new RecordedNetwork(recording, probed);
      assertThat(
              new Probe(config, probed, Probe.Plan.of(recording), network, null, line -> {}).run())
          .isEqualTo(report);
    }

    AtomicBoolean ended = new AtomicBoolean();
    int port = scenario.simulator().port();
    scenario.stopSimulator();
    scenario.simulate(
        ServerOptions.loopback().withPort(port), new RecordingPlayer(file, () -> ended.set(true)));
    scenario.submit();

    await("the recording's end").untilTrue(ended);
    await("the recorded rows")
        .untilAsserted(
            () ->
                assertThat(Mirror.table(feed.mirror().records())).isNotEmpty().isEqualTo(recorded));
  }
}
