package io.linekeeper.connectors.providers.sharpapi;

import io.linekeeper.connectors.api.Change;
import io.linekeeper.connectors.api.Change.Kind;
import io.linekeeper.connectors.api.Origin;
import io.linekeeper.connectors.api.Scope;
import io.linekeeper.connectors.api.SessionContext;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.Salvage;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.connectors.api.json.UnreadableException;
import io.linekeeper.connectors.providers.sharpapi.FrameType.Delta;
import io.linekeeper.connectors.providers.sharpapi.FrameType.Verb;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns the data frames of the keyed channels into changes. */
final class SharpApiRowWriter {
  private static final Json SUSPENDED = Json.EMPTY_OBJECT.with(OddsRules.ACTIVE, Json.of(false));

  // Where a frame's list lies depends on the transport, the channel and the API's edition.
  private static final List<String> ROW_FIELDS = List.of("odds", "data", "opportunities");
  private static final List<String> KEY_FIELDS = List.of("ids", "expired", "event_ids", "data");

  private final SessionContext context;
  private final boolean sse;
  private final OddsAuditRotation rotation;
  private final UnreadableRowTracker unreadable;

  private final OpportunityIndex opportunities = new OpportunityIndex();

  /** The games that SSE last listed. It announces no removals: a game just stops being listed. */
  private Set<String> listedGames = new HashSet<>();

  /** Assumed of the rows that a resumed connection inherits, until a snapshot shows otherwise. */
  private boolean inPlay = true;

  SharpApiRowWriter(
      SessionContext context,
      boolean sse,
      OddsAuditRotation rotation,
      UnreadableRowTracker unreadable) {
    this.unreadable = unreadable;
    this.rotation = rotation;
    this.context = context;
    this.sse = sse;
  }

  /** A snapshot of every channel begins. */
  void reset() {
    listedGames = new HashSet<>();
    inPlay = false;
  }

  void onSnapshotBegins(SharpApiChannel channel) {
    opportunities.onSnapshotBegins(channel);
  }

  /** Whether any row since the last such snapshot was of a game in play. */
  boolean inPlay() {
    return inPlay;
  }

  boolean holdsGameList() {
    return !listedGames.isEmpty();
  }

  void chunk(SharpApiChannel channel, List<Json> rows) {
    for (Json row : rows) {
      String key = admit(channel, row, Origin.SNAPSHOT);
      if (channel == SharpApiChannel.ODDS) {
        rotation.count(row.get(OddsRules.EVENT).textOr(""));
      }
      if (key != null) {
        context.table(channel.id).put(Origin.SNAPSHOT, Change.of(Kind.REPLACE, key, row.slice()));
      }
    }
  }

  /** Takes whether a snapshot of the channel is under way. */
  void delta(Delta delta, Json frame, boolean loading) {
    SharpApiChannel channel = delta.channel();
    if (delta.verb() == Verb.REMOVE) {
      remove(channel, frame, loading);
    } else if (sse && channel == SharpApiChannel.GAMESTATE && delta.verb() == Verb.UPDATE) {
      replaceGameList(listIn(frame));
    } else {
      upsert(channel, listIn(frame), delta.verb() == Verb.LOCK);
    }
  }

  /** Keeps the channel from being live. The key is empty if it is not known. */
  void withdraw(SharpApiChannel channel, Origin origin, String key, String detail, Slice item) {
    unreadable.add(channel, key, context.nowMs());
    context.table(channel.id).unreadable(origin, Scope.WHOLE, key, detail, item);
  }

  private void upsert(SharpApiChannel channel, List<Json> rows, boolean locked) {
    for (Json row : rows) {
      String key = admit(channel, row, Origin.STREAM);
      if (key == null) {
        continue;
      }
      Kind ofOdds = OddsRules.isFull(row) ? Kind.MERGE : Kind.PATCH;
      Kind kind = channel == SharpApiChannel.ODDS ? ofOdds : Kind.REPLACE;
      if (kind == Kind.MERGE) {
        rotation.heard(row.get(OddsRules.EVENT).textOr(""));
      }
      Json body = locked && row.get(OddsRules.ACTIVE).isMissing() ? row.merge(SUSPENDED) : row;
      put(channel, Change.of(kind, key, body.slice()));
    }
  }

