package io.linekeeper.simulator.sportradar;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.linekeeper.simulator.Json;
import io.linekeeper.simulator.WrongStamps;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.LongUnaryOperator;

/** One game's {@code events}: new plays, and the corrections, repeats and deletes that follow. */
final class Plays {
  private static final String CHANNEL = "events";
  private static final List<String> VERSION_FIELDS =
      List.of("deleted", "updated", "updated_at", "created_at");
  private static final int RECENT_PLAYS = 8;

  private final Map<String, Integer> pointsBySide = new HashMap<>();
  private final Map<String, Long> deletedAtMs = new LinkedHashMap<>();
  private final List<String> correctableKeys = new ArrayList<>();
  private final Game game;
  private final Feeds feeds;
  private final Random random;
  private int count;
  private int corrections;

  Plays(Game game, Feeds feeds, Random random) {
    this.game = game;
    this.feeds = feeds;
    this.random = random;
  }

  /**
   * An event's version in whole seconds' worth of milliseconds; the least of all if it has none.
   */
  static long versionMs(JsonNode event) {
    String field = VERSION_FIELDS.stream().filter(event::hasNonNull).findFirst().orElse("");
    try {
      return OffsetDateTime.parse(event.path(field).asText()).toInstant().toEpochMilli();
    } catch (DateTimeParseException e) {
      return Long.MIN_VALUE;
    }
  }

  int count() {
    return count;
  }

  boolean areOver() {
    return count >= PlayShapes.PLAYS_PER_GAME;
  }

  int points(Game.Team team) {
    return pointsBySide.getOrDefault(team.side(), 0);
  }

  /** Adds the next play and returns its key. */
  String add(long nowMs) {
    Game.Team team = Invent.pick(game.teams, random);
    int points =
        switch (game.league().sport) {
          case BASKETBALL -> random.nextInt(10) < 7 ? 2 : 0;
          case FOOTBALL -> random.nextInt(40) == 0 ? 7 : 0;
          default -> random.nextInt(35) == 0 ? 1 : 0;
        };
    pointsBySide.merge(team.side(), points, Integer::sum);
    ObjectNode play = PlayShapes.play(game, count++, team, points, nowMs);
    // A play that was entered late takes its place below the game's highest sequence.
    long sequence = nowMs + count - (random.nextInt(12) == 0 ? 20_000 : 0);
    if (game.league().sport == Sport.FOOTBALL) {
      play.set("sequence", DecimalNode.valueOf(BigDecimal.valueOf(sequence).setScale(1)));
    } else {
      play.put("sequence", sequence);
    }
    String key = game.id() + ":" + play.path("id").asText();
    if (!PlayByPlay.isPushOnly(play)) {
      play.put("description", team.name() + (points > 0 ? " score" : " play on"));
      correctableKeys.add(key);
    }
    feeds.put(game, CHANNEL, key, play, nowMs);
    return key;
  }

  void change(long nowMs) {
    int draw = random.nextInt(100);
    boolean playing = game.is("inprogress") && !areOver();
    if (playing && (draw < 38 || correctableKeys.isEmpty())) {
      add(nowMs);
    } else if (!correctableKeys.isEmpty()) {
      String key = recentKey();
      ObjectNode play = feeds.table(CHANNEL).require(key);
      if (draw < 60) {
        feeds.put(game, CHANNEL, key, versioned(corrected(play), nowMs, 0), nowMs);
      } else if (draw < 82) {
        feeds.put(game, CHANNEL, key, corrected(play), nowMs);
      } else if (draw < 87) {
        feeds.put(game, CHANNEL, key, corrected(play), nowMs);
        feeds.put(game, CHANNEL, key, play, nowMs);
      } else if (draw < 92 && playing && !play.path("type").asText().equals("atbat")) {
        delete(key, nowMs);
      } else {
        feeds.send(game, CHANNEL, key, play, "update", nowMs);
      }
    }
  }

  /** Gives the play a strictly newer version, and then these fields. */
  void update(String key, ObjectNode fields, long nowMs) {
    ObjectNode play = versioned(feeds.table(CHANNEL).require(key).deepCopy(), nowMs, 1_000);
    feeds.put(game, CHANNEL, key, play.setAll(fields), nowMs);
  }

