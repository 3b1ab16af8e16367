package io.linekeeper.connectors.providers.unabated;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.JsonInput;
import io.linekeeper.connectors.api.json.Salvage;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.connectors.api.json.UnreadableException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A frame of line updates. Nearly all of a stream's bytes come in these, so one pass checks the
 * JSON, finds each line's id and notes where the line lies.
 */
final class LineUpdateFrame {
  /** Under the frame, its data, the update and the list. */
  private static final int LINE_DEPTH = 5;

  /** Has an element that is no object rejected, since it may stand for a line. */
  private static final Json UNUSABLE_ID = Json.EMPTY_OBJECT;

  /**
   * An element of the frame, whose body shares the frame's bytes.
   *
   * @param stub null unless the body cannot be read
   */
  record Line(Json id, Slice body, Salvage.@Nullable Stub stub) {}

  private final Slice data;
  final List<Line> lines = new ArrayList<>();
  Json leagueId = Json.MISSING;
  private Json marketTypeId = Json.MISSING;
  private boolean found;

  /** Whether it has a list of lines at all, which may be null or empty. */
  boolean listsLines;

  private LineUpdateFrame(Slice data) {
    this.data = data;
  }

  static LineUpdateFrame read(Slice data) {
    try {
      return parse(data);
    } catch (UnreadableException e) {
      return parse(Salvage.parseRowsAt(LINE_DEPTH, data, e).slice());
    }
  }

  private static LineUpdateFrame parse(Slice data) {
    LineUpdateFrame frame = new LineUpdateFrame(data);
    try (JsonParser parser = JsonInput.stream(data)) {
      parser.nextToken();
      JsonTraversal.Step update = () -> frame.readUpdate(parser);
      JsonTraversal.field(
          parser, "data", () -> JsonTraversal.field(parser, "marketLineUpdate", update));
      JsonTraversal.end(parser);
    } catch (IOException e) {
      throw JsonInput.unreadable(e);
    }
    if (!frame.found) {
      throw new UnreadableException("it has no data.marketLineUpdate");
    }
    return frame;
  }

  Json marketTypeId() {
    return marketTypeId.hasValue()
        ? marketTypeId
        : lines.stream()
            .filter(line -> line.stub() == null)
            .map(line -> Json.trusted(line.body()).get("market").get("marketTypeId"))
            .filter(Json::hasValue)
            .findFirst()
            .orElse(Json.MISSING);
  }

  private void readUpdate(JsonParser parser) throws IOException {
    found = parser.isExpectedStartObjectToken();
    JsonTraversal.fields(
        parser,
        name -> {
          switch (name) {
            case "leagueId" -> leagueId = id(parser);
            case "marketTypeId" -> marketTypeId = id(parser);
            case "marketLines" -> {
              listsLines = true;
              JsonTraversal.elements(parser, () -> readLine(parser));
            }
            default -> parser.skipChildren();
          }
        });
  }

  private void readLine(JsonParser parser) throws IOException {
    if (!parser.hasToken(JsonToken.START_OBJECT)) {
      Json other = JsonInput.copy(parser);
      Salvage.Stub stub = Salvage.stub(other);
      if (stub != null) {
        lines.add(new Line(stub.scalars().get(UnabatedChannel.LINES.keyField), stub.text(), stub));
      } else if (!other.isNull()) {
        lines.add(new Line(UNUSABLE_ID, other.slice(), null));
      }
      return;
    }
    JsonLocation start = parser.currentTokenLocation();
    Json id = Json.MISSING;
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      parser.nextToken();
      if (name.equals(UnabatedChannel.LINES.keyField)) {
        id = id(parser);
      } else {
        parser.skipChildren();
      }
    }
    JsonLocation end = parser.currentLocation();
    int from = (int) start.getByteOffset();
    Slice body = new Slice(data.array(), data.offset() + from, (int) end.getByteOffset() - from);
    boolean oneLine = start.getLineNr() == end.getLineNr();
    lines.add(new Line(id, oneLine ? body : JsonInput.parse(body).slice(), null));
  }

  private static Json id(JsonParser parser) throws IOException {
    return parser.currentToken().isNumeric()
        ? Json.trusted(Slice.of(parser.getText()))
        : JsonInput.copy(parser);
  }
}
