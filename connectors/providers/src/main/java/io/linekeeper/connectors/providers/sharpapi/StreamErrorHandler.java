package io.linekeeper.connectors.providers.sharpapi;

import io.linekeeper.connectors.api.GapReason;
import io.linekeeper.connectors.api.LinkReason;
import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.Scope;
import io.linekeeper.connectors.api.SessionContext;
import io.linekeeper.connectors.api.Wire;
import io.linekeeper.connectors.api.json.Json;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Decides whether to reconnect, reload or halt when SharpAPI refuses or ends a stream. */
record StreamErrorHandler(SharpApiFeed feed, SessionContext context, CursorTracker cursors) {

  void onRefused(Reply reply) {
    SharpApiError error = SharpApiError.of(reply);
    String cause =
        "SharpAPI refused the stream with HTTP " + reply.status() + error.describe() + ".";
    long nowMs = context.nowMs();
    if (reply.status() == 400 && cursors.presented()) {
      // The cursor is the one part of the request that the user did not write.
      cursors.reconnectWithoutCursor(LinkReason.REFUSED, cause);
      return;
    }
    if (reply.status() / 100 == 4 && reply.status() != 429 && !error.isSharpApis()) {
      String detail = "The request for a stream got HTTP " + reply.status() + " without SharpAPI's";
      context
          .wire()
          .reconnect(LinkReason.REFUSED, detail + " error code. Check the URLs and any proxy.");
      return;
    }
    if (error.code().equals("too_many_streams")) {
      noStreams(cause);
      return;
    }
    switch (reply.status()) {
      case 400 -> halt("bad-request", cause, "Correct the feed's filters");
      case 401 -> badKey(cause);
      case 403 -> notEntitled(cause);
      case 404, 405, 410 -> halt("bad-request", cause, "Correct the feed's URLs or its event_id");
      default -> {
        context.budget().pauseUntil(error.retryAtMs(reply, nowMs));
        context
            .wire()
            .reconnect(reply.status() == 429 ? "rate-limited" : LinkReason.REFUSED, cause);
      }
    }
  }

  /** Any other code leaves it to the engine, which reconnects with the cursor. */
  void onClose(int code, String reason) {
    String words = reason.isEmpty() ? "" : " (" + SharpApiError.brief(reason) + ")";
    String cause = "SharpAPI closed the stream with code " + code + words + ".";
    switch (code) {
      case 1008 -> tooSlow(cause);
      case 1012 -> context.wire().reconnect("provider-restart", cause);
      case 4001 -> {
        if (reason.toLowerCase(Locale.ROOT).contains("displaced")) {
          onDisplaced();
        } else {
          badKey(cause);
        }
      }
      case 4003 -> entitlementsChanged(cause);
      case 4029 -> noStreams(cause);
      default -> {}
    }
  }

  /** On a WebSocket, an error that ends the stream is followed by a close code, which decides. */
  void onError(SharpApiError error) {
    String cause = "SharpAPI reported an error" + error.describe() + ".";
    switch (feed.sse() ? error.code() : "") {
      case "backpressure" -> tooSlow(cause);
      case "tier_restricted", "invalid_api_key" -> entitlementsChanged(cause);
      default -> context.notice(cause);
    }
  }

  /** Reconnecting would displace the other client, which would do the same to us, without end. */
  void onDisplaced() {
    String cause = "Another connection with this API key took its stream.";
    String remedy = "Stop the other client or give this feed a key of its own";
    halt(Wire.DISPLACEMENT, cause, remedy + ", then resync the feed " + feed.name());
  }

  /** The stream would run without the value, and its rows would pass for those asked for. */
  void onFilterRefused(String words) {
    String cause = "SharpAPI does not accept all of the filters" + words + ".";
    halt("bad-request", cause, "Correct the feed's filters");
  }

  /**
   * Halts if a WebSocket was not granted one of our tables, whose empty snapshot would otherwise
   * pass for the truth. Closing lines are missing from SharpAPI's own list of channels, so a
   * greeting may omit them with no fault in the plan, and that costs only their topic.
   */
  boolean haltIfDenied(Json connected) {
    List<SharpApiChannel> denied =
        feed.sse() ? List.of() : ChannelGrants.denied(feed.channels(), connected);
    if (denied.isEmpty()) {
      return false;
    }
    String names = denied.stream().map(channel -> channel.id).collect(Collectors.joining(", "));
    String cause = "SharpAPI did not grant this key " + names + ".";
    if (denied.equals(List.of(SharpApiChannel.CLOSING_LINE)) && !feed.tables().isEmpty()) {
      String remedy = " Change the plan and resync the feed, or remove the channel.";
      context.table(names).gap(Scope.WHOLE, GapReason.FORBIDDEN, cause + remedy);
      return false;
    }
    notEntitled(cause);
    return true;
  }

  /** Frames may have been skipped with no notice, so the cursor cannot be trusted. */
  private void tooSlow(String cause) {
    cursors.reconnectWithoutCursor(
        "too-slow", cause + " It was read too slowly; if this recurs, narrow the filters.");
  }

  /** A replay would not remove the rows of a book that the key has lost. */
  private void entitlementsChanged(String cause) {
    cursors.reconnectWithoutCursor("entitlements", cause + " The key's access has changed.");
  }

  private void badKey(String cause) {
    halt("bad-key", cause, "Put a valid key in " + feed.settings().apiKey());
  }

  private void notEntitled(String cause) {
    halt("not-entitled", cause, "Change the plan, or the feed's channels and books");
  }

  private void noStreams(String cause) {
    halt("too-many-streams", cause, "Free one of the key's streams or get another from SharpAPI");
  }

  private void halt(String reason, String cause, String remedy) {
    context.wire().halt(reason, cause + " " + remedy + ".");
  }
}
