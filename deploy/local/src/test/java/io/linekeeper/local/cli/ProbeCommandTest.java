package io.linekeeper.local.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import io.linekeeper.local.Ports;
import io.linekeeper.simulator.SimulatorOptions;
import io.linekeeper.simulator.server.ServerOptions;
import io.linekeeper.simulator.server.SimulatorServer;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What probe, simulate and check say of recordings and replies that are not as they should be. */
class ProbeCommandTest {
  private static final String START =
      """
      {"recording":1,"at":1000,"kind":"start","provider":"unabated","channels":"lines","forMs":9000}
      """;
  private static final String REFUSED =
      """
      {"at":1000,"kind":"request","exchange":1,"connection":"stream","method":"GET","url":"http://127.0.0.1/league"}
      {"at":1010,"kind":"close","exchange":1,"code":1006,"reason":"no route"}
      """;
  private static final String END = "{\"at\":1400,\"kind\":\"end\"}\n";

  @TempDir Path folder;

  @Test
  void aBrokenAssumptionInARecordingIsExitOneAndNeedsNoKey() throws IOException {
    Path file = configure("http://127.0.0.1:1");
    Files.delete(folder.resolve("key"));

    Outcome outcome =
        Outcome.of("probe", file, "lines", "--from", write(START + REFUSED + END), "--json");

    assertThat(outcome.code()).isOne();
    assertThat(outcome.err()).isEmpty();
    JsonNode first = new ObjectMapper().readTree(outcome.out()).at("/assumptions/0");
    assertThat(first.get("grade").asText()).isEqualTo("broken");
    assertThat(first.get("example").asText()).contains("no route");
  }

  @Test
  void aRecordingThatIsCutAnywhereGetsOneSentence() throws IOException {
    Path file = configure("http://127.0.0.1:1");
    String whole = START + REFUSED + END;
    for (int length = "{\"recording\":".length(); length < whole.length() - 1; length += 3) {
      Outcome.of("probe", file, "lines", "--from", write(whole.substring(0, length)))
          .fails(1, "is cut");
    }
    Outcome.of("simulate", "--port", 0, "--capture", write(START + REFUSED)).fails(1, "is cut off");
  }

  @Test
  void twoRecordingsInOneFileGetOneSentence() throws IOException {
    Path joined = write((START + REFUSED + END).repeat(2));

    Outcome.of("probe", configure("http://127.0.0.1:1"), "lines", "--from", joined)
        .fails(1, "a file of its own");
    Outcome.of("simulate", "--port", 0, "--capture", joined).fails(1, "a file of its own");
  }

  @Test
  void aHugeRecordingGetsOneSentence() throws IOException {
    Path huge = write(START);
    try (RandomAccessFile sparse = new RandomAccessFile(huge.toFile(), "rw")) {
      sparse.setLength(3L << 30);
    }

    Outcome.of("probe", configure("http://127.0.0.1:1"), "lines", "--from", huge)
        .fails(1, "larger than");
    Outcome.of("simulate", "--port", 0, "--capture", huge).fails(1, "larger than");

    try (RandomAccessFile foreign = new RandomAccessFile(huge.toFile(), "rw")) {
      foreign.writeBytes("[[");
    }
    Outcome.of("simulate", "--port", 0, "--capture", huge).fails(1, "larger than");
  }

  @Test
  void aForeignRecordingGetsOneSentence() throws IOException {
    Path file = configure("http://127.0.0.1:1");
    Map.of(
            "",
            "is not a recording",
            "\0\1\2 PK",
            "is not a recording",
            "{\"payload\":{}}\n",
            "is not a recording",
            START.replace(":1,", ":2,") + END,
            "another format",
            START.replace("unabated", "sharpapi") + END,
            "is of sharpapi (lines)",
            START + "[1]\n" + END,
            "damaged at line 2",
            START + "<html>\n" + END,
            "damaged at line 2",
            START + END.replace("1400", "999999999999"),
            "damaged at line 2")
        .forEach(
            (text, words) ->
                Outcome.of("probe", file, "lines", "--from", write(text)).fails(1, words));
  }

  @Test
  void aProbeWarnsOfDisplacementBeforeItConnectsAndLeavesAWholeRecording() throws Exception {
    Path file = configure("http://127.0.0.1:" + Ports.free());
    Path recording = folder.resolve("new.jsonl");

    try (Background probe =
        new Background(folder, "probe", file, "odds", "--for", "3s", "--record", recording)) {
      Outcome outcome = probe.awaitEnd();

      assertThat(outcome.err()).containsSubsequence("displaces a running job", "stream: ");
      assertThat(outcome.code()).isOne();
      assertThat(outcome.out()).containsPattern("broken +1 +connect");
      assertThat(Outcome.of("probe", file, "odds", "--from", recording).out())
          .isEqualTo(outcome.out());
    }
  }

  @Test
  void badArgumentsAreRefusedBeforeAnythingIsSent() throws IOException {
    Path file = configure("http://127.0.0.1:1");

    Outcome.of("probe", file, "odds", "--for", "25h").fails(2, "--for is a time");
    Outcome.of("probe", file, "odds", "--for", "120000").fails(2, "--for", "a unit");
    Outcome.of("probe", file, "odds", "--from", file, "--for", "1min").fails(2, "no use");
    Outcome.of("probe", file, "odds", "--record", file).fails(1, "exists already");
  }

  @Test
  void checkOnlinePassesTheSimulator() throws IOException {
    try (SimulatorServer server =
        SimulatorServer.start(SimulatorOptions.tiny(1), ServerOptions.loopback())) {
      String out = Outcome.of("check", configure(server.baseUrl()), "--online").succeeds();

      assertThat(out.lines()).filteredOn(line -> line.endsWith("accepts the key.")).hasSize(3);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\"hello\":\"world\"}", "{\"success\":true,\"data\":[1]}", "[]", "{"})
  void checkOnlineFailsAnyOtherJson(String body) throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          exchange.getResponseHeaders().add("Content-Type", "application/json");
          exchange.sendResponseHeaders(200, 0);
          exchange.getResponseBody().write(body.getBytes(UTF_8));
          exchange.close();
        });
    server.start();
    try {
      Outcome outcome =
          Outcome.of(
              "check", configure("http://127.0.0.1:" + server.getAddress().getPort()), "--online");

      assertThat(outcome.code()).isOne();
      assertThat(outcome.err().lines()).hasSize(3).allMatch(line -> line.contains("JSON"));
    } finally {
      server.stop(0);
    }
  }

  private Path configure(String baseUrl) throws IOException {
    Path key = Files.writeString(folder.resolve("key"), "any");
    return Files.writeString(
        folder.resolve("feeds.yaml"),
        """
        feeds:
          odds: {provider: sharpapi, transport: sse, %1$s}
          lines: {provider: unabated, leagues: [nba], %1$s}
          plays: {provider: sportradar, league: nba, access-level: production, %1$s}
        """
            .formatted("api-key: '${file:" + key + "}', base-url: '" + baseUrl + "'"));
  }

  private Path write(String text) {
    try {
      return Files.writeString(folder.resolve("recording.jsonl"), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
