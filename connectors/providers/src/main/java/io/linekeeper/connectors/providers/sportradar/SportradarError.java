package io.linekeeper.connectors.providers.sportradar;

import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.Scan;
import io.linekeeper.connectors.api.json.Json;
import java.io.IOException;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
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
  REFUSED(
      0,
      "The refusal is not in the provider's words, so the request will be made again. Check base-url, any proxy, and the key"),
  UNAVAILABLE(0, "The provider is not serving the request; it will be made again");

  /** What the provider's gateway says when it refuses, alone in the body or in an HTML element. */
  private static final Pattern OWN_WORDS =
      Pattern.compile(
          "(^|>)\\s*(not authorized|authentication error|developer inactive|invalid route)[\\s.]*(<|$)");

  /** The provider's errors in JSON are an object with a message. */
  private static final Pattern OWN_JSON = Pattern.compile("(?s)^\\s*\\{.*\"message\"\\s*:");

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
    if (!Set.of(400, 401, 403, 404, 429).contains(status)) {
      return UNAVAILABLE;
    }
    String words = reply.excerpt().toLowerCase(Locale.ROOT);
    if (status == 403 || status == 429) {
      if (Stream.of("quota", "over rate", "over limit").anyMatch(words::contains)) {
        return QUOTA;
      }
      if (status == 429 || words.contains("qps") || words.contains("throttl")) {
        return THROTTLED;
      }
    }
    if (!OWN_WORDS.matcher(words).find() && !OWN_JSON.matcher(words).find()) {
      return REFUSED;
    }
    return status == 401 || status == 403 ? UNAUTHORIZED : BAD_REQUEST;
  }

  /** Whether the body is text that is not the provider's, and so says nothing of what exists. */
  static boolean isProxysPage(Reply reply) {
    String words = reply.excerpt().toLowerCase(Locale.ROOT).strip();
    return !words.isEmpty() && !words.startsWith("{") && !OWN_WORDS.matcher(words).find();
  }

  /** Call it before a refusal is taken to mean that there is no such page. */
  static void requireOwn(Reply refusal) throws IOException {
    if (isProxysPage(refusal)) {
      throw new IOException(REFUSED.detail(refusal.status()));
    }
  }

  /** Whether a page that failed with this status says nothing about the next page. */
  static boolean concernsOnePage(int status) {
    return status == 200 || status == 400 || status == 404 || status >= 500;
  }

  /**
   * A REST page's body, in which odd values are marked. Any other answer fails its scan, and may
   * pause the key's requests.
   */
  static Json pageOf(Reply reply, Scan.Output out, long nowMs) throws IOException {
    if (reply.status() != 200) {
      SportradarError refusal = of(reply);
      out.pauseUntil(nowMs + refusal.pauseMs);
      throw new IOException(refusal.detail(reply.status()));
    }
    return reply.markedJson();
  }

  boolean needsAPerson() {
    return this == UNAUTHORIZED || this == BAD_REQUEST;
  }

  String detail(int status) {
    return advice + " (HTTP " + status + ").";
  }
}
