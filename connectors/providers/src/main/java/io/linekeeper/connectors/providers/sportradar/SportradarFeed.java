package io.linekeeper.connectors.providers.sportradar;

import io.linekeeper.connectors.api.Connection;
import io.linekeeper.connectors.api.Feed;
import io.linekeeper.connectors.api.FeedSettings;
import io.linekeeper.connectors.api.Request;
import io.linekeeper.connectors.api.RowRules;
import java.time.Duration;
import java.util.List;

/**
 * One league's configured Push feeds.
 *
 * @param auditsPlay the user has set no audit interval, so games in play get a shorter one
 */
record SportradarFeed(
    FeedSettings settings,
    SportradarEndpoints api,
    List<PushChannel> channels,
    PushFilters filters,
    long retentionMs,
    boolean auditsPlay)
    implements Feed, SportradarAssumptions {

  private static final Duration REST_LAG = Duration.ofSeconds(10);

  /** The usual lag allows for this much caching, which is what a game in play has. */
  private static final long IN_PLAY_CACHE_MS = 3_000;

  @Override
  public String provider() {
    return SportradarProvider.NAME;
  }

  @Override
  public List<Connection> connections() {
    return channels.stream().<Connection>map(this::connection).toList();
  }

  @Override
  public RowRules rules(String word) {
    PushChannel channel = PushChannel.of(word);
    return switch (channel) {
      case EVENTS, PULSE -> new PlayRules(api.league().sport, connection(channel).filters());
      default -> new TotalsRules(channel);
    };
  }

  @Override
  public long longestLagMs() {
    return closedLagMs(CacheHeaders.UNSTATED);
  }

  @Override
  public Request keyCheck(String apiKey, long nowMs) {
    return ScheduleScan.pages(api.league().sport, nowMs, nowMs, 0).element().request(api, apiKey);
  }

  /** How far the schedule, or the pages of a game that is not closed, may trail the stream. */
  long lagMs() {
    return settings.restLagMsOr(REST_LAG);
  }

  /** The same for a page that has been cached for so long, or {@link CacheHeaders#UNSTATED}. */
  long lagMs(long cachedMs) {
    return cachedMs > IN_PLAY_CACHE_MS ? cachedMs + lagMs() : Math.max(cachedMs, lagMs());
  }

  /**
   * The same for a closed game. Its headers count in place of the league's usual time, but not
   * below the shortest of any league: a gateway can forbid caching and still have a cache behind
   * it.
   */
  long closedLagMs(long statedMs) {
    long usualMs =
        statedMs == CacheHeaders.UNSTATED
            ? api.league().closedCacheMs()
            : SportradarLeague.SHORTEST_CLOSED_CACHE_MS;
    return Math.max(settings.restLagMsOr(REST_LAG.plusMillis(usualMs)), lagMs(statedMs));
  }

  boolean hasMonthlyQuota() {
    return settings.requestsPerMonth() != FeedSettings.UNLIMITED;
  }

  private PushConnection connection(PushChannel channel) {
    return new PushConnection(this, channel, filters.only(channel.filterNames(api.league().sport)));
  }
}
