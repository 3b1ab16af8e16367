package io.linekeeper.simulator.sportradar;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.linekeeper.simulator.Json;
import io.linekeeper.simulator.Slate;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One game of a team sport, from its place on the schedule to its close. */
final class Game implements Contest {
  record Player(String id, String name) {}

  /** One of the two sides; {@code side} is {@code home} or {@code away}. */
  record Team(String side, String id, String market, String name, List<Player> players) {
    static Team invent(String side, String fullName, Random random) {
      int space = fullName.lastIndexOf(' ');
      List<Player> players =
          List.of(
              new Player(Invent.id(random), Invent.name(random)),
              new Player(Invent.id(random), Invent.name(random)));
      String market = fullName.substring(0, Math.max(0, space));
      return new Team(side, Invent.id(random), market, fullName.substring(space + 1), players);
    }

    ObjectNode json() {
      return Json.object().put("id", id).put("market", market).put("name", name);
    }
  }

  /** A schedule's day is the league's own: an evening game is on the day before its UTC date. */
  private static final ZoneId LEAGUE_ZONE = ZoneId.of("America/New_York");

  final List<Team> teams;
  final long scheduledMs;
  final Plays plays;
  final Scoreboard scoreboard;

  private final String id;
  private final League league;
  private final Feeds feeds;
  private final Statistics statistics;
  private final NavigableMap<Long, String> statusSinceMs = new TreeMap<>();

  Game(League league, Slate.Game match, long scheduledMs, Feeds feeds, Random random) {
    this.id = Invent.id(random);
    this.league = league;
    this.scheduledMs = scheduledMs;
    this.feeds = feeds;
    this.teams =
        List.of(
            Team.invent("home", match.home(), random), Team.invent("away", match.away(), random));
    this.plays = new Plays(this, feeds, random);
    this.scoreboard = new Scoreboard(this, feeds, random);
    this.statistics = new Statistics(this, feeds, random);
  }

  @Override
  public String id() {
    return id;
  }

  @Override
  public League league() {
    return league;
  }

  void announce(long nowMs) {
    become("scheduled", nowMs);
    scoreboard.announce(nowMs);
  }

  void start(long nowMs) {
    become("inprogress", nowMs);
    statistics.open(nowMs);
  }

  /** No message says so: only the schedule does. */
  void finish(long nowMs) {
    become("closed", nowMs);
  }

  boolean is(String status) {
    return status.equals(statusAt(Long.MAX_VALUE));
  }

  boolean isListed(@Nullable LocalDate day, long atMs) {
    LocalDate own = LocalDate.ofInstant(Instant.ofEpochMilli(scheduledMs), LEAGUE_ZONE);
    return statusSinceMs.floorKey(atMs) != null && (day == null || day.equals(own));
  }

  @Override
  public ObjectNode header(long atMs) {
    ObjectNode header = Json.object().put("id", id).put("status", statusAt(atMs));
    header.put("coverage", "full").put("scheduled", Invent.timestamp(scheduledMs));
    ObjectNode sides = league.sport == Sport.FOOTBALL ? header.putObject("summary") : header;
    if (league.sport == Sport.BASEBALL) {
      teams.forEach(team -> header.put(team.side() + "_team", team.id()));
    }
    String unit = league.sport == Sport.BASEBALL ? "runs" : "points";
    teams.forEach(team -> sides.set(team.side(), team.json().put(unit, plays.points(team))));
    return header;
  }

  /** A schedule names the teams in one way for every sport, and gives them no score. */
  @Override
  public ObjectNode listing(long atMs) {
    ObjectNode entry = header(atMs).without("summary");
    teams.forEach(
        team -> entry.putObject(team.side()).put("id", team.id()).put("name", team.name()));
    return entry;
  }

  @Override
  public @Nullable JsonNode resource(String name, long atMs) {
    boolean baseball = league.sport == Sport.BASEBALL;
    if (name.equals("pbp")) {
      return plays.playByPlay(atMs);
    }
    ObjectNode body = header(atMs);
    if (name.equals(league.sport == Sport.FOOTBALL ? "statistics" : "summary")) {
      statistics.addTo(body, atMs);
    } else if (!baseball || !name.equals("boxscore")) {
      return null;
    }
    if (!baseball) {
      return body;
    }
    scoreboard.addTo(body, atMs);
    return Json.object().set("game", body);
  }

  @Override
  public void change(String channel, long nowMs) {
    switch (channel) {
      case "events" -> plays.change(nowMs);
      case "statistics" -> statistics.change(nowMs);
      default -> scoreboard.change(channel, nowMs);
    }
  }

  private String statusAt(long atMs) {
    Map.Entry<Long, String> status = statusSinceMs.floorEntry(atMs);
    return status == null ? "scheduled" : status.getValue();
  }

  private void become(String status, long nowMs) {
    statusSinceMs.put(feeds.effectiveAtMs(nowMs), status);
  }
}
