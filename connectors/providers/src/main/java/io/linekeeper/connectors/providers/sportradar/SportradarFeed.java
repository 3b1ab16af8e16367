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

  /** The provider caches a closed game's pages for two minutes. */
  private static final Duration CLOSED_REST_LAG = REST_LAG.plusMinutes(2);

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
    return lagMs(true);
  }

  @Override
  public Request keyCheck(String apiKey, long nowMs) {
    return ScheduleScan.pages(api.league().sport, nowMs, nowMs, 0).element().request(api, apiKey);
  }

  /** How far the pages of a game, or of the schedule, may trail the stream. */
  long lagMs(boolean closed) {
    return settings.restLagMsOr(closed ? CLOSED_REST_LAG : REST_LAG);
  }

  boolean hasMonthlyQuota() {
    return settings.requestsPerMonth() != FeedSettings.UNLIMITED;
  }

  private PushConnection connection(PushChannel channel) {
    return new PushConnection(this, channel, filters.only(channel.filterNames(api.league().sport)));
  }
}
