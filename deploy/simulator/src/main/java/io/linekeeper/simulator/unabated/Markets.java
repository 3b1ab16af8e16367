package io.linekeeper.simulator.unabated;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.linekeeper.simulator.Json;
import io.linekeeper.simulator.Slate;
import io.linekeeper.simulator.TrueTable;
import io.linekeeper.simulator.unabated.Fixtures.Fixture;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;

/** The truth about markets: one side of one bet, which has a line at each book. */
final class Markets {
  static final int PLAYER_POINTS = 73;
  private static final int FULL_GAME = 1;

  private final Set<Board> boards = new LinkedHashSet<>();
  private final Versions versions = new Versions();
  private final TrueTable table;
  private final Fixtures fixtures;
  private final Lines lines;
  private final Consumer<Update> stream;
  private final Random random;
  private final long seededAtMs;
  private long nextId = 410_220_000;
  private int seeded;
  private int added;

  Markets(
      TrueTable table,
      Fixtures fixtures,
      Lines lines,
      Consumer<Update> stream,
      Random random,
      long seededAtMs) {
    this.table = table;
    this.fixtures = fixtures;
    this.lines = lines;
    this.stream = stream;
    this.random = random;
    this.seededAtMs = seededAtMs;
  }

  /** Fills the board when somebody first asks for it. Futures, which never stream, stay empty. */
  void open(Board board) {
    if (board.marketTypeId() == Board.FUTURES || !boards.add(board)) {
      return;
    }
    List<Slate.Market> kinds =
        board.marketTypeId() == Board.PROPS
            ? List.of(Slate.Market.TOTAL)
            : List.of(Slate.Market.values());
    for (Fixture fixture : fixtures.of(board.leagueId())) {
      for (Slate.Market kind : kinds) {
        for (int side = 0; side < 2; side++) {
          Lines.Opening opening = opening(board, fixture, kind, side, FULL_GAME);
          Versions.stamp(opening.market(), seededAtMs, seededAtMs);
          table.seed(opening.marketKey(), opening.market());
          lines.seed(opening, seededAtMs);
          seeded++;
        }
      }
    }
  }

  Board anyBoard() {
    return new ArrayList<>(boards).get(random.nextInt(boards.size()));
  }

  /** Whether random steps may add a market, which they must not do without end. */
  boolean hasRoom() {
    return added < seeded / 2;
  }

  /** Opens a market on part of a game, with its lines, and returns its key. */
  String create(long nowMs) {
    Board board = anyBoard();
    List<Fixture> games = fixtures.of(board.leagueId());
    Fixture fixture = games.get(random.nextInt(games.size()));
    // A period of its own gives each market a place of its own in the board's tree.
    int period = FULL_GAME + ++added;
    Lines.Opening opening = opening(board, fixture, Slate.Market.TOTAL, random.nextInt(2), period);
    commit(opening.marketKey(), board.leagueId(), opening.market(), Json.object(), nowMs);
    lines.add(opening, nowMs);
    return opening.marketKey();
  }

  void update(String key, ObjectNode fields, long nowMs) {
    ObjectNode market = table.require(key).deepCopy();
    commit(key, lines.leagueOf(key), market, fields, nowMs);
  }

  void remove(String key, long nowMs) {
    lines.keysOf(key).forEach(line -> removeLine(line, nowMs));
  }

  /** A market is known only by its lines, so it leaves with the last of them. */
  void removeLine(String lineKey, long nowMs) {
    String marketKey = lines.remove(lineKey, nowMs);
    if (lines.keysOf(marketKey).isEmpty()) {
      table.remove(marketKey, nowMs);
    }
  }

  private void commit(String key, int leagueId, ObjectNode market, ObjectNode fields, long nowMs) {
    long versionMs = versions.next(key, nowMs);
    Versions.stamp(market, versionMs, versionMs);
    table.put(key, market.setAll(fields), nowMs);
    stream.accept(new Update(Update.Type.MARKET, leagueId, market, List.of(market)));
  }

  private Lines.Opening opening(
      Board board, Fixture fixture, Slate.Market kind, int side, int period) {
    Slate.Game game = fixture.game();
    boolean prop = board.marketTypeId() == Board.PROPS;
    boolean total = kind == Slate.Market.TOTAL;
    List<String> names = total ? List.of("Over", "Under") : List.of(game.away(), game.home());
    int betTypeId =
        switch (kind) {
          case MONEYLINE -> 1;
          case SPREAD -> 2;
          case TOTAL -> prop ? PLAYER_POINTS : 3;
        };
    ObjectNode market =
        Json.object()
            .put("id", nextId++)
            .put("eventId", fixture.eventId())
            .put("marketTypeId", board.marketTypeId())
            .put("betTypeId", betTypeId)
            .put("periodTypeId", period)
            .put("sideIndex", side)
            .put("teamId", total ? null : fixture.teamIds().get(side))
            .put("personId", prop ? Long.valueOf(fixture.personId()) : null)
            .put("live", game.live())
            .putNull("betSubType")
            .put("sideName", names.get(side));
    boolean homeOrOver = side == (total ? 0 : 1);
    double share = prop ? 0.1 : period == FULL_GAME ? 1 : 0.5;
    double points = Math.round(2 * share * game.points(kind, homeOrOver)) / 2.0;
    return new Lines.Opening(
        board.leagueId(),
        market,
        kind == Slate.Market.MONEYLINE ? null : Double.valueOf(points),
        game.price(kind, homeOrOver, random),
        prop || kind == Slate.Market.SPREAD);
  }
}
