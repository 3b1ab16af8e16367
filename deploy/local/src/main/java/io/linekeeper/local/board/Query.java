package io.linekeeper.local.board;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Map;

/**
 * What the page's address asks for.
 *
 * @param feed empty for all that have prices
 * @param market empty for the main ones
 * @param page counted from 1
 * @param open the id of a repair or a reject, a topic's name, or empty
 */
record Query(String feed, String market, Search search, int page, String open) {
  /**
   * @throws IllegalArgumentException for a broken escape, or a page that is not a number
   */
  static Query parse(String rawQuery) {
    Map<String, String> values = new HashMap<>();
    for (String pair : rawQuery.split("&", -1)) {
      int equals = pair.indexOf('=');
      if (equals > 0) {
        values.put(pair.substring(0, equals), URLDecoder.decode(pair.substring(equals + 1), UTF_8));
      }
    }
    return new Query(
        values.getOrDefault("feed", ""),
        values.getOrDefault("market", ""),
        Search.of(values.getOrDefault("search", "")),
        Integer.parseInt(values.getOrDefault("page", "1")),
        values.getOrDefault("open", ""));
  }
}
