package io.linekeeper.local.probe;

import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.local.probe.Trial.Route;
import io.linekeeper.local.recording.Line;
import io.linekeeper.local.recording.RecordingWriter;
import io.linekeeper.local.recording.SecretMask;
import io.linekeeper.simulator.SimulatedProvider;
import io.linekeeper.simulator.TransportFault;
import io.linekeeper.simulator.playback.RecordingPlayer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class RecordingTest {
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void aRecordingGivesTheSameReport(Route route) throws Exception {
    Trial trial = new Trial(route).with(TransportFault.RENAMED_IDS, 70_000);

    Report live = trial.record(file());

    assertThat(live.graded(Report.BROKEN)).isNotEmpty();
    assertThat(trial.read(file())).isEqualTo(live);
  }

  /**
   * The client cuts and audits nothing of itself, as a job would not, since its time is so long.
   */
  @ParameterizedTest
  @CsvSource({
    "SHARPAPI_WEBSOCKET,0",
    "SHARPAPI_SSE,900",
    "UNABATED,0",
    "UNABATED,900",
    "SPORTRADAR,0",
    "SPORTRADAR,900"
  })
  void playingARecordingGivesTheTableThatWasRecorded(Route route, long lateByMs) throws Exception {
    Trial recorded = new Trial(route);
    recorded.record(file());
    AtomicBoolean ended = new AtomicBoolean();
    RecordingPlayer player = new RecordingPlayer(file(), () -> ended.set(true));
    Trial played = new Trial(route, "", player, Trial.START_MS + Duration.ofDays(1).toMillis());
    played.network.requestDelayMs = lateByMs;
    played.network.endsWhen = ended::get;

    played.run(100 * Trial.FOR_MS);

    assertThat(played.probe.table(route.channel))
        .isNotEmpty()
        .isEqualTo(recorded.probe.table(route.channel));
  }

  @ParameterizedTest
  @EnumSource
  void noSecretIsInARecordingOrAReport(Route route) throws Exception {
    Trial trial = new Trial(route).with(TransportFault.RENAMED_IDS, 70_000);
    String encoded = Trial.KEY.replace("+", "%2b").replace("/", "%2F");
    String escaped = Trial.KEY.replace("+", "\\u002B").replace("/", "\\/");
    String echo = String.join(" ", Trial.KEY, encoded, escaped, Trial.KEY.substring(9, 24));
    trial.network.rewording =
        text -> text.replace("\"uid\":", "\"echo\":\"" + echo + "\",\"uid\":");

    Report report = trial.record(file());

    String all = Files.readString(file()) + report + trial.progress;
    assertThat(all).contains("masked-key masked-key masked-key masked-key");
    assertThat(all).doesNotContain("marker+", "marker%", "0123456789abc");
    List<String> credentials = credentials(trial.provider);
    assertThat(credentials).noneMatch(all::contains);
    assertThat(credentials.isEmpty())
        .as("only SharpAPI has none")
        .isEqualTo(route.provider.equals("sharpapi"));
  }

  @Test
  void aTokenThatTheSessionRefusesIsMaskedToo() throws Exception {
    Trial trial = new Trial(Route.UNABATED);
    trial.network.rewording =
        text ->
            text.replaceFirst(
                "\"streamUrl\":\"[^\"]*",
                "\"streamUrl\":\"http://127.0.0.2/s/marker-path?t=marker-query\\\\u0026token=marker-token");

    Report report = trial.record(file());

    assertThat(report.graded(Report.BROKEN)).contains("connect");
    assertThat(Files.readString(file()))
        .contains("token=masked-")
        .doesNotContain("marker-token", "marker-path", "marker-query");
  }

  @Test
  void aSecretThatIsConcealedAfterItsReplyIsMaskedInThatReply() throws Exception {
    SecretMask mask = new SecretMask("any");
    try (RecordingWriter recording = new RecordingWriter(file(), mask)) {
      recording.add(
          Line.of(Line.Kind.REPLY, 1_000)
              .withHeaders(Map.of("set-cookie", "id=marker-cookie"))
              .with("body", "{\"pass\":\"marker-pass\",\"key\":\"any\",\"team\":\"Germany\"}"));
      recording.writeOld(3_000);
      mask.conceal("marker-pass");
    }

    assertThat(Files.readString(file())).doesNotContain("marker", "\"any").contains("Germany");
  }

  private Path file() {
    return folder.resolve("recording.jsonl");
  }

  private static List<String> credentials(SimulatedProvider provider) {
    return provider.requests().stream()
        .flatMap(
            one -> Stream.of("token", "sessionId", "resumeSessionId").map(one.request()::parameter))
        .filter(Objects::nonNull)
        .toList();
  }
}
