package io.linekeeper.connectors.providers.sharpapi;

import io.linekeeper.connectors.api.Change;
import io.linekeeper.connectors.api.Origin;
import io.linekeeper.connectors.api.SessionContext;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.connectors.api.json.UnreadableException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Appends closing lines. No snapshot brings a lost one back, so those of a replay are kept even if
 * the rest of it is dropped, less the frames that this session has passed on already.
 */
final class ClosingLineWriter {
  /** Far more than come in the five minutes that a replay can span. */
  private static final int REMEMBERED_FRAMES = 10_000;

  private final SessionContext context;
  private final Set<String> passedOn = new LinkedHashSet<>();
  private final Set<String> replayed = new LinkedHashSet<>();
  private final List<Change> deferred = new ArrayList<>();

  ClosingLineWriter(SessionContext context) {
    this.context = context;
  }

  void onConnect() {
    replayed.clear();
    deferred.clear();
  }

  void onLive(Json frame) {
    append(changes(frame));
    remember(identity(frame));
  }

  void onReplayed(Json frame) {
    String identity = identity(frame);
    List<Change> changes = changes(frame);
    if (!changes.isEmpty() && !passedOn.contains(identity)) {
      if (replayed.size() == REMEMBERED_FRAMES) {
        throw new UnreadableException("a replay has over " + REMEMBERED_FRAMES + " closing lines");
      }
      // The frame's buffer is used again.
      for (Change change : changes) {
        deferred.add(Change.of(change.kind(), change.key(), Slice.of(change.body().toString())));
      }
      replayed.add(identity);
    }
  }

  void onReplayEnd() {
    append(deferred);
    deferred.clear();
    replayed.forEach(this::remember);
    replayed.clear();
  }

  /** The payload is not documented, so whatever comes is passed on, one record to an item. */
  private static List<Change> changes(Json frame) {
    Json data = frame.get("data");
    List<Json> items = data.elements();
    if (!data.isArray() || !items.stream().allMatch(Json::isObject)) {
      items = List.of(data.isObject() ? data : frame.without("replay"));
    }
    return items.stream()
        .map(item -> Change.of(Change.Kind.REPLACE, key(item, frame), item.slice()))
        .toList();
  }

  private static String key(Json item, Json frame) {
    String field = SharpApiChannel.CLOSING_LINE.keyField;
    String key = item.get(field).textOr(frame.get(field).textOr(""));
    return key.isEmpty() ? SharpApiChannel.CLOSING_LINE.id : key;
  }

  private void append(List<Change> changes) {
    changes.forEach(
        change -> context.table(SharpApiChannel.CLOSING_LINE.id).put(Origin.STREAM, change));
  }

  private static String identity(Json frame) {
    return CursorTracker.sequence(frame) + "/" + frame.get("data").hashCode();
  }

  private void remember(String identity) {
    if (passedOn.add(identity) && passedOn.size() > REMEMBERED_FRAMES) {
      passedOn.remove(passedOn.iterator().next());
    }
  }
}
