package io.linekeeper.simulator.sportradar;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.linekeeper.simulator.Exchange;
import io.linekeeper.simulator.Json;
import io.linekeeper.simulator.Request;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Speaks to one league of a simulated Sportradar, on a clock of its own. */
final class Client {
  static final long START_MS = 1_800_000_000_000L;

  long nowMs = START_MS;
  String location;

  private final SportradarApi provider;
  private final League league;

  Client(SportradarApi provider, League league) {
    this.provider = provider;
    this.league = league;
  }

  void step(int changes) {
    for (int i = 0; i < changes; i++) {
      nowMs += 100;
      provider.step(nowMs);
    }
  }

  Exchange rest(String resource) {
    return get((league == League.GOLF ? "pga/" : "") + league.restVersion + "/en/" + resource);
  }

  Exchange subscribe(String channel, String query) {
    String place = league == League.GOLF ? "pga" : "en";
    location = get("stream/" + place + "/" + channel + "/subscribe?" + query).header("Location");
    return Exchange.of(provider, Request.get(location), nowMs);
  }

  String sessionId() {
    return Request.get(location).parameter("sessionId");
  }

  Exchange resume(String query) {
    return subscribe("events", query + "&resumeSessionId=" + sessionId());
  }

  static List<JsonNode> messages(Exchange stream) {
    return stream.text().lines().map(Json::parse).filter(json -> json.has("payload")).toList();
  }

  /** The plays of every game on the schedule around the clock's day, keyed as a topic is. */
  Map<String, JsonNode> plays() {
    Map<String, JsonNode> plays = new HashMap<>();
    for (String day : List.of("2027/01/14", "2027/01/15")) {
      String schedule = league.sport == Sport.FOOTBALL ? "current_week" : day;
      for (JsonNode game : rest("games/" + schedule + "/schedule.json").json().findPath("games")) {
        String id = game.get("id").asText();
        JsonNode body = rest("games/" + id + "/pbp.json").json();
        Map<String, JsonNode> byId = new HashMap<>();
        body.path("periods").forEach(period -> readPeriod(period, byId));
        body.at("/game/innings").forEach(inning -> readInning(inning, byId));
        byId.forEach((eventId, play) -> plays.put(id + ":" + eventId, play));
      }
    }
    return plays;
  }

  private Exchange get(String path) {
    String url = "http://127.0.0.1" + league.pathPrefix() + "trial/" + path;
    return Exchange.of(provider, Request.of("GET", url, Map.of("x-api-key", "k"), ""), nowMs);
  }

  private static void readPeriod(JsonNode period, Map<String, JsonNode> plays) {
    ObjectNode parents =
        Json.object().set("period", pick(period, "id", "number", "sequence", "type"));
    for (JsonNode item : period.path(period.has("pbp") ? "pbp" : "events")) {
      if (item.path("type").asText().equals("drive")) {
        ObjectNode inDrive = parents.deepCopy().set("drive", pick(item, "id", "sequence"));
        item.get("events").forEach(play -> add(play, inDrive, plays));
      } else {
        add(item, parents, plays);
      }
    }
  }

  private static void readInning(JsonNode inning, Map<String, JsonNode> plays) {
    for (JsonNode half : inning.get("halfs")) {
      ObjectNode parents = Json.object().set("inning", inning.get("number"));
      parents.set("inning_half", half.get("half"));
      for (JsonNode item : half.get("events")) {
        String wrapper = item.fieldNames().next();
        ObjectNode play = (ObjectNode) item.get(wrapper);
        ObjectNode inAtBat = parents.deepCopy();
        if (play.has("id")) {
          inAtBat.set("atbat_id", play.get("id"));
          add(
              play.deepCopy().put("type", wrapper.replace("_", "")).without("events"),
              parents,
              plays);
        }
        for (JsonNode inner : play.path("events")) {
          add(
              inner.get("warming_up") instanceof ObjectNode warmup
                  ? warmup.put("type", "warmup")
                  : inner,
              inAtBat,
              plays);
        }
      }
    }
  }

  private static void add(JsonNode play, ObjectNode parents, Map<String, JsonNode> plays) {
    plays.put(play.get("id").asText(), ((ObjectNode) play).setAll(parents));
  }

  private static ObjectNode pick(JsonNode from, String... fields) {
    return from.<ObjectNode>deepCopy().retain(fields);
  }
}
