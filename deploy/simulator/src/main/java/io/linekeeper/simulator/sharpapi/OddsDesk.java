package io.linekeeper.simulator.sharpapi;

import static io.linekeeper.simulator.sharpapi.Channel.ODDS;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.linekeeper.simulator.Json;
import io.linekeeper.simulator.Prices;
import io.linekeeper.simulator.Slate;
import io.linekeeper.simulator.Slate.Book;
import io.linekeeper.simulator.Slate.Game;
import io.linekeeper.simulator.Slate.Market;
import io.linekeeper.simulator.sharpapi.Change.Edit;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** The books' prices: they move, change points, are suspended, leave and come back. */
final class OddsDesk implements Desk {
  /** One book's two sides of one market, and how far its points have drifted. */
  private static final class Offer {
    final int index;
    final Game game;
    final Book book;
    final Market market;
    double drift;

    Offer(int index, Game game, Book book, Market market) {
      this.index = index;
      this.game = game;
      this.book = book;
      this.market = market;
    }

    /** Every other book gives each rung of points an id of its own; the rest keep the id. */
    boolean idFollowsPoints() {
      return book.id() % 2 == 0;
    }

    String id(boolean first) {
      long rung = 50 + (idFollowsPoints() ? Math.round(2 * drift) : 0);
      return Long.toString(FIRST_ID + ((index * 2L + (first ? 0 : 1)) * 100 + rung) * 7_919);
    }
  }

  private static final long FIRST_ID = 731_900_000_000_000L;
  private static final List<Boolean> SIDES = List.of(true, false);

  private final Store store;
  private final Slate slate;
  private final Random random;
  private final BooleanSupplier lastBookIsQuiet;
  private final List<ObjectNode> gameFields = new ArrayList<>();
  private final List<Offer> offers = new ArrayList<>();
  private int props;

  OddsDesk(Store store, Slate slate, Random random, BooleanSupplier lastBookIsQuiet, long nowMs) {
    this.store = store;
    this.slate = slate;
    this.random = random;
    this.lastBookIsQuiet = lastBookIsQuiet;
    for (Game game : slate.games()) {
      gameFields.add(
          Rows.about(game)
              .put(
                  "event_uuid",
                  "%016x".formatted(Rows.eventId(game).hashCode() * 0x9E3779B97F4A7C15L))
              .put("event_start_time", Instant.ofEpochMilli(game.startMs()).toString())
              .set("sport_ref", Rows.reference("basketball", "name", "Basketball", 4)));
    }
    String stamp = store.stamp(nowMs);
    for (Book book : slate.books()) {
      for (Game game : slate.games()) {
        for (Market market : Market.values()) {
          Offer offer = new Offer(offers.size(), game, book, market);
          offers.add(offer);
          SIDES.forEach(
              first -> store.seed(ODDS, offer.id(first), row(offer, first, stamp), nowMs));
        }
      }
    }
  }

  @Override
  public void step(long nowMs) {
    int books = slate.books().size();
    boolean spareLast = books > 1 && lastBookIsQuiet.getAsBoolean();
    step(random.nextInt(spareLast ? books - 1 : books), nowMs);
  }

  /** Changes one offer of the book with this index. */
  void step(int book, long nowMs) {
    int perBook = offers.size() / slate.books().size();
    Offer offer = offers.get(book * perBook + random.nextInt(perBook));
    String stamp = store.stamp(nowMs);
    int dice = random.nextInt(100);
    if (!SIDES.stream().allMatch(first -> isActive(offer.id(first)))) {
      post(offer, stamp, nowMs);
    } else if (dice < 4) {
      pull(offer, nowMs);
    } else if (dice < 8) {
      amend(offer, row -> row.put("is_active", false), stamp, nowMs);
    } else if (dice < 12) {
      amend(offer, row -> row.put("max_bet", 250 * (1 + random.nextInt(20))), stamp, nowMs);
    } else if (dice < 26 && offer.market != Market.MONEYLINE) {
      movePoints(offer, stamp, nowMs);
    } else {
      movePrices(offer, stamp, nowMs);
    }
  }

  /** Moves one offer twice within one ingest cycle, so that two versions share a timestamp. */
  void moveTwiceInOneCycle(long nowMs) {
    Offer offer = offers.get(random.nextInt(offers.size()));
    String stamp = store.stamp(nowMs);
    post(offer, stamp, nowMs);
    movePrices(offer, stamp, nowMs);
  }

  void moveStamped(long stampMs, long nowMs) {
    movePrices(anyPosted(nowMs), Instant.ofEpochMilli(stampMs).toString(), nowMs);
  }

  void suspendStamped(long stampMs, long nowMs) {
    String stamp = Instant.ofEpochMilli(stampMs).toString();
    amend(anyPosted(nowMs), row -> row.put("is_active", false), stamp, nowMs);
  }

  /** Runs the action, changes one offer's limit, and then moves its prices alone. */
  void moveLimitThenPrices(Runnable first, long nowMs) {
    Offer offer = anyPosted(nowMs);
    first.run();
    amend(
        offer,
        row -> row.put("max_bet", row.path("max_bet").asInt() + 50),
        store.stamp(nowMs),
        nowMs);
    movePrices(offer, store.stamp(nowMs), nowMs);
  }

