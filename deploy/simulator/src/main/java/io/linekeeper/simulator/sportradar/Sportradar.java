package io.linekeeper.simulator.sportradar;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.linekeeper.simulator.Fault;
import io.linekeeper.simulator.SimulatorOptions;
import io.linekeeper.simulator.Slate;
import io.linekeeper.simulator.TransportFault;
import io.linekeeper.simulator.WrongStamps;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Sportradar with invented games. REST trails Push by {@code restLagMs}. The league named at
 * construction plays from the start; any other joins the true tables when a client asks for it.
 */
public final class Sportradar extends SportradarApi {
  private static final long SEEDED_AGO_MS = 60_000;
  private static final int SEEDED_PLAYS = 4;
  private static final long LONGEST_GAME_MS = Duration.ofHours(6).toMillis();

  /** Finished games stay true for good, so past this many a game is drawn out with corrections. */
  private static final int MAX_FINISHED_GAMES = 30;

  private final Map<String, Contest> contests = new LinkedHashMap<>();
  private final List<League> leagues = new ArrayList<>();
  private final Feeds feeds = new Feeds(this::truth, this::push);

  /** Real entries come 20 minutes late, on a page that is cached for 15. */
  private long changeLogLagMs = Duration.ofMinutes(35).toMillis();

  /** Starts with the NBA. */
  public Sportradar(SimulatorOptions options, long nowMs) {
    this(options, League.NBA, nowMs);
  }

  public Sportradar(SimulatorOptions options, League league, long nowMs) {
    super(options, nowMs);
    prepare(league, nowMs);
  }

  /** One league's part of a true table, for when several play. */
  public Map<String, JsonNode> table(League league, String channel) {
    Map<String, JsonNode> rows = table(channel);
    rows.keySet().removeIf(key -> contestOf(key).league() != league);
    return rows;
  }

  /** Schedules a game for now, starts it and returns its id. */
  public String startGame(League league, long nowMs) {
    if (league == League.GOLF) {
      throw new IllegalArgumentException("Golf has one tournament, and no games");
    }
    prepare(league, nowMs);
    Game game = announce(league, Invent.pick(slate.games(), random), nowMs, nowMs);
    game.start(nowMs);
    return game.id();
  }

  /** Adds a play to the game and returns its key. */
  public String addPlay(String gameId, long nowMs) {
    return gameOf(gameId).plays.add(nowMs);
  }

  public boolean isInPlay(League league, String gameId) {
    return games(league, "inprogress").stream().anyMatch(game -> game.id().equals(gameId));
  }

  public void finishGame(String gameId, long nowMs) {
    gameOf(gameId).finish(nowMs);
  }

  /** Sets how far the daily change log trails. The default is 35 minutes. */
  public void delayChangeLog(long lagMs) {
    changeLogLagMs = lagMs;
  }

  @Override
  public void step(long nowMs) {
    League league = Invent.pick(leagues, random);
    keepSchedule(league, nowMs);
    String channel = random.nextInt(3) > 0 ? "events" : Invent.pick(league.channels(), random);
    List<Game> finished = games(league, "closed");
    if (league == League.GOLF) {
      tournament().change(channel, nowMs);
    } else if (!finished.isEmpty() && random.nextInt(30) == 0) {
      Invent.pick(finished, random).change("events", nowMs);
    } else {
      gameInPlay(league, nowMs).change(channel, nowMs);
    }
  }

  /** Where a game has a fixed set of keys, a new row takes a new game. */
  @Override
  public String create(String channel, long nowMs) {
    League league =
        leagues.stream()
            .filter(candidate -> candidate.channels().contains(channel))
            .findFirst()
            .orElseThrow(() -> new IllegalArgumentException(leagues + " has no feed " + channel));
    return switch (channel) {
      case "events" -> createPlay(gameInPlay(league, nowMs), nowMs);
      case "pulse" -> gameInPlay(league, nowMs).scoreboard.change(channel, nowMs);
      case "scorecards" -> tournament().enter(nowMs);
      case "leaderboards" -> throw new IllegalArgumentException("Golf has one tournament");
      case "statistics" -> {
        String gameId = startGame(league, nowMs);
        yield table(channel).keySet().stream().filter(k -> k.startsWith(gameId)).toList().get(0);
      }
      default -> gameOf(startGame(league, nowMs)).scoreboard.change(channel, nowMs);
    };
  }

