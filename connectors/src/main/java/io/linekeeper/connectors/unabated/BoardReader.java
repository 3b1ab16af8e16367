package io.linekeeper.connectors.unabated;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.linekeeper.connectors.json.Json;
import io.linekeeper.connectors.json.JsonInput;
import io.linekeeper.connectors.json.UnreadableException;
import java.io.IOException;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * Reads a board's tree (league, period, phase, group, side, book) as a stream. It holds one group
 * at a time: one bet of one event. Ids come from fields, never from the spelling of keys.
 */
final class BoardReader {
  /** The envelope, then data.odds.league.periodTypes.period.phase.group.sides.side.books.line. */
  static final int LINE_DEPTH = 12;

  private final long marketTypeId;
  private final Filters filters;
  private final BiConsumer<Json, List<Json>> onSide;

  /**
   * @param onSide takes a side's {@code market}, named as on the stream, and its books' lines
   */
  BoardReader(long marketTypeId, Filters filters, BiConsumer<Json, List<Json>> onSide) {
    this.marketTypeId = marketTypeId;
    this.filters = filters;
    this.onSide = onSide;
  }

  void read(JsonParser data) throws IOException {
    Walk.Step periods = () -> Walk.values(data, () -> new Period().read(data));
    Walk.field(
        data, "odds", () -> Walk.values(data, () -> Walk.field(data, "periodTypes", periods)));
  }

  /** A period can be most of a board, and its id may come after its groups. */
  private final class Period {
    private Json id = Json.MISSING;

    void read(JsonParser parser) throws IOException {
      try (Spool pregame = new Spool();
          Spool live = new Spool()) {
        Walk.fields(
            parser,
            name -> {
              switch (name) {
                case "periodTypeId" -> id = JsonInput.copy(parser);
                case "pregame" -> readPhase(parser, false, pregame);
                case "live" -> readPhase(parser, true, live);
                default -> parser.skipChildren();
              }
            });
        pregame.drain(group -> readGroup(group, id, false));
        live.drain(group -> readGroup(group, id, true));
      }
    }

    private void readPhase(JsonParser parser, boolean live, Spool waiting) throws IOException {
      Walk.values(
          parser,
          () -> {
            if (!Walk.opens(parser, JsonToken.START_OBJECT)) {
              return;
            }
            Json group = JsonInput.copy(parser);
            if (id.isMissing()) {
              waiting.add(group);
            } else {
              readGroup(group, id, live);
            }
          });
    }
  }

  private void readGroup(Json group, Json periodTypeId, boolean live) {
    if (!filters.allow(Channel.MARKETS, group)) {
      return;
    }
    for (Json side : Walk.values(group.get("sides"))) {
      if (!side.isObject()) {
        throw new UnreadableException("it has a side that is no object");
      }
      Json market = Json.EMPTY_OBJECT;
      market = withKnown(market, "eventId", group.get("eventId"));
      market = withKnown(market, "marketTypeId", Json.of(marketTypeId));
      market = withKnown(market, "betTypeId", group.get("betTypeId"));
      market = withKnown(market, "betSubType", group.get("betSubType"));
      market = withKnown(market, "periodTypeId", periodTypeId);
      for (String name : List.of("sideIndex", "sideName", "teamId", "personId")) {
        market = withKnown(market, name, side.get(name));
      }
      onSide.accept(market.with("live", Json.of(live)), Walk.values(side.get("marketSourceLines")));
    }
  }

  private static Json withKnown(Json market, String name, Json value) {
    return Meaning.isBlank(value) ? market : market.with(name, value);
  }
}
