package io.linekeeper.connectors.providers.unabated;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.JsonInput;
import io.linekeeper.connectors.api.json.Salvage;
import io.linekeeper.connectors.api.json.UnreadableException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/**
 * Reads a board's tree (league, period, phase, group, side, book) as a stream. It holds one group
 * at a time: one bet of one event. Ids come from fields, never from the spelling of keys. A branch
 * that has another shape costs only the lines in it.
 */
final class OddsBoardReader {
  /** The envelope, then data.odds.league.periodTypes.period.phase.group.sides.side.books.line. */
  static final int LINE_DEPTH = 12;

  private static final String LINE_ID = UnabatedChannel.LINES.keyField;

  private final long marketTypeId;
  private final UnabatedFilters filters;
  private final BiConsumer<Json, List<Json>> onSide;
  private final String idField;

  /** For each field that a row cannot do without, whether any group or line has had it. */
  private final Map<String, Boolean> needed = new TreeMap<>();

  private final OddItems odd;

  /**
   * @param idField the field of a line that keys the rows
   * @param onSide takes a side's {@code market}, named as on the stream, and its books' lines
   */
  OddsBoardReader(
      long marketTypeId,
      UnabatedFilters filters,
      String idField,
      OddItems odd,
      BiConsumer<Json, List<Json>> onSide) {
    this.idField = idField;
    this.odd = odd;
    this.marketTypeId = marketTypeId;
    this.filters = filters;
    this.onSide = onSide;
  }

  /** An empty board removes every line, so one with a renamed field must not pass for it. */
  void read(JsonParser data) throws IOException {
    JsonTraversal.fields(
        data,
        name -> {
          if (name.equals("odds")) {
            JsonTraversal.values(data, () -> readLeague(data));
          } else if (skipsALine(data)) {
            // It may be a digest of the lines beside it, or the board under a new name.
            odd.sawOddShape();
          }
        });
    for (Map.Entry<String, Boolean> field : needed.entrySet()) {
      if (!field.getValue()) {
        throw new UnreadableException("none of its lines has its " + field.getKey());
      }
    }
  }

  private void readLeague(JsonParser parser) throws IOException {
    fieldsOf(
        parser,
        name -> {
          if (name.equals("periodTypes")) {
            fieldsOf(parser, period -> new Period().read(parser));
          } else {
            skip(parser);
          }
        });
  }

  private void fieldsOf(JsonParser parser, JsonTraversal.FieldStep step) throws IOException {
    if (isObject(parser)) {
      JsonTraversal.fields(parser, step);
    }
  }

  /** Skips any other value. */
  private boolean isObject(JsonParser parser) throws IOException {
    boolean isObject = parser.hasToken(JsonToken.START_OBJECT);
    if (!isObject && !parser.hasToken(JsonToken.VALUE_NULL)) {
      odd.sawOddShape();
      skip(parser);
    }
    return isObject;
  }

  private void skip(JsonParser parser) throws IOException {
    Json name = Json.of(String.valueOf(parser.currentName()));
    if (skipsALine(parser)) {
      odd.add("A board has lines in a branch of an unknown name or shape.", name);
    }
  }

  private static boolean skipsALine(JsonParser parser) throws IOException {
    boolean found = false;
    for (int depth = parser.currentToken().isStructStart() ? 1 : 0; depth > 0; ) {
      JsonToken token = parser.nextToken();
      depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
      found |= token == JsonToken.FIELD_NAME && parser.currentName().equals(LINE_ID);
    }
    return found;
  }

  /** A period can be most of a board, and its id may come after its groups. */
  private final class Period {
    private Json id = Json.MISSING;

    void read(JsonParser parser) throws IOException {
      try (DeflatedJsonBuffer pregame = new DeflatedJsonBuffer();
          DeflatedJsonBuffer live = new DeflatedJsonBuffer()) {
        fieldsOf(
            parser,
            name -> {
              switch (name) {
                case "periodTypeId" -> id = JsonInput.copy(parser);
                case "pregame" -> readPhase(parser, false, pregame);
                case "live" -> readPhase(parser, true, live);
                default -> skip(parser);
              }
            });
        pregame.drain(group -> readGroup(group, id, false));
        live.drain(group -> readGroup(group, id, true));
      }
    }

    private void readPhase(JsonParser parser, boolean live, DeflatedJsonBuffer waiting)
        throws IOException {
      fieldsOf(
          parser,
          key -> {
            if (!isObject(parser)) {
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
    for (Json side : childrenOf(group, "sides", group)) {
      Json market = withKnown(Json.EMPTY_OBJECT, "eventId", group.get("eventId"));
      market = withKnown(market, "marketTypeId", Json.of(marketTypeId));
      market = withKnown(market, "betTypeId", group.get("betTypeId"));
      market = withKnown(market, "betSubType", group.get("betSubType"));
      market = withKnown(market, "periodTypeId", periodTypeId);
      for (String name : List.of("sideIndex", "sideName", "teamId", "personId")) {
        market = withKnown(market, name, side.get(name));
      }
      List<Json> lines = childrenOf(side, "marketSourceLines", group);
      lines.removeIf(line -> !admit(line, group));
      onSide.accept(market.with("live", Json.of(live)), lines);
    }
  }

  /** The values of one of the owner's maps. Reports any lines that the owner has in its place. */
  private List<Json> childrenOf(Json owner, String map, Json group) {
    Json found = owner.get(map);
    if (!found.isObject()) {
      if (owner.toString().contains(LINE_ID) || Salvage.stub(owner) != null) {
        reportIn(group, "lines that are not in a map of " + map, owner);
      } else if (found.hasValue() || !owner.isObject()) {
        odd.sawOddShape();
      }
    }
    List<Json> children = new ArrayList<>(found.fields().values());
    children.removeIf(Json::isNull);
    return children;
  }

  /** A line with no id at all is ignored later, as the contract says. */
  private boolean admit(Json line, Json group) {
    Json known = JsonTraversal.readable(line);
    Json id = known.get(idField);
    if (Salvage.stub(line) == null
        && (!line.isObject() || (id.hasValue() && !UnabatedChannel.isId(id)))) {
      reportIn(group, "a line that has no whole number as its " + idField, line);
      return false;
    }
    odd.sawRow();
    need(idField, known);
    needIfFiltered(UnabatedFilters.SOURCES, "marketSourceId", known);
    return true;
  }

  private void reportIn(Json group, String what, Json item) {
    odd.add("The event " + group.get("eventId").longOr(0) + " has " + what + ".", item);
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
