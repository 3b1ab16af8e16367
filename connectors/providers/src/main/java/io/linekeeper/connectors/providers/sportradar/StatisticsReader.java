package io.linekeeper.connectors.providers.sportradar;

import io.linekeeper.connectors.api.Change;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.Salvage;
import io.linekeeper.connectors.api.json.UnreadableException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Players' and teams' totals, from a Push message or from a game's REST page. */
final class StatisticsReader {
  /** The objects that hold totals outside football. In the NHL they have one block per strength. */
  static final List<String> STRENGTH_GROUPS = List.of("statistics", "goaltending");

  private static final List<String> BASEBALL_CATEGORIES =
      List.of("hitting", "pitching", "fielding");

  /** In a football category's entry, these describe the player, and the rest are totals. */
  private static final Set<String> IDENTITY =
      Set.of("id", "name", "jersey", "position", "reference", "sr_id");

  private final SportradarSport sport;
  private final BiConsumer<String, Json> onOddItem;
  private final List<Line> lines = new ArrayList<>();

  private StatisticsReader(SportradarSport sport, BiConsumer<String, Json> onOddItem) {
    this.sport = sport;
    this.onOddItem = onOddItem;
  }

  /** A message's changes; none if it does not say whose totals it has. */
  static List<Change> pushed(
      SportradarSport sport, GameRowFactory rows, Json payload, Json metadata) {
    StatisticsReader reader =
        new StatisticsReader(
            sport,
            (cause, item) -> {
              throw new UnreadableException(cause);
            });
    reader.addPushed(payload.without("game"), metadata);
    return reader.lines.stream()
        .flatMap(line -> line.pushedChanges(sport, metadata, rows).stream())
        .toList();
  }

  /**
   * Every team and player on the page. A player may have several lines, as one has in football for
   * each category.
   *
   * @param onOddItem takes each item that cannot be read, after the cause
   */
  static List<Line> lines(SportradarSport sport, Json game, BiConsumer<String, Json> onOddItem) {
    StatisticsReader reader = new StatisticsReader(sport, onOddItem);
    for (String side : List.of("home", "away")) {
      Json team =
          sport == SportradarSport.FOOTBALL ? game.get("statistics").get(side) : game.get(side);
      String id = team.get("id").or(GameFields.team(game, side).get("id")).textOr("");
      if (team.isObject()) {
        Json own = reader.withoutPlayers(team, id);
        if (reader.hasTotals(own) && id.isEmpty()) {
          onOddItem.accept("the " + side + " team has no id", own);
        } else if (reader.hasTotals(own)) {
          reader.lines.add(new Line("team", id, id, own));
        }
      } else if (team.hasValue()) {
        onOddItem.accept("the " + side + " team is not an object", team);
      }
    }
    return reader.lines;
  }

