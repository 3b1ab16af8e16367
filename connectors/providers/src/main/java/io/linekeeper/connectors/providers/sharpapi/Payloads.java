package io.linekeeper.connectors.providers.sharpapi;

import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.UnreadableException;
import java.util.List;

/**
 * Finds the lists in data frames. Their place depends on the transport, channel and API edition.
 */
final class Payloads {
  private static final List<String> ROW_FIELDS = List.of("odds", "data", "opportunities");
  private static final List<String> KEY_FIELDS = List.of("ids", "expired", "event_ids", "data");

  private Payloads() {}

  static List<Json> rows(Json frame) {
    return list(frame, ROW_FIELDS, "rows");
  }

  static List<Json> rows(Json frame, String field) {
    return list(frame, List.of(field), "rows");
  }

  static List<Json> removedKeys(Json frame) {
    Json data = frame.get("data");
    return list(data.isObject() ? data : frame, KEY_FIELDS, "removed ids");
  }

  /** An empty list may be written as null. An absent one is never taken for empty. */
  private static List<Json> list(Json frame, List<String> fields, String what) {
    if (frame.isArray()) {
      return frame.elements();
    }
    boolean empty = false;
    for (String field : fields) {
      Json list = frame.get(field);
      if (list.isArray()) {
        return list.elements();
      }
      empty |= list.isNull();
    }
    if (empty) {
      return List.of();
    }
    throw new UnreadableException("it has no list of " + what);
  }
}
