package io.linekeeper.simulator.sharpapi;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.linekeeper.simulator.Json;
import io.linekeeper.simulator.Prices;
import io.linekeeper.simulator.Slate.Game;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Locale;

/** The fields that rows of several channels have in common. */
final class Rows {
  private Rows() {}

  static String eventId(Game game) {
    LocalDate day = LocalDate.ofInstant(Instant.ofEpochMilli(game.startMs()), ZoneOffset.UTC);
    return "nba_"
        + slug(game.away())
        + "_"
        + slug(game.home())
        + "_"
        + day
        + "_b"
        + game.index() % 4;
  }

  /** A new row that names the game. */
  static ObjectNode about(Game game) {
    return Json.object()
        .put("event_id", eventId(game))
        .put("sport", "basketball")
        .put("league", "nba")
        .put("home_team", game.home())
        .put("away_team", game.away())
        .put("is_live", game.live());
  }

  static ObjectNode priced(ObjectNode row, int american) {
    return row.put("odds_american", american)
        .put("odds_decimal", Prices.decimal(american))
        .put("odds_probability", Prices.probability(american));
  }

  /** How a book names a bet, and the link to it. */
  static ObjectNode linked(ObjectNode row, Game game, String oddsId) {
    return row.put("deep_link", "https://links.example/api/v1/deeplink/" + oddsId)
        .put("external_event_id", "x" + game.index())
        .put("market_id", "m" + oddsId)
        .put("selection_id", "s" + oddsId);
  }

  static ObjectNode reference(String id, String labelField, String label, long number) {
    return Json.object().put("id", id).put(labelField, label).put("numerical_id", number);
  }

  private static String slug(String team) {
    return team.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "");
  }
}
