package io.linekeeper.connectors.api.json;

import static io.linekeeper.connectors.api.json.JsonSamples.parse;
import static io.linekeeper.connectors.api.json.JsonSamples.tree;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class JsonTest {

  @Property(seed = "1", tries = 1000)
  void everyAccessorAgreesWithJackson(@ForAll long seed) {
    JsonSamples samples = new JsonSamples(seed);
    for (String text : List.of(samples.value(), samples.object())) {
      assertReadsAs(parse(text), tree(text));
    }
  }

  @Property(seed = "2", tries = 500)
  void withAndWithoutChangeOneFieldAlone(@ForAll long seed) {
    JsonSamples samples = new JsonSamples(seed);
    Json row = parse(samples.object());
    String name = samples.name();
    Json value = parse(samples.value());

    assertReadsAs(row.with(name, value), ((ObjectNode) tree(row)).set(name, tree(value)));
    assertThat(tree(row.without(name))).isEqualTo(((ObjectNode) tree(row)).without(name));
    assertThat(row.with(name, Json.MISSING)).isEqualTo(row.without(name));
  }

  @Property(seed = "3", tries = 500)
  void anyTextSurvivesAsAValueAndAsAName(@ForAll String text) {
    assertThat(parse(Json.of(text).toString()).text()).isEqualTo(text);
    assertThat(Json.EMPTY_OBJECT.with(text, Json.of(7)).get(text)).isEqualTo(Json.of(7));
  }

  @Property(seed = "4", tries = 500)
  void sameValueSeesThroughLayoutButNotThroughAChange(@ForAll long seed) {
    JsonSamples samples = new JsonSamples(seed);
    Json row = parse(samples.object());
    Json reversed = Json.EMPTY_OBJECT;
    for (var field : row.fields().entrySet()) {
      reversed = Json.EMPTY_OBJECT.with(field.getKey(), field.getValue()).merge(reversed);
    }
    Json changed = reversed.with(samples.name(), Json.of("changed"));

    assertThat(row.sameValue(reversed) && reversed.sameValue(row)).isTrue();
    assertThat(row.sameValue(changed) || changed.sameValue(row)).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -4.50        | -45e-1       | true
          "\\u00e9"    | "é"          | true
          [1,{"a":2}]  | [1.0,{"a":2}]| true
          {"a":1,"a":2}| {"a":2}      | true
          1            | "1"          | false
          [1,2]        | [2,1]        | false
          [1]          | [1,1]        | false
          {"a":null}   | {"b":null}   | false
          null         | false        | false
          1e999999999  | 2e999999999  | false
          9007199254740993 | 9007199254740992 | false
          """)
  void sameValueComparesValuesNotSpellings(String one, String other, boolean same) {
    assertThat(parse(one).sameValue(parse(other))).isEqualTo(same);
    assertThat(parse(other).sameValue(parse(one))).isEqualTo(same);
  }

  @ParameterizedTest
  @CsvSource({
    "7,7", "7.0,7", "\"7\",7", "70e-1,7", "9223372036854775807,9223372036854775807",
    "9223372036854775808,-1", "7.5,-1", "\"x\",-1", "true,-1", "[7],-1"
  })
  void longOrTakesOnlyAWholeNumberThatFits(String text, long expected) {
    assertThat(parse(text).longOr(-1)).isEqualTo(expected);
  }

  /** Adding to such a number, rounding it or printing it plainly would take minutes. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "1e999999999",
        "1e-999999999",
        "\"1e999999999\"",
        "0e999999999",
        "1e2147483647",
        "1e99999999999"
      })
  void anAbsurdExponentIsNoNumberToComputeWith(String text) {
    assertThat(parse(text).number()).isNull();
    assertThat(parse(text).longOr(-1)).isEqualTo(-1);
  }

  @Test
  void halfASurrogatePairInANameStillGivesValidJson() {
    String name = parse("\"\\ud800\"").text();

    assertThat(tree(Json.EMPTY_OBJECT.with(name, Json.NULL))).hasSize(1);
  }

  @Test
  void aMillionDigitsPassThroughButAreNeverConverted() {
    String digits = "9".repeat(1_000_000);

    assertThat(parse(digits).number()).isNull();
    assertThat(parse(digits).text()).isEqualTo(digits);
  }

  @Test
  void anArrayLeavesOutWhatIsMissing() {
    assertThat(Json.array(List.of(Json.MISSING, Json.of(1), Json.MISSING, Json.NULL, Json.MISSING)))
        .hasToString("[1,null]");
  }

  static void assertReadsAs(Json json, JsonNode node) {
    assertThat(
            List.of(
                json.isMissing(),
                json.isNull(),
                json.isObject(),
                json.isArray(),
                json.isString(),
                json.isNumber()))
        .isEqualTo(
            List.of(
                node.isMissingNode(),
                node.isNull(),
                node.isObject(),
                node.isArray(),
                node.isTextual(),
                node.isNumber()));
    assertThat(json.isTrue()).isEqualTo(node.booleanValue());
    assertThat(json.isFalse()).isEqualTo(node.isBoolean() && !node.booleanValue());
    assertThat(json.text()).isEqualTo(node.isNumber() ? json.toString() : node.textValue());
    if (node.isNumber() && json.number() != null) {
      assertThat(json.number()).isEqualByComparingTo(node.decimalValue());
    }
    List<Json> elements = json.elements();
    assertThat(elements.size() + json.fields().size()).isEqualTo(node.size());
    for (int i = 0; i < elements.size(); i++) {
      assertReadsAs(elements.get(i), node.get(i));
    }
    node.properties().forEach(field -> assertReadsAs(json.get(field.getKey()), field.getValue()));
    for (String name : JsonSamples.NAMES) {
      assertThat(json.get(name).hasValue()).isEqualTo(node.hasNonNull(name));
    }
  }
}
