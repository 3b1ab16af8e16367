package io.linekeeper.client.prices;

import io.linekeeper.client.prices.Book.Kind;
import java.util.HashMap;
import java.util.Map;

/** The kinds of the books that the shipped mappings know, by SharpAPI's slugs, which both use. */
final class KnownBooks {
  private static final Map<String, Book> BY_SLUG = new HashMap<>();

  static {
    add(
        Kind.SPORTSBOOK,
        "bet365 betano betmgm betonline betparx betrivers bookmaker bovada caesars");
    add(
        Kind.SPORTSBOOK,
        "circa draftkings fanatics fanduel fliff hardrock lowvig pinnacle thescorebet");
    add(Kind.EXCHANGE, "betfair kalshi matchbook novig polymarket prophetx smarkets");
    add(Kind.PICKEM, "prizepicks underdog");
    add(Kind.LAY, "betfair_lay");
  }

  private KnownBooks() {}

  static Book of(String slug) {
    Book book = BY_SLUG.get(slug);
    return book == null ? new Book(slug, Kind.UNKNOWN) : book;
  }

  private static void add(Kind kind, String slugs) {
    for (String slug : slugs.split(" ", -1)) {
      BY_SLUG.put(slug, new Book(slug, kind));
    }
  }
}
