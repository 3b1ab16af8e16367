package io.linekeeper.simulator.unabated;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.linekeeper.simulator.Json;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** How the stream and REST each spell a true row, and so how a published row may differ from it. */
final class Spelling {
  /** The fields of a line's {@code market}, all of which a board's tree also gives. */
  static final List<String> MARKET_FIELDS =
      List.of(
          "eventId",
          "marketTypeId",
          "betTypeId",
          "periodTypeId",
          "sideIndex",
          "teamId",
          "personId",
          "live");

  /** What a client lacks until it has read the row over REST, or loses when points move. */
  private static final Set<String> REST_ONLY =
      Set.of("deepLink", "openerPrice", "openerPoints", "disabledMarketTypeIds");

  private Spelling() {}

  static ObjectNode streamed(ObjectNode line) {
    ObjectNode copy = line.deepCopy().remove(REST_ONLY);
    if (line.path("price").isInt() && line.path("marketSourceId").asInt() % 2 == 0) {
      // Some books' whole prices come as -110.0.
      copy.put("price", line.path("price").asDouble());
    }
    for (JsonNode alternate : copy.path("alternateLines")) {
      if (alternate instanceof ObjectNode rung) {
        rung.remove(REST_ONLY);
      }
    }
    return copy;
  }

  /** A copy with no null fields, as REST writes it. Nulls in arrays stay. */
  static JsonNode withoutNulls(JsonNode node) {
    if (node.isArray()) {
      ArrayNode copy = Json.array(List.of());
      node.forEach(item -> copy.add(withoutNulls(item)));
      return copy;
    }
    if (!node.isObject()) {
      return node;
    }
    ObjectNode copy = Json.object();
    for (Map.Entry<String, JsonNode> field : node.properties()) {
      if (!field.getValue().isNull()) {
        copy.set(field.getKey(), withoutNulls(field.getValue()));
      }
    }
    return copy;
  }

  /** A null equals an absent field. A REST-only field may be absent, but never wrong. */
  static boolean sameRow(JsonNode truth, JsonNode published) {
    if (!truth.isObject() || !published.isObject()) {
      return Json.same(truth, published);
    }
    for (Map.Entry<String, JsonNode> field : published.properties()) {
      if (!field.getValue().isNull() && !truth.hasNonNull(field.getKey())) {
        return false;
      }
    }
    for (Map.Entry<String, JsonNode> field : truth.properties()) {
      String name = field.getKey();
      JsonNode expected = field.getValue();
      JsonNode actual = published.path(name);
      boolean same =
          switch (name) {
            case "market" -> sameMarket(expected, actual);
            case "eventTeams" ->
                Json.same(expected, actual) || Json.same(nameless(expected), actual);
            case "alternateLines" -> sameLadder(expected, actual);
            default ->
                published.hasNonNull(name)
                    ? Json.same(expected, actual)
                    : expected.isNull() || REST_ONLY.contains(name);
          };
      if (!same) {
        return false;
      }
    }
    return true;
  }

  /** A market taken from a board has no version, and may have more of the tree's fields. */
  static boolean sameMarket(JsonNode truth, JsonNode published) {
    for (Map.Entry<String, JsonNode> field : truth.properties()) {
      String name = field.getKey();
      boolean needed = name.equals("id") || MARKET_FIELDS.contains(name);
      boolean same =
          published.hasNonNull(name)
              ? Json.same(field.getValue(), published.path(name))
              : field.getValue().isNull() || !needed;
      if (!same) {
        return false;
      }
    }
    return true;
  }

  /** An event's teams as the stream gives them, which is all that a client has until REST's. */
  static JsonNode nameless(JsonNode teams) {
    JsonNode copy = teams.deepCopy();
    copy.forEach(team -> ((ObjectNode) team).remove("name"));
    return copy;
  }

  private static boolean sameLadder(JsonNode truth, JsonNode published) {
    List<ObjectNode> expected = Ladder.rungs(truth);
    List<ObjectNode> actual = Ladder.rungs(published);
    boolean same = expected.size() == actual.size();
    for (int i = 0; same && i < expected.size(); i++) {
      same = sameRow(expected.get(i), actual.get(i));
    }
    return same;
  }
}