  private void replaceGameList(List<Json> rows) {
    Set<String> before = listedGames;
    listedGames = new HashSet<>();
    upsert(SharpApiChannel.GAMESTATE, rows, false);
    if (listedGames.size() < rows.size()) {
      // A row with no key may be any of the games that seem to have left.
      listedGames.addAll(before);
    }
    before.stream()
        .filter(key -> !listedGames.contains(key))
        .sorted()
        .forEach(key -> put(SharpApiChannel.GAMESTATE, Change.removal(key)));
  }

  private void remove(SharpApiChannel channel, Json frame, boolean loading) {
    Json data = frame.get("data");
    for (Json id : list(data.isObject() ? data : frame, KEY_FIELDS, "removed ids")) {
      String name = (id.isObject() ? id.get(channel.keyField) : id).textOr("");
      String key = opportunities.remove(channel, name, loading);
      if (key == null) {
        context.table(channel.id).reject("An expiry names no id, and no one item.", id.slice());
      } else if (key.isEmpty() || key.length() > Change.MAX_KEY_CHARS) {
        context.table(channel.id).reject("it has no " + channel.keyField, id.slice());
      } else {
        put(channel, Change.removal(key));
        if (!key.equals(name)) {
          // The item that was meant may be one that we never held, and this one its sibling.
          context.table(channel.id).auditSoon();
        }
      }
    }
  }

  private void put(SharpApiChannel channel, Change change) {
    if (change.kind() != Kind.PATCH) {
      unreadable.remove(channel, change.key());
    }
    context.table(channel.id).put(Origin.STREAM, change);
  }

  /** Takes note of a row, and gives its key, or null if it was rejected. */
  private @Nullable String admit(SharpApiChannel channel, Json row, Origin origin) {
    Salvage.Stub stub = Salvage.stub(row);
    String key = (stub == null ? row : stub.scalars()).get(channel.keyField).textOr("");
    if (!key.isEmpty() && sse && channel == SharpApiChannel.GAMESTATE) {
      listedGames.add(key);
    }
    if ((origin == Origin.SNAPSHOT || !inPlay) && row.get("is_live").isTrue()) {
      inPlay = true;
      rotation.inPlay(row.get(OddsRules.EVENT).textOr(""));
    }
    if (stub == null && !key.isEmpty() && key.length() <= Change.MAX_KEY_CHARS) {
      opportunities.add(channel, key, row);
      return key;
    }
    String detail =
        stub == null
            ? "A row could not be read: it has no usable " + channel.keyField
            : stub.detail();
    Slice item = stub == null ? row.slice() : stub.text();
    if (origin == Origin.STREAM && (stub == null || key.isEmpty())) {
      // Any row may be the one that changed.
      context.table(channel.id).reject(detail, item);
    } else {
      withdraw(channel, origin, key, detail, item);
    }
    return null;
  }

  static List<Json> listIn(Json frame) {
    return list(frame, ROW_FIELDS, "rows");
  }

  static List<Json> listIn(Json frame, String field) {
    return list(frame, List.of(field), "rows");
  }

  /** An empty list may be written as null. An absent one is never taken for empty. */
  private static List<Json> list(Json frame, List<String> fields, String what) {
    if (frame.isArray()) {
      return frame.elements();
    }
    boolean empty = false;
    for (String field : fields) {
      Json list = frame.get(field);
      if (list.isArray()) {
        return list.elements();
      }
      empty |= list.isNull();
    }
    if (empty) {
      return List.of();
    }
    throw new UnreadableException("it has no list of " + what);
  }
}
