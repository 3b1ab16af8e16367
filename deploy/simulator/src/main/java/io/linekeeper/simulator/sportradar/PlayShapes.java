package io.linekeeper.simulator.sportradar;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.linekeeper.simulator.Json;
import java.util.List;
import java.util.Locale;
import java.util.UUID;

/** The fields that each sport gives a play, which follow from its place in the game. */
final class PlayShapes {
  /** The events of one half inning, in order. */
  private static final List<String> HALF_INNING =
      List.of(
          "half_start",
          "atbat",
          "pitch",
          "pitch",
          "lineup",
          "atbat",
          "pitch",
          "steal",
          "pitch",
          "atbat",
          "pitch",
          "warmup",
          "pitch",
          "pitch");

  static final int PLAYS_PER_GAME = 18 * HALF_INNING.size();

  private static final int PLAYS_PER_DRIVE = 6;

  private PlayShapes() {}

  /** The play at this index, with an id that its game and index determine. */
  static ObjectNode play(Game game, int index, Game.Team team, int points, long nowMs) {
    ObjectNode play = Json.object().put("id", idOf(game, "play", index));
    String now = Invent.timestamp(nowMs);
    Sport sport = game.league().sport;
    if (sport == Sport.BASEBALL) {
      return baseball(play, game, index, now);
    }
    play.put("clock", clock(sport, index))
        .put("wall_clock", now)
        .set("period", period(game, index));
    game.teams.forEach(side -> play.put(side.side() + "_points", game.plays.points(side)));
    if (sport == Sport.FOOTBALL) {
      return football(play.put("created_at", now).put("updated_at", now), game, index);
    }
    play.put("updated", now).set("attribution", team.json());
    play.put("clock_decimal", clock(sport, index));
    if (points > 0) {
      Game.Player scorer = team.players().get(index % team.players().size());
      ObjectNode shot = play.putArray("statistics").addObject();
      shot.put("type", sport == Sport.HOCKEY ? "shot" : "fieldgoal").set("team", team.json());
      shot.putObject("player").put("id", scorer.id()).put("full_name", scorer.name());
    }
    if (sport == Sport.HOCKEY) {
      play.put("strength", index % 5 == 0 ? "powerplay" : "even").put("official", true);
      play.put("zone", index % 3 == 0 ? "neutral" : "offensive");
      return play.put("event_type", points > 0 ? "goal" : "shotsaved");
    }
    play.put("number", index + 1).put("created", now);
    return play.put("event_type", points > 0 ? "twopointmade" : "rebound");
  }

  static ObjectNode period(Game game, int index) {
    Sport sport = game.league().sport;
    int number = 1 + index / playsPerPeriod(sport);
    ObjectNode period = Json.object().put("id", idOf(game, "period", number));
    period.put("number", number).put("sequence", number);
    return sport == Sport.FOOTBALL
        ? period
        : period.put("type", sport == Sport.HOCKEY ? "period" : "quarter");
  }

  static String clock(Sport sport, int index) {
    int plays = playsPerPeriod(sport);
    int seconds = 720 * (plays - index % plays) / plays;
    return String.format(Locale.ROOT, "%d:%02d", seconds / 60, seconds % 60);
  }

  static int inning(int index) {
    return 1 + index / (2 * HALF_INNING.size());
  }

  private static int playsPerPeriod(Sport sport) {
    return PLAYS_PER_GAME / (sport == Sport.HOCKEY ? 3 : 4);
  }

  /** A timeout stands outside any drive, and a drive ends with its period. */
  private static ObjectNode football(ObjectNode play, Game game, int index) {
    if (index % PLAYS_PER_DRIVE == PLAYS_PER_DRIVE - 1) {
      return play.put("type", "event").put("event_type", "timeout");
    }
    int drive = index / PLAYS_PER_DRIVE + play.at("/period/number").asInt();
    play.putObject("drive").put("id", idOf(game, "drive", drive)).put("sequence", drive);
    play.put("type", "play").put("official", true);
    return play.put("play_type", index % 2 == 0 ? "rush" : "pass");
  }

  private static ObjectNode baseball(ObjectNode play, Game game, int index, String now) {
    int place = index % HALF_INNING.size();
    String type = HALF_INNING.get(place);
    play.put("type", type).put("sequence_number", index + 1).put("inning", inning(index));
    play.put("inning_half", index / HALF_INNING.size() % 2 == 0 ? "T" : "B");
    if (!type.equals("half_start")) {
      play.put("status", "official").put("created_at", now);
    }
    if (List.of("pitch", "steal", "warmup").contains(type)) {
      int atBat = index - place + HALF_INNING.subList(0, place).lastIndexOf("atbat");
      play.put("atbat_id", idOf(game, "play", atBat));
    }
    if (type.equals("pitch") || type.equals("steal")) {
      play.put("updated_at", now).putObject("count").put("balls", place % 4).put("outs", place / 5);
      play.putObject("wall_clock").put("start_time", now).put("end_time", now);
    }
    return play;
  }

  private static String idOf(Game game, String kind, int number) {
    return UUID.nameUUIDFromBytes((game.id() + kind + number).getBytes(UTF_8)).toString();
  }
}
