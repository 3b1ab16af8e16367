package io.linekeeper.connectors.providers.sharpapi;

import io.linekeeper.connectors.api.Frame;
import io.linekeeper.connectors.api.GapReason;
import io.linekeeper.connectors.api.LinkReason;
import io.linekeeper.connectors.api.Origin;
import io.linekeeper.connectors.api.RepairRequest;
import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.Request;
import io.linekeeper.connectors.api.Scan;
import io.linekeeper.connectors.api.Session;
import io.linekeeper.connectors.api.SessionContext;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.Salvage;
import io.linekeeper.connectors.api.json.UnreadableException;
import io.linekeeper.connectors.providers.sharpapi.FrameType.Chunk;
import io.linekeeper.connectors.providers.sharpapi.FrameType.Control;
import io.linekeeper.connectors.providers.sharpapi.FrameType.Delta;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The stream's protocol, which is the same on both transports.
 *
 * <pre>
 * OPENING    connected, resumed        REPLAYING
 * OPENING    connected, otherwise      LOADING
 * REPLAYING  a snapshot chunk          LOADING      the replay is dropped
 * REPLAYING  complete, resume          ESTABLISHED  the replay is released, unless it has a gap
 * REPLAYING  complete, full_resync     ESTABLISHED  an empty snapshot
 * LOADING    complete                  ESTABLISHED  the sweep
 * </pre>
 */
final class SharpApiSession implements Session {
  private enum Phase {
    OPENING,
    LOADING,
    REPLAYING,
    ESTABLISHED
  }

  private final SharpApiFeed feed;
  private final SessionContext context;
  private final CursorTracker cursors;
  private final StreamErrorHandler errors;
  private final SharpApiRowWriter rows;
  private final ClosingLineWriter closingLines;
  private final LivenessMonitor liveness;
  private final SportsbookMonitor books;
  private final OddsAuditRotation rotation;
  private final UnreadableRowTracker unreadable = new UnreadableRowTracker();

  private Phase phase = Phase.OPENING;
  private long replayedFrames;
  private SharpApiRepairPlanner planner;
  private @Nullable StreamSnapshot snapshot;

  /** The last connection never got past its load, so the next greeting proves little. */
  private boolean loadFailed;

  SharpApiSession(SharpApiFeed feed, SessionContext context) {
    this.feed = feed;
    this.context = context;
    rotation = new OddsAuditRotation(context.memory().memo());
    cursors = new CursorTracker(feed, context, context.memory().mustReload());
    errors = new StreamErrorHandler(feed, context, cursors);
    rows = new SharpApiRowWriter(context, feed.sse(), rotation, unreadable);
    closingLines = new ClosingLineWriter(context);
    liveness = new LivenessMonitor(feed, context);
    books = new SportsbookMonitor(feed, context);
    planner = new SharpApiRepairPlanner(feed, context, cursors, rotation, unreadable);
  }

  @Override
  public void connect(@Nullable String cursor) {
    phase = Phase.OPENING;
    snapshot = null;
    planner = new SharpApiRepairPlanner(feed, context, cursors, rotation, unreadable);
    closingLines.onConnect();
    books.onConnect();
    Request request = cursors.present(feed.streamRequest(context.apiKey()), cursor);
    context.wire().open(request, feed.framing());
  }

  @Override
  public void onRefused(Reply reply) {
    errors.onRefused(reply);
  }

  @Override
  public void onClose(int code, String reason) {
    phase = Phase.OPENING;
    errors.onClose(code, reason);
  }

  @Override
  public void onFrame(Frame frame) {
    // SSE names a frame outside its data, and the data of an unknown event may not be JSON.
    Json message = feed.sse() ? Json.MISSING : read(frame);
    String name = feed.sse() ? frame.event() : message.get("type").text();
    if (name == null) {
      throw new UnreadableException("it has no type");
    }
    FrameType type = FrameType.BY_NAME.get(name);
    replayedFrames += phase == Phase.REPLAYING && !(type instanceof Control) ? 1 : 0;
    if (type == null) {
      skip(name, frame);
      return;
    }
    Json json = feed.sse() ? read(frame) : message;
    if (type instanceof Control control) {
      onControl(control, json);
    } else if (phase == Phase.OPENING) {
      outOfOrder("sent rows before its greeting");
    } else if (type instanceof Delta delta) {
      onDelta(delta, json, frame.id());
    } else if (type instanceof Chunk chunk) {
      onChunk(chunk, json);
    }
  }

  @Override
  public void onTick() {
    if (phase == Phase.OPENING) {
      return;
    }
    liveness.onTick();
    if (phase == Phase.ESTABLISHED && snapshot == null) {
      planner.onTick();
    }
  }

