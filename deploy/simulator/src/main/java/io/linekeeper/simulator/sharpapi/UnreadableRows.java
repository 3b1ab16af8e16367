package io.linekeeper.simulator.sharpapi;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** The prices that are written with one more field, whose value no client can read. */
final class UnreadableRows {
  private static final int DEPTH = 1_100;
  private static final String TOO_DEEP = "[".repeat(DEPTH) + "]".repeat(DEPTH);

  private final Map<String, String> valueByKey = new LinkedHashMap<>();

  void add(String key, boolean tooDeep) {
    valueByKey.put(key, tooDeep ? TOO_DEEP : "NaN");
  }

  Set<String> keys() {
    return Set.copyOf(valueByKey.keySet());
  }

  void clear() {
    valueByKey.clear();
  }

  /** The JSON text with each of these rows spoiled. */
  String spoil(String json) {
    String spoiled = json;
    for (Map.Entry<String, String> row : valueByKey.entrySet()) {
      String id = "\"id\":\"" + row.getKey() + "\"";
      spoiled = spoiled.replace(id, id + ",\"hold\":" + row.getValue());
    }
    return spoiled;
  }
}
