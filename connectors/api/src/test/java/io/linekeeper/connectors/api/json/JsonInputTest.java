package io.linekeeper.connectors.api.json;

import static io.linekeeper.connectors.api.json.JsonSamples.tree;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class JsonInputTest {
  private static final byte[] TELLING_BYTES =
      "{}[]\",:\\ \n\r\t\0\u001B-.0eu\u0080\u00C0\u00E0\u00ED\u00F4\u00FF".getBytes(ISO_8859_1);

  @Property(seed = "1", tries = 1500)
  void damagedInputIsRefusedBrieflyOrIsOneLineOfValidJson(@ForAll long seed) {
    Random random = new Random(seed);
    byte[] sound = new JsonSamples(seed).value().getBytes(UTF_8);
    for (int round = 0; round < 20; round++) {
      byte[] bytes =
          Arrays.copyOf(sound, sound.length + (random.nextInt(8) == 0 ? random.nextInt(3) - 1 : 0));
      for (int hits = 1 + random.nextInt(2); hits > 0 && bytes.length > 0; hits--) {
        bytes[random.nextInt(bytes.length)] =
            random.nextBoolean()
                ? (byte) random.nextInt()
                : TELLING_BYTES[random.nextInt(TELLING_BYTES.length)];
      }
      try {
        Json json = JsonInput.parse(Slice.of(bytes));
        assertThat(json.toString()).doesNotContain("\n", "\r");
        assertThat(json.toString().getBytes(UTF_8))
            .as("valid UTF-8")
            .isEqualTo(json.slice().toArray());
        // Jackson builds no tree from an exponent that is past the range of an int.
        if (!json.toString().matches("(?s).*[eE][-+]?\\d{10}.*")) {
          JsonTest.assertReadsAs(json, tree(new String(bytes, UTF_8)));
        }
      } catch (UnreadableException e) {
        assertThat(e.getMessage()).hasSizeLessThan(300).doesNotContainPattern("\\p{Cc}");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"c080", "c0a2", "e08080", "eda080", "f4908080", "f7bfbfbf", "ff61", "e9", "c3"})
  void malformedUtf8IsRefusedInValuesAndInNames(String hex) {
    String bytes = new String(HexFormat.of().parseHex(hex), ISO_8859_1);
    String far = "x".repeat(5000);
    for (String json : List.of("[\"%s\"]", "{\"a\":1,\"%s\":2}", "\"" + far + "%s\"")) {
      assertThatThrownBy(
              () -> JsonInput.parse(Slice.of(json.replace("%s", bytes).getBytes(ISO_8859_1))))
          .isInstanceOf(UnreadableException.class)
          .hasMessageContaining("UTF-8");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "", " ", "{}{}", "{},", "[1,]", "{\"a\"}", "01", "1.", "NaN", "\"a", "\"\t\"", "\"\\x\"",
        "{'a':1}", "[1}", "/**/1"
      })
  void whatIsNotOneJsonValueIsRefused(String text) {
    assertThatThrownBy(() -> JsonInput.parse(text)).isInstanceOf(UnreadableException.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"%s", "[t%s]", "[\u001B%s", "[x\u001B%s", "{\"%s\":1}", "[\"%s", "[1%s]"})
  void aRefusalQuotesLittleAndNoControlCharacter(String shape) {
    assertThatThrownBy(() -> JsonInput.parse(shape.replace("%s", "z".repeat(100_000))))
        .isInstanceOf(UnreadableException.class)
        .message()
        .doesNotContain("z".repeat(20), "\u001B");
  }

  @Test
  void theLimitsAreExact() {
    String deepest = "[".repeat(JsonInput.MAX_DEPTH) + "]".repeat(JsonInput.MAX_DEPTH);
    String largest = '"' + "x".repeat(JsonInput.MAX_BYTES - 2) + '"';

    assertThat(JsonInput.parse(deepest)).hasToString(deepest);
    assertThat(JsonInput.parse(largest).slice().length()).isEqualTo(JsonInput.MAX_BYTES);
    assertThatThrownBy(() -> JsonInput.parse("[" + deepest + "]")).hasMessageContaining("depth");
    assertThatThrownBy(() -> JsonInput.parse(largest + " ")).hasMessageContaining("16 MiB");
  }

  @Test
  void oneLineIsSharedAndSeveralBecomeOne() {
    Slice line = Slice.of(" {\"a\": \"b c\"}\r\n");

    assertThat(JsonInput.parse(line).slice()).isEqualTo(new Slice(line.array(), 1, 12));
    assertThat(JsonInput.parse("{\r  \"a\": \"b c\"\r}")).hasToString("{\"a\":\"b c\"}");
  }

  @Property(seed = "2", tries = 500)
  void copyTakesOneValueWithEveryDigitAndStopsAtItsEnd(@ForAll long seed) throws IOException {
    JsonSamples samples = new JsonSamples(seed);
    String value = samples.value();
    String number = samples.number();

    try (JsonParser parser = inArray(value + "," + number + "]")) {
      JsonTest.assertReadsAs(JsonInput.copy(parser), tree(value));
      parser.nextToken();
      assertThat(JsonInput.copy(parser)).hasToString(number);
      assertThat(parser.nextToken()).isEqualTo(JsonToken.END_ARRAY);
    }
  }

  @Test
  void copyNeverCompletesACutValue() {
    assertThatIOException().isThrownBy(() -> JsonInput.copy(inArray("{\"a\":[1")));
  }

  @Test
  void copyRefusesAValueOneBytePastTheLimit() {
    String text = '"' + "x".repeat(JsonInput.MAX_BYTES - 1) + "\"]";

    assertThatThrownBy(() -> JsonInput.copy(inArray(text))).isInstanceOf(UnreadableException.class);
  }

  /** A parser at the first element of an array that goes on with this text. */
  private static JsonParser inArray(String rest) throws IOException {
    JsonParser parser = JsonInput.stream(new ByteArrayInputStream(("[" + rest).getBytes(UTF_8)));
    parser.nextToken();
    parser.nextToken();
    return parser;
  }
}