  @Override
  public @Nullable Scan repair(RepairRequest request) {
    return planner.answer(request);
  }

  @Override
  public void onQuiet() {
    liveness.ping();
  }

  /** One bad row costs only itself, where its frame is a list of keyed rows. */
  private Json read(Frame frame) {
    try {
      return frame.json();
    } catch (UnreadableException e) {
      Json salvaged = Salvage.parse(frame.data(), e);
      FrameType type =
          FrameType.BY_NAME.get(feed.sse() ? frame.event() : salvaged.get("type").textOr(""));
      if (type instanceof Chunk || (type instanceof Delta delta && delta.channel().hasSnapshot())) {
        return salvaged;
      }
      throw e;
    }
  }

  private void skip(String name, Frame frame) {
    context.skipped();
    if (!frame.carriesRows()) {
      return;
    }
    // The first channel is the odds, if the feed has them.
    SharpApiChannel channel = FrameType.guessChannel(name, frame.json(), feed.channels().get(0));
    if (feed.channels().contains(channel)) {
      String detail = "A frame of the unknown type " + SharpApiError.brief(name) + " carries rows.";
      context.table(channel.id).discard(detail, frame.data());
      if (snapshot != null) {
        snapshot.onUnknownFrame(channel);
      }
    }
  }

  private void onControl(Control control, Json frame) {
    switch (control) {
      case CONNECTED -> onConnected(frame);
      case COMPLETE -> onComplete(frame);
      case RESYNC_REQUIRED -> onResyncRequired();
      case RESYNC_STARTED -> onResyncStarted(frame);
      case HEARTBEAT -> onHeartbeat(frame);
      case PONG -> context.wire().pong();
      case SOURCE_HEALTH -> books.onHealth(frame.get("books"));
      case BOOK_STATUS -> books.onStatus(frame);
      case DISPLACED -> errors.onDisplaced();
      case ERROR -> onError(SharpApiError.of(frame));
      case FILTER_WARNING ->
          errors.onFilterRefused(
              ": " + SharpApiError.brief(frame.get("invalid").or(frame).toString()));
      case SUBSCRIPTION -> {}
    }
  }

  private void onConnected(Json frame) {
    if (phase != Phase.OPENING) {
      outOfOrder("greeted twice");
      return;
    }
    if (errors.haltIfDenied(frame)) {
      return;
    }
    if (!loadFailed) {
      context.wire().acknowledged();
    }
    loadFailed = true;
    cursors.onConnected(frame);
    planner.onConnected(frame);
    liveness.onConnected();
    books.onGreeted();
    if (!frame.get("resumed").isTrue()) {
      noteFallback(frame);
      load();
    } else if (cursors.presented() && cursors.resumable()) {
      phase = Phase.REPLAYING;
      replayedFrames = 0;
      context.replay().hold();
    } else {
      outOfOrder("resumed a stream that it cannot replay in full");
    }
  }

  private void onDelta(Delta delta, Json frame, @Nullable String id) {
    SharpApiChannel channel = delta.channel();
    liveness.onDelta(channel);
    if (!feed.channels().contains(channel)) {
      return;
    }
    if (channel == SharpApiChannel.CLOSING_LINE) {
      if (phase == Phase.REPLAYING) {
        closingLines.onReplayed(frame);
      } else {
        closingLines.onLive(frame);
      }
      return;
    }
    if (snapshot != null && snapshot.covers(channel) && frame.get("replay").isTrue()) {
      // What is left of an abandoned replay is older than the snapshot.
      return;
    }
    rows.delta(delta, frame, snapshot != null && snapshot.covers(channel));
    if (channel == SharpApiChannel.ODDS) {
      books.onOdds(frame);
    }
    if (id != null) {
      cursors.onEventId(id, phase == Phase.ESTABLISHED);
    }
  }

  private void onChunk(Chunk chunk, Json frame) {
    if (phase == Phase.REPLAYING) {
      abandonReplay();
    }
    for (SharpApiChannel channel : feed.tables()) {
      boolean named = chunk.channel() == null && !frame.get(channel.id).isMissing();
      if (named || chunk.channel() == channel) {
        List<Json> items =
            named ? SharpApiRowWriter.listIn(frame, channel.id) : SharpApiRowWriter.listIn(frame);
        rows.chunk(channel, items);
        if (snapshot != null) {
          snapshot.onChunk(channel, frame, items.size());
        }
      }
    }
    if (chunk.channel() == SharpApiChannel.ODDS) {
      books.onOdds(frame);
    }
  }