  /** A play gets a strictly newer version, unless the fields include one. */
  @Override
  public void update(String channel, String key, ObjectNode fields, long nowMs) {
    ObjectNode row = truth(channel).require(key);
    if (channel.equals("events")) {
      gameOf(key).plays.update(key, fields, nowMs);
    } else {
      feeds.put(contestOf(key), channel, key, row.deepCopy().setAll(fields), nowMs);
    }
  }

  @Override
  public void remove(String channel, String key, long nowMs) {
    if (!channel.equals("events")) {
      throw new IllegalArgumentException("Sportradar deletes only events, and no " + channel);
    }
    gameOf(key).plays.delete(key, nowMs);
  }

  @Override
  public List<Fault> demoFaults() {
    return List.of(TransportFault.GARBAGE_FRAME, SportradarFault.CAPPED_REPLAY);
  }

  @Override
  protected List<Fault> ownFaults() {
    return List.of(SportradarFault.values());
  }

  @Override
  protected void injectOwn(Fault fault, long nowMs) {
    List<League> withGames = leagues.stream().filter(league -> league != League.GOLF).toList();
    switch ((SportradarFault) fault) {
      case SESSION_FORGOTTEN -> {
        super.injectOwn(fault, nowMs);
        stepSeveral(nowMs);
      }
      case CAPPED_REPLAY -> {
        inject(TransportFault.DROPPED_CONNECTION, nowMs);
        sessions.all().forEach(session -> session.capNextReplay(2));
        stepSeveral(nowMs);
      }
      case GAME_DURING_OUTAGE -> {
        super.injectOwn(SportradarFault.SESSION_FORGOTTEN, nowMs);
        for (League league : withGames) {
          Game game = gameOf(startGame(league, nowMs));
          addOpeningPlays(game, nowMs);
          game.finish(nowMs);
        }
      }
      case OLDER_VERSION ->
          withGames.forEach(league -> gameInPlay(league, nowMs).plays.sendOlderVersion(nowMs));
      case STAMPED_AHEAD ->
          withGames.forEach(
              league ->
                  gameInPlay(league, nowMs)
                      .plays
                      .correctStamped(held -> nowMs + WrongStamps.AHEAD_MS, nowMs));
      case BACKDATED_CORRECTION ->
          withGames.forEach(
              league ->
                  gameInPlay(league, nowMs)
                      .plays
                      .correctStamped(held -> Math.min(held, nowMs) - WrongStamps.BACK_MS, nowMs));
      case CLOSED_GAME_CORRECTED -> {
        super.injectOwn(SportradarFault.SESSION_FORGOTTEN, nowMs);
        for (League league : withGames) {
          if (games(league, "closed").isEmpty()) {
            Game game = gameInPlay(league, nowMs);
            addOpeningPlays(game, nowMs);
            game.finish(nowMs);
          }
          Invent.pick(games(league, "closed"), random).plays.correctStamped(held -> nowMs, nowMs);
        }
      }
      case GAME_DOWN ->
          failPagesUnder("/" + Invent.pick(List.copyOf(contests.keySet()), random) + "/");
      default -> super.injectOwn(fault, nowMs);
    }
  }

  @Override
  protected boolean matches(String channel, JsonNode truth, JsonNode published) {
    return Comparison.matches(channel, truth, published);
  }

  /**
   * A row that REST cannot give may be absent or out of date, unless an open connection was sent
   * its latest message. Nobody need fetch the linescore of a game that has not begun.
   */
  @Override
  protected boolean isExcused(String channel, String key, @Nullable JsonNode published) {
    ObjectNode row = truth(channel).get(key);
    if (row == null) {
      return false;
    }
    if (channel.equals("linescore")) {
      return published == null && gameOf(key).is("scheduled");
    }
    return Feeds.isPushOnly(channel, row)
        && sessions.all().stream().noneMatch(session -> session.delivered(channel, key))
        && (published == null || !versionsOf(channel, key, published).isEmpty());
  }

  @Override
  void prepare(League league, long nowMs) {
    if (!leagues.contains(league)) {
      leagues.add(league);
      feeds.seed(() -> seed(league, nowMs - SEEDED_AGO_MS));
    }
  }