  void sendOlderVersion(long nowMs) {
    if (!correctableKeys.isEmpty()) {
      String key = recentKey();
      ObjectNode older = feeds.table(CHANNEL).require(key);
      ObjectNode newer = versioned(corrected(older), nowMs, 1_000);
      feeds.put(game, CHANNEL, key, newer, nowMs);
      // One that was stamped years ahead is not the older by its version.
      if (versionMs(older) < versionMs(newer)) {
        feeds.send(game, CHANNEL, key, older, "update", nowMs);
      }
    }
  }

  /** Corrects a recent play, under the time that {@code stamp} makes of its present version. */
  void correctStamped(LongUnaryOperator stamp, long nowMs) {
    if (!correctableKeys.isEmpty()) {
      String key = recentKey();
      ObjectNode play = corrected(feeds.table(CHANNEL).require(key));
      long heldMs = versionMs(play) == Long.MIN_VALUE ? nowMs : versionMs(play);
      feeds.put(game, CHANNEL, key, stamped(play, stamp.applyAsLong(heldMs)), nowMs);
    }
  }

  /** The notice has no version but {@code deleted}, and sometimes comes twice. */
  void delete(String key, long nowMs) {
    ObjectNode play = feeds.table(CHANNEL).require(key);
    ObjectNode notice = Json.object().put("id", play.path("id").asText());
    if (game.league().sport == Sport.BASKETBALL) {
      notice.setAll(play.deepCopy().retain("event_type", "clock", "home_points", "away_points"));
      notice.put(
          "deleted", Invent.timestamp(Math.max(nowMs, versionMs(play))).replace("+00:00", "Z"));
    }
    correctableKeys.remove(key);
    deletedAtMs.put(play.path("id").asText(), nowMs);
    feeds.table(CHANNEL).remove(key, nowMs);
    for (int copies = random.nextInt(3) == 0 ? 2 : 1; copies > 0; copies--) {
      feeds.send(game, CHANNEL, key, notice, "delete", nowMs);
    }
  }

  /** In football and baseball a deleted play just vanishes; elsewhere it is listed. */
  ObjectNode playByPlay(long atMs) {
    Sport sport = game.league().sport;
    boolean listed = sport == Sport.BASKETBALL || sport == Sport.HOCKEY;
    List<String> deletedIds =
        deletedAtMs.entrySet().stream()
            .filter(deleted -> listed && deleted.getValue() <= atMs)
            .map(Map.Entry::getKey)
            .toList();
    List<JsonNode> events = Feeds.rowsUnder(feeds.table(CHANNEL), game.id(), atMs);
    return PlayByPlay.of(sport, game.header(atMs), events, deletedIds, Comparison::respellForRest);
  }

  private String recentKey() {
    int size = correctableKeys.size();
    return correctableKeys.get(size - 1 - random.nextInt(Math.min(size, RECENT_PLAYS)));
  }

  /** A correction can drop a field as well as add one: each version is the whole play. */
  private ObjectNode corrected(ObjectNode play) {
    ObjectNode copy = play.deepCopy();
    String player = Invent.pick(Invent.pick(game.teams, random).players(), random).name();
    copy.put("description", "Credited to " + player + " (edit " + ++corrections + ")");
    if (copy.remove("qualifiers") == null) {
      copy.putArray("qualifiers").addObject().put("qualifier", "reviewed");
    }
    return copy;
  }

  /** A version that was stamped years ahead is not built on. */
  private static ObjectNode versioned(ObjectNode play, long nowMs, long atLeastLaterMs) {
    boolean ahead = versionMs(play) > nowMs + WrongStamps.AHEAD_MS / 2;
    return stamped(play, ahead ? nowMs : Math.max(nowMs, versionMs(play) + atLeastLaterMs));
  }

  private static ObjectNode stamped(ObjectNode play, long atMs) {
    return play.put(play.has("updated") ? "updated" : "updated_at", Invent.timestamp(atMs));
  }
}
