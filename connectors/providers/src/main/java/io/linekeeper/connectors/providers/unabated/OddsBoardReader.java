package io.linekeeper.connectors.providers.unabated;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.JsonInput;
import io.linekeeper.connectors.api.json.UnreadableException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/**
 * Reads a board's tree (league, period, phase, group, side, book) as a stream. It holds one group
 * at a time: one bet of one event. Ids come from fields, never from the spelling of keys.
 */
final class OddsBoardReader {
  /** The envelope, then data.odds.league.periodTypes.period.phase.group.sides.side.books.line. */
  static final int LINE_DEPTH = 12;

  private final long marketTypeId;
  private final UnabatedFilters filters;
  private final BiConsumer<Json, List<Json>> onSide;
  private final String idField;

  /** For each field that a row cannot do without, whether any group or line has had it. */
  private final Map<String, Boolean> needed = new TreeMap<>();

  private boolean foundLine;
  private boolean skippedLine;

  /**
   * @param idField the field of a line that keys the rows
   * @param onSide takes a side's {@code market}, named as on the stream, and its books' lines
   */
  OddsBoardReader(
      long marketTypeId,
      UnabatedFilters filters,
      String idField,
      BiConsumer<Json, List<Json>> onSide) {
    this.idField = idField;
    this.marketTypeId = marketTypeId;
    this.filters = filters;
    this.onSide = onSide;
  }

  /** An empty board removes every line, so one with a renamed field must not pass for it. */
  void read(JsonParser body) throws IOException {
    JsonParser data = new SkippedLineDetector(body);
    JsonTraversal.Step periods = () -> JsonTraversal.values(data, () -> new Period().read(data));
    JsonTraversal.Step league = () -> JsonTraversal.field(data, "periodTypes", periods);
    JsonTraversal.field(data, "odds", () -> JsonTraversal.values(data, league));
    if (skippedLine && !foundLine) {
      throw new UnreadableException("its lines are not where a board has them");
    }
    for (Map.Entry<String, Boolean> field : needed.entrySet()) {
      if (!field.getValue()) {
        throw new UnreadableException("none of its lines has its " + field.getKey());
      }
    }
  }

  /** Notices a line in what is skipped. */
  private final class SkippedLineDetector extends JsonParserDelegate {
    SkippedLineDetector(JsonParser parser) {
      super(parser);
    }

    @Override
    public JsonParser skipChildren() throws IOException {
      for (int depth = currentToken().isStructStart() ? 1 : 0; depth > 0; ) {
        JsonToken token = nextToken();
        depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
        skippedLine |=
            token == JsonToken.FIELD_NAME && currentName().equals(UnabatedChannel.LINES.keyField);
      }
      return this;
    }
  }

  /** A period can be most of a board, and its id may come after its groups. */
  private final class Period {
    private Json id = Json.MISSING;

    void read(JsonParser parser) throws IOException {
      try (DeflatedJsonBuffer pregame = new DeflatedJsonBuffer();
          DeflatedJsonBuffer live = new DeflatedJsonBuffer()) {
        JsonTraversal.fields(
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

    private void readPhase(JsonParser parser, boolean live, DeflatedJsonBuffer waiting)
        throws IOException {
      JsonTraversal.values(
          parser,
          () -> {
            if (!JsonTraversal.opens(parser, JsonToken.START_OBJECT)) {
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
    needIfFiltered(UnabatedFilters.EVENTS, "eventId", group);
    needIfFiltered(UnabatedFilters.BET_TYPES, "betTypeId", group);
    if (!filters.allow(UnabatedChannel.MARKETS, group)) {
      return;
    }
    for (Json side : JsonTraversal.values(group.get("sides"))) {
      if (!side.isObject()) {
        throw new UnreadableException("it has a side that is no object");
      }
      Json market = withKnown(Json.EMPTY_OBJECT, "eventId", group.get("eventId"));
      market = withKnown(market, "marketTypeId", Json.of(marketTypeId));
      market = withKnown(market, "betTypeId", group.get("betTypeId"));
      market = withKnown(market, "betSubType", group.get("betSubType"));
      market = withKnown(market, "periodTypeId", periodTypeId);
      for (String name : List.of("sideIndex", "sideName", "teamId", "personId")) {
        market = withKnown(market, name, side.get(name));
      }
      List<Json> lines = JsonTraversal.values(side.get("marketSourceLines"));
      for (Json line : lines) {
        foundLine = true;
        need(idField, JsonTraversal.readable(line));
        needIfFiltered(UnabatedFilters.SOURCES, "marketSourceId", JsonTraversal.readable(line));
      }
      onSide.accept(market.with("live", Json.of(live)), lines);
    }
    skippedLine |= !foundLine && group.toString().contains(UnabatedChannel.LINES.keyField);
  }

  private void needIfFiltered(String filter, String field, Json owner) {
    if (!filters.of(filter).isEmpty()) {
      need(field, owner);
    }
  }

  private void need(String field, Json owner) {
    needed.merge(field, owner.get(field).hasValue(), Boolean::logicalOr);
  }

  private static Json withKnown(Json market, String name, Json value) {
    return RowEquivalence.isBlank(value) ? market : market.with(name, value);
  }
}
