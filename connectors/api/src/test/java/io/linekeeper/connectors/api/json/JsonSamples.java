package io.linekeeper.connectors.api.json;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** JSON text in spellings that no serializer would choose, and Jackson's reading of it. */
final class JsonSamples {
  /** Few, so that objects share and repeat them. "Aa" and "BB" have one hash code. */
  static final String[] NAMES = {
    "a", "b", "ab", "", "Aa", "BB", "é", "🏀", "a\"", "a\\", "\n", "a\":", "{,}", "/", "\0"
  };

  private static final ObjectMapper JACKSON =
      JsonMapper.builder()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private final Random random;
  private final String[] spaces;

  JsonSamples(long seed) {
    random = new Random(seed);
    spaces =
        switch (random.nextInt(4)) {
          case 0 -> new String[] {""};
          case 1 -> new String[] {"", "", "", " ", "\n", "\r", "\r\n"};
          default -> new String[] {"", " ", "\t "};
        };
  }

  static JsonNode tree(Object json) {
    try {
      return JACKSON.readTree(json.toString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Parses the text where it lies between other bytes, as a frame does in its buffer. */
  static Json parse(String text) {
    byte[] padded = Slice.of("{\"" + text + "\"}").array();
    return JsonInput.parse(new Slice(padded, 2, padded.length - 4));
  }

  /** One in eight is too wide for a linear search. */
  String object() {
    return spaced(
        random.nextInt(8) > 0
            ? object(3)
            : list("{", 120 + random.nextInt(40), () -> field("f" + random.nextInt(200), 0), "}"));
  }

  String value() {
    return spaced(value(3));
  }

  String name() {
    return pick(NAMES);
  }

  String number() {
    String whole = random.nextInt(5) == 0 ? "0" : (1 + random.nextInt(9)) + digits(0);
    String fraction = pick("", "." + digits(1), ".500");
    return pick("", "-") + whole + fraction + pick("", "", "e5", "E+02", "e-400", "E999999999");
  }

  private String value(int depth) {
    return switch (random.nextInt(depth > 0 ? 6 : 4)) {
      case 0 -> pick("null", "null", "true", "false");
      case 1, 2 -> number();
      case 3 -> string(name() + name() + pick("", " ", "]", "\\\\"));
      case 4 -> list("[", random.nextInt(4), () -> spaced(value(depth - 1)), "]");
      default -> object(depth - 1);
    };
  }

  private String object(int depth) {
    return list("{", random.nextInt(7), () -> field(name(), depth), "}");
  }

  private String field(String name, int depth) {
    return spaced(string(name)) + ":" + spaced(value(depth));
  }

  private String list(String open, int size, Supplier<String> part, String close) {
    return Stream.generate(part)
        .limit(size)
        .collect(Collectors.joining(",", open, pick(spaces) + close));
  }

  private String string(String text) {
    return text.codePoints().mapToObj(this::spell).collect(Collectors.joining("", "\"", "\""));
  }

  private String spell(int codePoint) {
    String plain = Character.toString(codePoint);
    if (codePoint == 0 || random.nextInt(4) == 0) {
      String format = pick("\\u%04x", "\\u%04X");
      return plain.chars().mapToObj(c -> String.format(format, c)).collect(Collectors.joining());
    }
    return switch (plain) {
      case "\"", "\\" -> "\\" + plain;
      case "\n" -> "\\n";
      case "/" -> pick("/", "\\/");
      default -> plain;
    };
  }

  private String digits(int atLeast) {
    int count = atLeast + random.nextInt(random.nextInt(6) == 0 ? 90 : 4);
    return random.ints(count, 0, 10).mapToObj(Integer::toString).collect(Collectors.joining());
  }

  private String spaced(String text) {
    return pick(spaces) + text + pick(spaces);
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
