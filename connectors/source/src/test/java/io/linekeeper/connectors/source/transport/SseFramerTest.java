package io.linekeeper.connectors.source.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.json.JsonInput;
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

final class SseFramerTest {
  private static final String TOO_LARGE = "unreadable: " + JsonInput.TOO_LARGE;
  private static final Chunks SSE = new Chunks(SseFramer::new);
  private static final Chunks SMALL = new Chunks(listener -> new SseFramer(listener, 10));

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r", "\r\n"})
  void everyLineEndCountsOnce(String end) {
    assertThat(SSE.frame("event: odds\nid: 7\ndata: a\ndata: b\n\ndata: c\n\n".replace("\n", end)))
        .containsExactly("event=odds id=7 a\nb", "c");
  }

  @Test
  void onlyTheStreamsFirstByteOrderMarkIsDropped() {
    assertThat(SSE.frame("\uFEFFdata: a\n\n\uFEFFdata: b\n\ndata: \uFEFF\n\n"))
        .containsExactly("a", "\uFEFF");
  }

  @Test
  void oneSpaceAfterTheColonIsDroppedAndABareNameHasAnEmptyValue() {
    assertThat(SSE.frame("data:a\ndata:  b: c \ndata\ndata:\n\n")).containsExactly("a\n b: c \n\n");
  }

  @Test
  void onlyACommentBetweenEventsIsReported() {
    assertThat(SSE.frame(": hi\n\ndata: a\n:\ndata: b\n\n: bye\n"))
        .containsExactly("comment", "a\nb", "comment");
  }

  @Test
  void retryAndUnknownFieldsAreIgnored() {
    assertThat(SSE.frame("retry: 3000\n\ndataset: x\nData: y\nidle: z\ndata: a\nretry: 1\n\n"))
        .containsExactly("a");
  }

  @Test
  void aCharacterSurvivesBeingCutInTwo() {
    assertThat(SSE.frame("event: é\nid: 🏀\ndata: Dončić\n\n"))
        .containsExactly("event=é id=🏀 Dončić");
  }

  @Test
  void anIdOrANameBelongsToItsOwnEventAlone() {
    assertThat(SSE.frame("data: a\nid: 1\n\ndata: b\n\nid: 2\nevent: x\n\ndata: c\nid: \0\n\n"))
        .containsExactly("id=1 a", "b", "c");
  }

  @Test
  void anUnfinishedLastEventIsDroppedWithItsId() {
    assertThat(SSE.frame("id: 1\ndata: a\n\nid: 2\ndata: b\n")).containsExactly("id=1 a");
  }

  @Test
  void anOversizedEventIsReportedOnceAndSkippedWithItsId() {
    String longLine = "id: 2\ndata: " + "x".repeat(9000) + "\r\ndata: tail\r\n\r\n";
    String manyLines = "data: 12345\ndata: 12345\ndata: 12345\nid: 3\n\n";

    assertThat(SMALL.frame("data: 1234567890\nid: 1\n\n" + longLine + manyLines + "data: a\n\n"))
        .containsExactly("id=1 1234567890", TOO_LARGE, TOO_LARGE, "a");
  }

  @ParameterizedTest
  @ValueSource(strings = {"x", "\ndata: x", "\ndata"})
  void anEndlessEventAllocatesLittle(String filler) {
    assertThat(SMALL.allocatedFor("data: ", filler)).isLessThan(1 << 20);
  }

  @Property(seed = "1", tries = 500)
  void anyStreamIsReadAsTheStandardReadsIt(@ForAll("streams") String stream) {
    assertThat(SSE.frame(stream)).isEqualTo(byTheStandard(stream));
  }

  @Property(seed = "2", tries = 300)
  void noBytesKeepALaterEventFromArriving(
      @ForAll("streams") String stream, @ForAll List<Byte> noise) {
    byte[] bytes = (stream + "\r\r\rdata: last\n\n").getBytes(UTF_8);
    for (int i = 0; i < noise.size() && 5 * i < stream.length(); i++) {
      bytes[5 * i] = noise.get(i);
    }

    assertThat(SMALL.frame(bytes)).endsWith("last");
  }

  @Provide
  Arbitrary<String> streams() {
    return Arbitraries.of(
            "data",
            "data: ",
            "\ndata: ",
            "\nid:",
            "\nevent: ",
            "retry",
            ":",
            " ",
            "\n",
            "\n\n",
            "\r",
            "\r\n",
            "é",
            "\0",
            "\uFEFF",
            "\u000B\u000C\t",
            "some longer text")
        .list()
        .ofMaxSize(60)
        .map(parts -> String.join("", parts));
  }

  private static List<String> byTheStandard(String stream) {
    List<String> heard = new ArrayList<>();
    List<String> data = new ArrayList<>();
    String event = "";
    String id = "";
    String[] lines = stream.replaceFirst("^\uFEFF", "").split("\r\n|\r|\n", -1);
    for (String line : List.of(lines).subList(0, lines.length - 1)) {
      String[] field = line.split(": ?", 2);
      String value = field.length > 1 ? field[1] : "";
      if (line.isEmpty()) {
        if (!data.isEmpty()) {
          heard.add(event + id + String.join("\n", data));
        }
        data.clear();
        event = "";
        id = "";
      }
      switch (field[0]) {
        case "data" -> data.add(value);
        case "event" -> event = value.isEmpty() ? "" : "event=" + value + " ";
        case "id" -> id = value.contains("\0") ? id : "id=" + value + " ";
        default -> {
          if (line.startsWith(":") && data.isEmpty() && event.isEmpty() && id.isEmpty()) {
            heard.add("comment");
          }
        }
      }
    }
    return heard;
  }
}
