package io.linekeeper.connectors.providers.sportradar;

import io.linekeeper.connectors.api.Change;
import io.linekeeper.connectors.api.Frame;
import io.linekeeper.connectors.api.Origin;
import io.linekeeper.connectors.api.RepairRequest;
import io.linekeeper.connectors.api.Replay;
import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.Scan;
import io.linekeeper.connectors.api.Session;
import io.linekeeper.connectors.api.SessionContext;
import io.linekeeper.connectors.api.Table;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.UnreadableException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads one Push feed's stream. A replay has no marked end and may have a hole anywhere, so no
 * resume proves anything: every connect is a gap, which lasts as long as old messages come.
 */
final class SportradarSession implements Session {
  /** The provider replays for at most this long, and at most this many messages. */
  private static final long REPLAY_CAP_MS = 30_000;

  private static final int REPLAY_CAP_MESSAGES = 5_000;

  /** A heartbeat this soon after the open may be a greeting with the replay still behind it. */
  private static final long GREETING_MS = 1_000;

  /** The repeats are the replay's first few messages, so the hold can be short and small. */
  private static final int HOLD_MESSAGES = 4;

  private static final long HOLD_MS = 2_000;
  private static final long HOLD_BYTES = 2 << 20;

  private final PushConnection connection;
  private final SessionContext context;
  private final Table table;
  private final Replay replay;
  private final PushSubscription subscription;
  private final GameRegistry registry;
  private final SportradarRepairPlanner planner;
  private final ReplayDeduplicator deduplicator = new ReplayDeduplicator();
  private long openedAtMs;
  private long firstMessageAtMs;
  private int messages;
  private long bytes;
  private boolean holding;

  SportradarSession(PushConnection connection, SessionContext context) {
    this.connection = connection;
    this.context = context;
    this.table = context.table(connection.name());
    this.replay = context.replay();
    this.subscription = new PushSubscription(connection, context);
    this.registry = new GameRegistry(connection, context);
    this.planner = new SportradarRepairPlanner(connection, registry, context);
  }

  @Override
  public void connect(@Nullable String cursor) {
    Runnable subscribe =
        () -> {
          registry.save();
          subscription.connect(cursor);
        };
    new ForeignGameCheck(connection, registry, context).before(subscribe);
  }

  @Override
  public void onEnded() {
    if (holding) {
      // What was held has been dropped, so it is no repeat when it comes again.
      deduplicator.forget();
    }
    holding = false;
  }

  @Override
  public void onRefused(Reply reply) {
    subscription.onRefused(reply);
  }

  @Override
  public void onOpen() {
    holding = subscription.onOpen();
    openedAtMs = context.nowMs();
    messages = 0;
    bytes = 0;
    context.wire().ready();
    deduplicator.endRun();
    if (holding) {
      // A repeat of a lost or unreadable message is not recognised, so changes are held as well.
      deduplicator.expectRun();
      replay.begin();
      replay.hold();
    }
  }

  @Override
  public void onFrame(Frame frame) {
    watchReplay();
    Json json = frame.json();
    if (!json.isObject()) {
      throw new UnreadableException("it is not an object");
    }
    if (json.get("payload").isMissing() && json.get("heartbeat").hasValue()) {
      onHeartbeat();
    } else {
      firstMessageAtMs = messages++ == 0 ? context.nowMs() : firstMessageAtMs;
      bytes += frame.data().length();
      onMessage(frame, PushMessage.read(json));
    }
    subscription.onFrame();
  }

  @Override
  public void onTick() {
    watchReplay();
    registry.onTick();
  }

  @Override
  public @Nullable Scan repair(RepairRequest request) {
    return connection.channel().hasRest() ? planner.answer(request) : null;
  }

  /**
   * Heartbeats come only while the feed is idle, so one after messages shows that a replay is over.
   * One before any lets the scans begin, but the replay may yet come late.
   */
  private void onHeartbeat() {
    context.wire().acknowledged();
    if (messages > 0) {
      replay.end();
      watchReplay();
    } else if (context.nowMs() - openedAtMs >= GREETING_MS) {
      release();
    }
  }

  private void onMessage(Frame frame, @Nullable PushMessage message) {
    List<Change> changes;
    try {
      changes =
          message == null ? List.of() : message.changes(connection.sport(), connection.channel());
    } catch (UnreadableException e) {
      reject(Objects.requireNonNull(message), frame, e);
      return;
    }
    if (message == null || changes.isEmpty()) {
      context.skipped();
      if (frame.carriesRows()) {
        table.discard("A message has no row where this feed's rows are.", frame.data());
      }
      return;
    }
    List<Change> fresh = changes.stream().filter(change -> !deduplicator.isRepeat(change)).toList();
    if (!fresh.isEmpty()) {
      registry.heard(message.gameId(), message.listing());
    }
    fresh.forEach(change -> table.put(Origin.STREAM, change));
    context.wire().acknowledged();
  }

  /** The message costs only its game, where a scan of that game can end the doubt again. */
  private void reject(PushMessage message, Frame frame, UnreadableException cause) {
    String id = message.gameId();
    // The engine gives up a held replay that has a hole, since it could end on an old version.
    if (holding || !connection.channel().hasRest()) {
      throw new UnreadableException(cause.getMessage() + " (game " + id + ")");
    }
    String detail = "A message of game " + id + " could not be read: " + cause.getMessage();
    registry.lost(id, message.listing(), detail);
    table.discard(detail, frame.data());
  }

  private void watchReplay() {
    long replayedMs = messages == 0 ? 0 : context.nowMs() - firstMessageAtMs;
    boolean neverCame = messages == 0 && !holding && context.nowMs() - openedAtMs >= REPLAY_CAP_MS;
    // The network may hold up the repeats themselves for longer than the cap.
    boolean timeIsUp = replayedMs >= REPLAY_CAP_MS && messages >= HOLD_MESSAGES;
    boolean tooMany = messages > REPLAY_CAP_MESSAGES + HOLD_MESSAGES;
    if (replay.isOpen() && (timeIsUp || neverCame || tooMany)) {
      replay.end();
    }
    if (!replay.isOpen()) {
      deduplicator.endRun();
    }
    if (!replay.isOpen()
        || bytes >= HOLD_BYTES
        || (replayedMs >= HOLD_MS && messages >= HOLD_MESSAGES)) {
      release();
    }
  }

  private void release() {
    if (holding) {
      holding = false;
      replay.release();
    }
  }
}
