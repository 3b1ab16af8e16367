package io.linekeeper.connectors.providers.sharpapi;

import io.linekeeper.connectors.api.Request;
import io.linekeeper.connectors.api.SessionContext;
import io.linekeeper.connectors.api.json.Json;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Decides where the next connection may resume.
 *
 * <p>On SSE that is the last event id. On a WebSocket the sequence numbers of data frames can run
 * backward across books, so resuming from one could skip a frame. Only two are safe: that of {@code
 * connected}, once the snapshot after it is whole, and the end of a replay with no gap.
 */
final class CursorTracker {
  private static final int MAX_CHARS = 256;
  private static final Pattern SEQUENCE = Pattern.compile("\\d{1," + MAX_CHARS + "}");

  private final SharpApiFeed feed;
  private final SessionContext context;

  /** Something was lost that only a snapshot brings back. */
  private boolean reloadDue;

  private boolean presented;
  private boolean resumable;
  private String filterHash = "";

  /** What becomes the cursor when this connection's snapshot or replay is whole. */
  private String candidate = "";

  CursorTracker(SharpApiFeed feed, SessionContext context, boolean reloadDue) {
    this.feed = feed;
    this.context = context;
    this.reloadDue = reloadDue;
  }

  /** The frame's sequence number, or empty. It may pass 2^53, so it stays text. */
  static String sequence(Json frame) {
    return digits(frame.get("global_seq").textOr(frame.get("seq").textOr("")));
  }

  Request present(Request request, @Nullable String cursor) {
    candidate = "";
    presented = cursor != null && !reloadDue;
    if (cursor == null || reloadDue) {
      return request;
    }
    if (feed.sse()) {
      return request.header("Last-Event-ID", cursor);
    }
    String[] parts = cursor.split(" ", 2);
    Request resuming = request.query("from_seq", parts[0]);
    return parts.length == 1 ? resuming : resuming.query("filter_hash", parts[1]);
  }

  boolean presented() {
    return presented;
  }

  /** Whether this connection's server can replay every channel that has a table. */
  boolean resumable() {
    return resumable;
  }

  void onConnected(Json connected) {
    Json descriptor = connected.get("resume");
    Json listed = descriptor.get("resumable_channels");
    List<String> names = listed.elements().stream().map(name -> name.textOr("")).toList();
    resumable =
        !descriptor.get("enabled").isFalse()
            && (!feed.sse() || feed.sseChannel().equals(SharpApiChannel.ODDS.family))
            && (!listed.isArray()
                || feed.tables().stream()
                    .allMatch(table -> names.contains(table.family) || names.contains(table.id)));
    if (!feed.sse()) {
      candidate = sequence(connected);
      String hash = connected.get("filter_hash").textOr("");
      filterHash = isSendable(hash) ? " " + hash : "";
    }
  }

  void onEventId(String id, boolean established) {
    candidate = isSendable(id) ? id : "";
    if (established) {
      commit();
    }
  }

  /** A replay gave way to a snapshot, which none of its ids describes. */
  void onReplayAbandoned() {
    if (feed.sse()) {
      candidate = "";
    }
  }

  void onLoaded() {
    reloadDue = false;
    commit();
  }

  void onResumed(Json completion) {
    if (!feed.sse()) {
      candidate = digits(completion.get("last_seq").textOr(""));
    }
    // With nothing newer, the cursor that has just worked stays.
    if (!candidate.isEmpty()) {
      commit();
    }
  }

  /** Makes the next connection start with a snapshot. */
  void discard() {
    reloadDue = true;
    context.memory().saveCursor(null);
  }

  /** Ends this attempt, so that the next one starts with a snapshot. */
  void reconnectWithoutCursor(String reason, String detail) {
    discard();
    context.wire().reconnect(reason, detail);
  }

  private void commit() {
    boolean usable = resumable && !reloadDue && !candidate.isEmpty();
    context.memory().saveCursor(usable ? candidate + filterHash : null);
  }

  private static String digits(String text) {
    return SEQUENCE.matcher(text).matches() ? text : "";
  }

  private static boolean isSendable(String text) {
    return !text.isEmpty() && text.length() <= MAX_CHARS && Request.fitsAHeader(text);
  }
}
