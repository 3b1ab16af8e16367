package io.linekeeper.connectors.providers.sportradar;

import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.Scan;
import io.linekeeper.connectors.api.json.Json;
import java.io.IOException;
import java.util.Locale;
import java.util.stream.Stream;

/** What an error from the API means. Its body may be HTML or JSON, so only words are matched. */
enum SportradarError {
  QUOTA(
      3_600_000, "The key's quota is used up. Wait for old requests to age out, or have it raised"),
  THROTTLED(2_000, "The key is making too many requests. Lower requests-per-minute"),
  UNAUTHORIZED(
      0,
      "The key was refused. Check api-key, access-level, and that the key includes this Push feed"),
  BAD_REQUEST(
      0,
      "The request was refused. Check the league, the filters and any path that the feed overrides"),
  UNAVAILABLE(0, "The provider is not serving the request; it will be made again");

  final String reason = name().toLowerCase(Locale.ROOT).replace('_', '-');
  final long pauseMs;
  private final String advice;

  SportradarError(long pauseMs, String advice) {
    this.pauseMs = pauseMs;
    this.advice = advice;
  }

  /** Older gateways report both limits as a 403. */
  static SportradarError of(Reply reply) {
    int status = reply.status();
    if (status == 403 || status == 429) {
      String words = reply.excerpt().toLowerCase(Locale.ROOT);
      if (Stream.of("quota", "over rate", "over limit").anyMatch(words::contains)) {
        return QUOTA;
      }
      return status == 429 || words.contains("qps") || words.contains("throttl")
          ? THROTTLED
          : UNAUTHORIZED;
    }
    return status == 401
        ? UNAUTHORIZED
        : status == 400 || status == 404 ? BAD_REQUEST : UNAVAILABLE;
  }

  /** A REST page's body. Any other answer fails its scan, and may pause the key's requests. */
  static Json pageOf(Reply reply, Scan.Output out, long nowMs) throws IOException {
    if (reply.status() != 200) {
      SportradarError refusal = of(reply);
      out.pauseUntil(nowMs + refusal.pauseMs);
      throw new IOException(refusal.detail(reply.status()));
    }
    return reply.json();
  }

  boolean needsAPerson() {
    return this == UNAUTHORIZED || this == BAD_REQUEST;
  }

  String detail(int status) {
    return advice + " (HTTP " + status + ").";
  }
}
