package io.linekeeper.simulator.sportradar;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.linekeeper.simulator.Json;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/** Nests one game's pushed events as its {@code pbp.json} does, where parents hold some fields. */
final class PlayByPlay {
  private PlayByPlay() {}

  /** Whether REST lacks this event, which only Push tells of. */
  static boolean isPushOnly(JsonNode event) {
    return event.path("type").asText().equals("half_start");
  }

  /**
   * Builds the body.
   *
   * @param respell changes a copy of each event to REST's spelling
   */
  static ObjectNode of(
      Sport sport,
      ObjectNode game,
      Collection<JsonNode> events,
      Collection<String> deletedIds,
      Consumer<ObjectNode> respell) {
    ObjectNode root = game.deepCopy();
    List<ObjectNode> listed =
        events.stream()
            .filter(event -> !isPushOnly(event))
            .sorted(Comparator.comparingLong(event -> event.path("sequence").asLong()))
            .map(JsonNode::<ObjectNode>deepCopy)
            .toList();
    listed.forEach(respell);
    switch (sport) {
      case FOOTBALL -> listed.forEach(event -> addToDrive(root, event));
      case BASEBALL -> {
        listed.stream().filter(e -> !isInAtBat(e)).forEach(event -> addToHalf(root, event));
        listed.stream().filter(PlayByPlay::isInAtBat).forEach(event -> addToAtBat(root, event));
      }
      default ->
          listed.forEach(event -> period(root, event).withArrayProperty("events").add(event));
    }
    for (String id : deletedIds) {
      ObjectNode entry = root.withArrayProperty("deleted_events").addObject();
      (sport == Sport.HOCKEY ? entry.putObject("event") : entry).put("id", id);
    }
    if (sport != Sport.BASEBALL) {
      return root;
    }
    root.set("scoring", game.deepCopy().retain("home", "away"));
    return Json.object().set("game", root.without(List.of("home", "away")));
  }

  private static ObjectNode period(ObjectNode root, ObjectNode event) {
    JsonNode period = event.remove("period");
    ObjectNode fields = period instanceof ObjectNode object ? object : Json.object();
    return entry(root.withArrayProperty("periods"), "id", fields);
  }

  private static void addToDrive(ObjectNode root, ObjectNode event) {
    ArrayNode items = period(root, event).put("period_type", "quarter").withArrayProperty("pbp");
    if (event.remove("drive") instanceof ObjectNode drive) {
      entry(items, "id", drive).put("type", "drive").withArrayProperty("events").add(event);
    } else {
      items.add(event);
    }
  }

  private static boolean isInAtBat(JsonNode event) {
    return event.has("atbat_id") || List.of("pitch", "steal").contains(event.path("type").asText());
  }

  private static void addToHalf(ObjectNode root, ObjectNode event) {
    half(root, event).add(wrapped(event));
  }

  /** Only a pitch or a steal stands bare. Anything else has a wrapper, also within an at-bat. */
  private static ObjectNode wrapped(ObjectNode event) {
    String type = event.path("type").asText();
    return switch (type) {
      case "pitch", "steal" -> event;
      case "atbat" -> Json.object().set("at_bat", event.without("type"));
      case "warmup" -> Json.object().set("warming_up", event.without("type"));
      default -> Json.object().set(type, event.without("type"));
    };
  }

  /**
   * A recording can begin in the middle of an at-bat. The wrapper of such a pitch has no id, for
   * with one it would be a play that Push never sent.
   */
  private static void addToAtBat(ObjectNode root, ObjectNode event) {
    ArrayNode half = half(root, event);
    for (JsonNode item : half) {
      if (item.get("at_bat") instanceof ObjectNode atBat
          && atBat.has("id")
          && atBat.get("id").equals(event.get("atbat_id"))) {
        atBat.withArrayProperty("events").add(wrapped(event.without("atbat_id")));
        return;
      }
    }
    half.addObject().putObject("at_bat").putArray("events").add(wrapped(event));
  }

  private static ArrayNode half(ObjectNode root, ObjectNode event) {
    int number = event.path("inning").asInt();
    ObjectNode inning = Json.object().put("number", number).put("sequence", number);
    ObjectNode half = Json.object().put("half", event.path("inning_half").asText());
    event.remove(List.of("inning", "inning_half"));
    ArrayNode halves =
        entry(root.withArrayProperty("innings"), "number", inning).withArrayProperty("halfs");
    return entry(halves, "half", half).withArrayProperty("events");
  }

  /** The array's entry that agrees with {@code fields} on one of them; added if there is none. */
  private static ObjectNode entry(ArrayNode array, String identity, ObjectNode fields) {
    for (JsonNode entry : array) {
      if (entry.path(identity).equals(fields.path(identity))) {
        return (ObjectNode) entry;
      }
    }
    array.add(fields);
    return fields;
  }
}
