package io.linekeeper.connectors.providers.sportradar;

import io.linekeeper.connectors.api.Change;
import io.linekeeper.connectors.api.Frame;
import io.linekeeper.connectors.api.Origin;
import io.linekeeper.connectors.api.RepairRequest;
import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.Scan;
import io.linekeeper.connectors.api.Session;
import io.linekeeper.connectors.api.SessionContext;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.UnreadableException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One Push feed. A replay has no marked end and may have a hole anywhere, so no resume proves
 * anything: every connect is a gap, which lasts as long as old messages come.
 */
final class PushSession implements Session {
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
  private final Subscription subscription;
  private final Ledger ledger;
  private final ScanPlanner planner;
  private final Repeats repeats = new Repeats();
  private long openedAtMs;
  private long firstMessageAtMs;
  private int messages;
  private long bytes;
  private boolean holding;

  PushSession(PushConnection connection, SessionContext context) {
    this.connection = connection;
    this.context = context;
    this.subscription = new Subscription(connection, context);
    this.ledger = new Ledger(connection, context);
    this.planner = new ScanPlanner(connection, ledger, context);
  }

  @Override
  public void connect(@Nullable String cursor) {

    new SourceCheck(connection, ledger, context)
        .before(
            () -> {
              ledger.save();
              subscription.connect(cursor);
            });
  }

  @Override
  public void onEnded() {
    if (holding) {
      // What was held has been dropped, so it is no repeat when it comes again.
      repeats.forget();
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
    repeats.endRun();
    if (holding) {
      // A repeat of a message that was lost or unreadable is not recognised, hence the hold as
      // well.
      repeats.expectRun();
      context.replay().begin();
      context.replay().hold();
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
      onMessage(frame, Message.read(connection.sport(), connection.channel(), json));
    }
    subscription.onFrame();
  }

  @Override
  public void onTick() {
    watchReplay();
    ledger.onTick();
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
      context.replay().end();
      watchReplay();
    } else if (context.nowMs() - openedAtMs >= GREETING_MS) {
      release();
    }
  }

  private void onMessage(Frame frame, @Nullable Message message) {
    if (message == null) {
      context.wire().skipped();
      if (frame.carriesRows()) {
        context
            .table(connection.name())
            .discard("A message has no row where this feed's rows are.", frame.data());
      }
      return;
    }
    List<Change> fresh =
        message.changes().stream().filter(change -> !repeats.isRepeat(change)).toList();
    if (!fresh.isEmpty()) {
      ledger.heard(message.gameId(), new Listing(message.game(), 0));
    }
    fresh.forEach(change -> context.table(connection.name()).put(Origin.STREAM, change));
    context.wire().acknowledged();
  }

  private void watchReplay() {
    long replayedMs = messages == 0 ? 0 : context.nowMs() - firstMessageAtMs;
    boolean neverCame = messages == 0 && !holding && context.nowMs() - openedAtMs >= REPLAY_CAP_MS;
    if (context.replay().isOpen()
        // The network may hold up the repeats themselves for longer than the cap.
        && ((replayedMs >= REPLAY_CAP_MS && messages >= HOLD_MESSAGES)
            || neverCame
            || messages > REPLAY_CAP_MESSAGES + HOLD_MESSAGES)) {
      context.replay().end();
    }
    if (!context.replay().isOpen()) {
      repeats.endRun();
    }
    if (!context.replay().isOpen()
        || bytes >= HOLD_BYTES
        || (replayedMs >= HOLD_MS && messages >= HOLD_MESSAGES)) {
      release();
    }
  }

  private void release() {
    if (holding) {
      holding = false;
      context.replay().release();
    }
  }
}
