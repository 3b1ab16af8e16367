package io.linekeeper.connectors.api;

import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The keys that every feed takes.
 *
 * @param apiKey null for a provider that takes none
 * @param baseUrl with no path
 * @param restLag null where the user left it to the provider
 * @param auditInterval zero for off
 */
public record FeedSettings(
    String name,
    @Nullable Secret apiKey,
    URI baseUrl,
    boolean allowPlainHttp,
    Map<String, List<String>> filters,
    Duration idleTimeout,
    @Nullable Duration restLag,
    Duration auditInterval,
    long requestsPerMinute,
    long requestsPerMonth)
    implements Serializable {

  public static final long UNLIMITED = Long.MAX_VALUE;

  private static final Pattern LOOPBACK =
      Pattern.compile("localhost|127(\\.\\d{1,3}){3}|\\[::1]", Pattern.CASE_INSENSITIVE);

  /** What a provider uses for the keys that a feed leaves out. */
  public record Defaults(
      boolean takesKey,
      String baseUrl,
      Duration idleTimeout,
      Duration auditInterval,
      long requestsPerMinute,
      long requestsPerMonth) {}

  public static FeedSettings read(String name, Options options, Defaults defaults) {
    boolean auditOff = "off".equalsIgnoreCase(options.text("audit-interval"));
    return new FeedSettings(
        name,
        defaults.takesKey() ? apiKey(options) : null,
        url(options, "base-url", defaults.baseUrl(), "http", false),
        options.flag("allow-plain-http", false),
        options.lists("filters"),
        options.duration("idle-timeout", defaults.idleTimeout()),
        options.text("rest-lag") == null ? null : options.duration("rest-lag", Duration.ZERO),
        auditOff ? Duration.ZERO : options.duration("audit-interval", defaults.auditInterval()),
        options.count("requests-per-minute", defaults.requestsPerMinute()),
        options.count("requests-per-month", defaults.requestsPerMonth()));
  }

  /**
   * Reads a URL that the key will be sent to.
   *
   * @param plainScheme {@code http} or {@code ws}
   */
  public static URI url(
      Options options, String key, String fallback, String plainScheme, boolean allowPath) {
    String shape = "Write it as " + plainScheme + "s://host or " + plainScheme + "s://host:port.";
    URI url;
    try {
      url = new URI(Objects.requireNonNullElse(options.text(key), fallback).replaceAll("/+$", ""));
    } catch (URISyntaxException e) {
      throw options.refuse(key, "It is not a URL. " + shape);
    }
    if (url.getHost() == null
        || url.getPort() > 65535
        || !String.valueOf(url.getScheme()).matches("(?i)" + plainScheme + "s?")) {
      throw options.refuse(key, "Its scheme, host or port is wrong. " + shape);
    }
    if (url.getRawUserInfo() != null
        || url.getRawQuery() != null
        || url.getRawFragment() != null
        || !(allowPath || url.getRawPath().isEmpty())) {
      throw options.refuse(key, "It has more than a scheme, a host and a port. " + shape);
    }
    if (isExposed(url) && !options.flag("allow-plain-http", false)) {
      throw options.refuse(
          key,
          "Requests, and any API key in them, would travel unencrypted. Use "
              + plainScheme
              + "s, or, for a simulator, set allow-plain-http: true.");
    }
    return url;
  }

  /** Whether a request to this URL would cross a network unencrypted. */
  public static boolean isExposed(URI url) {
    return !String.valueOf(url.getScheme()).matches("(?i)https|wss")
        && !LOOPBACK.matcher(String.valueOf(url.getHost())).matches();
  }

  /** A filter's values, split at commas, in one spelling and order, so that its text is stable. */
  public static List<String> filterValues(List<String> written, UnaryOperator<String> spell) {
    return written.stream()
        .flatMap(value -> Stream.of(value.split(",")))
        .map(String::strip)
        .filter(value -> !value.isEmpty())
        .map(spell)
        .distinct()
        .sorted()
        .toList();
  }

  /** Reads the key now; empty if there is none. */
  public String readApiKey() throws IOException {
    return apiKey == null ? "" : apiKey.read();
  }

  /**
   * Feeds with the same account share a request budget. One with no key has an account to itself.
   */
  public String account() {
    return apiKey == null ? name : apiKey.toString();
  }

  public long restLagMsOr(Duration fallback) {
    return Objects.requireNonNullElse(restLag, fallback).toMillis();
  }

  private static Secret apiKey(Options options) {
    String use = "Write ${env:NAME} or ${file:/path}.";
    String text = options.text("api-key");
    if (text == null) {
      throw options.refuse("api-key", "It is missing. " + use);
    }
    Secret secret = Secret.parse(text);
    if (secret == null) {
      throw options.refuse(
          "api-key",
          "It must be a reference, because Flink stores and shows a job's configuration. " + use);
    }
    return secret;
  }
}
