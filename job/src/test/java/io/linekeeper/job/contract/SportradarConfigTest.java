package io.linekeeper.job.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.linekeeper.connectors.api.Connection;
import io.linekeeper.connectors.api.Feed;
import io.linekeeper.connectors.api.FeedSettings;
import io.linekeeper.job.config.ConfigException;
import io.linekeeper.job.config.ConfigFile;
import io.linekeeper.job.rig.Rig;
import java.net.URI;
import java.util.List;
import org.apache.flink.util.InstantiationUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Only reads configurations: nothing here connects. */
class SportradarConfigTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          league: nba                                                       | access-level
          league: nba, access-level: trial, channels: pulse                 | game_clock
          league: nba, access-level: trial, tour: pga                       | Only golf
          league: nba, access-level: trial, filters: {matches: x}           | match
          league: nba, access-level: trial, filters: {match: 'sr:match:1'}  | sd:match:<id>
          league: nba, access-level: trial, filters: {match: ','}           | no value
          league: nba, access-level: trial, filters: {event_category: shot} | Filter by event_type
          league: nba, access-level: trial, filters: {locale: [en, es]}     | one language
          league: nba, access-level: trial, rest-version: ../v8             | one part of a path
          league: nba, access-level: trial, subscribe-path: 'a?b'           | {channel}
          """)
  void mistakeIsRefusedWithItsFix(String keys, String fix) {
    assertThatThrownBy(() -> configured(keys))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("plays")
        .hasMessageContaining(fix);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          mlb    | events, statistics, linescore, probables | /mlb/trial/stream/en          | /mlb/trial/v8/en/games/2027/01/14
          NFL    | events, statistics, pulse                | /nfl/official/trial/stream/en | /nfl/official/trial/v7/en/games/current_week
          ncaafb | events, statistics                       | /ncaafb/trial/stream/en       | /ncaafb/trial/v7/en/games/current_week
          ufl    | events, statistics                       | /ufl/trial/stream/en          | /ufl/trial/v7/en/games/current_week
          nba    | events, statistics, clock, game_clock    | /nba/trial/stream/en          | /nba/trial/v8/en/games/2027/01/14
          wnba   | events, statistics, clock                | /wnba/trial/stream/en         | /wnba/trial/v8/en/games/2027/01/14
          ncaamb | events, statistics                       | /ncaamb/trial/stream/en       | /ncaamb/trial/v8/en/games/2027/01/14
          ncaawb | events, statistics                       | /ncaawb/trial/stream/en       | /ncaawb/trial/v8/en/games/2027/01/14
          nbdl   | events, statistics, clock                | /nbdl/trial/stream/en         | /nbdl/trial/v8/en/games/2027/01/14
          nhl    | events, statistics, clock                | /nhl/trial/stream/en          | /nhl/trial/v7/en/games/2027/01/14
          golf   | leaderboards, scorecards                 | /golf/trial/stream/pga        | /golf/trial/pga/v3/en/2027/tournaments
          """)
  void everyPushFeedHasAConnectionOfItsOwn(String league, String channels, String push, String rest)
      throws Exception {
    Feed feed =
        InstantiationUtil.clone(
            configured(
                "league: " + league + ", access-level: trial, channels: [" + channels + "]"));

    assertThat(feed.connections())
        .extracting(Connection::name)
        .containsExactly(channels.split(", "));
    assertThat(feed.connections())
        .allSatisfy(
            connection ->
                assertThat(URI.create(connection.fingerprint()))
                    .hasPath(push + "/" + connection.name() + "/subscribe"));
    assertThat(feed.keyCheck("key", Rig.START_MS).uri()).hasPath(rest + "/schedule.json");
  }

  @Test
  void eachChannelGetsTheFiltersThatItTakes() {
    Feed feed =
        configured(
            "league: nba, access-level: trial, channels: [events, clock],"
                + " filters: {match: [b, 'sd:match:a'], team: t}");

    assertThat(feed.connections())
        .extracting(connection -> URI.create(connection.fingerprint()).getQuery())
        .containsExactly(
            "match=sd:match:a,sd:match:b&team=sd:team:t", "match=sd:match:a,sd:match:b");
  }

  @Test
  void pathsCanBeOverridden() {
    Feed feed =
        configured(
            "league: golf, tour: lpga, access-level: trial, rest-version: v4,"
                + " subscribe-path: '/golf/trial/stream/lpga/en/{channel}/subscribe'");

    assertThat(feed.connections().get(0).fingerprint()).endsWith("/lpga/en/leaderboards/subscribe");
    assertThat(feed.keyCheck("key", Rig.START_MS).uri().getPath())
        .startsWith("/golf/trial/lpga/v4/");
  }

  @Test
  void defaultsFitTheKeysBudget() {
    FeedSettings trial = configured("league: nba, access-level: trial").settings();
    String production = "league: nba, access-level: production";

    assertThat(List.of(trial.requestsPerMinute(), trial.requestsPerMonth()))
        .containsExactly(60L, 1000L);
    assertThat(trial.auditInterval()).isZero();
    assertThat(configured(production).settings().auditInterval()).hasHours(1);
    assertThat(configured(production + ", requests-per-month: 10000").settings().auditInterval())
        .hasHours(6);
  }

  private static Feed configured(String keys) {
    return ConfigFile.parse(
            "feeds: {plays: {provider: sportradar, api-key: '${env:KEY}', " + keys + "}}")
        .feeds()
        .get(0);
  }
}
