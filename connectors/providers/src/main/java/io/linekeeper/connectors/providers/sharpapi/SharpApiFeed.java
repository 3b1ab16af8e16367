package io.linekeeper.connectors.providers.sharpapi;

import io.linekeeper.connectors.api.Connection;
import io.linekeeper.connectors.api.Feed;
import io.linekeeper.connectors.api.FeedSettings;
import io.linekeeper.connectors.api.Framing;
import io.linekeeper.connectors.api.Request;
import io.linekeeper.connectors.api.RowRules;
import io.linekeeper.connectors.api.Session;
import io.linekeeper.connectors.api.SessionContext;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** A configured feed, and its requests. One connection carries all of its channels. */
record SharpApiFeed(
    FeedSettings settings,
    Framing framing,
    URI websocketUrl,
    List<SharpApiChannel> channels,
    Map<String, List<String>> filters,
    int maxStreams)
    implements Feed, SharpApiAssumptions {

  /** REST's store is refreshed about every 15 seconds. */
  private static final Duration REST_LAG = Duration.ofSeconds(20);

  @Override
  public String provider() {
    return SharpApiProvider.NAME;
  }

  @Override
  public List<Connection> connections() {
    return List.of(new StreamConnection(this));
  }

  @Override
  public RowRules rules(String channel) {
    return switch (SharpApiChannel.of(channel)) {
      case ODDS -> new OddsRules();
      case EV -> WholeRowRules.SUSPENDABLE;
      case CLOSING_LINE -> WholeRowRules.APPENDED;
      case ARBITRAGE, MIDDLES, LOW_HOLD, GAMESTATE -> WholeRowRules.PLAIN;
    };
  }

  @Override
  public long longestLagMs() {
    return settings.restLagMsOr(REST_LAG);
  }

  @Override
  public Request keyCheck(String apiKey, long nowMs) {
    return oddsRequest(apiKey, 1, List.of());
  }

  boolean sse() {
    return framing == Framing.SSE;
  }

  /** The channels that a snapshot reloads. */
  List<SharpApiChannel> tables() {
    return channels.stream().filter(SharpApiChannel::hasSnapshot).toList();
  }

  /** SSE takes one channel name, so a mix has to ask for everything. */
  String sseChannel() {
    List<String> families = channels.stream().map(channel -> channel.family).distinct().toList();
    return families.size() == 1 ? families.get(0) : "all";
  }

  /** The key goes in a header, since URLs end up in the logs of proxies. */
  Request streamRequest(String apiKey) {
    return sse()
        ? bareStreamRequest().header("X-API-Key", apiKey)
        : bareStreamRequest()
            .header("Sec-WebSocket-Protocol", "sharpapi-v1, sharpapi.key." + apiKey);
  }

  /** The first page. REST leaves futures out unless asked, and the stream has no such switch. */
  Request oddsRequest(String apiKey, int limit, List<String> onlyEvents) {
    Map<String, List<String>> narrowed = SharpApiFilters.forOdds(filters);
    if (!onlyEvents.isEmpty()) {
      narrowed.put(OddsRules.EVENT, onlyEvents);
    }
    return Request.get(settings.baseUrl(), "api", "v1", "odds")
        .query(narrowed)
        .query("include_futures", "true")
        .query("limit", Integer.toString(limit))
        .header("X-API-Key", apiKey);
  }

  private Request bareStreamRequest() {
    if (sse()) {
      return Request.get(settings.baseUrl(), "api", "v1", "stream")
          .query("channel", sseChannel())
          .query(filters);
    }
    URI url = websocketUrl.getRawPath().isEmpty() ? URI.create(websocketUrl + "/") : websocketUrl;
    return Request.get(url).query("channels", String.join(",", channelIds())).query(filters);
  }

  private List<String> channelIds() {
    return channels.stream().map(channel -> channel.id).toList();
  }

  private record StreamConnection(SharpApiFeed feed) implements Connection {
    @Override
    public List<String> channels() {
      return feed.channelIds();
    }

    @Override
    public String fingerprint() {
      return feed.framing() + " " + channels() + " " + feed.bareStreamRequest().uri();
    }

    /** A heartbeat comes every thirty seconds. */
    @Override
    public long longestQuietMs() {
      return 35_000;
    }

    @Override
    public boolean repairable(String channel) {
      return SharpApiChannel.of(channel).hasSnapshot();
    }

    @Override
    public Session start(SessionContext context) {
      return new SharpApiSession(feed, context);
    }
  }
}
