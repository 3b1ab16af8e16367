package io.linekeeper.connectors.api;

import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.JsonInput;
import io.linekeeper.connectors.api.json.Salvage;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.connectors.api.json.UnreadableException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;

/**
 * An HTTP response, whose body can be read once.
 *
 * @param headers by lower-case name
 */
public record Reply(int status, Map<String, String> headers, InputStream body) {
  private static final int EXCERPT_BYTES = 2048;

  public String header(String name) {
    return headers.getOrDefault(name.toLowerCase(Locale.ROOT), "");
  }

  /** The whole body. Throws {@link UnreadableException} unless it is JSON within the limits. */
  public Json json() {
    return JsonInput.parse(read(JsonInput.MAX_BYTES + 1));
  }

  /** The same, with a {@link Salvage} stub for each row that is not. */
  public Json salvagedJson() {
    return jsonOr(Salvage::parse);
  }

  /** The same, with a {@link Salvage#isMarked marked} string for each value that is not. */
  public Json markedJson() {
    return jsonOr(Salvage::parseMarked);
  }

  private Json jsonOr(BiFunction<Slice, UnreadableException, Json> salvage) {
    Slice bytes = read(JsonInput.MAX_BYTES + 1);
    try {
      return JsonInput.parse(bytes);
    } catch (UnreadableException e) {
      return salvage.apply(bytes, e);
    }
  }

  /** The start of the body, for error pages, which may be anything. */
  public String excerpt() {
    return read(EXCERPT_BYTES).toString();
  }

  private Slice read(int maxBytes) {
    try {
      return Slice.of(body.readNBytes(maxBytes));
    } catch (IOException e) {
      throw new UnreadableException("its body was cut off");
    }
  }
}
