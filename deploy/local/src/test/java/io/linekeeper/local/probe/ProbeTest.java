package io.linekeeper.local.probe;

import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.Connection;
import io.linekeeper.connectors.api.Feed;
import io.linekeeper.connectors.api.FeedSettings;
import io.linekeeper.connectors.api.RowRules;
import io.linekeeper.connectors.api.Scope;
import io.linekeeper.local.probe.Trial.Route;
import io.linekeeper.simulator.SimulatedProvider;
import io.linekeeper.simulator.TransportFault;
import io.linekeeper.simulator.sharpapi.SharpApiFault;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ProbeTest {
  @ParameterizedTest
  @EnumSource
  void everyAssumptionHoldsOfTheSimulator(Route route) throws Exception {
    Trial trial = new Trial(route);

    Report report = trial.run();

    assertThat(report.assumptions())
        .allSatisfy(
            one -> {
              assertThat(one.grade()).as("%s", one).isEqualTo(Report.HELD);
              assertThat(one.count()).isPositive();
              assertThat(one.example()).isNotEmpty();
            });
    assertThat(report.unknownFrames()).isEmpty();
    assertThat(report.unseenFields()).isEmpty();
    assertThat(report.topics()).allMatch(topic -> topic.state().equals("live") && topic.rows() > 0);
    assertThat(trial.progress).filteredOn(line -> line.contains("the probe has cut it")).hasSize(1);
    assertThat(trial.progress).anyMatch(line -> line.startsWith("60 of 120 s"));
  }

  @ParameterizedTest
  @EnumSource
  void aRenamedFrameIsBrokenAndListed(Route route) throws Exception {
    Report report = new Trial(route).with(TransportFault.RENAMED_UPDATES, 0).run();

    assertThat(report.graded(Report.BROKEN)).contains("usable");
    assertThat(report.unknownFrames().keySet())
        .anyMatch(type -> type.matches(".*(changed|_v2|body).*"));
  }

  @ParameterizedTest
  @EnumSource
  void aRenamedIdIsBroken(Route route) throws Exception {
    Report report = new Trial(route).with(TransportFault.RENAMED_IDS, 0).run();

    assertThat(report.graded(Report.BROKEN)).containsAnyOf("readable", "usable");
  }

  @ParameterizedTest
  @EnumSource
  void anIgnoredResumeIsBroken(Route route) throws Exception {
    Trial trial = new Trial(route);
    trial.network.onCut =
        nowMs -> {
          trial.network.onCut = later -> {};
          trial.provider.inject(route.ignoredResume, nowMs);
        };

    assertThat(trial.run().graded(Report.BROKEN))
        .contains("resume")
        .isSubsetOf("resume", "resume-offered");
  }

  @ParameterizedTest
  @EnumSource
  void restThatTrailsByMoreThanRestLagIsBroken(Route route) throws Exception {
    Trial trial = new Trial(route, ", rest-lag: 2s", Trial.simulate(route, 15_000), Trial.START_MS);

    assertThat(trial.run().graded(Report.BROKEN)).contains("rest-lag");
  }

  @ParameterizedTest
  @EnumSource
  void restThatTrailsByLessIsNot(Route route) throws Exception {
    Trial trial =
        new Trial(route, ", rest-lag: 16s", Trial.simulate(route, 15_000), Trial.START_MS);

    assertThat(trial.run().graded(Report.BROKEN)).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void aCacheThatStandsStillIsBroken(Route route) throws Exception {
    Report report = new Trial(route).with(TransportFault.STALE_CACHE, 20_000).run();

    assertThat(report.graded(Report.BROKEN)).contains("rest-lag");
  }

  @ParameterizedTest
  @EnumSource
  void aStreamThatDeliversNoChangeIsBroken(Route route) throws Exception {
    Report report = new Trial(route).with(TransportFault.DEAD_STREAM, 60_000).run();

    assertThat(report.graded(Report.BROKEN)).containsAnyOf("complete", "protocol");
  }

  @ParameterizedTest
  @EnumSource
  void requestsStayInTheBudget(Route route) throws Exception {
    Trial trial =
        new Trial(route, ", requests-per-minute: 6", Trial.simulate(route, 0), Trial.START_MS);

    trial.run();

    // A redirect is followed for free.
    List<Long> times =
        trial.provider.requests().stream()
            .filter(one -> one.request().parameter("sessionId") == null)
            .map(SimulatedProvider.Received::atMs)
            .toList();
    assertThat(times).hasSizeGreaterThan(2);
    for (int i = 1; i < times.size(); i++) {
      assertThat(times.get(i) - times.get(i - 1)).isGreaterThanOrEqualTo(10_000);
    }
  }

  @Test
  void aRefusedKeyEndsTheProbeAtOnce() throws Exception {
    Trial trial = new Trial(Route.SHARPAPI_WEBSOCKET);
    trial.provider.inject(SharpApiFault.BAD_KEY, Trial.START_MS);

    Report report = trial.run();

    assertThat(report.graded(Report.BROKEN)).contains("connect");
    assertThat(report.graded(Report.NOT_SEEN)).contains("resume", "rest-lag", "complete");
    assertThat(report.run().seconds()).isLessThan(10);
  }

  @Test
  void aFewRefusalsBreakNothing() throws Exception {
    Trial trial = new Trial(Route.SHARPAPI_WEBSOCKET);
    trial.provider.inject(SharpApiFault.OUTAGE, Trial.START_MS);

    assertThat(trial.run().graded(Report.BROKEN)).isEmpty();
    assertThat(trial.progress).anyMatch(line -> line.contains("503"));
  }

  @Test
  void aStreamThatNeverComesBackAfterTheCutIsBroken() throws Exception {
    Trial trial = new Trial(Route.SHARPAPI_WEBSOCKET);
    trial.network.onCut =
        atMs ->
            trial.network.onChange = nowMs -> trial.provider.inject(SharpApiFault.OUTAGE, nowMs);

    assertThat(trial.run().graded(Report.BROKEN)).containsExactly("connect");
  }

  @Test
  void aFieldThatNoRowHasIsListed() throws Exception {
    Trial trial = new Trial(Route.SHARPAPI_SSE);
    trial.network.rewording = text -> text.replace("\"timestamp\"", "\"time\"");

    assertThat(trial.run().unseenFields()).containsExactly("odds.timestamp");
  }

  @Test
  void aFeedThatDeclaresNothingGetsTheGenericChecks() throws Exception {
    Trial trial = new Trial(Route.UNABATED);
    trial.feed = new Undeclared(trial.feed);

    Report report = trial.run();

    assertThat(report.graded(Report.HELD))
        .hasSameSizeAs(report.assumptions())
        .containsExactlyElementsOf(Stream.of(Check.values()).map(Check::word).toList());
  }

  @Test
  void aStreamThatFallsSilentBreaksTheHeartbeat() throws Exception {
    Report report = new Trial(Route.UNABATED).with(TransportFault.HALF_OPEN, 60_000).run();

    assertThat(report.graded(Report.BROKEN)).contains("heartbeat");
  }

  @Test
  void aStampInTheFutureBreaksTheClock() throws Exception {
    Report report =
        new Trial(Route.SHARPAPI_SSE).with(SharpApiFault.STAMPED_AHEAD, 10_000).run(20_000);

    assertThat(report.graded(Report.BROKEN)).contains("clock");
  }

  @ParameterizedTest
  @EnumSource
  void failingPagesAreBroken(Route route) throws Exception {
    Report report = new Trial(route).with(TransportFault.REST_DOWN, 10_000).run(40_000);

    assertThat(report.graded(Report.BROKEN)).contains("rest");
  }

  /** A feed as a plug-in's may be. */
  private record Undeclared(Feed real) implements Feed {
    @Override
    public String provider() {
      return real.provider();
    }

    @Override
    public FeedSettings settings() {
      return real.settings();
    }

    @Override
    public List<Connection> connections() {
      return real.connections();
    }

    @Override
    public RowRules rules(String channel) {
      return real.rules(channel);
    }

    @Override
    public long longestLagMs() {
      return real.longestLagMs();
    }

    @Override
    public List<Scope> scopes(String channel) {
      return real.scopes(channel);
    }
  }
}
