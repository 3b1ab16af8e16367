package io.linekeeper.local.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.local.DataFolder;
import io.linekeeper.local.Ports;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a command can answer or refuse before it needs a broker. */
class UsageTest {
  @TempDir Path folder;
  private Path file;
  private Path key;

  @BeforeEach
  void writeConfiguration() throws IOException {
    key = Files.writeString(folder.resolve("key"), "any");
    file =
        Files.writeString(
            folder.resolve("feeds.yaml"),
            """
            feeds:
              nba:
                provider: sharpapi
                transport: sse
                api-key: ${file:%s}
                base-url: http://127.0.0.1:%d
            """
                .formatted(key, Ports.free()));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "demo",
        "run",
        "status",
        "table",
        "prices",
        "explain",
        "board",
        "probe",
        "check",
        "topics",
        "resync",
        "replay",
        "simulate"
      })
  void everyCommandHasHelpWithItsOwnExamples(String command) {
    assertThat(Outcome.of(command, "--help").succeeds())
        .containsPattern("Examples:\\s+linekeeper " + command);
  }

  @Test
  void theVersionIsTheBuilds() {
    assertThat(Outcome.of("--version").succeeds()).matches("linekeeper \\d+\\.\\d+\\.\\d+\\S*\\s*");
  }

  static File[] examples() {
    return new File("../examples").listFiles((parent, name) -> name.endsWith(".yaml"));
  }

  @ParameterizedTest
  @MethodSource("examples")
  void theExamplesAreValidWithNoSecretAtHand(File example) {
    assertThat(Outcome.of("check", example).succeeds()).contains("is valid");
  }

  @Test
  void badUsageExitsTwoWithTheNearestName() {
    Outcome.of("stats", file).fails(2, "Did you mean status?");
    Outcome.of("run", file, "--datadir", "x").fails(2, "Did you mean --data-dir?");
    Outcome.of("run").fails(2, "FILE", "linekeeper run --help");
    Outcome.of("run", file, "--ui-port", "70000").fails(2, "0 to 65535");
    Outcome.of("run", file, "--from", folder).fails(2, "is not a savepoint");
    Outcome.of("simulate", "--port", 0, "--capture", folder).fails(2, "is not a file");
    Outcome.of("resync", file, "nbb").fails(2, "Did you mean nba?");
    Outcome.of("table", file, "nba", "odd").fails(2, "Did you mean odds?");
    Outcome.of("board", file, "--book", "unabated:1=bookie").fails(2, "SLUG/KIND", "sportsbook");
    Outcome.of("prices", file, "--book", "unabated:1=bookie").fails(2, "SLUG/KIND", "sportsbook");
    Outcome.of("explain", file, "nba", "odd", "1").fails(2, "Did you mean odds?");
    Outcome.of("explain", file, "nba", "odds", "1", "--since", "22:30").fails(2, "an offset");
    Outcome.of("run", file, "--savepoint-interval", "6").fails(2, "a unit");
    Outcome.of("replay", file, "--from", folder, "--to-prefix", "b").fails(2, "holds none");
    assertThat(Outcome.of().code()).isEqualTo(2);
  }

  @Test
  void aBadConfigurationExitsTwoWithItsLine() throws IOException {
    Files.writeString(file, Files.readString(file).replace("transport", "transprot"));

    Outcome.of("run", file).fails(2, file + ", line 4", "Did you mean transport?");
  }

  @Test
  void pricesRefusesAFileWithNoChannelOfPrices() throws IOException {
    Files.writeString(file, Files.readString(file).replace("sse", "sse\n    channels: ev"));

    Outcome.of("prices", file).fails(2, "has no prices", "sharpapi's odds, unabated's lines");
  }

  @Test
  void aMissingSecretIsNamedBeforeAnythingStarts() throws IOException {
    Files.delete(key);

    Outcome.of("run", file, "--data-dir", folder.resolve("data"))
        .fails(2, "feeds.nba.api-key", key.toString());
    assertThat(folder.resolve("data")).doesNotExist();
  }

  @Test
  void aReplayRefusesTheProductionPrefixAndATimeWithNoOffset() throws IOException {
    Files.createFile(folder.resolve(DataFolder.METADATA));

    Outcome.of("replay", file, "--from", folder, "--to-prefix", "linekeeper")
        .fails(2, "own prefix");
    Outcome.of(
            "replay",
            file,
            "--from",
            "file:" + folder,
            "--to-prefix",
            "b",
            "--until",
            "2027-01-14T22:30")
        .fails(2, "an offset");
  }

  @Test
  void aDataFolderThatIsLockedOrCannotBeWrittenIsRefused() throws IOException {
    try (DataFolder held = DataFolder.open(folder.resolve("data"))) {
      Outcome.of("run", file, "--data-dir", held.root()).fails(1, "Another Linekeeper");
    }
    Outcome.of("run", file, "--data-dir", key.resolve("data")).fails(1, "cannot be written");
  }

  @Test
  void aPortInUseIsNamedWithTheOptionThatChangesIt() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      int port = taken.getLocalPort();

      Outcome.of("run", file, "--data-dir", folder, "--ui-port", port, "--kafka-port", 0)
          .fails(1, "Port " + port, "--ui-port");
      Outcome.of("run", file, "--data-dir", folder, "--ui-port", 0, "--kafka-port", port)
          .fails(1, "Port " + port, "--kafka-port");
      Outcome.of("simulate", "--port", port).fails(1, ":" + port, "another port");
    }
  }

  @Test
  void whatIsNotRunningIsNamed() {
    Outcome.of("status", file, "--kafka-port", Ports.free()).fails(1, "Start linekeeper run");
    Outcome.of("check", file, "--online").fails(1, "nba: http://127.0.0.1", "was not reached");
  }

  @Test
  void controlCharactersAreEscaped() {
    Outcome.of("resync", file, "\u001b[2J\u009b\n\u202e")
        .fails(2, "\\u001b[2J\\u009b\\u000a\\u202e");
  }
}
