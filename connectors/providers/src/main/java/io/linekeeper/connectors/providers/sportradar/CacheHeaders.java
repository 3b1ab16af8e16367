package io.linekeeper.connectors.providers.sportradar;

import io.linekeeper.connectors.api.Reply;
import java.util.regex.Pattern;

/** Reads from a reply's headers how long its page may have lain in a cache. */
final class CacheHeaders {
  /** The headers do not say. */
  static final long UNSTATED = -1;

  private static final Pattern LIFETIME =
      Pattern.compile("(?i)\\b(?:max-age|s-maxage)\\s*=\\s*\"?(\\d+)");
  private static final Pattern AGE = Pattern.compile("^\\s*(\\d+)");

  private CacheHeaders() {}

  /** How long any cache may keep the page, or {@link #UNSTATED}. */
  static long lifetimeMs(Reply reply) {
    return longestMs(LIFETIME, reply.header("Cache-Control"));
  }

  /**
   * How long the page has been kept, or {@link #UNSTATED}. It can exceed the lifetime. It shortens
   * nothing, since a cache behind the one that answered may not have counted its own time.
   */
  static long ageMs(Reply reply) {
    return longestMs(AGE, reply.header("Age"));
  }

  /** HTTP reads a number of seconds that overflows as the largest that fits 32 bits. */
  private static long longestMs(Pattern seconds, String header) {
    return seconds
        .matcher(header)
        .results()
        .mapToLong(found -> 1000L * (int) Double.parseDouble(found.group(1)))
        .max()
        .orElse(UNSTATED);
  }
}
