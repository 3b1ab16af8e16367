package io.linekeeper.connectors.api.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StubbingStreamTest {
  private static final String GOOD = "{\"id\":1,\"name\":\"é}\\\"]\\\\\",\"list\":[{}, 1.50]}";
  private static final String PAGE = "{\"note\":\"{[\",\"data\":[%1$s,%2$s,null,%1$s]}";

  @ParameterizedTest
  @ValueSource(ints = {1, 7, 8192})
  void onlyTheUnreadableRowIsReplacedHoweverTheBodyArrives(int piece) throws IOException {
    String bad = "{\"price\":NaN,\"id\":2}";
    List<Json> rows =
        JsonInput.parse(sift(PAGE.formatted(GOOD, bad), piece)).get("data").elements();

    assertThat(rows).hasSize(4);
    assertThat(List.of(rows.get(0), rows.get(3))).map(Json::toString).containsOnly(GOOD);
    assertThat(Salvage.stub(rows.get(1)).scalars()).hasToString("{\"id\":2}");
    assertThat(Salvage.stub(rows.get(1)).text()).hasToString(bad);
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, 0, 1})
  void depthIsCountedFromTheOutermostValue(int pastTheLimit) throws IOException {
    int lists = JsonInput.MAX_DEPTH - 3 + pastTheLimit;
    String row = "{\"x\":" + "[".repeat(lists) + "]".repeat(lists) + "}";
    Json read = JsonInput.parse(sift(PAGE.formatted(GOOD, row), 100)).get("data").elements().get(1);

    assertThat(Salvage.stub(read) != null).isEqualTo(pastTheLimit > 0);
  }

  @Test
  void aBodyThatIsCutAnywhereStaysUnreadable() throws IOException {
    String page = PAGE.formatted(GOOD, "{\"price\":NaN}");
    for (int length = 0; length < page.length(); length++) {
      Slice sifted = sift(page.substring(0, length), 100);
      assertThatThrownBy(() -> JsonInput.parse(sifted)).isInstanceOf(UnreadableException.class);
    }
  }

  @Test
  void aRowThatNeverEndsIsNotHeldPastTheLimit() {
    String page = "{\"data\":[{\"x\":\"" + "x".repeat(JsonInput.MAX_BYTES);

    assertThatThrownBy(() -> sift(page, 8192)).hasMessage(JsonInput.TOO_LARGE);
  }

  private static Slice sift(String body, int piece) throws IOException {
    InputStream pieces =
        new ByteArrayInputStream(body.getBytes(UTF_8)) {
          @Override
          public synchronized int read(byte[] into, int offset, int length) {
            return super.read(into, offset, Math.min(length, piece));
          }
        };
    try (InputStream in = Salvage.rowsAt(3, pieces)) {
      return Slice.of(in.readAllBytes());
    }
  }
}
