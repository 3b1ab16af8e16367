package io.linekeeper.connectors.providers.unabated;

import io.linekeeper.connectors.api.Change;
import io.linekeeper.connectors.api.Frame;
import io.linekeeper.connectors.api.Origin;
import io.linekeeper.connectors.api.Scope;
import io.linekeeper.connectors.api.SessionContext;
import io.linekeeper.connectors.api.Table;
import io.linekeeper.connectors.api.Version;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.Salvage;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.connectors.api.json.UnreadableException;
import java.util.List;
import java.util.stream.Stream;

/** Turns the stream's data frames into changes. */
record UnabatedRowWriter(
    UnabatedFilters filters,
    List<UnabatedChannel> streamed,
    IdCatalog catalog,
    SessionContext context) {

  /** Under the frame, its data and the update. */
  private static final int ENTITY_DEPTH = 4;

  void put(Frame frame) {
    for (UnabatedChannel channel : streamed) {
      if (frame.event().equals(channel.eventType)) {
        put(channel, frame, Origin.STREAM);
        context.wire().acknowledged();
        return;
      }
    }
    skip(frame);
  }

  /** Counts a frame of an unknown type against the channel whose rows it seems to hold. */
  private void skip(Frame frame) {
    context.skipped();
    boolean known =
        Stream.of(UnabatedChannel.values())
            .anyMatch(channel -> frame.event().equals(channel.eventType));
    if (!known && !streamed.isEmpty() && frame.carriesRows()) {
      Json data = frame.json().get("data");
      UnabatedChannel channel =
          streamed.stream()
              .filter(any -> data.get(any.rowField + "Update").hasValue())
              .findFirst()
              .orElse(streamed.get(0));
      String detail = "A frame of the unknown type " + frame.event() + " carries rows.";
      context.table(channel.word).discard(detail, frame.data());
    }
  }

  /** When the frame's first row was changed, or {@link Version#ABSENT}. */
  static long modifiedMs(Frame frame) {
    try {
      Json data = frame.json().get("data");
      List<Json> lines = data.get("marketLineUpdate").get("marketLines").elements();
      Stream<Json> others =
          Stream.of(UnabatedChannel.EVENTS, UnabatedChannel.MARKETS, UnabatedChannel.SOURCES)
              .map(channel -> data.get(channel.rowField + "Update").get(channel.rowField));
      return Stream.concat(lines.stream().limit(1), others)
          .mapToLong(row -> EntityRules.versionOf(row).modifiedMs())
          .max()
          .orElseThrow();
    } catch (UnreadableException e) {
      return Version.ABSENT;
    }
  }

  /** The event type names the channel, so an unreadable frame puts no other channel in doubt. */
  void put(UnabatedChannel channel, Frame frame, Origin origin) {
    try {
      if (channel == UnabatedChannel.LINES) {
        putLines(frame, origin);
      } else {
        putEntity(channel, salvaged(frame).get("data"));
      }
    } catch (UnreadableException e) {
      reject(channel, e, frame.data());
    }
  }

  private void putLines(Frame frame, Origin origin) {
    Table table = context.table(UnabatedChannel.LINES.word);
    LineUpdateFrame update = LineUpdateFrame.read(frame.data());
    String scope = catalog.boardScope(update.leagueId, update.marketTypeId());
    if (scope == null) {
      // The subscription names its boards, so their ids may have changed.
      table.discard("An update is for no board of this feed.", frame.data());
      return;
    }
    if (!update.listsLines) {
      table.discard("An update has no marketLines.", frame.data());
    }
    for (LineUpdateFrame.Line line : update.lines) {
      if (!line.id().hasValue() && line.stub() == null) {
        // The contract says to ignore such a line, so one alone is no gap.
        table.discard("A line has no marketLineId.", line.body());
        continue;
      }
      try {
        String key = UnabatedChannel.LINES.key(line.id());
        if (line.stub() == null) {
          table.put(origin, new Change(Change.Kind.MERGE, key, scope, line.body(), Slice.EMPTY));
        } else {
          table.unreadable(origin, scope, key, line.stub().detail(), line.body());
        }
      } catch (UnreadableException e) {
        reject(UnabatedChannel.LINES, e, line.body());
      }
    }
  }

  private void putEntity(UnabatedChannel channel, Json data) {
    Json update = data.get(channel.rowField + "Update");
    Salvage.Stub stub = Salvage.stub(update.get(channel.rowField));
    Json row = stub == null ? update.get(channel.rowField) : stub.scalars();
    String key = channel.key(row.get(channel.keyField));
    Json leagueId = update.get("leagueId").or(row.get("leagueId"));
    String scope =
        switch (channel) {
          case EVENTS -> catalog.league(leagueId);
          case MARKETS -> catalog.boardScope(leagueId, row.get("marketTypeId"));
          default -> Scope.WHOLE;
        };
    if (scope == null || !filters.allow(channel, row)) {
      return;
    }
    Table table = context.table(channel.word);
    if (stub == null) {
      table.put(Origin.STREAM, new Change(Change.Kind.MERGE, key, scope, row.slice(), Slice.EMPTY));
    } else {
      table.unreadable(Origin.STREAM, scope, key, stub.detail(), stub.text());
    }
  }

  private static Json salvaged(Frame frame) {
    try {
      return frame.json();
    } catch (UnreadableException e) {
      return Salvage.parseRowsAt(ENTITY_DEPTH, frame.data(), e);
    }
  }

  private void reject(UnabatedChannel channel, UnreadableException cause, Slice item) {
    String detail = "An update could not be read: " + cause.getMessage() + ".";
    context.table(channel.word).reject(detail, item);
  }
}