  private void onComplete(Json frame) {
    String mode = frame.get("mode").textOr("");
    if (phase == Phase.REPLAYING && mode.equals("full_resync")) {
      noteFallback(frame);
      abandonReplay();
    }
    if (phase == Phase.REPLAYING && mode.equals("resume")) {
      endReplay(frame);
    } else if (snapshot != null && !mode.equals("resume")) {
      endSnapshot(snapshot, frame);
    } else if (snapshot == null && phase == Phase.ESTABLISHED) {
      planner.onLoss(
          GapReason.UNANNOUNCED_SNAPSHOT, "SharpAPI ended a snapshot whose start is unknown.");
    } else {
      outOfOrder("completed something that it had not begun");
    }
  }

  private void load() {
    phase = Phase.LOADING;
    rows.reset();
    beginSnapshot(feed.tables());
  }

  private void beginSnapshot(List<SharpApiChannel> channels) {
    if (channels.contains(SharpApiChannel.ODDS)) {
      rotation.clear();
    }
    channels.forEach(unreadable::clear);
    channels.forEach(rows::onSnapshotBegins);
    snapshot = new StreamSnapshot(context, channels);
  }

  private void endSnapshot(StreamSnapshot ending, Json completion) {
    if (ending.isShort(completion)) {
      planner.reconnectForSnapshot("snapshot-short", "SharpAPI sent fewer odds than it counted.");
      return;
    }
    snapshot = null;
    for (SharpApiChannel channel : ending.unrecognized()) {
      String detail = "A snapshot has rows only in frames of an unknown type.";
      rows.withdraw(channel, Origin.SNAPSHOT, "", detail, completion.slice());
    }
    ending.end();
    if (ending.covers(SharpApiChannel.ODDS)) {
      context.memory().saveMemo(rotation.memo());
    }
    if (phase == Phase.LOADING) {
      establish();
      cursors.onLoaded();
      context.wire().ready();
    }
    if (ending.hasNoOdds()) {
      // A server that has just started may not have its table yet, and one page will show it.
      context.table(SharpApiChannel.ODDS.id).auditSoon();
    }
    if (!unreadable.isEmpty()) {
      // A session that resumed after a restore would not know that these rows are to be retried.
      cursors.discard();
    }
  }

  private void dropReplay() {
    context.replay().drop();
    closingLines.onReplayEnd();
  }

  private void abandonReplay() {
    dropReplay();
    cursors.onReplayAbandoned();
    load();
  }

  private void endReplay(Json completion) {
    establish();
    if (completion.get("gap_detected").isTrue()
        || replayedFrames < completion.get("replayed_count").longOr(0)) {
      // It repeats old frames and may lack the newer ones, so it could move a key backward.
      dropReplay();
      planner.onPartialReplay();
      context.wire().ready();
    } else {
      context.replay().release();
      closingLines.onReplayEnd();
      cursors.onResumed(completion);
      context.wire().resumed();
    }
  }

  private void establish() {
    phase = Phase.ESTABLISHED;
    loadFailed = false;
    context.wire().acknowledged();
  }

  private void onResyncRequired() {
    String detail = "SharpAPI dropped changes because they were read too slowly.";
    // On SSE the next compact delta, merged into a row that missed one, would make up a price.
    if (phase == Phase.REPLAYING || (feed.sse() && phase == Phase.ESTABLISHED)) {
      planner.reconnectForSnapshot("resync-required", detail);
    } else {
      planner.onLoss(GapReason.RESYNC_REQUIRED, detail);
    }
  }

  private void onResyncStarted(Json frame) {
    if (phase == Phase.ESTABLISHED && snapshot == null) {
      beginSnapshot(planner.snapshotRequester.onStarted(frame, feed.tables()));
    } else {
      outOfOrder("began a snapshot inside another");
    }
  }

  private void onHeartbeat(Json frame) {
    books.onHeartbeat(frame);
    if (phase == Phase.ESTABLISHED && snapshot == null) {
      String doubt = liveness.onHeartbeat(frame, rows);
      if (doubt != null) {
        planner.reconnectForSnapshot("frozen", doubt);
      }
    }
  }

  private void onError(SharpApiError error) {
    switch (error.code()) {
      case "resync_in_progress", "resync_rate_limited" ->
          planner.snapshotRequester.onPostponed(error.fields());
      case "channel_not_subscribed" ->
          planner.reconnectForSnapshot(
              LinkReason.RESYNC, "SharpAPI refused a resync" + error.describe() + ".");
      case "invalid_filter" -> errors.onFilterRefused(error.describe());
      default -> errors.onError(error);
    }
  }

  private void noteFallback(Json frame) {
    String reason = frame.get("fallback_reason").text();
    if (reason != null) {
      context.notice(
          "SharpAPI sends a snapshot in place of a replay (" + SharpApiError.brief(reason) + ").");
    }
  }

  private void outOfOrder(String what) {
    planner.reconnectForSnapshot("protocol", "SharpAPI " + what + ".");
  }
}