  @Override
  List<ObjectNode> schedule(League league, @Nullable LocalDate day, long nowMs) {
    long atMs = restTimeMs(nowMs);
    return contests.values().stream()
        .filter(contest -> contest.league() == league)
        .filter(contest -> !(contest instanceof Game game) || game.isListed(day, atMs))
        .map(contest -> contest.listing(atMs))
        .toList();
  }

  @Override
  @Nullable JsonNode resource(League league, String id, String name, long nowMs) {
    Contest contest = contests.get(id);
    return contest == null || contest.league() != league
        ? null
        : contest.resource(name, restTimeMs(nowMs));
  }

  @Override
  List<ObjectNode> changedResults(League league, LocalDate day, long nowMs) {
    List<String> ids =
        all(Game.class).stream().filter(game -> game.league() == league).map(Game::id).toList();
    return feeds.changeLog.results(
        ids, league, day, Math.min(cachedAtMs(), nowMs - changeLogLagMs));
  }

  private long restTimeMs(long nowMs) {
    return Math.min(cachedAtMs(), nowMs - options.restLagMs());
  }

  private void seed(League league, long atMs) {
    if (league == League.GOLF) {
      Tournament tournament = new Tournament(feeds, random, atMs);
      contests.put(tournament.id(), tournament);
      for (int i = 0; i < 2 * options.games(); i++) {
        tournament.enter(atMs);
      }
      return;
    }
    for (Slate.Game match : slate.games()) {
      Game game = announce(league, match, match.startMs(), atMs);
      if (match.live()) {
        game.start(atMs);
        addOpeningPlays(game, atMs);
      }
    }
  }

  /** Starts the games that are due, and finishes those that are over. */
  private void keepSchedule(League league, long nowMs) {
    for (Game game : games(league, "scheduled")) {
      if (game.scheduledMs <= nowMs) {
        game.start(nowMs);
      }
    }
    for (Game game : games(league, "inprogress")) {
      boolean over = game.plays.areOver() && games(league, "closed").size() < MAX_FINISHED_GAMES;
      if (over || nowMs - game.scheduledMs > LONGEST_GAME_MS) {
        game.finish(nowMs);
        startGame(league, nowMs);
      }
    }
  }

  private void push(Message message, long nowMs) {
    for (PushSession session : sessions.all()) {
      boolean intact =
          !armed.isArmed(TransportFault.SILENT_LOSS)
              && !armed.isArmed(TransportFault.GARBAGE_FRAME)
              && !armed.isArmed(TransportFault.RENAMED_UPDATES)
              && !armed.isArmed(TransportFault.RENAMED_IDS);
      session.offer(message, intact, armed.isArmed(TransportFault.DEAD_STREAM), nowMs);
    }
  }

  private Game announce(League league, Slate.Game match, long scheduledMs, long nowMs) {
    Game game = new Game(league, match, scheduledMs, feeds, random);
    contests.put(game.id(), game);
    game.announce(nowMs);
    return game;
  }

  /** Goes on past a push-only event, so that the returned play is one that REST can repair. */
  private String createPlay(Game game, long nowMs) {
    String key = game.plays.add(nowMs);
    return PlayByPlay.isPushOnly(truth("events").require(key)) ? game.plays.add(nowMs) : key;
  }

  private static void addOpeningPlays(Game game, long nowMs) {
    for (int i = 0; i < SEEDED_PLAYS; i++) {
      game.plays.add(nowMs);
    }
  }

  private void stepSeveral(long nowMs) {
    for (int i = 0; i < 8; i++) {
      step(nowMs);
    }
  }

  private Game gameInPlay(League league, long nowMs) {
    List<Game> playing = games(league, "inprogress");
    return playing.isEmpty() ? gameOf(startGame(league, nowMs)) : Invent.pick(playing, random);
  }

  private List<Game> games(League league, String status) {
    return all(Game.class).stream().filter(g -> g.league() == league && g.is(status)).toList();
  }

  private Tournament tournament() {
    return all(Tournament.class).get(0);
  }

  private <T extends Contest> List<T> all(Class<T> kind) {
    return contests.values().stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  private Game gameOf(String key) {
    return (Game) contestOf(key);
  }

  private Contest contestOf(String key) {
    Contest contest = contests.get(key.replaceFirst(":.*", ""));
    if (contest == null) {
      throw new IllegalArgumentException("No game or tournament has the key " + key);
    }
    return contest;
  }
}
