package io.linekeeper.local.board;

import io.linekeeper.connectors.api.Timestamps;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.local.board.Line.Market;
import io.linekeeper.local.board.Line.Side;
import java.util.List;

/** Reads the rows of Unabated's {@code lines}, which name almost everything by an id. */
final class UnabatedPrices {
  private static final List<Side> TEAM_SIDES = List.of(Side.AWAY, Side.HOME, Side.DRAW);
  private static final List<Side> TOTAL_SIDES = List.of(Side.OVER, Side.UNDER);

  private UnabatedPrices() {}

  static Price read(Json row) {
    Json market = row.get("market");
    Line line = line(market, row.get("marketId").textOr(""));
    Name team = team(market, "sideName");
    Game game =
        new Game(
            market.get("eventId").textOr(""),
            line.side() == Side.AWAY ? team : Name.NONE,
            line.side() == Side.HOME ? team : Name.NONE,
            "",
            "",
            0);
    return new Price(
        game,
        line,
        new Name(Names.SOURCES, row.get("marketSourceId").textOr(""), ""),
        row.get("points").textOr(""),
        row.get("price").textOr(""),
        true);
  }

  /** Reads a row of {@code events}. Its teams come as an array or as a map. */
  static Game event(String id, Json row) {
    Json teams = row.get("eventTeams");
    Name away = Name.NONE;
    Name home = Name.NONE;
    for (Json team : teams.isArray() ? teams.elements() : teams.fields().values()) {
      Side side = side(team, TEAM_SIDES);
      away = side == Side.AWAY ? team(team, "name") : away;
      home = side == Side.HOME ? team(team, "name") : home;
    }
    long startMs = Math.max(0, Timestamps.epochMs(row.get("eventStart")));
    return new Game(id, away, home, row.get("name").textOr(""), "", startMs);
  }

  private static Line line(Json market, String marketId) {
    long betType = market.get("betTypeId").longOr(0);
    String person = market.get("personId").textOr("");
    Side side =
        betType == 1 || betType == 2 || betType == 98
            ? side(market, TEAM_SIDES)
            : betType == 3 || betType == 4 || !person.isEmpty()
                ? side(market, TOTAL_SIDES)
                : Side.OTHER;
    Name subject = Name.NONE;
    if (!person.isEmpty()) {
      subject = new Name(Names.PLAYERS, person, "");
    } else if (side == Side.OTHER) {
      subject = new Name("", marketId, market.get("sideName").textOr("Market " + marketId));
    } else if (betType == 4) {
      subject = new Name(Names.TEAMS, market.get("teamId").textOr(""), "");
    }
    Market named =
        bet(market.get("betTypeId").textOr(""))
            .qualified(market.get("betSubType").textOr(""))
            .qualified(period(market.get("periodTypeId").longOr(1)));
    return new Line(named, market.get("live").isTrue(), subject, side, 0);
  }

  private static Market bet(String betTypeId) {
    return switch (betTypeId) {
      case "" -> Market.minor("Not yet known");
      case "1" -> Market.MONEYLINE;
      case "2" -> Market.SPREAD;
      case "3" -> Market.TOTAL;
      case "4" -> Market.minor("Team total");
      case "73" -> Market.minor("Player points");
      case "98" -> Market.minor("Moneyline with draw");
      default -> Market.minor("Bet type " + betTypeId);
    };
  }

  private static String period(long id) {
    if (id == 1) {
      return "";
    }
    if (id >= 2 && id <= 7) {
      return id <= 3 ? "half " + (id - 1) : "quarter " + (id - 3);
    }
    if (id >= 8 && id <= 19) {
      return id <= 10 ? "period " + (id - 7) : "inning " + (id - 10);
    }
    return "period type " + id;
  }

  private static Side side(Json holder, List<Side> byIndex) {
    long index = holder.get("sideIndex").longOr(-1);
    return index >= 0 && index < byIndex.size() ? byIndex.get((int) index) : Side.OTHER;
  }

  private static Name team(Json holder, String nameField) {
    return new Name(Names.TEAMS, holder.get("teamId").textOr(""), holder.get(nameField).textOr(""));
  }
}
