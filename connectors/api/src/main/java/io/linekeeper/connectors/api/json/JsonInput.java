package io.linekeeper.connectors.api.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.ErrorReportConfiguration;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;

/** The one way in for JSON from outside: Jackson's streaming parser, under our limits. */
public final class JsonInput {
  /** The largest frame, page or single value. Real ones reach a few megabytes. */
  public static final int MAX_BYTES = 16 << 20;

  /** Why input past {@link #MAX_BYTES} is refused. */
  public static final String TOO_LARGE = "it is larger than " + (MAX_BYTES >> 20) + " MiB";

  /** Real rows nest less than 10 deep, and the deepest real page 14. */
  public static final int MAX_DEPTH = 64;

  /** A refusal is logged and published, and what it refuses may be anything. */
  private static final int MAX_QUOTED_CHARS = 16;

  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .errorReportConfiguration(
              ErrorReportConfiguration.builder().maxErrorTokenLength(MAX_QUOTED_CHARS).build())
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(MAX_DEPTH)
                  .maxStringLength(MAX_BYTES)
                  .maxNumberLength(MAX_BYTES)
                  .build())
          .build();

  private JsonInput() {}

  /**
   * Checks that the bytes are one JSON value. The result shares them, unless they span lines: a row
   * must fit on one, so those are copied without their white space.
   */
  public static Json parse(Slice bytes) {
    try (JsonParser parser = stream(bytes)) {
      if (parser.nextToken() == null) {
        throw new UnreadableException("it is empty");
      }
      int firstLine = parser.currentTokenLocation().getLineNr();
      parser.skipChildren().finishToken();
      boolean oneLine = parser.currentLocation().getLineNr() == firstLine;
      if (parser.nextToken() != null) {
        throw new UnreadableException("it holds more than one JSON value");
      }
      return Json.trusted(oneLine ? JsonScanner.trim(bytes) : JsonScanner.minify(bytes));
    } catch (JsonProcessingException e) {
      throw unreadable(e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Json parse(String text) {
    return parse(Slice.of(text));
  }

  /** A parser for a caller that checks the bytes while it takes them apart. */
  public static JsonParser stream(Slice bytes) throws IOException {
    requireWithinLimit(bytes.length());
    requireUtf8(bytes);
    return FACTORY.createParser(bytes.array(), bytes.offset(), bytes.length());
  }

  /** What a parser's failure means, in words that are safe to publish. */
  public static UnreadableException unreadable(IOException failure) {
    return new UnreadableException(
        failure instanceof JsonProcessingException json
            ? "it is not JSON within the limits: "
                + json.getOriginalMessage().replaceAll("[\\p{Cc}\\p{Cf}]", "?")
            : "its body was cut off");
  }

  /** A parser for a body too large to hold, to be taken apart with {@link #copy}. */
  public static JsonParser stream(InputStream body) throws IOException {
    return FACTORY.createParser(body);
  }

  /**
   * The value at the parser's current token, every digit kept. The parser ends on its last token.
   */
  public static Json copy(JsonParser parser) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(512);
    try (JsonGenerator out = FACTORY.createGenerator(bytes)) {
      int depth = 0;
      do {
        JsonToken token = parser.currentToken();
        if (token.isNumeric()) {
          out.writeNumber(parser.getText());
        } else {
          out.copyCurrentEvent(parser);
        }
        depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
        requireWithinLimit(bytes.size() + out.getOutputBuffered());
      } while (depth > 0 && parser.nextToken() != null);
    }
    return Json.trusted(Slice.of(bytes.toByteArray()));
  }

  /** Decodes a quoted string that has escapes. */
  static String unescape(byte[] bytes, int from, int to) {
    try (JsonParser parser = FACTORY.createParser(bytes, from, to - from)) {
      return parser.nextTextValue();
    } catch (IOException e) {
      throw new UnreadableException("a string in it cannot be decoded");
    }
  }

  private static void requireWithinLimit(int bytes) {
    if (bytes > MAX_BYTES) {
      throw new UnreadableException(TOO_LARGE);
    }
  }

  /** Jackson lets overlong forms and encoded surrogates pass, and consumers would choke on them. */
  private static void requireUtf8(Slice bytes) {
    CharsetDecoder decoder = UTF_8.newDecoder();
    ByteBuffer in = ByteBuffer.wrap(bytes.array(), bytes.offset(), bytes.length());
    CharBuffer discarded = CharBuffer.allocate(Math.min(bytes.length(), 1024));
    CoderResult result;
    do {
      result = decoder.decode(in, discarded.clear(), true);
    } while (result.isOverflow());
    if (result.isError()) {
      throw new UnreadableException("it is not UTF-8 at byte " + (in.position() - bytes.offset()));
    }
  }
}
