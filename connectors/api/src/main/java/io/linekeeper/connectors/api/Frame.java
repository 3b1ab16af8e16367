package io.linekeeper.connectors.api;

import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.JsonInput;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.connectors.api.json.UnreadableException;
import org.jspecify.annotations.Nullable;

/**
 * One whole message of a stream. Its bytes are used again after {@link Session#onFrame}, so a
 * session that keeps any of them takes a {@link Slice#copy}.
 *
 * @param event an SSE event's name; otherwise empty
 * @param id the id that this very SSE event carried, if any
 */
public record Frame(String event, @Nullable String id, Slice data) {
  private static final int FIELDS_OF_A_ROW = 6;

  public static Frame of(Slice data) {
    return new Frame("", null, data);
  }

  /**
   * For a frame of an unknown type: whether it holds a list, or something with an id or many
   * fields, as data does.
   */
  public boolean carriesRows() {
    try {
      return holdsRows(json(), true);
    } catch (UnreadableException e) {
      return false;
    }
  }

  private static boolean holdsRows(Json value, boolean envelope) {
    return !value.elements().isEmpty()
        || (!envelope && value.fields().size() >= FIELDS_OF_A_ROW)
        || value.fields().entrySet().stream()
            .anyMatch(
                field ->
                    (!envelope && field.getKey().matches("id|.*(Id|_id)"))
                        || holdsRows(field.getValue(), false));
  }

  /** Parses the data, on every call. */
  public Json json() {
    return JsonInput.parse(data);
  }
}
