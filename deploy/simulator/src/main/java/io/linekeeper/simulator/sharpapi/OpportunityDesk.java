package io.linekeeper.simulator.sharpapi;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.linekeeper.simulator.Json;
import io.linekeeper.simulator.Prices;
import io.linekeeper.simulator.Slate;
import io.linekeeper.simulator.Slate.Game;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;

/** One kind of opportunity: items are found, revised and expire, and their ids come back. */
final class OpportunityDesk implements Desk {
  private static final int MAX_ITEMS = 600;
  private static final double AGE_SECONDS = 12.5;

  private final Channel channel;
  private final Store store;
  private final Slate slate;
  private final Random random;
  private final int movingItems;
  private int created;

  OpportunityDesk(Channel channel, Store store, Slate slate, Random random, long nowMs) {
    this.channel = channel;
    this.store = store;
    this.slate = slate;
    this.random = random;
    this.movingItems = Math.min(MAX_ITEMS, 2 * slate.games().size());
    for (int item = 0; item < movingItems / 2; item++) {
      store.seed(channel, id(item), row(item, nowMs), nowMs);
    }
  }

  @Override
  public void step(long nowMs) {
    int item = random.nextInt(movingItems);
    boolean expires = store.table(channel).get(id(item)) != null && random.nextInt(3) == 0;
    store.apply(channel, id(item), expires ? null : row(item, nowMs), nowMs);
  }

  @Override
  public String create(long nowMs) {
    int item = movingItems + created++;
    store.apply(channel, id(item), row(item, nowMs), nowMs);
    return id(item);
  }

  /** The same in every kind, because ids are only promised to be unique within one. */
  private static String id(int item) {
    return Long.toHexString((item + 1) * 0x9E3779B97F4A7C15L | Long.MIN_VALUE);
  }

  private ObjectNode row(int item, long nowMs) {
    Game game = slate.games().get(item % slate.games().size());
    Instant start = Instant.ofEpochMilli(game.startMs());
    // On a whole minute an offset time prints no seconds, as the provider's do in these two kinds.
    boolean terse = channel == Channel.MIDDLES || channel == Channel.LOW_HOLD;
    ObjectNode row = Json.object().put("id", id(item));
    row.setAll(Rows.about(game));
    row.put("event_name", game.away() + " @ " + game.home())
        .put("market_type", "total_points")
        .put("start_time", terse ? start.atOffset(ZoneOffset.UTC).toString() : start.toString())
        .put("is_player_prop", false)
        .putNull("player_name")
        .putNull("stat_category")
        .put("detected_at", store.stamp(nowMs));
    if (channel != Channel.EV) {
      row.put("league_label", "NBA").put("market_label", "Total Points");
    }
    int price = 102 + random.nextInt(12);
    switch (channel) {
      case EV -> describeEdge(row, game, item, price, nowMs);
      case ARBITRAGE -> describeArbitrage(row, game, item, price);
      case MIDDLES -> describeMiddle(row, game, item, price);
      default -> describeLowHold(row, game, item, price);
    }
    return row;
  }

  /** A suspended edge has null numbers, and gains a field that the next revision lacks again. */
  private void describeEdge(ObjectNode row, Game game, int item, int price, long nowMs) {
    row.setAll(selection(game, item, true, game.total(), price));
    row.put("sportsbook", book(item))
        .put("game_id", Rows.eventId(game))
        .put("display_selection", "Over " + game.total())
        .put("is_alternate_line", false)
        .putNull("team_side")
        .putNull("player_id")
        .put("book_count", slate.books().size())
        .put("fair_probability", 0.51)
        .put("partner_fair_probability", 0.49)
        .put("no_vig_odds", -104)
        .put("devig_method", "POWER")
        .put("sharp_book", book(item + 1))
        .put("single_sharp_period", false)
        .put("cross_ref_count", 1)
        .putNull("cross_ref_dispersion")
        .put("market_width", 3.25)
        .put("confidence", 80)
        .put("quality_tier", "B")
        .put("est_correction_s", 0)
        .put("arb_available", false)
        .put("arb_profit", 0)
        .put("possibly_stale", false)
        .put("oldest_odds_age_seconds", AGE_SECONDS);
    row.putArray("sportsbooks").add(book(item));
    row.putArray("warnings");
    if (random.nextInt(8) == 0) {
      row.put("is_suspended", true)
          .put("suspended_since", nowMs / 1_000)
          .putNull("ev_percentage")
          .putNull("kelly_percent");
    } else {
      double edge = 0.51 * Prices.decimal(price) - 1;
      row.put("ev_percentage", percent(edge)).put("kelly_percent", percent(edge * 100 / price));
    }
  }

