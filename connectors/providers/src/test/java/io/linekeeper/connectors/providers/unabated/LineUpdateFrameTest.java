package io.linekeeper.connectors.providers.unabated;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.Slice;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LineUpdateFrameTest {
  private static final String LINE = "{\"name\":\"é}\\\"\",\"marketLineId\":%d,\"points\":-4.50}";

  @Test
  void eachLineKeepsItsBytesWhereverItLiesInTheFrame() {
    List<String> lines = IntStream.range(0, 2000).mapToObj(LINE::formatted).toList();

    LineUpdateFrame frame =
        read("{\"marketLines\":[" + String.join(" , ", lines) + "],\"leagueId\":3}");

    assertThat(frame.lines).map(line -> line.body().toString()).isEqualTo(lines);
    assertThat(frame.lines.get(1999).id()).isEqualTo(Json.of(1999));
    assertThat(frame.leagueId).isEqualTo(Json.of(3));
  }

  @Test
  void aLineThatSpansDataLinesIsPutOnOne() {
    LineUpdateFrame frame = read("{\"marketLines\":[\n{\n \"marketLineId\": 1\n}\n]}");

    assertThat(frame.lines.get(0).body()).hasToString("{\"marketLineId\":1}");
  }

  @Test
  void aFrameThatIsNotUtf8IsUnreadable() {
    byte[] bytes = "{\"data\":{\"marketLineUpdate\":{\"x\":\"é\"}}}".getBytes(UTF_8);
    // An overlong form, which Jackson alone lets pass.
    bytes[bytes.length - 6] = (byte) 0xc0;

    assertThatThrownBy(() -> LineUpdateFrame.read(Slice.of(bytes)))
        .hasMessageContaining("not UTF-8");
  }

  private static LineUpdateFrame read(String update) {
    byte[] bytes = ("data: {\"data\":{\"marketLineUpdate\":" + update + "}}\n").getBytes(UTF_8);
    return LineUpdateFrame.read(new Slice(bytes, 6, bytes.length - 7));
  }
}
