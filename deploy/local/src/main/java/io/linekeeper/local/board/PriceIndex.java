package io.linekeeper.local.board;

import io.linekeeper.client.prices.HeldPrice;
import io.linekeeper.client.prices.Price;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One topic's prices by game and line, so that a view need not look at them all. */
final class PriceIndex {
  /** A game, for as long as it has prices. */
  static final class Listing {
    final String id;
    final Map<Line, Offers> lines = new HashMap<>();
    final Map<String, Column> books = new HashMap<>();
    Game game = new Game("", "", "", "", 0);
    String plainTitle = "";
    String plainLeague = "";

    /** Books spell teams in their own ways, so only this price's key may change the names. */
    private @Nullable String namedBy;

    private Listing(String id) {
      this.id = id;
    }

    private void name(Price price) {
      namedBy = namedBy == null ? price.key() : namedBy;
      Game given = Game.of(price);
      Game named = price.key().equals(namedBy) ? given.or(game) : game.or(given);
      if (!named.equals(game)) {
        game = named;
        plainTitle = Search.plain(named.title());
        plainLeague = Search.plain(named.league());
      }
    }
  }

  /** A book's part of a game. */
  static final class Column {
    /** The last to come, which tells the book's name and kind. */
    HeldPrice sample;

    private int prices;

    private Column(HeldPrice sample) {
      this.sample = sample;
    }
  }

  /** Every book's prices for one line by their keys, oldest first. */
  static final class Offers {
    final Line line;
    final String plainText;
    final Map<String, HeldPrice> prices = new LinkedHashMap<>();
    private final Listing listing;

    private Offers(Line line, Listing listing) {
      this.line = line;
      this.plainText = Search.plain(line.market().name() + " " + line.subject());
      this.listing = listing;
    }
  }

  private final Map<String, Offers> byKey = new HashMap<>();
  private final Map<String, Listing> listings = new HashMap<>();
  private final Map<Market, Integer> pricesByMarket = new HashMap<>();

  static boolean isAlternate(HeldPrice held) {
    return Boolean.FALSE.equals(held.price().main());
  }

  /** Takes a key's price, or null for its removal. */
  void put(String key, @Nullable HeldPrice held) {
    Offers before = byKey.remove(key);
    HeldPrice old = before == null ? null : before.prices.remove(key);
    // The new price comes first, so that a line or a game with only this one is not made anew.
    Offers after = held == null ? null : add(key, held);
    if (before != null && old != null) {
      withdraw(before, old);
      Listing left = before.listing;
      if (key.equals(left.namedBy) && (after == null || !after.listing.equals(left))) {
        left.namedBy = null;
      }
    }
  }

  int size() {
    return byKey.size();
  }

  Collection<Listing> listings() {
    return listings.values();
  }

  Set<Market> markets() {
    return pricesByMarket.keySet();
  }

  private Offers add(String key, HeldPrice held) {
    Price price = held.price();
    Listing listing = listings.computeIfAbsent(Game.idOf(price), Listing::new);
    listing.name(price);
    Column column = listing.books.computeIfAbsent(price.book(), book -> new Column(held));
    column.sample = held;
    column.prices++;
    Offers offers =
        listing.lines.computeIfAbsent(Line.of(price), line -> new Offers(line, listing));
    offers.prices.put(key, held);
    byKey.put(key, offers);
    pricesByMarket.merge(marketOf(offers, held), 1, Integer::sum);
    return offers;
  }

  private void withdraw(Offers offers, HeldPrice held) {
    Listing listing = offers.listing;
    pricesByMarket.computeIfPresent(marketOf(offers, held), (m, n) -> n > 1 ? n - 1 : null);
    listing.books.computeIfPresent(
        held.price().book(), (book, column) -> --column.prices > 0 ? column : null);
    if (offers.prices.isEmpty()) {
      listing.lines.remove(offers.line);
    }
    if (listing.lines.isEmpty()) {
      listings.remove(listing.id);
    }
  }

  private static Market marketOf(Offers offers, HeldPrice held) {
    return isAlternate(held) ? offers.line.market().ladder() : offers.line.market();
  }
}
