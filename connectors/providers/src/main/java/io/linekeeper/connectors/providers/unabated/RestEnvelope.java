package io.linekeeper.connectors.providers.unabated;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.JsonInput;
import io.linekeeper.connectors.api.json.UnreadableException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * What every REST reply is wrapped in. A 200 can hold a failure, which is never an empty result.
 */
final class RestEnvelope {
  private static final int QUOTED_CHARS = 200;

  /** Consumes the envelope's data as it arrives. */
  interface DataReader {
    void read(JsonParser parser) throws IOException;
  }

  private Json success = Json.MISSING;
  private Json messages = Json.MISSING;
  private boolean hadData;

  private RestEnvelope() {}

  /** Returns only if the body was whole and reported success, which it may do after its data. */
  static void read(Reply reply, DataReader reader) throws IOException {
    if (reply.status() / 100 != 2) {
      throw new UnreadableException(Refusal.of(reply).describe());
    }
    RestEnvelope envelope = new RestEnvelope();
    try (JsonParser parser = JsonInput.stream(reply.body())) {
      parser.nextToken();
      JsonTraversal.fields(parser, name -> envelope.readField(name, parser, reader));
      JsonTraversal.end(parser);
    } catch (JsonProcessingException e) {
      throw JsonInput.unreadable(e);
    }
    if (!envelope.success.isTrue()) {
      throw new UnreadableException("it reports no success" + quote(envelope.messages.toString()));
    }
    if (!envelope.hadData) {
      throw new UnreadableException("it has no data");
    }
  }

  /** The data of a small reply. */
  static Json data(Reply reply) {
    List<Json> data = new ArrayList<>();
    try {
      read(reply, parser -> data.add(0, JsonInput.copy(parser)));
    } catch (IOException e) {
      throw JsonInput.unreadable(e);
    }
    return data.get(0);
  }

  private void readField(String name, JsonParser parser, DataReader reader) throws IOException {
    if (name.equals("success")) {
      success = JsonInput.copy(parser);
    } else if (name.equals("messages")) {
      messages = JsonInput.copy(parser);
    } else if (name.equals("data")
        && !success.isFalse()
        && !parser.hasToken(JsonToken.VALUE_NULL)) {
      hadData = true;
      reader.read(parser);
    } else {
      parser.skipChildren();
    }
  }

  /** A long text is left out, since a secret that was cut in two could not be blanked. */
  static String quote(String text) {
    return text.isBlank() || text.length() > QUOTED_CHARS
        ? ""
        : " (" + text.strip().replaceAll("[\\s\\p{Cntrl}]+", " ") + ")";
  }
}
