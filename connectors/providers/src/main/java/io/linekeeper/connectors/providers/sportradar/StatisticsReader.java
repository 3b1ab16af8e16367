package io.linekeeper.connectors.providers.sportradar;

import io.linekeeper.connectors.api.Change;
import io.linekeeper.connectors.api.json.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Players' and teams' totals, from a Push message or from a game's REST page. */
final class StatisticsReader {
  /** The NHL's objects that hold one block per strength. */
  static final List<String> STRENGTH_GROUPS = List.of("statistics", "goaltending");

  private static final List<String> BASEBALL_CATEGORIES =
      List.of("hitting", "pitching", "fielding");

  /** In a football category's entry, these describe the player, and the rest are totals. */
  private static final Set<String> IDENTITY =
      Set.of("id", "name", "jersey", "position", "reference", "sr_id");

  private StatisticsReader() {}

  static List<Change> pushed(
      SportradarSport sport, GameRowFactory rows, Json payload, Json metadata) {
    String type = payload.get("player").isObject() ? "player" : "team";
    Json row = payload.get(type);
    if (!row.isObject()) {
      return List.of();
    }
    String id = GameRowFactory.id(type, row.get("id"), metadata.get(type));
    if (sport == SportradarSport.BASEBALL) {
      Map<String, Json> parts = byCategory(row);
      if (parts.isEmpty()) {
        parts.put(GameRowFactory.id("category", metadata.get("stats_category")), row);
      }
      return parts.entrySet().stream()
          .map(part -> rows.row(part.getValue(), type, id, part.getKey()))
          .toList();
    }
    Json named =
        sport == SportradarSport.HOCKEY
            ? underStrength(row, metadata.get("strength").textOr(""))
            : row;
    boolean comesInParts = sport == SportradarSport.FOOTBALL || sport == SportradarSport.HOCKEY;
    Change.Kind kind = comesInParts ? Change.Kind.MERGE : Change.Kind.REPLACE;
    return List.of(rows.change(kind, named, type, id));
  }

  /** Every team and player on the page, each with its team's id. */
  static List<Line> lines(SportradarSport sport, Json game) {
    List<Line> lines = new ArrayList<>();
    for (String side : List.of("home", "away")) {
      Json team =
          sport == SportradarSport.FOOTBALL ? game.get("statistics").get(side) : game.get(side);
      String teamId = team.get("id").or(GameFields.team(game, side).get("id")).textOr("");
      if (sport == SportradarSport.FOOTBALL && team.isObject()) {
        Map<String, Json> players = new LinkedHashMap<>();
        Json totals = regroup(team, List.of(), players);
        lines.add(new Line("team", teamId, teamId, totals));
        players.forEach((id, player) -> lines.add(new Line("player", id, teamId, player)));
      } else if (team.isObject()) {
        Json totals = GameFields.pick(team, "statistics", "goaltending", "shootout");
        lines.add(new Line("team", teamId, teamId, GameFields.scalars(team).merge(totals)));
        for (Json player : team.get("players").elements()) {
          lines.add(new Line("player", player.get("id").textOr(""), teamId, player));
        }
      }
    }
    // Rosters list people who have no id, and before a game, people who have no totals.
    lines.removeIf(
        line -> line.id().isEmpty() || (sport != SportradarSport.FOOTBALL && !line.hasTotals()));
    return lines;
  }

  /** One team's or player's totals on a REST page. */
  record Line(String type, String id, String teamId, Json row) {
    boolean hasTotals() {
      return STRENGTH_GROUPS.stream().anyMatch(group -> row.get(group).isObject());
    }

    /** What of this line the filters let through. */
    List<Change> changes(SportradarSport sport, PushFilters filters, GameRowFactory rows) {
      if (!filters.allows("stats_type", type)
          || !filters.allows("team", teamId)
          || !filters.allowsPlayer(id)) {
        return List.of();
      }
      if (sport == SportradarSport.BASEBALL) {
        return byCategory(row).entrySet().stream()
            .filter(part -> filters.allows("stats_category", part.getKey()))
            .map(part -> rows.row(part.getValue(), type, id, part.getKey()))
            .toList();
      }
      Json kept = row;
      for (String group : STRENGTH_GROUPS) {
        if (sport == SportradarSport.HOCKEY && row.get(group).isObject()) {
          Json blocks =
              GameFields.where(row.get(group), (name, block) -> filters.allows("strength", name));
          kept = kept.with(group, blocks);
        }
      }
      return List.of(rows.row(kept, type, id));
    }
  }

  private static Map<String, Json> byCategory(Json row) {
    Map<String, Json> parts = new LinkedHashMap<>();
    Json totals = row.get("statistics");
    for (String category : BASEBALL_CATEGORIES) {
      if (totals.get(category).isObject()) {
        parts.put(category, row.with("statistics", GameFields.pick(totals, category)));
      }
    }
    return parts;
  }

  /** Files totals that come bare under the strength that the metadata names, as REST does. */
  private static Json underStrength(Json row, String strength) {
    Json named = row;
    for (String group : STRENGTH_GROUPS) {
      Json totals = row.get(group);
      if (!strength.isEmpty()
          && !totals.fields().isEmpty()
          && totals.fields().values().stream().noneMatch(Json::isObject)) {
        named = named.with(group, Json.EMPTY_OBJECT.with(strength, totals));
      }
    }
    return named;
  }

  /**
   * Football's page lists players under categories, and Push lists categories under a player. This
   * moves each player's entries to {@code players}, and returns what is left, the team's totals.
   */
  private static Json regroup(Json node, List<String> path, Map<String, Json> players) {
    if (!path.isEmpty() && (node.get("players").isArray() || node.get("totals").isObject())) {
      for (Json entry : node.get("players").elements()) {
        Json identity = GameFields.where(entry, (name, value) -> IDENTITY.contains(name));
        Json totals = GameFields.where(entry, (name, value) -> !IDENTITY.contains(name));
        String id = entry.get("id").textOr("");
        players.put(id, placed(players.getOrDefault(id, identity), path, totals));
      }
      return node.get("totals");
    }
    Json rest = node;
    for (Map.Entry<String, Json> field : node.fields().entrySet()) {
      if (field.getValue().isObject()) {
        List<String> deeper = Stream.concat(path.stream(), Stream.of(field.getKey())).toList();
        rest = rest.with(field.getKey(), regroup(field.getValue(), deeper, players));
      }
    }
    return rest;
  }

  private static Json placed(Json object, List<String> path, Json value) {
    if (path.isEmpty()) {
      return value;
    }
    Json parent = object.isObject() ? object : Json.EMPTY_OBJECT;
    return parent.with(
        path.get(0), placed(parent.get(path.get(0)), path.subList(1, path.size()), value));
  }
}
