package io.linekeeper.connectors.providers.sportradar;

import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.UnreadableException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Flattens a game's play-by-play into plays as Push sends them, each naming its parents. */
final class PlayByPlayReader {
  private static final Map<String, String> BASEBALL_TYPES =
      Map.of("at_bat", "atbat", "warming_up", "warmup");

  private PlayByPlayReader() {}

  static List<Json> plays(SportradarSport sport, Json game) {
    List<Json> plays = new ArrayList<>();
    if (sport == SportradarSport.BASEBALL) {
      game.get("innings").elements().forEach(inning -> addInning(inning, plays));
    } else {
      game.get("periods").elements().forEach(period -> addPeriod(period, plays));
    }
    return plays;
  }

  /** The NHL wraps each entry in {@code event}. */
  static Set<String> deletedIds(Json game) {
    Set<String> ids = new LinkedHashSet<>();
    for (Json entry : game.get("deleted_events").elements()) {
      ids.add(entry.get("id").or(entry.get("event").get("id")).textOr(""));
    }
    ids.remove("");
    return ids;
  }

  private static void addPeriod(Json period, List<Json> plays) {
    Json parents =
        Json.EMPTY_OBJECT.with(
            "period", GameFields.pick(period, "id", "number", "sequence", "type"));
    for (Json item : period.get("pbp").or(period.get("events")).elements()) {
      if (item.get("type").textOr("").equals("drive")) {
        // A drive's totals are left out, or each play would change all the drive's earlier ones.
        Json inDrive = parents.with("drive", GameFields.pick(item, "id", "sequence"));
        item.get("events").elements().forEach(play -> plays.add(under(inDrive, play)));
      } else {
        plays.add(under(parents, item));
      }
    }
  }

  private static void addInning(Json inning, List<Json> plays) {
    for (Json half : inning.get("halfs").elements()) {
      Json parents =
          Json.EMPTY_OBJECT
              .with("inning", inning.get("number"))
              .with("inning_half", half.get("half"));
      for (Json wrapper : half.get("events").elements()) {
        wrapper.fields().forEach((name, item) -> addBaseballItem(name, item, parents, plays));
      }
    }
  }

  private static void addBaseballItem(String name, Json item, Json parents, List<Json> plays) {
    if (item.get("id").hasValue()) {
      Json type = Json.of(BASEBALL_TYPES.getOrDefault(name, name));
      plays.add(under(parents.with("type", type), item.without("events")));
    }
    Json inAtBat = parents.with("atbat_id", item.get("id"));
    item.get("events").elements().forEach(play -> plays.add(under(inAtBat, play)));
  }

  private static Json under(Json parents, Json play) {
    if (!play.isObject()) {
      throw new UnreadableException("one of its plays is not an object");
    }
    return GameFields.withDefaults(play, parents);
  }
}
