package io.linekeeper.connectors.providers.sharpapi;

import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.json.Json;
import java.util.function.LongConsumer;

/** When SharpAPI will take requests again, beyond the Retry-After header that the driver obeys. */
final class RateLimitReader {
  /** Its limits are per minute, so a time further off comes of a wrong clock or unit. */
  private static final long MAX_WAIT_MS = 120_000;

  /** {@code retry_after} has been both seconds and epoch milliseconds. This tells them apart. */
  private static final long EPOCH_MS_FROM = 100_000_000_000L;

  private RateLimitReader() {}

  /** A header's whole number, or -1. */
  static long number(Reply reply, String header) {
    return Json.of(reply.header(header).strip()).longOr(-1);
  }

  static void pauseIfExhausted(Reply reply, long nowMs, LongConsumer pauseUntil) {
    long resetSeconds = number(reply, "X-RateLimit-Reset");
    if (number(reply, "X-RateLimit-Remaining") == 0 && resetSeconds > 0) {
      pauseUntil.accept(Math.min(millis(resetSeconds), nowMs + MAX_WAIT_MS));
    }
  }

  static void pauseIfAsked(Reply reply, SharpApiError error, long nowMs, LongConsumer pauseUntil) {
    Json fields = error.fields();
    long after = fields.get("retryAfter").longOr(fields.get("retry_after").longOr(0));
    if (after > 0 && reply.header("Retry-After").isEmpty()) {
      long retryAtMs = after > EPOCH_MS_FROM ? after : nowMs + millis(after);
      pauseUntil.accept(Math.min(retryAtMs, nowMs + MAX_WAIT_MS));
    }
  }

  private static long millis(long seconds) {
    return Math.min(seconds, EPOCH_MS_FROM) * 1000;
  }
}
