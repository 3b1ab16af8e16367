package io.linekeeper.connectors.providers.sportradar;

import io.linekeeper.connectors.api.Change;
import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.Request;
import io.linekeeper.connectors.api.Scan;
import io.linekeeper.connectors.api.SessionContext;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.Salvage;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.connectors.api.json.UnreadableException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one game's pages, and replaces its scope at once. */
final class GameScan implements Scan {
  /** The fields of a game's page, beside those of its plays, that decide which rows it has. */
  private static final Set<String> ROW_HOLDERS =
      Set.of("home", "away", "statistics", "deleted_events", "leaderboard", "rounds");

  /** A game that has begun may lack its pages for a moment; after this many scans it has none. */
  private static final int MISSES_ALLOWED = 2;

  private final PushConnection connection;
  private final GameRegistry registry;
  private final TrackedGame game;
  private final boolean wasClosed;
  private final boolean mayLackRows;
  private final long beganAtMs;
  private final ScannedRows scanned;

  /** The golf rounds whose scores are still to be read. */
  private final Deque<String> rounds = new ArrayDeque<>();

  /** The game's own fields, once its first page is read. */
  private Json gameFields = Json.MISSING;

  private boolean listsRows;
  private boolean missing;
  private boolean intercepted;
  private boolean covered;

  /** Why a golf round's page could not be had. The other rounds are loaded all the same. */
  private @Nullable String roundFailure;

  private long closedCacheMs = CacheHeaders.UNSTATED;
  private volatile long lagMs;

