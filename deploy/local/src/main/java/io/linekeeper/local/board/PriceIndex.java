package io.linekeeper.local.board;

import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.local.board.Line.Market;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * One topic's prices, by game and line. Of each row it keeps the key and one small object that
 * points at shared text, never the JSON.
 */
final class PriceIndex {
  /** A game, for as long as it has prices. */
  static final class Listing {
    final Map<Line, Offers> lines = new TreeMap<>(Line.ORDER);
    Game game;

    private Listing(Game game) {
      this.game = game;
    }
  }

  /** Every book's quotes for one line. The id lets the page keep its row from view to view. */
  static final class Offers {
    final long id;
    final Line line;
    final List<Quote> quotes = new ArrayList<>();
    private final Listing listing;

    private Offers(long id, Line line, Listing listing) {
      this.id = id;
      this.line = line;
      this.listing = listing;
    }
  }

  /**
   * @param serial rises with each record read
   * @param expiresAtMs the end of time where the provider sets none
   */
  record Quote(
      long serial,
      Offers offers,
      Name book,
      String points,
      String american,
      boolean main,
      boolean offerable,
      long expiresAtMs) {}

  private final Function<Json, Price> reader;
  private final Map<String, Quote> byKey = new HashMap<>();
  private final Map<String, Listing> listings = new HashMap<>();
  private final Map<Market, Integer> linesByMarket = new TreeMap<>(Market.ORDER);
  private final Map<Name, Name> books = new HashMap<>();
  private long serial;

  PriceIndex(Function<Json, Price> reader) {
    this.reader = reader;
  }

  /** An envelope with no row is a removal. */
  void apply(String key, Json envelope) {
    Quote old = envelope.get("row").isObject() ? byKey.put(key, add(envelope)) : byKey.remove(key);
    if (old != null) {
      withdraw(old);
    }
  }

  int size() {
    return byKey.size();
  }

  Collection<Listing> listings() {
    return listings.values();
  }

  List<String> markets() {
    return linesByMarket.keySet().stream().map(Market::name).distinct().toList();
  }

  private Quote add(Json envelope) {
    Price price = reader.apply(envelope.get("row"));
    Listing listing = listings.computeIfAbsent(price.game().id(), id -> new Listing(price.game()));
    listing.game = price.game().or(listing.game);
    serial++;
    Offers offers =
        listing.lines.computeIfAbsent(price.line(), l -> new Offers(serial, l, listing));
    if (offers.quotes.isEmpty()) {
      linesByMarket.merge(offers.line.market(), 1, Integer::sum);
    }
    Quote quote =
        new Quote(
            serial,
            offers,
            books.computeIfAbsent(price.book(), book -> book),
            price.points().intern(),
            price.american().intern(),
            price.main(),
            envelope.get("offerable").isTrue(),
            envelope.get("expiresAt").longOr(Long.MAX_VALUE));
    offers.quotes.add(quote);
    return quote;
  }

  private void withdraw(Quote quote) {
    Offers offers = quote.offers();
    offers.quotes.removeIf(held -> held.serial() == quote.serial());
    if (offers.quotes.isEmpty()) {
      linesByMarket.computeIfPresent(
          offers.line.market(), (m, lines) -> lines > 1 ? lines - 1 : null);
      offers.listing.lines.remove(offers.line);
      if (offers.listing.lines.isEmpty()) {
        listings.remove(offers.listing.game.id());
      }
    }
  }
}
