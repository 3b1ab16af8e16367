package io.linekeeper.simulator.sportradar;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.linekeeper.simulator.Json;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** A golf tournament with two rounds in play at once. Every tour serves the same one. */
final class Tournament implements Contest {
  private static final int ROUNDS = 2;
  private static final int HOLES = 18;
  private static final int PAR = 4;

  private final List<String> playerIds = new ArrayList<>();
  private final String id;
  private final LocalDate firstDay;
  private final Feeds feeds;
  private final Random random;

  Tournament(Feeds feeds, Random random, long nowMs) {
    this.id = Invent.id(random);
    this.firstDay =
        LocalDate.ofInstant(Instant.ofEpochMilli(nowMs).minus(Duration.ofDays(1)), ZoneOffset.UTC);
    this.feeds = feeds;
    this.random = random;
  }

  @Override
  public String id() {
    return id;
  }

  @Override
  public League league() {
    return League.GOLF;
  }

  /** Adds a player with an empty card for each round, and returns the first card's key. */
  String enter(long nowMs) {
    String playerId = Invent.id(random);
    playerIds.add(playerId);
    ObjectNode card = Json.object().put("id", playerId).put("name", Invent.name(random));
    card.put("starting_hole", 1).putArray("scores");
    for (int round = 1; round <= ROUNDS; round++) {
      feeds.put(this, "scorecards", cardKey(round, playerId), card, nowMs);
    }
    rank(nowMs);
    return cardKey(1, playerId);
  }

  @Override
  public ObjectNode header(long atMs) {
    return Json.object()
        .put("id", id)
        .put("name", "Highmoor Open")
        .put("event_type", "stroke")
        .put("coverage", "full")
        .put("status", "inprogress")
        .put("start_date", firstDay.toString())
        .put("end_date", firstDay.plusDays(3).toString());
  }

  @Override
  public @Nullable JsonNode resource(String name, long atMs) {
    ObjectNode body = header(atMs);
    for (int number = 1; number <= ROUNDS; number++) {
      ObjectNode round = Json.object().put("number", number).put("status", "inprogress");
      if (name.matches("rounds/0?" + number + "/scores")) {
        List<JsonNode> cards =
            Feeds.rowsUnder(feeds.table("scorecards"), cardKey(number, ""), atMs);
        return header(atMs).set("round", round.set("players", Json.array(cards)));
      }
      body.withArrayProperty("rounds").add(round);
    }
    ObjectNode board = feeds.table("leaderboards").getAt(id, atMs);
    return board != null && name.equals("leaderboard")
        ? body.set("leaderboard", board.get("leaderboard"))
        : null;
  }

  /** A hole is played, or on a full card corrected; both feeds tell of it. */
  @Override
  public void change(String channel, long nowMs) {
    String key = cardKey(1 + random.nextInt(ROUNDS), Invent.pick(playerIds, random));
    ObjectNode card = feeds.table("scorecards").require(key).deepCopy();
    ArrayNode scores = card.withArrayProperty("scores");
    ObjectNode hole =
        scores.size() < HOLES
            ? scores.addObject().put("number", scores.size()).put("par", PAR)
            : (ObjectNode) scores.get(random.nextInt(HOLES));
    hole.put("strokes", PAR - 1 + random.nextInt(3));
    feeds.put(this, "scorecards", key, card, nowMs);
    rank(nowMs);
  }

  private void rank(long nowMs) {
    List<ObjectNode> entries = new ArrayList<>();
    for (String playerId : playerIds) {
      ObjectNode entry = Json.object().put("id", playerId);
      int strokes = 0;
      int holes = 0;
      for (int round = 1; round <= ROUNDS; round++) {
        ObjectNode card = feeds.table("scorecards").require(cardKey(round, playerId));
        entry.set("name", card.get("name"));
        for (JsonNode hole : card.path("scores")) {
          strokes += hole.path("strokes").asInt();
          holes++;
        }
      }
      entries.add(entry.put("strokes", strokes).put("score", strokes - PAR * holes));
    }
    entries.sort(Comparator.comparingInt(entry -> entry.path("score").asInt()));
    for (int i = 0; i < entries.size(); i++) {
      entries.get(i).put("position", i + 1);
    }
    ObjectNode payload = Json.object().set("tournament", header(nowMs));
    feeds.put(this, "leaderboards", id, payload.set("leaderboard", Json.array(entries)), nowMs);
  }

  private String cardKey(int round, String playerId) {
    return id + ":" + round + ":" + playerId;
  }
}