  GameScan(PushConnection connection, GameRegistry registry, TrackedGame game, long nowMs) {
    this.connection = connection;
    this.registry = registry;
    this.game = game;
    this.beganAtMs = nowMs;
    this.wasClosed = game.closed;
    this.mayLackRows = game.mayLackRows;
    this.scanned = new ScannedRows(game.id, connection.feed().rules(connection.name()));
    this.lagMs = connection.feed().lagMs();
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
    } else if (roundFailure != null) {
      throw new UnreadableException(roundFailure);
    } else if (!covered && scanned.hasRejects()) {
      throw new UnreadableException("no row on the page of game " + game.id + " could be read");
    } else {
      game.closedCacheMs = closedCacheMs;
      // Zero keeps the change log from later proving rows that were never compared.
      boolean compared = (covered || !game.hasRows) && !scanned.hasRejects();
      registry.read(game, gameFields, compared ? beganAtMs - lagMs : 0);
      game.hasRows |= covered && !scanned.isEmpty();
    }
    if (!covered && game.hasRows) {
      throw new UnreadableException(
          "REST does not cover game " + game.id + ", so nothing can show that its rows are whole");
    }
    return null;
  }

  @Override
  public void read(Reply reply, Output out) throws IOException {
    if (!gameFields.isMissing()) {
      readRound(reply, out, rounds.remove());
    } else if (reply.status() == 404 || (reply.status() == 400 && mayLackRows)) {
      missing = true;
      intercepted = SportradarError.isProxysPage(reply);
    } else {
      Json page = SportradarError.pageOf(reply, out, beganAtMs);
      // A game's page holds its fields at the root, except in MLB.
      readGame(page.get("game").isObject() ? page.get("game") : page);
    }
    allowForCache(reply);
    if (missing || !rounds.isEmpty()) {
      return;
    }
    // A game in play with no rows at all is one that REST does not cover, not one that has none.
    covered =
        roundFailure == null
            && (listsRows || (!GamePhase.of(gameFields).hasBegun() && !scanned.hasRejects()));
    if (covered || !scanned.isEmpty() || scanned.hasRejects()) {
      scanned.writeTo(out);
    }
    if (covered) {
      out.end();
    }
  }

  /** The game may have closed unseen, and its page have been in a cache since. */
  private void allowForCache(Reply reply) {
    SportradarFeed feed = connection.feed();
    long lifetimeMs = CacheHeaders.lifetimeMs(reply);
    boolean closed = GamePhase.of(gameFields) == GamePhase.CLOSED;
    closedCacheMs = closed ? Math.max(closedCacheMs, lifetimeMs) : closedCacheMs;
    long usualMs = closed || wasClosed ? feed.closedLagMs(lifetimeMs) : feed.lagMs(lifetimeMs);
    lagMs = Math.max(lagMs, Math.max(usualMs, feed.lagMs(CacheHeaders.ageMs(reply))));
  }

  private void onMissing() {
    boolean due = game.over || game.activeAtMs <= beganAtMs;
    if (due && intercepted) {
      throw new UnreadableException(
          "the HTTP 404 for game " + game.id + " is not in the provider's words; check any proxy");
    }
    boolean worthRetrying = game.isInPlay(beganAtMs) || !connection.feed().hasMonthlyQuota();
    if (due && game.misses++ < MISSES_ALLOWED && worthRetrying && !mayLackRows) {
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
              root.get("leaderboard").isObject() || !root.get("leaderboard").elements().isEmpty(),
              Json.EMPTY_OBJECT
                  .with("tournament", root.without("leaderboard"))
                  .with("leaderboard", root.get("leaderboard")));
      case SCORECARDS -> findRounds(root);
      default -> throw new IllegalStateException(connection.name() + " has no REST page.");
    }
    // A reader may take a value that is not JSON for a list with no entries, or filter it out.
    Json holders = GameFields.where(root, (name, value) -> ROW_HOLDERS.contains(name));
    if (!scanned.hasRejects() && Salvage.isMarked(holders.toString())) {
      scanned.reject("a value that may stand for rows is not JSON", holders);
    }
  }

  private void addPlays(Json root) {
    GameRowFactory rows = GameRowFactory.withContext(game.id, GameFields.readable(gameFields));
    Set<String> deleted = PlayByPlayReader.deletedIds(root);
    List<Json> plays = PlayByPlayReader.plays(connection.sport(), root, scanned::reject);
    listsRows = !plays.isEmpty() || (!deleted.isEmpty() && !scanned.hasRejects());
    for (Json play : plays) {
      String id = GameRowFactory.idOf(play);
      if (!deleted.contains(id) && connection.filters().allowsPlay(connection.sport(), play)) {
        scanned.add(rows.row(play, id));
      }
    }
    deleted.forEach(id -> scanned.add(rows.change(Change.Kind.REMOVE, Json.MISSING, id)));
  }

  private void addTotals(Json root) {
    GameRowFactory rows = GameRowFactory.withContext(game.id, GameFields.readable(gameFields));
    for (StatisticsReader.Line line :
        StatisticsReader.lines(connection.sport(), root, scanned::reject)) {
      listsRows = true;
      line.changes(connection.sport(), connection.filters(), rows).forEach(scanned::add);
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
      scanned.add(new GameRowFactory(game.id, Slice.EMPTY).row(row));
    }
  }

  private void findRounds(Json root) {
    // An older leaderboard has no list of rounds, and shows them only under each player.
    Stream<Json> begun =
        root.get("rounds").isArray()
            ? root.get("rounds").elements().stream().filter(round -> GamePhase.of(round).hasBegun())
            : root.get("leaderboard").elements().stream()
                .flatMap(player -> player.get("rounds").elements().stream())
                .filter(round -> round.get("thru").longOr(0) > 0);
    begun
        .map(round -> round.get("number").or(round.get("sequence")).longOr(0))
        .filter(number -> number > 0)
        .distinct()
        .map(String::valueOf)
        .forEach(
            number -> {
              if (connection.filters().allows("round", number)) {
                rounds.add(number);
              } else {
                listsRows = true;
              }
            });
  }

  private void readRound(Reply reply, Output out, String number) throws IOException {
    boolean strokePlay = new GameListing(gameFields, 0).isStrokePlay();
    if (!strokePlay && (reply.status() == 404 || reply.status() == 400)) {
      SportradarError.requireOwn(reply);
      return;
    }
    try {
      Json page = SportradarError.pageOf(reply, out, beganAtMs);
      Json round = page.get("round");
      boolean hasNoCards =
          !strokePlay
              || round.get("matches").isArray()
              || !round.get("type").textOr("stroke").equalsIgnoreCase("stroke");
      if (round.get("players").isArray()) {
        addCards(round, number);
      } else if (!hasNoCards) {
        scanned.reject("round " + number + " lists no players", page);
        throw new UnreadableException("it lists no players");
      }
    } catch (IOException | UnreadableException e) {
      if (!SportradarError.concernsOnePage(reply.status())) {
        throw e;
      }
      roundFailure = "round " + number + " of " + game.id + " was not read: " + e.getMessage();
    }
  }

  private void addCards(Json round, String number) {
    listsRows |= round.get("players").elements().isEmpty();
    for (Json player : GameFields.objects(round, "players", scanned::reject)) {
      String id = GameRowFactory.idOf(player);
      listsRows |= !id.isEmpty();
      if (id.isEmpty()) {
        scanned.reject("a player in round " + number + " has no id", player);
      } else if (connection.filters().allowsPlayer(id)) {
        scanned.add(new GameRowFactory(game.id, Slice.EMPTY).row(player, number, id));
      }
    }
  }
}
