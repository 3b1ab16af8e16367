package io.linekeeper.connectors.providers.sharpapi;

import io.linekeeper.connectors.api.SessionContext;
import io.linekeeper.connectors.api.json.Json;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Asks for snapshots on an open WebSocket, one request at a time. */
final class SnapshotRequester {
  /** SharpAPI takes one request in ten seconds. */
  private static final long SPACING_MS = 10_000;

  private static final long ANSWER_TIMEOUT_MS = 15_000;

  private final SessionContext context;

  /** Known to need a snapshot. They join the next request, to save each a wait of its own. */
  private final Set<SharpApiChannel> inDoubt = EnumSet.noneOf(SharpApiChannel.class);

  private final Set<SharpApiChannel> wanted = EnumSet.noneOf(SharpApiChannel.class);
  private final Set<SharpApiChannel> asked = EnumSet.noneOf(SharpApiChannel.class);

  /** When each channel that only a snapshot can audit last had one. */
  private final Map<SharpApiChannel, Long> loadedAtMs = new EnumMap<>(SharpApiChannel.class);

  private final long auditIntervalMs;
  private long askedAtMs;
  private long notBeforeMs;

  SnapshotRequester(SharpApiFeed feed, SessionContext context) {
    this.context = context;
    auditIntervalMs = feed.settings().auditInterval().toMillis();
    feed.tables().stream()
        .filter(table -> table != SharpApiChannel.ODDS && auditIntervalMs > 0)
        .forEach(table -> loadedAtMs.put(table, context.nowMs()));
  }

  void doubt(Collection<SharpApiChannel> channels) {
    inDoubt.addAll(channels);
  }

  void want(SharpApiChannel channel) {
    if (!asked.contains(channel)) {
      wanted.add(channel);
    }
  }

  boolean pending(SharpApiChannel channel) {
    return wanted.contains(channel) || asked.contains(channel);
  }

  void askIfDue() {
    if (wanted.isEmpty() || !asked.isEmpty() || context.nowMs() < notBeforeMs) {
      return;
    }
    asked.addAll(wanted);
    asked.addAll(inDoubt);
    wanted.clear();
    askedAtMs = context.nowMs();
    notBeforeMs = askedAtMs + SPACING_MS;
    // An audit that falls due before the next request is allowed would have to wait for it.
    for (Map.Entry<SharpApiChannel, Long> loaded : loadedAtMs.entrySet()) {
      if (loaded.getValue() + auditIntervalMs < notBeforeMs) {
        asked.add(loaded.getKey());
      }
    }
    Json channels = Json.array(asked.stream().map(channel -> Json.of(channel.id)).toList());
    context.wire().send("{\"type\":\"resync\",\"channels\":" + channels + "}");
  }

  /** Of these channels, those that the snapshot which has just started will cover. */
  List<SharpApiChannel> onStarted(Json frame, List<SharpApiChannel> tables) {
    Json listed = frame.get("channels");
    List<String> names = listed.elements().stream().map(name -> name.textOr("")).toList();
    List<SharpApiChannel> covered =
        tables.stream()
            .filter(table -> listed.isArray() ? names.contains(table.id) : asked.contains(table))
            .toList();
    for (Set<SharpApiChannel> channels : List.of(inDoubt, wanted, asked)) {
      covered.forEach(channels::remove);
    }
    covered.forEach(channel -> loadedAtMs.replace(channel, context.nowMs()));
    return covered;
  }

  /** The request came too soon, or during another snapshot. */
  void onPostponed(Json error) {
    wanted.addAll(asked);
    asked.clear();
    long waitMs = error.get("retry_after_ms").longOr(SPACING_MS);
    notBeforeMs = context.nowMs() + Math.max(0, Math.min(waitMs, 6 * SPACING_MS));
  }

  boolean unanswered() {
    return !asked.isEmpty() && context.nowMs() - askedAtMs > ANSWER_TIMEOUT_MS;
  }
}
