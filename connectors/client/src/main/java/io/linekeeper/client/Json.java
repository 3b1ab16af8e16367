package io.linekeeper.client;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.util.regex.Pattern;

/** The parser's settings: it reads whatever the job can publish, and keeps every digit. */
final class Json {
  /** The largest envelope that the job publishes. */
  private static final int MAX_LENGTH = 1_000_000;

  private static final Pattern HUGE_EXPONENT = Pattern.compile("[eE][-+]?\\d{10}");

  static final ObjectMapper MAPPER =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder()
                          .maxNumberLength(MAX_LENGTH)
                          .maxNameLength(MAX_LENGTH)
                          .build())
                  .enable(StreamReadFeature.USE_FAST_BIG_NUMBER_PARSER)
                  .build())
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private Json() {}

  /**
   * A {@code BigDecimal} has no room for an exponent of ten digits, so such a number is a double.
   */
  static JsonNode tree(byte[] json) throws IOException {
    try {
      return MAPPER.readTree(json);
    } catch (NumberFormatException e) {
      return MAPPER.readTree(
          new JsonParserDelegate(MAPPER.createParser(json)) {
            @Override
            public boolean isNaN() throws IOException {
              return HUGE_EXPONENT.matcher(getText()).find();
            }
          });
    }
  }
}
