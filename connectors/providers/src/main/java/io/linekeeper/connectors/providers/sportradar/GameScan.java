package io.linekeeper.connectors.providers.sportradar;

import io.linekeeper.connectors.api.Change;
import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.Request;
import io.linekeeper.connectors.api.Scan;
import io.linekeeper.connectors.api.SessionContext;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.connectors.api.json.UnreadableException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads one game's pages, and replaces its scope at once. */
final class GameScan implements Scan {
  /** A game that has begun may lack its pages for a moment; after this many scans it has none. */
  private static final int MISSES_ALLOWED = 2;

  private static final Pattern MAX_AGE = Pattern.compile("max-age=(\\d{1,4})\\b");

  private final PushConnection connection;
  private final GameRegistry registry;
  private final TrackedGame game;
  private final long beganAtMs;
  private final List<Change> changes = new ArrayList<>();

  /** The golf rounds whose scores are still to be read. */
  private final Deque<String> rounds = new ArrayDeque<>();

  /** The game's own fields, once its first page is read. */
  private Json gameFields = Json.MISSING;

  private boolean listsRows;
  private boolean missing;
  private boolean covered;
  private volatile long lagMs;

  GameScan(PushConnection connection, GameRegistry registry, TrackedGame game, long nowMs) {
    this.connection = connection;
    this.registry = registry;
    this.game = game;
    this.beganAtMs = nowMs;
    this.lagMs = connection.feed().lagMs(game.closed);
  }

  @Override
  public long lagMs() {
    return lagMs;
  }

  @Override
  public @Nullable Request next(SessionContext context) {
    if (missing) {
      onMissing();
    } else if (gameFields.isMissing() || !rounds.isEmpty()) {
      String first = connection.channel().restFile(connection.sport());
      String page = gameFields.isMissing() ? first : "rounds/" + rounds.element() + "/scores.json";
      return SportradarEndpoints.withKey(
          connection.feed().api().game(game, page), context.apiKey());
    } else {
      // Zero keeps the change log from later proving rows that were never compared.
      registry.read(game, gameFields, covered || !game.hasRows ? beganAtMs - lagMs : 0);
      game.hasRows |= covered && !changes.isEmpty();
    }
    if (!covered && game.hasRows) {
      throw new UnreadableException(
          "REST does not cover game " + game.id + ", so nothing can show that its rows are whole");
    }
    return null;
  }

  @Override
  public void read(Reply reply, Output out) throws IOException {
    if (reply.status() == 404 && gameFields.isMissing()) {
      missing = true;
      return;
    }
    Json page = SportradarError.pageOf(reply, out, beganAtMs);
    if (gameFields.isMissing()) {
      // A game's page holds its fields at the root, except in MLB.
      readGame(page.get("game").isObject() ? page.get("game") : page);
    } else {
      readRound(page.get("round"), rounds.remove());
    }
    // The game may have closed unseen, and its page have been in a cache since.
    Matcher cached = MAX_AGE.matcher(reply.header("Cache-Control"));
    long cachedMs = cached.find() ? 1000 * Long.parseLong(cached.group(1)) : 0;
    long usualMs = connection.feed().lagMs(GamePhase.of(gameFields) == GamePhase.CLOSED);
    lagMs = Math.max(lagMs, Math.max(cachedMs, usualMs));
    // A game in play with no rows at all is one that REST does not cover, not one that has none.
    covered = rounds.isEmpty() && (listsRows || !GamePhase.of(gameFields).hasBegun());
    if (covered) {
      out.begin();
      changes.forEach(out::put);
      out.end();
    }
  }

  private void onMissing() {
    boolean due = game.over || game.activeAtMs <= beganAtMs;
    boolean worthRetrying = game.isInPlay(beganAtMs) || !connection.feed().hasMonthlyQuota();
    if (due && game.misses++ < MISSES_ALLOWED && worthRetrying) {
      throw new UnreadableException("game " + game.id + " has no page (HTTP 404)");
    }
    if (!game.confirmed) {
      registry.withdraw(List.of(game));
    }
  }

  private void readGame(Json root) {
    if (!root.get("id").textOr("").equals(game.id)) {
      throw new UnreadableException("the page for game " + game.id + " is not about that game");
    }
    gameFields = GameFields.asPushed(root);
    if (!connection.filters().allowsGame(root)) {
      listsRows = true;
      return;
    }
    switch (connection.channel()) {
      case EVENTS -> addPlays(root);
      case STATISTICS -> addTotals(root);
      case LINESCORE ->
          addWhole(GamePhase.of(root).hasBegun(), Json.EMPTY_OBJECT.with("game", root));
      case PROBABLES -> addProbables(root);
      case LEADERBOARDS ->
          addWhole(
              !root.get("leaderboard").elements().isEmpty(),
              Json.EMPTY_OBJECT
                  .with("tournament", root.without("leaderboard"))
                  .with("leaderboard", root.get("leaderboard")));
      case SCORECARDS -> findRounds(root);
      default -> throw new IllegalStateException(connection.name() + " has no REST page.");
    }
  }

  private void addPlays(Json root) {
    GameRowFactory rows = GameRowFactory.withContext(game.id, gameFields);
    Set<String> deleted = PlayByPlayReader.deletedIds(root);
    List<Json> plays = PlayByPlayReader.plays(connection.sport(), root);
    listsRows = !deleted.isEmpty() || !plays.isEmpty();
    for (Json play : plays) {
      String id = GameRowFactory.id("play", play.get("id"));
      if (!deleted.contains(id) && connection.filters().allowsPlay(connection.sport(), play)) {
        changes.add(rows.row(play, id));
      }
    }
    deleted.forEach(id -> changes.add(rows.change(Change.Kind.REMOVE, Json.MISSING, id)));
  }

  private void addTotals(Json root) {
    GameRowFactory rows = GameRowFactory.withContext(game.id, gameFields);
    for (StatisticsReader.Line line : StatisticsReader.lines(connection.sport(), root)) {
      listsRows = true;
      changes.addAll(line.changes(connection.sport(), connection.filters(), rows));
    }
  }

  private void addProbables(Json root) {
    Json named = gameFields;
    for (String side : List.of("home", "away")) {
      Json pitcher = root.get(side).get("probable_pitcher");
      if (pitcher.isObject()) {
        named = named.with(side, named.get(side).with("probable_pitcher", pitcher));
      }
    }
    addWhole(!named.equals(gameFields), Json.EMPTY_OBJECT.with("game", named));
  }

  private void addWhole(boolean exists, Json row) {
    if (exists) {
      listsRows = true;
      changes.add(new GameRowFactory(game.id, Slice.EMPTY).row(row));
    }
  }

  private void findRounds(Json root) {
    for (Json round : root.get("rounds").elements()) {
      String number = Long.toString(round.get("number").longOr(0));
      if (GamePhase.of(round).hasBegun() && !number.equals("0")) {
        listsRows = true;
        if (connection.filters().allows("round", number)) {
          rounds.add(number);
        }
      }
    }
  }

  private void readRound(Json round, String number) {
    if (!round.get("players").isArray()) {
      throw new UnreadableException("round " + number + " of " + game.id + " lists no players");
    }
    for (Json player : round.get("players").elements()) {
      String id = GameRowFactory.id("player", player.get("id"));
      if (connection.filters().allowsPlayer(id)) {
        changes.add(new GameRowFactory(game.id, Slice.EMPTY).row(player, number, id));
      }
    }
  }
}
