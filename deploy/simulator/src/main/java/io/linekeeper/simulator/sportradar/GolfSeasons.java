package io.linekeeper.simulator.sportradar;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.linekeeper.simulator.Json;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Files tournaments under their season, each beside a match-play event, which has no rows. */
final class GolfSeasons {
  private static final String MATCH_PLAY = "match-play-";

  private GolfSeasons() {}

  /** A season is named for the year in which it ends, and begins in the October before. */
  static boolean isIn(int season, JsonNode tournament) {
    JsonNode start = tournament.path("start_date");
    return start.isTextual() && LocalDate.parse(start.asText()).plusMonths(3).getYear() == season;
  }

  static ObjectNode schedule(int season, List<ObjectNode> tournaments) {
    ObjectNode page = Json.object();
    page.putObject("tour").put("alias", "pga");
    page.putObject("season").put("year", season);
    ArrayNode listed = page.putArray("tournaments");
    tournaments.stream()
        .filter(tournament -> isIn(season, tournament))
        .forEach(tournament -> listed.add(tournament).add(matchPlayBeside(tournament)));
    return page;
  }

  /** A page of the match-play event beside this tournament; null for any other id or name. */
  static @Nullable JsonNode matchPlayPage(ObjectNode tournament, String id, String name) {
    ObjectNode page = matchPlayBeside(tournament);
    ObjectNode round = Json.object().put("number", 1).put("status", "inprogress");
    if (!page.path("id").asText().equals(id)) {
      return null;
    }
    return switch (name) {
      case "leaderboard" -> page.set("rounds", Json.array(List.of(round)));
      case "rounds/1/scores" -> page.set("round", round.set("matches", page.arrayNode()));
      default -> null;
    };
  }

  private static ObjectNode matchPlayBeside(ObjectNode tournament) {
    return tournament
        .deepCopy()
        .put("id", MATCH_PLAY + tournament.path("id").asText())
        .put("name", "Lowfield Match Play")
        .put("event_type", "match");
  }
}
