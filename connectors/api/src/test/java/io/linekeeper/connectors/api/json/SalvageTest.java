package io.linekeeper.connectors.api.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Its JSON is written with single quotes, and each character stands for one byte. */
@Timeout(60)
class SalvageTest {
  private static final String GOOD = "{'id':'g','legs':[{'a':[]},{}],'note':'],}\\'{'}";
  private static final String TOO_DEEP =
      "[".repeat(JsonInput.MAX_DEPTH - 2) + "]".repeat(JsonInput.MAX_DEPTH - 2);

  private final UnreadableException failure = new UnreadableException("the first failure");

  static Stream<String> badValues() {
    return Stream.of(
        "NaN", "-Infinity", "01", "'\\x'", "'\t'", "'\u00ff'", "\u00ff", "{'a':[nil]}", TOO_DEEP);
  }

  @ParameterizedTest
  @MethodSource("badValues")
  void badRowBecomesAStubAndItsNeighboursStand(String value) {
    String bad = "{'bad':" + value + ", 'id' : 'b','price':-110,'legs':[1]}";

    Json frame = salvage("{'type':'t',\n'data':[ " + GOOD + " , " + bad + "," + GOOD + " ],'n':3}");

    List<Json> rows = frame.get("data").elements();
    assertThat(frame.get("n")).hasToString("3");
    assertThat(List.of(rows.get(0), rows.get(2))).containsOnly(JsonInput.parse(bytes(GOOD)));
    assertThat(Salvage.stub(rows.get(0))).isNull();
    Salvage.Stub stub = Salvage.stub(rows.get(1));
    assertThat(stub.scalars()).isEqualTo(JsonInput.parse(bytes("{'id':'b','price':-110}")));
    assertThat(stub.cause()).startsWith("it is not");
    assertThat(stub.text()).hasToString(bytes(bad).toString());
  }

  @Test
  void bareListIsSalvagedToo() {
    List<Json> rows = salvage("[NaN," + GOOD + "]").elements();

    assertThat(Salvage.stub(rows.get(0)).scalars()).isEqualTo(Json.EMPTY_OBJECT);
    assertThat(rows.get(1).get("id").text()).isEqualTo("g");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "NaN",
        "<html>Bad gateway</html>",
        "{'count':NaN,'data':[]}",
        "{'data':{'expired':[NaN]}}",
        "{'data':[{'id':'a','x':NaN}",
        "{'data':[{'id':'a','x':NaN}]} {}",
        "{'data':[{'id':'a','x':NaN},]}",
        "{'data':[{'id':'a','x':'\\",
        "{'data':[{'id':'a','x':'b},{'id':'c','x':d'}]}",
        "{'data':[{'id':'a',{'id':'b'}}]}",
        "{'data':[{'id':'a','x':[1},{'id':'b']}]}"
      })
  void faultOutsideARowOrInTheStructureIsTheFirstFailure(String text) {
    assertThatThrownBy(() -> salvage(text)).isSameAs(failure);
  }

  /** Work that grew with the square of these sizes would take hours. */
  @Test
  void hugeInputTakesNoStackAndNoMoreThanLinearWork() {
    int size = 3_000_000;
    for (String value :
        List.of(
            "[".repeat(size) + "]".repeat(size),
            "{'':".repeat(size) + "1" + "}".repeat(size),
            "x".repeat(size),
            " ".repeat(size) + "NaN")) {
      Json row = salvage("{'data':[{'x':" + value + ",'id':'b'}]}").get("data").elements().get(0);
      assertThat(Salvage.stub(row).scalars().get("id").text()).isEqualTo("b");
      assertThat(Salvage.stub(row).text().length()).isLessThan(20_000);
    }
    for (String text :
        List.of(
            "[".repeat(size),
            "[" + "N,".repeat(size) + "N]",
            "[{" + "'':N,".repeat(size) + "'':N}]",
            "[NaN" + " ".repeat(JsonInput.MAX_BYTES) + "]")) {
      assertThatThrownBy(() -> salvage(text)).isSameAs(failure);
    }
  }

  @Test
  void damagedInputIsUnreadableOrLosesNoRowUnseen() {
    Random random = new Random(20270114);
    String marks = "{}[],:\"\\ \nN0\u0000\u00c3\u00ff";
    String frame = "{'data':[{'id':'a','x':[1,{'y':'z'}]},{'id':'b','x':NaN},{'id':'c','x':1.5}]}";
    int salvaged = 0;
    for (int attempt = 0; attempt < 30_000; attempt++) {
      StringBuilder text = new StringBuilder(frame);
      int edits = 1 + random.nextInt(3);
      for (int edit = 0; edit < edits; edit++) {
        int at = random.nextInt(text.length());
        String mark =
            random.nextInt(4) == 0 ? "" : "" + marks.charAt(random.nextInt(marks.length()));
        text.replace(at, at + random.nextInt(2), mark);
      }
      try {
        JsonInput.parse(Salvage.parseRowsAt(3, bytes(text.toString()), failure).slice());
      } catch (UnreadableException e) {
        assertThat(e).isSameAs(failure);
      }
      try {
        Json json = JsonInput.parse(salvage(text.toString()).slice());
        salvaged++;
        if (edits == 1) {
          assertThat(json.fields().values())
              .as("%s", text)
              .singleElement()
              .matches(rows -> rows.elements().size() == 3);
        }
      } catch (UnreadableException e) {
        assertThat(e).isSameAs(failure);
      }
    }
    assertThat(salvaged).isBetween(1_000, 29_000);
  }

  @Test
  void deepRowsAreStubbedAndOneThatMayBeSeveralHasNoId() {
    Slice text = bytes("{'a':{'b':{'id':'b','x':NaN},'c':{'id':'c',{'id':'d'}},'e':{'id':'e'}}}");

    Json rows = Salvage.parseRowsAt(3, text, failure).get("a");

    assertThat(Salvage.stub(rows.get("b")).scalars().get("id").text()).isEqualTo("b");
    assertThat(Salvage.stub(rows.get("c")).scalars()).isEqualTo(Json.EMPTY_OBJECT);
    assertThat(rows.get("e").get("id").text()).isEqualTo("e");
  }

  /** In the middle of a larger buffer, as a frame is. */
  private Json salvage(String text) {
    return Salvage.parse(new Slice(bytes("[" + text + "]}").array(), 1, text.length()), failure);
  }

  private static Slice bytes(String text) {
    return Slice.of(text.replace('\'', '"').getBytes(ISO_8859_1));
  }
}
