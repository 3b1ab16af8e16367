package io.linekeeper.connectors.providers.unabated;

import io.linekeeper.connectors.api.Change;
import io.linekeeper.connectors.api.Frame;
import io.linekeeper.connectors.api.Origin;
import io.linekeeper.connectors.api.Scope;
import io.linekeeper.connectors.api.SessionContext;
import io.linekeeper.connectors.api.Version;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.Salvage;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.connectors.api.json.UnreadableException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the stream's data frames into changes. */
record Updates(Filters filters, List<Channel> streamed, Catalog catalog, SessionContext context) {

  /** Under the frame, its data and the update. */
  private static final int ENTITY_DEPTH = 4;

  /** Returns false for an event type that is none of this feed's channels. */
  boolean put(Frame frame) {
    for (Channel channel : streamed) {
      if (frame.event().equals(channel.eventType)) {
        put(channel, frame, Origin.STREAM);
        return true;
      }
    }
    return false;
  }

  /** Counts a frame of an unknown type against the channel whose rows it seems to hold. */
  void skip(Frame frame) {
    context.wire().skipped();
    boolean known =
        Stream.of(Channel.values()).anyMatch(channel -> frame.event().equals(channel.eventType));
    if (!known && !streamed.isEmpty() && frame.carriesRows()) {
      Json data = frame.json().get("data");
      Channel channel =
          streamed.stream()
              .filter(any -> data.get(root(any) + "Update").hasValue())
              .findFirst()
              .orElse(streamed.get(0));
      context
          .table(channel.word)
          .discard("A frame of the unknown type " + frame.event() + " carries rows.", frame.data());
    }
  }

  /** When the frame's first row was changed, or {@link Version#ABSENT}. */
  static long modifiedMs(Frame frame) {
    try {
      Json data = frame.json().get("data");
      return Stream.of(Channel.LINES, Channel.EVENTS, Channel.MARKETS, Channel.SOURCES)
          .flatMap(
              channel -> {
                Json update = data.get(root(channel) + "Update");
                return channel == Channel.LINES
                    ? update.get("marketLines").elements().stream().limit(1)
                    : Stream.of(update.get(root(channel)));
              })
          .mapToLong(row -> EntityRules.versionOf(row).modifiedMs())
          .max()
          .orElseThrow();
    } catch (UnreadableException e) {
      return Version.ABSENT;
    }
  }

  private static String root(Channel channel) {
    return switch (channel) {
      case LINES -> "marketLine";
      case EVENTS -> "event";
      case MARKETS -> "market";
      default -> "marketSource";
    };
  }

  /** The event type names the channel, so an unreadable frame puts no other channel in doubt. */
  void put(Channel channel, Frame frame, Origin origin) {
    try {
      if (channel == Channel.LINES) {
        putLines(frame, origin);
      } else {
        putEntity(channel, salvaged(frame).get("data"));
      }
    } catch (UnreadableException e) {
      reject(channel, e, frame.data());
    }
  }

  private void putLines(Frame frame, Origin origin) {
    LineFrame update = LineFrame.read(frame.data());
    String scope = catalog.boardScope(update.leagueId(), update.marketTypeId());
    if (scope == null) {
      // The subscription names its boards, so their ids may have changed.
      context
          .table(Channel.LINES.word)
          .discard("An update is for no board of this feed.", frame.data());
      return;
    }
    if (!update.listsLines()) {
      context.table(Channel.LINES.word).discard("An update has no marketLines.", frame.data());
    }
    for (LineFrame.Line line : update.lines()) {
      if (!line.id().hasValue() && line.fault() == null) {
        // The contract says to ignore such a line, so one alone is no gap.
        context.table(Channel.LINES.word).discard("A line has no marketLineId.", line.body());
        continue;
      }
      try {
        String key = Channel.LINES.key(line.id());
        put(Channel.LINES, origin, scope, key, line.body(), line.fault());
      } catch (UnreadableException e) {
        reject(Channel.LINES, e, line.body());
      }
    }
  }

  private void putEntity(Channel channel, Json data) {
    String name = root(channel);
    Json update = data.get(name + "Update");
    Salvage.Stub stub = Salvage.stub(update.get(name));
    Json row = stub == null ? update.get(name) : stub.scalars();
    String key = channel.key(row.get(channel.keyField));
    Json leagueId =
        update.get("leagueId").hasValue() ? update.get("leagueId") : row.get("leagueId");
    String scope =
        switch (channel) {
          case EVENTS -> catalog.league(leagueId);
          case MARKETS -> catalog.boardScope(leagueId, row.get("marketTypeId"));
          default -> Scope.WHOLE;
        };
    if (scope != null && filters.allow(channel, row)) {
      Slice body = stub == null ? row.slice() : stub.text();
      put(channel, Origin.STREAM, scope, key, body, stub == null ? null : stub.cause());
    }
  }

  private void put(
      Channel channel,
      Origin origin,
      String scope,
      String key,
      Slice body,
      @Nullable String fault) {
    if (fault == null) {
      context
          .table(channel.word)
          .put(origin, new Change(Change.Kind.MERGE, key, scope, body, Slice.EMPTY));
    } else {
      context
          .table(channel.word)
          .unreadable(origin, scope, key, "A row could not be read: " + fault, body);
    }
  }

  private static Json salvaged(Frame frame) {
    try {
      return frame.json();
    } catch (UnreadableException e) {
      return Salvage.parseRowsAt(ENTITY_DEPTH, frame.data(), e);
    }
  }

  private void reject(Channel channel, UnreadableException cause, Slice item) {
    context
        .table(channel.word)
        .reject("An update could not be read: " + cause.getMessage() + ".", item);
  }
}
