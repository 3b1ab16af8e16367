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
final class Resyncs {
  /** SharpAPI takes one request in ten seconds. */
  private static final long SPACING_MS = 10_000;

  private static final long ANSWER_TIMEOUT_MS = 15_000;

  private final SessionContext context;

  /** Known to need a snapshot. They join the next request, to save each a wait of its own. */
  private final Set<Channel> doubted = EnumSet.noneOf(Channel.class);

  private final Set<Channel> wanted = EnumSet.noneOf(Channel.class);
  private final Set<Channel> asked = EnumSet.noneOf(Channel.class);

  /** When each channel that only a snapshot can audit last had one. */
  private final Map<Channel, Long> loadedAtMs = new EnumMap<>(Channel.class);

  private final long auditIntervalMs;
  private long askedAtMs;
  private long notBeforeMs;

  Resyncs(SharpFeed feed, SessionContext context) {
    this.context = context;
    auditIntervalMs = feed.settings().auditInterval().toMillis();
    feed.tables().stream()
        .filter(table -> table != Channel.ODDS && auditIntervalMs > 0)
        .forEach(table -> loadedAtMs.put(table, context.nowMs()));
  }

  void doubt(Collection<Channel> channels) {
    doubted.addAll(channels);
  }

  void want(Channel channel) {
    if (!asked.contains(channel)) {
      wanted.add(channel);
    }
  }

  boolean pending(Channel channel) {
    return wanted.contains(channel) || asked.contains(channel);
  }

  void askIfDue() {
    if (wanted.isEmpty() || !asked.isEmpty() || context.nowMs() < notBeforeMs) {
      return;
    }
    asked.addAll(wanted);
    asked.addAll(doubted);
    wanted.clear();
    askedAtMs = context.nowMs();
    notBeforeMs = askedAtMs + SPACING_MS;
    // An audit that falls due before the next request is allowed would have to wait for it.
    loadedAtMs.forEach(
        (channel, atMs) -> {
          if (atMs + auditIntervalMs < notBeforeMs) {
            asked.add(channel);
          }
        });
    Json channels = Json.array(asked.stream().map(channel -> Json.of(channel.id)).toList());
    context
        .wire()
        .send(
            Json.EMPTY_OBJECT
                .with("type", Json.of("resync"))
                .with("channels", channels)
                .toString());
  }

  /** Of these channels, those that the snapshot which has just started will cover. */
  List<Channel> onStarted(Json frame, List<Channel> tables) {
    Json listed = frame.get("channels");
    List<String> names = listed.elements().stream().map(name -> name.textOr("")).toList();
    List<Channel> covered =
        tables.stream()
            .filter(table -> listed.isArray() ? names.contains(table.id) : asked.contains(table))
            .toList();
    for (Set<Channel> channels : List.of(doubted, wanted, asked)) {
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