  /** Totals of one team or player. */
  record Line(String type, String id, String teamId, Json row) {
    /** What of a page's line the filters let through. */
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
              GameFields.where(row.get(group), (name, block) -> filters.allowsStrength(name));
          kept = kept.with(group, blocks);
        }
      }
      return List.of(rows.row(kept, type, id));
    }

    private List<Change> pushedChanges(SportradarSport sport, Json metadata, GameRowFactory rows) {
      return switch (sport) {
        case BASEBALL -> {
          Map<String, Json> parts = byCategory(row);
          if (parts.isEmpty()) {
            parts.put(GameRowFactory.id("category", metadata.get("stats_category")), row);
          }
          yield parts.entrySet().stream()
              .map(part -> rows.row(part.getValue(), type, id, part.getKey()))
              .toList();
        }
        case HOCKEY -> {
          Json named = underStrength(row, metadata.get("strength").textOr(""));
          yield List.of(rows.change(Change.Kind.MERGE, named, type, id));
        }
        case FOOTBALL -> List.of(rows.change(Change.Kind.MERGE, row, type, id));
        case BASKETBALL, GOLF -> List.of(rows.row(row, type, id));
      };
    }
  }

  /** What stands beside the player or the team is theirs: football has every total there. */
  private void addPushed(Json payload, Json metadata) {
    Json player = payload.get("player");
    Json team = payload.get("team");
    if (player.isObject()) {
      boolean teamHasTotals = team.fields().values().stream().anyMatch(Json::isObject);
      Json beside = teamHasTotals ? payload.without("team") : payload;
      addPushedPlayer(GameFields.withDefaults(player, beside.without("player")), metadata);
      if (teamHasTotals) {
        addPushedTeam(team, metadata);
      }
      return;
    }
    Json beside = payload.without("player").without("team");
    boolean ofPlayer = !PushFilters.bare(metadata.get("player").textOr("")).isEmpty();
    boolean football = sport == SportradarSport.FOOTBALL;
    if (football && beside.fields().values().stream().anyMatch(one -> one.get("id").hasValue())) {
      // The totals may be those of a player under a name that we do not know.
      return;
    }
    boolean bare = football && beside.fields().values().stream().anyMatch(Json::isObject);
    if (bare && ofPlayer) {
      addPushedPlayer(beside.with("team", team), metadata);
    } else if (team.isObject()) {
      addPushedTeam(GameFields.withDefaults(team, beside), metadata);
    } else if (bare && metadata.get("team").hasValue()) {
      addPushedTeam(beside, metadata);
    }
  }

  private void addPushedPlayer(Json player, Json metadata) {
    String id = GameRowFactory.id("player", player.get("id"), metadata.get("player"));
    lines.add(new Line("player", id, "", player));
  }

  private void addPushedTeam(Json team, Json metadata) {
    String id = GameRowFactory.id("team", team.get("id"), metadata.get("team"));
    lines.add(new Line("team", id, id, withoutPlayers(team, id)));
  }

  /**
   * Gives the team's players their lines, and returns all else. Real rosters list people who have
   * no id or no totals. They can have no row, and so stay in the team's.
   */
  private Json withoutPlayers(Json team, String teamId) {
    if (sport == SportradarSport.FOOTBALL) {
      return regroup(team, List.of(), teamId);
    }
    List<Json> rowless = new ArrayList<>();
    List<Json> players = players(team);
    for (Json player : players) {
      String id = GameRowFactory.idOf(player);
      if (id.isEmpty() || !hasTotals(player)) {
        rowless.add(player);
      } else {
        lines.add(new Line("player", id, teamId, player));
      }
    }
    return withPlayers(team, rowless);
  }

  /**
   * Football's page lists players under categories, and Push lists categories under a player. This
   * makes a line of each player's entry, and returns what is left, the team's totals.
   */
  private Json regroup(Json node, List<String> path, String teamId) {
    List<Json> rowless = new ArrayList<>();
    for (Json entry : players(node)) {
      String id = GameRowFactory.idOf(entry);
      if (id.isEmpty()) {
        rowless.add(entry);
      } else {
        Json identity = GameFields.where(entry, (name, value) -> IDENTITY.contains(name));
        Json totals = GameFields.where(entry, (name, value) -> !IDENTITY.contains(name));
        lines.add(new Line("player", id, teamId, identity.merge(nested(path, totals))));
      }
    }
    Json rest = withPlayers(node, rowless);
    for (Map.Entry<String, Json> field : node.fields().entrySet()) {
      Json category = field.getValue();
      if (category.isObject()) {
        List<String> deeper = Stream.concat(path.stream(), Stream.of(field.getKey())).toList();
        Json left = regroup(category, deeper, teamId);
        boolean onlyPlayers = left.fields().isEmpty() && category.get("players").isArray();
        rest = rest.with(field.getKey(), onlyPlayers ? Json.MISSING : left);
      }
    }
    return path.isEmpty() ? rest : withTotalsLifted(rest);
  }

  /** One person without an id is usual. A whole list of them has its ids somewhere else. */
  private List<Json> players(Json parent) {
    List<Json> players = GameFields.objects(parent, "players", onOddItem);
    if (players.size() > 1
        && players.stream().allMatch(one -> hasTotals(one) && GameRowFactory.idOf(one).isEmpty())) {
      onOddItem.accept("no player in a list has an id", parent.get("players"));
    }
    return players;
  }

  private boolean hasTotals(Json row) {
    return switch (sport) {
      case FOOTBALL -> true;
      case BASEBALL -> !byCategory(row).isEmpty();
      default ->
          STRENGTH_GROUPS.stream()
              .map(row::get)
              .anyMatch(totals -> totals.isObject() || Salvage.isMarked(totals.toString()));
    };
  }

  private static Json withPlayers(Json parent, List<Json> players) {
    return parent.with("players", players.isEmpty() ? Json.MISSING : Json.array(players));
  }

  /** Puts a category's {@code totals} where Push has them, unless that would cover other fields. */
  private static Json withTotalsLifted(Json category) {
    Json totals = category.get("totals");
    boolean fits =
        totals.isObject()
            && totals.fields().keySet().stream().allMatch(name -> category.get(name).isMissing());
    return fits ? totals.merge(category.without("totals")) : category;
  }

  /** Each part leaves out the other categories, and keeps whatever else the row has. */
  private static Map<String, Json> byCategory(Json row) {
    Map<String, Json> parts = new LinkedHashMap<>();
    Json totals = row.get("statistics");
    for (String category : BASEBALL_CATEGORIES) {
      if (totals.get(category).isObject()) {
        Json own =
            GameFields.where(
                totals,
                (name, value) -> name.equals(category) || !BASEBALL_CATEGORIES.contains(name));
        parts.put(category, row.with("statistics", own));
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
        named = named.with(group, nested(List.of(PushFilters.blockOf(strength)), totals));
      }
    }
    return named;
  }

  private static Json nested(List<String> path, Json value) {
    return path.isEmpty()
        ? value
        : Json.EMPTY_OBJECT.with(path.get(0), nested(path.subList(1, path.size()), value));
  }
}