  /** It has a null {@code ev_percentage}, and no teams. */
  private void describeArbitrage(ObjectNode row, Game game, int item, int price) {
    double implied = 2 * Prices.probability(price);
    row.remove(List.of("home_team", "away_team"));
    row.put("line", game.total())
        .put("is_alternate_line", false)
        .put("implied_total", percent(implied))
        .put("profit_percent", percent(1 / implied - 1))
        .put("estimated_net_profit_percent", percent(1 / implied - 1.002))
        .put("ev_available", false)
        .putNull("ev_percentage")
        .put("possibly_stale", false)
        .put("oldest_odds_age_seconds", AGE_SECONDS)
        .putArray("warnings");
    ArrayNode legs = row.putArray("legs");
    for (int leg = 0; leg < 2; leg++) {
      legs.add(
          selection(game, item + leg, leg == 0, game.total(), price)
              .put("sportsbook", book(item + leg))
              .put("odds_id", oddsId(item + leg))
              .put("stake_percent", 50));
    }
  }

  /** An alternative to a side has its price under {@code odds}. */
  private void describeMiddle(ObjectNode row, Game game, int item, int price) {
    int line = (int) game.total();
    double worst = percent((100.0 - price) / (2 * price));
    row.put("middle_size", 2)
        .put("middle_probability", 0.058)
        .put("roi_percentage", percent((price - 100) / 300.0))
        .put("expected_value", percent((price - 100) / 300.0))
        .put("best_case_profit", percent(100.0 / price))
        .put("worst_case_loss", worst)
        .put("worst_case_pnl", worst)
        .put("break_even_percent", -worst)
        .put("is_guaranteed_profit", false)
        .putNull("guaranteed_roi")
        .put("market_overround", 2 * Prices.probability(-price))
        .put("key_number_probability", 0)
        .put("quality_score", 25)
        .put("is_team_total", false)
        .putNull("team_name")
        .put("odds_age_seconds", AGE_SECONDS);
    row.putArray("middle_numbers").add(line).add(line + 1);
    List.of("key_numbers", "warnings", "alt_side1").forEach(row::putArray);
    ObjectNode other = Json.object().put("book", book(item + 2)).put("odds", -price - 10);
    row.putArray("alt_side2").add(Rows.linked(other, game, oddsId(item + 2)).without("deep_link"));
    for (int side = 0; side < 2; side++) {
      row.set(
          "side" + (side + 1),
          selection(game, item + side, side == 0, game.total() + 2 * side - 1, -price)
              .put("book", book(item + side))
              .put("fair_probability", 0.5)
              .put("stake_percent", 50)
              .put("odds_age_seconds", AGE_SECONDS)
              .without("deep_link"));
    }
  }

  private void describeLowHold(ObjectNode row, Game game, int item, int price) {
    row.put("line", game.total())
        .put("hold_percentage", percent(Prices.probability(-price) - 0.5))
        .put("confidence", 40)
        .put("is_alternate_line", false)
        .put("is_team_total", false)
        .putNull("team_name")
        .putNull("team_side")
        .put("possibly_stale", false)
        .put("odds_age_seconds", AGE_SECONDS)
        .putNull("side3");
    row.putArray("all_books").add(book(item)).add(book(item + 1));
    for (int side = 0; side < 2; side++) {
      row.set(
          "side" + (side + 1),
          selection(game, item + side, side == 0, game.total(), side == 0 ? -price : 100)
              .put("fair_probability", 0.5)
              .putNull("market_id")
              .putNull("selection_id")
              .set("books", Json.array(List.of(book(item + side)))));
    }
  }

  private static String oddsId(int item) {
    return Long.toString(5_100_000_000_000L + item);
  }

  private static ObjectNode selection(Game game, int item, boolean over, double line, int price) {
    ObjectNode side = Json.object().put("selection", over ? "Over" : "Under").put("line", line);
    return Rows.linked(Rows.priced(side, price), game, oddsId(item));
  }

  private String book(int index) {
    return slate.books().get(index % slate.books().size()).slug();
  }

  private static double percent(double share) {
    return Math.round(share * 10_000) / 100.0;
  }
}
