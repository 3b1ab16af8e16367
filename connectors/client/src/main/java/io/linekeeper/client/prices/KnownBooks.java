package io.linekeeper.client.prices;

import io.linekeeper.client.prices.Book.Kind;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** The kinds of the books that the shipped mappings know, by SharpAPI's slugs, which both use. */
final class KnownBooks {
  private static final Map<String, Book> BY_SLUG = new HashMap<>();

  /** Exchanges whose markets are questions, with a time at which they close. */
  static final Set<String> PREDICTION_MARKETS =
      Set.of(
          "fanatics_markets",
          "gemini",
          "kalshi",
          "polymarket",
          "polymarket_us",
          "robinhood",
          "underdog_predictions");

  static {
    add(
        Kind.SPORTSBOOK,
        """
        ballybet bet365 betano betfred betmgm betonline betparx betrivers betsson betvictor betway
        bookmaker bovada bwin caesars circa coral draftkings fanatics fanduel fliff galera ggbet
        goldrush hardrock ladbrokes ladbrokes_uk lowvig onexbet paddypower pinnacle rebet saba
        sbobet skybet sport888_it sportingbet_br sportzino stake thescorebet thrillzz unibet
        unibet_ca\
        """);
    add(Kind.EXCHANGE, "betfair matchbook novig prophetx smarkets sx_bet");
    add(Kind.EXCHANGE, String.join(" ", PREDICTION_MARKETS));
    add(Kind.PICKEM, "prizepicks prizepicks_flex underdog underdog_multipliers");
    add(Kind.LAY, "betfair_lay");
  }

  private KnownBooks() {}

  static Book of(String slug) {
    Book book = BY_SLUG.get(slug);
    return book == null ? new Book(slug, Kind.UNKNOWN) : book;
  }

  private static void add(Kind kind, String slugs) {
    for (String slug : slugs.split("\\s", -1)) {
      BY_SLUG.put(slug, new Book(slug, kind));
    }
  }
}
