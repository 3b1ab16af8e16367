package io.linekeeper.local.board;

import io.linekeeper.connectors.api.Timestamps;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.local.board.Line.Market;
import io.linekeeper.local.board.Line.Side;
import java.math.BigDecimal;
import java.util.Locale;

/** Reads the rows of SharpAPI's {@code odds}, which carry their own names. */
final class SharpApiPrices {
  private SharpApiPrices() {}

  static Price read(Json row) {
    Game game =
        new Game(
            row.get("event_id").textOr(""),
            Name.of(row.get("away_team").textOr("")),
            Name.of(row.get("home_team").textOr("")),
            "",
            row.get("league").textOr("").toUpperCase(Locale.ROOT),
            Math.max(0, Timestamps.epochMs(row.get("event_start_time"))));
    String book = row.get("sportsbook").textOr("");
    return new Price(
        game,
        line(row),
        new Name("", book, book),
        row.get("line").textOr(""),
        row.get("odds_american").textOr(""),
        row.get("is_main_line").isTrue());
  }

  private static Line line(Json row) {
    Side side =
        switch (row.get("selection_type").textOr("")) {
          case "away" -> Side.AWAY;
          case "home" -> Side.HOME;
          case "draw" -> Side.DRAW;
          case "over" -> Side.OVER;
          case "under" -> Side.UNDER;
          default -> Side.OTHER;
        };
    Market market = market(row);
    BigDecimal rung = row.get("is_alternate_line").isTrue() ? row.get("line").number() : null;
    return new Line(
        rung == null ? market : market.qualified("alternates"),
        row.get("is_live").isTrue(),
        Name.of(subject(row, side)),
        side,
        rung == null ? 0 : rung.doubleValue());
  }

  /** Books spell a selection in their own ways, so it is used only where its type says nothing. */
  private static String subject(Json row, Side side) {
    String player = row.get("player_name").textOr("");
    return switch (side) {
      case OTHER ->
          Name.join(" ", player, row.get("selection").textOr("").replace(player, "").strip());
      case OVER, UNDER ->
          player.isEmpty() ? row.get(row.get("team_side").textOr("") + "_team").textOr("") : player;
      default -> player;
    };
  }

  private static Market market(Json row) {
    String type = row.get("market_type").textOr("unknown");
    Market market =
        switch (type) {
          case "moneyline" -> Market.MONEYLINE;
          case "point_spread", "run_line", "puck_line" -> Market.SPREAD;
          case "total_points", "total_runs", "total_goals" -> Market.TOTAL;
          default -> Market.minor(Name.inWords(type));
        };
    for (String field : new String[] {"stat_category", "market_segment"}) {
      String value = row.get(field).textOr("");
      if (!type.contains(value) && !value.equals("full_game")) {
        market = market.qualified(value.replace('_', ' '));
      }
    }
    return market;
  }
}
