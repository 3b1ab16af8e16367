package io.linekeeper.connectors.source.transport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.linekeeper.connectors.api.json.JsonInput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class JsonValueFramerTest {
  private static final String TOO_LARGE = "unreadable: " + JsonInput.TOO_LARGE;
  private static final String CUT = "unreadable: it was cut off";
  private static final String GARBAGE = "unreadable: it is no JSON object";
  private static final String LINE = "{\"a\":[{\"b\":\"}{ \\\" \\\\\"},{}],\"é\":{\"c\":1}}";
  private static final String INDENTED =
      "{\n  \"a\": [\n    {\n      \"b\": \"}\"\n    },\n    {}\n  ]\n}";

  private static final Chunks JSON = new Chunks(JsonValueFramer::new);
  private static final Chunks SMALL = new Chunks(listener -> new JsonValueFramer(listener, 12));

  @ParameterizedTest
  @ValueSource(strings = {"", "\n", "\r\n", "\r", "\n\n \t"})
  void objectsNeedNothingBetweenThem(String between) {
    assertThat(JSON.frame(String.join(between, LINE, INDENTED, INDENTED, LINE)))
        .containsExactly(LINE, INDENTED, INDENTED, LINE);
  }

  @Test
  void aByteOrderMarkAndAWrappingArrayAreDropped() {
    String nested = INDENTED.indent(2).strip();

    assertThat(JSON.frame("\uFEFF[" + LINE + ",\r\n  " + nested + ",\n  " + nested + "\n]\n"))
        .containsExactly(LINE, nested, nested);
  }

  @Test
  void anUnfinishedLastObjectIsDropped() {
    assertThat(JSON.frame("{}\n{\"a\":{}")).containsExactly("{}");
  }

  @Test
  void whereverALineIsCutTheNextOneArrives() {
    for (int length = 1; length < LINE.length(); length++) {
      assertThat(JSON.frame(LINE.substring(0, length) + "\r\n" + LINE + "\n{}"))
          .as("cut at %d", length)
          .containsExactly(CUT, LINE, "{}");
    }
  }

  @Test
  void whereverAnIndentedObjectIsCutNoPartOfItPassesForAnObject() {
    for (int length = 1; length < INDENTED.length(); length++) {
      assertThat(JSON.frame(INDENTED.substring(0, length) + "\n" + INDENTED + INDENTED))
          .as("cut at %d", length)
          .containsExactly(CUT, INDENTED, INDENTED);
    }
  }

  @Test
  void aBrokenIndentedObjectIsSkippedUpToTheOneJoinedToIt() {
    assertThat(JSON.frame(INDENTED.replace("\"a\"", "\"a") + INDENTED))
        .containsExactly(CUT, INDENTED);
  }

  @ParameterizedTest
  @ValueSource(strings = {"<html>\n<p>{\"a\":1}</p>", "42", "}", "\"b\":{\"c\":1}}", "[error] {}"})
  void aRunOfGarbageIsReportedOnceAndNothingInItPassesForAnObject(String garbage) {
    assertThat(JSON.frame("{}\n" + garbage + "\n" + LINE)).containsExactly("{}", GARBAGE, LINE);
  }

  @Test
  void anOversizedObjectIsReportedOnceAndSkipped() {
    assertThat(SMALL.frame("{\"a\":\"1234\"}{\"a\":\"12345\"}" + INDENTED + "{}"))
        .containsExactly("{\"a\":\"1234\"}", TOO_LARGE, TOO_LARGE, "{}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{", "\"x", " ", "}x"})
  void endlessInputAllocatesLittle(String filler) {
    assertThat(SMALL.allocatedFor("{", filler)).isLessThan(1 << 20);
  }

  @Property(seed = "3", tries = 1000)
  void noBytesKeepTheNextLineFromArriving(@ForAll("noise") byte[] stream) {
    assertThat(JSON.frame(stream)).endsWith("{\"last\":1}");
    assertThat(SMALL.frame(stream)).endsWith("{\"last\":1}");
  }

  @Provide
  Arbitrary<byte[]> noise() {
    Arbitrary<Character> bytes =
        Arbitraries.oneOf(
            Arbitraries.of("{{{}}}\"\"\\[],: \n\r".toCharArray()),
            Arbitraries.chars().range('\0', '\u00FF'));
    return bytes
        .array(char[].class)
        .ofMaxSize(80)
        .map(text -> (new String(text) + "\n{\"last\":1}").getBytes(ISO_8859_1));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"mlb-events-2024-05-21.ndjson", "nba-events-2022-10-02-vendor-sample.concat.json"})
  void aRecordingIsCutWhereJacksonCutsIt(String name) throws IOException {
    Path file = Path.of(System.getProperty("linekeeper.captures", ""), "sportradar", "push", name);
    assumeTrue(Files.exists(file), "the recordings are not here");
    ObjectMapper jackson = new ObjectMapper();
    List<JsonNode> framed = new ArrayList<>();
    for (String frame : JSON.frame(Files.readAllBytes(file))) {
      framed.add(jackson.readTree(frame));
    }

    assertThat(framed)
        .isNotEmpty()
        .isEqualTo(jackson.readerFor(JsonNode.class).readValues(file.toFile()).readAll());
  }
}
