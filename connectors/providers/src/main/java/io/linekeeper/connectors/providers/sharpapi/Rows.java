package io.linekeeper.connectors.providers.sharpapi;

import io.linekeeper.connectors.api.Change;
import io.linekeeper.connectors.api.Change.Kind;
import io.linekeeper.connectors.api.Origin;
import io.linekeeper.connectors.api.Scope;
import io.linekeeper.connectors.api.SessionContext;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.Salvage;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.connectors.providers.sharpapi.FrameType.Delta;
import io.linekeeper.connectors.providers.sharpapi.FrameType.Verb;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns the data frames of the keyed channels into changes. */
final class Rows {
  private static final Json SUSPENDED = Json.EMPTY_OBJECT.with(OddsRules.ACTIVE, Json.of(false));

  private final SessionContext context;
  private final boolean sse;
  private final AuditRotation rotation;
  private final UnreadableRows unreadable;

  /** The games that SSE last listed. It announces no removals: a game just stops being listed. */
  private Set<String> slate = new HashSet<>();

  /** Assumed of the rows that a resumed connection inherits, until a snapshot shows otherwise. */
  private boolean inPlay = true;

  Rows(SessionContext context, boolean sse, AuditRotation rotation, UnreadableRows unreadable) {
    this.unreadable = unreadable;
    this.rotation = rotation;
    this.context = context;
    this.sse = sse;
  }

  /** A snapshot of every channel begins. */
  void reset() {
    slate = new HashSet<>();
    inPlay = false;
  }

  /** Whether any row since the last such snapshot was of a game in play. */
  boolean inPlay() {
    return inPlay;
  }

  boolean holdsSlate() {
    return !slate.isEmpty();
  }

  void chunk(Channel channel, List<Json> rows) {
    for (Json row : rows) {
      String key = admit(channel, row, Origin.SNAPSHOT);
      if (channel == Channel.ODDS) {
        rotation.count(row.get(OddsRules.EVENT).textOr(""));
      }
      if (key != null) {
        context.table(channel.id).put(Origin.SNAPSHOT, Change.of(Kind.REPLACE, key, row.slice()));
      }
    }
  }

  void delta(Delta delta, Json frame) {
    Channel channel = delta.channel();
    if (delta.verb() == Verb.REMOVE) {
      remove(channel, Payloads.removedKeys(frame));
    } else if (sse && channel == Channel.GAMESTATE && delta.verb() == Verb.UPDATE) {
      replaceSlate(Payloads.rows(frame));
    } else {
      upsert(channel, Payloads.rows(frame), delta.verb() == Verb.LOCK);
    }
  }

  /** Keeps the channel from being live. The key is empty if it is not known. */
  void withdraw(Channel channel, Origin origin, String key, String detail, Slice item) {
    unreadable.add(channel, key, context.nowMs());
    context.table(channel.id).unreadable(origin, Scope.WHOLE, key, detail, item);
  }

  private void upsert(Channel channel, List<Json> rows, boolean locked) {
    for (Json row : rows) {
      String key = admit(channel, row, Origin.STREAM);
      if (key != null) {
        Kind kind =
            channel != Channel.ODDS
                ? Kind.REPLACE
                : OddsRules.isFull(row) ? Kind.MERGE : Kind.PATCH;
        if (kind == Kind.MERGE) {
          rotation.heard(row.get(OddsRules.EVENT).textOr(""));
        }
        Json body = locked && row.get(OddsRules.ACTIVE).isMissing() ? row.merge(SUSPENDED) : row;
        put(channel, Change.of(kind, key, body.slice()));
      }
    }
  }

  private void replaceSlate(List<Json> rows) {
    Set<String> before = slate;
    slate = new HashSet<>();
    upsert(Channel.GAMESTATE, rows, false);
    if (slate.size() < rows.size()) {
      // A row with no key may be any of the games that seem to have left.
      slate.addAll(before);
    }
    before.stream()
        .filter(key -> !slate.contains(key))
        .sorted()
        .forEach(key -> put(Channel.GAMESTATE, Change.removal(key)));
  }

  private void remove(Channel channel, List<Json> ids) {
    for (Json id : ids) {
      String key = key(channel, id.isObject() ? id.get(channel.keyField) : id, id);
      if (key != null) {
        put(channel, Change.removal(key));
      }
    }
  }

  private void put(Channel channel, Change change) {
    if (change.kind() != Kind.PATCH) {
      unreadable.remove(channel, change.key());
    }
    context.table(channel.id).put(Origin.STREAM, change);
  }

  /** Takes note of a row, and gives its key, or null if it was rejected. */
  private @Nullable String admit(Channel channel, Json row, Origin origin) {
    Salvage.Stub stub = Salvage.stub(row);
    String key = (stub == null ? row : stub.scalars()).get(channel.keyField).textOr("");
    if (!key.isEmpty() && sse && channel == Channel.GAMESTATE) {
      slate.add(key);
    }
    if ((origin == Origin.SNAPSHOT || !inPlay) && row.get("is_live").isTrue()) {
      inPlay = true;
      rotation.inPlay(row.get(OddsRules.EVENT).textOr(""));
    }
    if (stub == null && !key.isEmpty() && key.length() <= Change.MAX_KEY_CHARS) {
      return key;
    }
    String detail =
        "A row could not be read: "
            + (stub == null ? "it has no usable " + channel.keyField : stub.cause());
    Slice item = stub == null ? row.slice() : stub.text();
    if (origin == Origin.STREAM && (stub == null || key.isEmpty())) {
      // Any row may be the one that changed.
      context.table(channel.id).reject(detail, item);
    } else {
      withdraw(channel, origin, key, detail, item);
    }
    return null;
  }

  private @Nullable String key(Channel channel, Json id, Json item) {
    String key = id.text();
    if (key == null || key.isEmpty()) {
      context.table(channel.id).reject("it has no " + channel.keyField, item.slice());
      return null;
    }
    return key;
  }
}
