package io.linekeeper.local.e2e;

import static io.linekeeper.local.e2e.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.linekeeper.simulator.Fault;
import io.linekeeper.simulator.TransportFault;
import io.linekeeper.simulator.server.ServerOptions;
import io.linekeeper.simulator.sharpapi.SharpApi;
import io.linekeeper.simulator.sharpapi.SharpApiFault;
import io.linekeeper.simulator.sportradar.League;
import io.linekeeper.simulator.sportradar.Sportradar;
import io.linekeeper.simulator.sportradar.SportradarFault;
import io.linekeeper.simulator.unabated.UnabatedFault;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** All of a provider's channels at once, through every fault that a client can recover from. */
@EndToEnd
class EveryChannelIT {
  private static final String APPEND_ONLY = "closing_line";

  private static final Set<Fault> OF_REST =
      Set.of(
          TransportFault.HTML_200,
          TransportFault.CUT_BODY,
          TransportFault.STALLED_BODY,
          TransportFault.RATE_LIMITED,
          TransportFault.SERVER_ERROR,
          SharpApiFault.CURSOR_EXPIRED,
          SharpApiFault.FALSE_EMPTY_PAGE,
          SharpApiFault.WAIT_IN_BODY,
          UnabatedFault.SUCCESS_FALSE,
          SportradarFault.OVER_QPS);

  @Test
  void sharpApiEndsTrueAfterItsStreamsFaults(Scenario scenario) throws IOException {
    Feed feed =
        scenario.feed(
            Route.SHARPAPI_WEBSOCKET,
            "odds",
            "ev",
            "arbitrage",
            "middles",
            "low_hold",
            "gamestate",
            APPEND_ONLY);

    endureTheStream(feed);

    String last = feed.provider().call((sharpApi, nowMs) -> sharpApi.create(APPEND_ONLY, nowMs));
    List<JsonNode> closingLines =
        feed.mirror(APPEND_ONLY).settledRecords().stream().map(Mirror::row).toList();
    assertThat(closingLines)
        .doesNotHaveDuplicates()
        .isSubsetOf(feed.provider().table(APPEND_ONLY).values())
        .contains(feed.provider().table(APPEND_ONLY).get(last));
  }

  @Test
  void unabatedEndsTrueAfterItsStreamsFaults(Scenario scenario) throws IOException {
    endureTheStream(unabated(scenario));
  }

  @Test
  void sportradarEndsTrueAfterItsStreamsFaults(Scenario scenario) throws IOException {
    endureTheStream(sportradar(scenario, League.NBA));
  }

  /** REST serves only odds. There are more than a page of them, so that a cursor can expire. */
  @Test
  void sharpApiEndsTrueAfterRestsFaults(Scenario scenario) throws IOException {
    scenario.simulate(
        ServerOptions.loopback(),
        new SharpApi(Scenario.SLATE.withSize(9, 4), System.currentTimeMillis()));
    endureRest(scenario.feed(Route.SHARPAPI_SSE));
  }

  @Test
  void unabatedEndsTrueAfterRestsFaults(Scenario scenario) throws IOException {
    endureRest(unabated(scenario));
  }

  @Test
  void sportradarEndsTrueAfterRestsFaults(Scenario scenario) throws IOException {
    endureRest(sportradar(scenario, League.MLB));
  }

  private static Feed unabated(Scenario scenario) throws IOException {
    return scenario.feed(
        Route.UNABATED_SSE, "lines", "events", "markets", "sources", "teams", "players");
  }

  private static Feed sportradar(Scenario scenario, League league) throws IOException {
    return scenario
        .simulate(
            ServerOptions.loopback(),
            new Sportradar(Scenario.SLATE, league, System.currentTimeMillis()))
        .feed(Route.SPORTRADAR_PUSH, league.channels().toArray(String[]::new))
        .with("league", league.slug());
  }

  /**
   * Each fault comes once the stream is back, and so often in the middle of a repair. Audits are
   * off, because they would hide a gap that went unnoticed.
   */
  private static void endureTheStream(Feed feed) {
    start(feed.with("audit-interval", "off"));
    for (Fault fault : faults(feed, false)) {
      int streams = feed.streamRequests().size();
      feed.provider().inject(fault);
      feed.provider().step(5);
      if (fault.needsTimeout()) {
        await("a reconnect after " + fault).until(() -> feed.streamRequests().size() > streams);
      }
      await(fault + " to strike").until(() -> hasStruckOrGetsAnotherChance(feed, fault));
      feed.provider().calm();
    }
    finish(feed);
  }

  /** A fault of resuming cannot strike a job that has just given up its cursor. */
  private static boolean hasStruckOrGetsAnotherChance(Feed feed, Fault fault) {
    feed.mirror().awaitHeard();
    if (hasStruck(feed, fault)) {
      return true;
    }
    feed.provider().inject(TransportFault.DROPPED_CONNECTION);
    return false;
  }

  /** Audits make the requests. A few follow each fault, or the backoff would grow to a minute. */
  private static void endureRest(Feed feed) {
    start(feed.with("audit-interval", "1 s").with("requests-per-minute", 10_000));
    for (Fault fault : faults(feed, true)) {
      feed.provider().inject(fault);
      await(fault + " to strike").until(() -> hasStruck(feed, fault));
      int requests = feed.requests().size();
      await("requests after " + fault).until(() -> feed.requests().size() > requests + 2);
    }
    finish(feed);
  }

  private static List<Fault> faults(Feed feed, boolean ofRest) {
    return feed.provider().call((provider, at) -> provider.faults(Fault.Kind.RECOVERABLE)).stream()
        .filter(fault -> OF_REST.contains(fault) == ofRest)
        .toList();
  }

  private static boolean hasStruck(Feed feed, Fault fault) {
    return !feed.provider().call((provider, nowMs) -> provider.isWaiting(fault));
  }

  private static void start(Feed feed) {
    feed.with("idle-timeout", "2 s").scenario().submit();
    feed.scenario().simulator().move(feed.route().changesPerSecond());
    awaitAllLive(feed);
  }

  /** The last changes give rows even to the channels that nothing can repair. */
  private static void finish(Feed feed) {
    awaitAllLive(feed);
    feed.provider().step(100);
    Mirror.assertTrueAndForward(
        feed.mirrors().stream().filter(mirror -> !mirror.channel().equals(APPEND_ONLY)).toList());
  }

  private static void awaitAllLive(Feed feed) {
    long nowMs = System.currentTimeMillis();
    feed.mirrors().forEach(mirror -> mirror.awaitLiveAfter(nowMs));
  }
}