  /** Gives the action the id of one side of an offer, and then moves both sides. */
  void moveAfter(Consumer<String> first, long nowMs) {
    Offer offer = anyPosted(nowMs);
    first.accept(offer.id(true));
    movePrices(offer, store.stamp(nowMs), nowMs);
  }

  /** Adds a player prop of the first game and book, which the random changes leave alone. */
  @Override
  public String create(long nowMs) {
    String id = Long.toString(FIRST_ID - ++props);
    String player = "Player " + props;
    ObjectNode row =
        row(offers.get(0), true, store.stamp(nowMs))
            .put("id", id)
            .put("market_type", "player_points")
            .put("selection", player + " Over")
            .put("selection_type", "over")
            .put("line", 10.5 + random.nextInt(20))
            .put("is_player_prop", true)
            .put("player_name", player);
    row.set("market_ref", Rows.reference("player_points", "label", "player points", 9));
    store.apply(ODDS, id, row, nowMs);
    return id;
  }

  private Offer anyPosted(long nowMs) {
    Offer offer = offers.get(random.nextInt(offers.size()));
    if (!SIDES.stream().allMatch(first -> isActive(offer.id(first)))) {
      post(offer, store.stamp(nowMs), nowMs);
    }
    return offer;
  }

  private boolean isActive(String id) {
    ObjectNode row = store.table(ODDS).get(id);
    return row != null && row.path("is_active").asBoolean(true);
  }

  /** Offers both sides at fresh prices, keeping any field that a test has added to them. */
  private void post(Offer offer, String stamp, long nowMs) {
    List<Edit> edits = new ArrayList<>();
    for (boolean first : SIDES) {
      ObjectNode held = store.table(ODDS).get(offer.id(first));
      ObjectNode row = held == null ? Json.object() : held.deepCopy();
      row.setAll(row(offer, first, stamp));
      edits.add(store.edit(ODDS, offer.id(first), row));
    }
    store.apply(ODDS, edits, nowMs);
  }

  private void pull(Offer offer, long nowMs) {
    store.apply(
        ODDS, SIDES.stream().map(first -> store.edit(ODDS, offer.id(first), null)).toList(), nowMs);
  }

  private void movePoints(Offer offer, String stamp, long nowMs) {
    if (offer.idFollowsPoints()) {
      pull(offer, nowMs);
    }
    offer.drift = Prices.movePoints(offer.drift, 0, random);
    post(offer, stamp, nowMs);
  }

  /** Moves the first side, and the second against it so that the book keeps its margin. */
  private void movePrices(Offer offer, String stamp, long nowMs) {
    int held = store.table(ODDS).require(offer.id(true)).path("odds_american").asInt();
    int first = Prices.move(held, offer.game.price(offer.market, true, random), random);
    int second = Prices.american(Math.min(0.95, 1.045 - Prices.probability(first)));
    String firstId = offer.id(true);
    amend(
        offer,
        row -> Rows.priced(row, row.path("id").asText().equals(firstId) ? first : second),
        stamp,
        nowMs);
  }

  private void amend(Offer offer, Consumer<ObjectNode> amendment, String stamp, long nowMs) {
    List<Edit> edits = new ArrayList<>();
    for (boolean first : SIDES) {
      ObjectNode row = store.table(ODDS).require(offer.id(first)).deepCopy();
      amendment.accept(row.put("timestamp", stamp));
      edits.add(store.edit(ODDS, offer.id(first), row));
    }
    store.apply(ODDS, edits, nowMs);
  }

  private ObjectNode row(Offer offer, boolean first, String stamp) {
    ObjectNode row = Json.object().put("id", offer.id(first)).put("sportsbook", offer.book.slug());
    row.setAll(gameFields.get(offer.game.index()));
    double opening = offer.game.points(offer.market, first);
    switch (offer.market) {
      case MONEYLINE -> row.put("market_type", "moneyline").putNull("line");
      case SPREAD ->
          row.put("market_type", "point_spread")
              .put("line", opening + (first ? offer.drift : -offer.drift));
      case TOTAL -> row.put("market_type", "total_points").put("line", opening + offer.drift);
    }
    if (offer.market == Market.TOTAL) {
      row.put("selection", first ? "Over" : "Under")
          .put("selection_type", first ? "over" : "under");
    } else {
      row.put("selection", first ? offer.game.home() : offer.game.away())
          .put("selection_type", first ? "home" : "away");
    }
    String market = row.path("market_type").asText();
    int number =
        switch (offer.market) {
          case MONEYLINE -> 1;
          case SPREAD -> 2;
          case TOTAL -> 3;
        };
    row.set("market_ref", Rows.reference(market, "label", market.replace('_', ' '), number));
    row.set(
        "sportsbook_ref",
        Rows.reference(offer.book.slug(), "label", offer.book.name(), offer.book.id()));
    Rows.linked(row, offer.game, offer.id(first));
    return Rows.priced(row, offer.game.price(offer.market, first, random))
        .put("is_active", true)
        .put("is_main_line", true)
        .put("is_alternate_line", false)
        .put("is_player_prop", false)
        .put("is_stale_pregame_price", false)
        .put("is_impossible_scoreline", false)
        .put("max_bet", 2_000)
        .put("timestamp", stamp);
  }
}
