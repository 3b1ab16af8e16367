package io.linekeeper.client.prices;

import static io.linekeeper.client.prices.Price.OTHER;
import static io.linekeeper.client.prices.Values.number;
import static io.linekeeper.client.prices.Values.text;
import static java.util.Map.entry;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.linekeeper.client.prices.Fixture.Identity;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** SharpAPI's {@code odds}. Each row is one price, and carries its own names. */
public final class SharpApiMapping implements PriceMapping {
  private static final String PLAYER = "player_";
  private static final int LONGEST_PREFIX = "1st_5_innings".length();

  private static final Map<String, String> MARKETS =
      Map.ofEntries(
          entry("moneyline", "moneyline"),
          entry("moneyline_3-way", "moneyline_3way"),
          entry("point_spread", "spread"),
          entry("run_line", "spread"),
          entry("puck_line", "spread"),
          entry("asian_handicap", "spread"),
          entry("total_points", "total"),
          entry("total_runs", "total"),
          entry("total_goals", "total"),
          entry("asian_total_goals", "total"),
          entry("team_total", "team_total"),
          entry("team_total_goals", "team_total"));

  /** Walks are left out, since some books file pitchers' and batters' under one name. */
  private static final Map<String, String> STATS =
      Map.of(
          "player_points", "points",
          "player_rebounds", "rebounds",
          "player_assists", "assists",
          "player_strikeouts", "pitcher_strikeouts",
          "player_total_bases", "total_bases");

  /** By a {@code market_segment}, or the same as a prefix of {@code market_type}. */
  private static final Map<String, String> PERIODS = periods();

  private static final Set<String> IN_POUNDS = Set.of("betfair", "betfair_lay", "smarkets");

  /** For {@link java.util.ServiceLoader}. */
  public SharpApiMapping() {}

  @Override
  public String provider() {
    return "sharpapi";
  }

  @Override
  public String priceChannel() {
    return "odds";
  }

  @Override
  public Fixture fixture(MappingInput input) {
    JsonNode row = input.json();
    return new Fixture(
        text(row.path("league")),
        Values.id(row.path("event_id")),
        Values.epochMs(row.path("event_start_time")),
        text(row.path("away_team")),
        text(row.path("home_team")),
        // Their start can be the time at which the market closes.
        KnownBooks.PREDICTION_MARKETS.contains(word(row, "sportsbook"))
            ? Identity.UNSURE_START
            : Identity.ID_AND_START);
  }

  @Override
  public List<PriceBuilder> prices(MappingInput input) {
    JsonNode row = input.json();
    String slug = requireNonNullElse(text(row.path("sportsbook")), OTHER);
    Book book = input.book(slug, KnownBooks.of(slug));
    JsonNode american = row.path("odds_american");
    boolean quotesDecimal =
        book.kind() == Book.Kind.EXCHANGE
            || book.kind() == Book.Kind.LAY
            || !row.hasNonNull("odds_american");
    String currency = IN_POUNDS.contains(slug) ? "GBP" : "USD";
    PriceBuilder price =
        new PriceBuilder(book)
            .inPlay(row.path("is_live").booleanValue())
            .line(number(row.path("line")))
            .main(main(row))
            .american(number(american))
            .decimal(quotesDecimal ? number(row.path("odds_decimal")) : null)
            .size(
                number(row.path("max_bet")),
                requireNonNullElse(text(row.path("size_currency")), currency))
            .offerableAs(input.row())
            .names(names(row));
    if (row.path("is_stale_pregame_price").booleanValue()) {
      // Left over from before the start, it would beat every live price and cannot be had.
      price.offerable(false, null);
    }
    String type = word(row, "market_type");
    String prefix = prefixOf(type);
    price.period(period(type, prefix, word(row, "market_segment")));
    setMarket(price, prefix.isEmpty() ? type : type.substring(prefix.length() + 1), row);
    return List.of(price);
  }

  private static void setMarket(PriceBuilder price, String type, JsonNode row) {
    String side = word(row, "selection_type");
    String player = text(row.path("player_name"));
    String market = MARKETS.get(type);
    price.side(side).subject(player);
    if (type.startsWith(PLAYER)) {
      String prop =
          switch (side) {
            case "over", "under" -> "player_total";
            case "yes", "no" -> "player_yes_no";
            default -> OTHER;
          };
      price.market(prop, STATS.getOrDefault(type, OTHER));
    } else if (market != null && player == null && !row.path("is_player_prop").booleanValue()) {
      boolean canDraw = market.equals("moneyline") && word(row, "sport").equals("soccer");
      price.market(canDraw ? "moneyline_3way" : market, "score");
      // On any other market, home_over means that the home team wins and the total goes over.
      if (market.equals("team_total") && (side.startsWith("home_") || side.startsWith("away_"))) {
        int cut = side.indexOf('_');
        price.subject(side.substring(0, cut)).side(side.substring(cut + 1));
      }
    }
  }

  private static String prefixOf(String type) {
    if (beginsWithDigit(type)) {
      for (int end = type.indexOf('_');
          end > 0 && end <= LONGEST_PREFIX;
          end = type.indexOf('_', end + 1)) {
        if (PERIODS.containsKey(type.substring(0, end))) {
          return type.substring(0, end);
        }
      }
    }
    return "";
  }

  /** A type such as {@code 1st_set_winner} has a period that is not in the vocabulary. */
  private static String period(String type, String prefix, String segment) {
    if (prefix.isEmpty() && segment.isEmpty()) {
      return type.isEmpty() || beginsWithDigit(type) ? OTHER : "game";
    }
    boolean agree = prefix.isEmpty() || segment.isEmpty() || prefix.equals(segment);
    return agree ? PERIODS.getOrDefault(prefix.isEmpty() ? segment : prefix, OTHER) : OTHER;
  }

  private static boolean beginsWithDigit(String type) {
    return !type.isEmpty() && Character.isDigit(type.charAt(0));
  }

  /** SharpAPI sets both flags to false on a row that it has not classified. */
  private static @Nullable Boolean main(JsonNode row) {
    if (row.path("is_main_line").booleanValue()) {
      return true;
    }
    return row.path("is_alternate_line").booleanValue() ? false : null;
  }

  private static Price.Names names(JsonNode row) {
    String type = text(row.path("market_type"));
    String segment = word(row, "market_segment");
    boolean adds =
        type != null
            && !segment.isEmpty()
            && !segment.equals("full_game")
            && !type.startsWith(segment);
    return new Price.Names(
        text(row.path("away_team")),
        text(row.path("home_team")),
        text(row.path("player_name")),
        text(row.path("sportsbook_ref").path("label")),
        adds ? segment + "_" + type : type,
        text(row.path("selection")));
  }

  private static String word(JsonNode row, String field) {
    return requireNonNullElse(text(row.path(field)), "");
  }

  private static Map<String, String> periods() {
    Map<String, String> periods = new HashMap<>();
    periods.putAll(Map.of("full_game", "game", "1st_half", "h1", "2nd_half", "h2"));
    periods.putAll(Map.of("1st_3_innings", "f3", "1st_5_innings", "f5", "1st_7_innings", "f7"));
    List<String> ordinals = List.of("1st", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th", "9th");
    for (int n = 1; n <= ordinals.size(); n++) {
      String ordinal = ordinals.get(n - 1);
      periods.put(ordinal + "_inning", "i" + n);
      if (n <= 4) {
        periods.put(ordinal + "_quarter", "q" + n);
        periods.put(ordinal + "_period", "p" + n);
      }
    }
    return Map.copyOf(periods);
  }
}
