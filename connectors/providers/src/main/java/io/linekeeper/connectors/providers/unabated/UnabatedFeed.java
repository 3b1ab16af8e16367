package io.linekeeper.connectors.providers.unabated;

import io.linekeeper.connectors.api.Connection;
import io.linekeeper.connectors.api.Feed;
import io.linekeeper.connectors.api.FeedSettings;
import io.linekeeper.connectors.api.Request;
import io.linekeeper.connectors.api.RowRules;
import io.linekeeper.connectors.api.Scope;
import io.linekeeper.connectors.api.Session;
import io.linekeeper.connectors.api.SessionContext;
import java.util.List;

/**
 * A configured feed. One subscription carries all of its channels.
 *
 * @param auditsEachRebuild the user has set no {@code audit-interval}
 */
record UnabatedFeed(
    FeedSettings settings,
    List<String> channels,
    List<String> leagues,
    List<MarketType> marketTypes,
    UnabatedFilters filters,
    boolean serverSnapshot,
    boolean linksRequired,
    boolean auditsEachRebuild)
    implements Feed, UnabatedAssumptions {

  /** Under a short {@code rest-lag}, audits must still leave requests for repairs. */
  private static final long MIN_AUDIT_INTERVAL_MS = 5_000;

  @Override
  public String provider() {
    return UnabatedProvider.NAME;
  }

  @Override
  public List<Connection> connections() {
    return List.of(new StreamConnection(this));
  }

  @Override
  public RowRules rules(String channel) {
    return switch (UnabatedChannel.named(channel)) {
      case LINES -> new LineRules(linksRequired);
      case MARKETS -> new MarketRules();
      case EVENTS -> new EventRules();
      case SOURCES -> EntityRules.SOURCES;
      case TEAMS, PLAYERS -> EntityRules.UNSTREAMED;
    };
  }

  @Override
  public long longestLagMs() {
    return marketTypes.stream().mapToLong(this::lagMs).max().orElseThrow();
  }

  /**
   * A source can be on several boards, and a team or player in several leagues, so those channels
   * have no parts. Nothing is published about the age of the lists, so they count as the freshest
   * boards do.
   */
  @Override
  public List<Scope> scopes(String channel) {
    long auditIntervalMs = settings.auditInterval().toMillis();
    long listLagMs = lagMs(MarketType.STRAIGHT);
    return switch (UnabatedChannel.named(channel)) {
      case LINES, MARKETS ->
          boards().stream().map(board -> rebuilt(board.scope(), lagMs(board.type()))).toList();
      case EVENTS -> leagues.stream().map(league -> rebuilt(league, listLagMs)).toList();
      default -> List.of(new Scope(Scope.WHOLE, listLagMs, auditIntervalMs, true, false));
    };
  }

  /** The stream announces no removal, so a board is audited each time that it is rebuilt. */
  private Scope rebuilt(String name, long lagMs) {
    long auditIntervalMs = settings.auditInterval().toMillis();
    long auditMs = auditsEachRebuild ? Math.max(lagMs, MIN_AUDIT_INTERVAL_MS) : auditIntervalMs;
    return new Scope(name, lagMs, auditMs, true, false);
  }

  @Override
  public Request keyCheck(String apiKey, long nowMs) {
    return rest(apiKey, "league");
  }

  Request rest(String apiKey, String... path) {
    return Request.get(settings.baseUrl(), path)
        .header("X-Api-Key", apiKey)
        .header("Accept", "application/json");
  }

  long lagMs(MarketType type) {
    return settings.restLagMsOr(type.restLag);
  }

  List<OddsBoard> boards() {
    return leagues.stream()
        .flatMap(league -> marketTypes.stream().map(type -> new OddsBoard(league, type)))
        .toList();
  }

  /** The configured channels that the stream carries. */
  List<UnabatedChannel> streamed() {
    return channels.stream()
        .map(UnabatedChannel::named)
        .filter(channel -> channel.eventType != null)
        .toList();
  }

  private record StreamConnection(UnabatedFeed feed) implements Connection {
    @Override
    public List<String> channels() {
      return feed.channels;
    }

    @Override
    public String fingerprint() {
      return List.of(
              feed.settings.baseUrl(),
              feed.channels,
              feed.leagues,
              feed.marketTypes,
              feed.filters.ids(),
              feed.serverSnapshot)
          .toString();
    }

    /** The keepalive's period is not published. The provider's own sample waits this long. */
    @Override
    public long longestQuietMs() {
      return 25_000;
    }

    @Override
    public Session start(SessionContext context) {
      return new UnabatedSession(feed, context);
    }
  }
}
