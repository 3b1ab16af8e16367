package io.linekeeper.job.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.linekeeper.connectors.api.Feed;
import io.linekeeper.connectors.api.Scope;
import io.linekeeper.job.config.ConfigException;
import io.linekeeper.job.config.ConfigFile;
import org.apache.flink.util.InstantiationUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Only reads configurations: nothing here connects. */
class UnabatedConfigTest {

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          channels: lines                                  | Name the leagues
          leagues: [3]                                     | not a league's name
          leagues: 'nba, nfl'                              | not a league's name
          leagues: nba, market-types: Futures              | does not stream futures
          leagues: nba, channels: [line]                   | lines
          leagues: nba, filters: {leagueIds: 3}            | chosen by name
          leagues: nba, filters: {marketSourceId: 2}       | marketSourceIds
          leagues: nba, filters: {marketSourceIds: circa}  | whole numbers
          leagues: nba, deep-links: yes                    | required
          """)
  void mistakeIsRefusedWithItsFix(String keys, String fix) {
    assertThatThrownBy(() -> feed(keys))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("my-lines")
        .hasMessageContaining(fix);
  }

  @Test
  void onlyAnEditThatChangesTheRowsChangesTheFingerprint() {
    String before = fingerprint("leagues: [nba, nfl], filters: {marketSourceIds: [1, 2]}");

    assertThat(fingerprint("leagues: [NFL, NBA], filters: {marketSourceIds: ['2', 1]}"))
        .isEqualTo(before);
    assertThat(fingerprint("leagues: [nba, nfl], filters: {marketSourceIds: 1}"))
        .isNotEqualTo(before);
  }

  @Test
  void restLagFollowsTheMarketTypeUnlessItIsSet() {
    Feed feed = feed("leagues: nba, market-types: [straight, props]");

    assertThat(feed.scopes("lines"))
        .containsExactly(
            new Scope("nba/straight", 45_000, 45_000, true, false),
            new Scope("nba/props", 330_000, 330_000, true, false));
    assertThat(feed.longestLagMs()).isEqualTo(330_000);
    assertThat(feed("leagues: nba, market-types: props, rest-lag: 2s").longestLagMs())
        .isEqualTo(2_000);
  }

  @Test
  void feedSurvivesTheJobGraph() throws Exception {
    Feed feed = feed("leagues: nba, channels: [lines, teams], filters: {eventIds: [7]}");

    assertThat(InstantiationUtil.clone(feed)).isEqualTo(feed);
  }

  private static String fingerprint(String keys) {
    return feed(keys).connections().get(0).fingerprint();
  }

  private static Feed feed(String keys) {
    return ConfigFile.parse(
            "feeds:\n  my-lines: {provider: unabated, api-key: '${env:KEY}', " + keys + "}\n")
        .feeds()
        .get(0);
  }
}
