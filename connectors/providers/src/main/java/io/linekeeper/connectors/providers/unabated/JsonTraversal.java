package io.linekeeper.connectors.providers.unabated;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.Salvage;
import io.linekeeper.connectors.api.json.UnreadableException;
import java.io.IOException;

/**
 * Steps through JSON that is not held whole. Each step starts on a value's first token and ends on
 * its last. Unabated writes null for an empty object or list; any other shape is unreadable, so
 * that it cannot pass for an empty one.
 */
final class JsonTraversal {
  private JsonTraversal() {}

  /** Consumes the value at the parser. */
  interface Step {
    void run() throws IOException;
  }

  /** Consumes the value of the named field. */
  interface FieldStep {
    void run(String name) throws IOException;
  }

  static void fields(JsonParser parser, FieldStep step) throws IOException {
    if (opens(parser, JsonToken.START_OBJECT)) {
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        parser.nextToken();
        step.run(name);
      }
    }
  }

  /** Runs the step on one field of an object, and skips the others. */
  static void field(JsonParser parser, String wanted, Step step) throws IOException {
    fields(
        parser,
        name -> {
          if (name.equals(wanted)) {
            step.run();
          } else {
            parser.skipChildren();
          }
        });
  }

  /** Runs the step on each value of an object that serves as a map. */
  static void values(JsonParser parser, Step step) throws IOException {
    fields(parser, name -> step.run());
  }

  static void elements(JsonParser parser, Step step) throws IOException {
    if (opens(parser, JsonToken.START_ARRAY)) {
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        step.run();
      }
    }
  }

  /** True at the expected start, and false at a null. */
  static boolean opens(JsonParser parser, JsonToken start) {
    if (!parser.hasToken(start) && !parser.hasToken(JsonToken.VALUE_NULL)) {
      throw wrongShape(start == JsonToken.START_OBJECT ? "an object" : "a list");
    }
    return parser.hasToken(start);
  }

  /** The row, or what can still be read of it if it is a stub. */
  static Json readable(Json row) {
    Salvage.Stub stub = Salvage.stub(row);
    return stub == null ? row : stub.scalars();
  }

  /** Reads to the end of the input, where a cut body shows. */
  static void end(JsonParser parser) throws IOException {
    if (parser.nextToken() != null) {
      throw new UnreadableException("it holds more than one JSON value");
    }
  }

  private static UnreadableException wrongShape(String expected) {
    return new UnreadableException("it has something else where " + expected + " belongs");
  }
}
