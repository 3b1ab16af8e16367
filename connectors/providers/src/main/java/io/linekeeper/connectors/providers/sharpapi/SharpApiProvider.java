package io.linekeeper.connectors.providers.sharpapi;

import io.linekeeper.connectors.api.Feed;
import io.linekeeper.connectors.api.FeedSettings;
import io.linekeeper.connectors.api.Framing;
import io.linekeeper.connectors.api.Options;
import io.linekeeper.connectors.api.Provider;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Reads a SharpAPI feed's configuration. */
public final class SharpApiProvider implements Provider {
  static final String NAME = "sharpapi";

  private static final String BASE_URL = "https://api.sharpapi.io";
  private static final String WEBSOCKET_URL = "wss://ws.sharpapi.io";

  /** The rate is that of the smallest paid plan. */
  private static final FeedSettings.Defaults DEFAULTS =
      new FeedSettings.Defaults(
          true,
          BASE_URL,
          Duration.ofSeconds(60),
          Duration.ofMinutes(30),
          120,
          FeedSettings.UNLIMITED);

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Feed configure(String feedName, Options options) {
    FeedSettings settings = FeedSettings.read(feedName, options, DEFAULTS);
    boolean sse =
        options.choice("transport", List.of("websocket", "sse"), "websocket").equals("sse");
    List<SharpApiChannel> channels =
        options.choices("channels", SharpApiChannel.IDS, List.of(SharpApiChannel.ODDS.id)).stream()
            .map(SharpApiChannel::of)
            .toList();
    if (sse && channels.contains(SharpApiChannel.CLOSING_LINE)) {
      throw options.refuse(
          "channels",
          "SharpAPI does not send closing_line over SSE. Remove it, or set transport: websocket.");
    }
    URI websocketUrl = FeedSettings.url(options, "websocket-url", WEBSOCKET_URL, "ws", true);
    if (!sse) {
      refuseHalfRedirected(options, "base-url", settings.baseUrl(), "websocket-url", WEBSOCKET_URL);
      refuseHalfRedirected(options, "websocket-url", websocketUrl, "base-url", BASE_URL);
    }
    return new SharpApiFeed(
        settings,
        sse ? Framing.SSE : Framing.WEBSOCKET,
        websocketUrl,
        channels,
        SharpApiFilters.read(options, sse),
        (int) Math.min(Integer.MAX_VALUE, options.count("max-streams", 1)));
  }

  /**
   * A feed that is pointed at a simulator must not reach the real service through its other URL:
   * that would mix two sources of rows, and a stream there displaces the key's running job.
   */
  private static void refuseHalfRedirected(
      Options options, String key, URI url, String otherKey, String otherDefault) {
    boolean elsewhere = !url.getHost().toLowerCase(Locale.ROOT).endsWith(".sharpapi.io");
    if (elsewhere && options.text(otherKey) == null) {
      String cause = "It points away from SharpAPI, but the key would still be sent to ";
      String advice = "Set " + otherKey + " too, to that address if it is what you mean.";
      throw options.refuse(key, cause + otherDefault + ". " + advice);
    }
  }
}
