package io.linekeeper.connectors.providers.sharpapi;

import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.json.Json;
import java.util.OptionalLong;

/** When SharpAPI will take requests again, beyond the Retry-After header that the driver obeys. */
final class RateLimits {
  /** Its limits are per minute, so a time further off comes of a wrong clock or unit. */
  private static final long MAX_WAIT_MS = 120_000;

  /** {@code retry_after} has been both seconds and epoch milliseconds. This tells them apart. */
  private static final long EPOCH_MS_FROM = 100_000_000_000L;

  private RateLimits() {}

  /** A header's whole number, or -1. */
  static long number(Reply reply, String header) {
    return Json.of(reply.header(header).strip()).longOr(-1);
  }

  static OptionalLong exhaustedUntilMs(Reply reply, long nowMs) {
    long resetSeconds = number(reply, "X-RateLimit-Reset");
    return number(reply, "X-RateLimit-Remaining") == 0 && resetSeconds > 0
        ? capped(millis(resetSeconds), nowMs)
        : OptionalLong.empty();
  }

  static OptionalLong retryAtMs(Reply reply, ApiError error, long nowMs) {
    Json fields = error.fields();
    long after = fields.get("retryAfter").longOr(fields.get("retry_after").longOr(0));
    if (after <= 0 || !reply.header("Retry-After").isEmpty()) {
      return OptionalLong.empty();
    }
    return capped(after > EPOCH_MS_FROM ? after : nowMs + millis(after), nowMs);
  }

  private static long millis(long seconds) {
    return Math.min(seconds, EPOCH_MS_FROM) * 1000;
  }

  private static OptionalLong capped(long epochMs, long nowMs) {
    return OptionalLong.of(Math.min(epochMs, nowMs + MAX_WAIT_MS));
  }
}
