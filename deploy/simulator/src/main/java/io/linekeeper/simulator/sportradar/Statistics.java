package io.linekeeper.simulator.sportradar;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.linekeeper.simulator.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** One game's {@code statistics}: running totals for each team and player. */
final class Statistics {
  private static final String CHANNEL = "statistics";

  /** Whose totals a key holds. */
  private record Subject(String key, Game.Team team, boolean isTeam) {}

  private final List<Subject> subjects = new ArrayList<>();
  private final Game game;
  private final Feeds feeds;
  private final Random random;

  Statistics(Game game, Feeds feeds, Random random) {
    this.game = game;
    this.feeds = feeds;
    this.random = random;
  }

  void open(long nowMs) {
    for (Game.Team team : game.teams) {
      open(team, "team", team.json(), nowMs);
      for (Game.Player player : team.players()) {
        ObjectNode identity = Json.object().put("id", player.id());
        String nameField = game.league().sport == Sport.FOOTBALL ? "name" : "full_name";
        open(team, "player", identity.put(nameField, player.name()), nowMs);
      }
    }
  }

  void change(long nowMs) {
    String key = Invent.pick(subjects, random).key();
    ObjectNode row = feeds.table(CHANNEL).require(key).deepCopy();
    raise(row);
    feeds.put(game, CHANNEL, key, row, nowMs);
  }

  /** Adds the totals of that time to a REST body that so far holds the game's header. */
  void addTo(ObjectNode body, long atMs) {
    Map<String, ObjectNode> players = new LinkedHashMap<>();
    for (Subject subject : subjects) {
      ObjectNode row = feeds.table(CHANNEL).getAt(subject.key(), atMs);
      if (row == null) {
        continue;
      }
      if (game.league().sport == Sport.FOOTBALL) {
        addByCategory(body.withObjectProperty("statistics"), subject, row);
        continue;
      }
      ObjectNode side = body.withObjectProperty(subject.team().side());
      ObjectNode holder =
          subject.isTeam()
              ? side
              : players.computeIfAbsent(
                  row.path("id").asText(), id -> side.withArrayProperty("players").addObject());
      holder.setAll(row.deepCopy().<ObjectNode>without("statistics"));
      holder.withObjectProperty("statistics").setAll((ObjectNode) row.get("statistics"));
    }
    if (!players.isEmpty()) {
      game.teams.forEach(team -> addRestOnly(body.withObjectProperty(team.side()), team));
    }
  }

  /** A page says more of a team than Push does, and the NHL's lists people who have no id. */
  private void addRestOnly(ObjectNode side, Game.Team team) {
    if (game.league().sport == Sport.BASEBALL) {
      team.players()
          .forEach(one -> side.withArrayProperty("roster").addObject().put("id", one.id()));
    } else {
      side.putArray("scoring")
          .addObject()
          .put("number", 1)
          .put("points", side.path("points").asInt());
    }
    if (game.league().sport == Sport.HOCKEY) {
      ObjectNode scratched = side.withArrayProperty("players").addObject();
      scratched.put("full_name", "Noor Vale").put("scratched", true);
      scratched.withObject("/statistics/total").put("shots", 0).put("hits", 0);
    }
  }

  /** Football's REST groups by category first, so that a player appears once in each. */
  private static void addByCategory(ObjectNode statistics, Subject subject, ObjectNode row) {
    ObjectNode side = statistics.withObjectProperty(subject.team().side());
    side.setAll(subject.team().json());
    for (Map.Entry<String, JsonNode> field : row.properties()) {
      if (field.getValue() instanceof ObjectNode totals) {
        ObjectNode category = side.withObjectProperty(field.getKey());
        if (subject.isTeam()) {
          category.set("totals", totals);
        } else {
          category
              .withArrayProperty("players")
              .add(row.deepCopy().retain("id", "name").<ObjectNode>setAll(totals));
        }
      }
    }
  }

  private void open(Game.Team team, String kind, ObjectNode identity, long nowMs) {
    Sport sport = game.league().sport;
    // Baseball sends one category at a time, so each has a key of its own.
    for (String category : sport == Sport.BASEBALL ? List.of("hitting", "fielding") : List.of("")) {
      ObjectNode row = identity.deepCopy();
      switch (sport) {
        case FOOTBALL -> {
          row.putObject("rushing").put("attempts", 0).put("yards", 0);
          row.putObject("receiving").put("receptions", 0).put("yards", 0);
        }
        case BASEBALL ->
            row.withObject("/statistics/" + category + "/overall")
                .put(category.equals("hitting") ? "ab" : "po", 0);
        case HOCKEY -> {
          row.withObject("/statistics/total").put("shots", 0).put("hits", 0);
          row.withObject("/statistics/evenstrength").put("shots", 0);
        }
        default -> row.putObject("statistics").put("points", 0).put("rebounds", 0);
      }
      String suffix = category.isEmpty() ? "" : ":" + category;
      String key = game.id() + ":" + kind + ":" + identity.path("id").asText() + suffix;
      subjects.add(new Subject(key, team, kind.equals("team")));
      feeds.put(game, CHANNEL, key, row, nowMs);
    }
  }

  private void raise(ObjectNode totals) {
    for (Map.Entry<String, JsonNode> field : totals.properties()) {
      if (field.getValue() instanceof ObjectNode nested) {
        raise(nested);
      } else if (field.getValue().isInt()) {
        totals.put(field.getKey(), field.getValue().asInt() + 1 + random.nextInt(2));
      }
    }
  }
}
