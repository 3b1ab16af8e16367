package io.linekeeper.connectors.providers.sharpapi;

import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.UnreadableException;
import java.math.BigDecimal;

/** An error as SharpAPI words it, in a reply's body or in a frame, and the pause that it asks. */
record SharpApiError(Json fields) {
  private static final int MAX_CHARS = 300;

  /** SharpAPI's limits are per minute, so a longer wait comes of a wrong clock or unit. */
  private static final long MAX_WAIT_MS = 120_000;

  /** {@code retry_after} has been both seconds and epoch milliseconds. This tells them apart. */
  private static final long EPOCH_MS_FROM = 100_000_000_000L;

  static SharpApiError of(Json body) {
    return new SharpApiError(body.get("error").isObject() ? body.get("error") : body);
  }

  static SharpApiError of(Reply reply) {
    try {
      return of(reply.json());
    } catch (UnreadableException e) {
      // A proxy's error page says nothing that the status does not.
      return new SharpApiError(Json.MISSING);
    }
  }

  /** Text from SharpAPI, cut to a length that suits a status or a log line. */
  static String brief(String text) {
    return text.length() > MAX_CHARS ? text.substring(0, MAX_CHARS) + "..." : text;
  }

  String code() {
    return fields.get("code").textOr("");
  }

  /** Each of SharpAPI's errors has a word as its code. A proxy's has a number, or none. */
  boolean isSharpApis() {
    return fields.get("code").isString() && code().matches("[a-z_]+");
  }

  /** The code and the message in brackets, after a space; empty if there are none. */
  String describe() {
    String message = fields.get("message").textOr("");
    String text = code() + (code().isEmpty() || message.isEmpty() ? "" : ": ") + message;
    return text.isEmpty() ? "" : " (" + brief(text) + ")";
  }

  /** A header's whole number, or -1. */
  static long headerNumber(Reply reply, String header) {
    return Json.of(reply.header(header).strip()).longOr(-1);
  }

  /** When the key may make its next request, if this was its last of the minute; or zero. */
  static long resetAtMs(Reply reply, long nowMs) {
    long resetSeconds = headerNumber(reply, "X-RateLimit-Reset");
    return headerNumber(reply, "X-RateLimit-Remaining") == 0 && resetSeconds > 0
        ? Math.min(millis(resetSeconds), nowMs + MAX_WAIT_MS)
        : 0;
  }

  /** The end of the wait that it asks for, or zero. The engine obeys Retry-After by itself. */
  long retryAtMs(Reply reply, long nowMs) {
    Json asked = fields.get("retryAfter").or(fields.get("retry_after"));
    BigDecimal number = asked.number();
    long after = number == null ? asked.longOr(0) : (long) Math.ceil(number.doubleValue());
    long askedMs = 0;
    if (after > 0 && reply.header("Retry-After").isEmpty()) {
      askedMs = after > EPOCH_MS_FROM ? after : nowMs + millis(after);
    }
    return Math.max(resetAtMs(reply, nowMs), Math.min(askedMs, nowMs + MAX_WAIT_MS));
  }

  private static long millis(long seconds) {
    return Math.min(seconds, EPOCH_MS_FROM) * 1000;
  }
}
