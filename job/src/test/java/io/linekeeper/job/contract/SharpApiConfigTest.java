package io.linekeeper.job.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.linekeeper.connectors.api.Connection;
import io.linekeeper.connectors.api.Feed;
import io.linekeeper.connectors.api.Request;
import io.linekeeper.job.config.ConfigException;
import io.linekeeper.job.config.ConfigFile;
import org.apache.flink.util.InstantiationUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Only reads configurations: nothing here connects. */
class SharpApiConfigTest {

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          transport: sse, channels: [odds, closing_line]     | set transport: websocket
          filters: {leagues: nba}                            | league
          filters: {league: ' , '}                           | would let every row in
          filters: {min_ev: [1, 2]}                          | one number
          filters: {min_odds: evens}                         | one number
          filters: {market: moneyline, market_type: run_line} | Keep one
          filters: {market: [moneyline, Spread]}             | spread is a group
          transport: sse, filters: {market_type: main}       | List market types
          filters: {season_type: Preseason}                  | set transport: sse
          transport: sse, filters: {min_odds: -200}          | set transport: websocket
          transport: sse, filters: {season_type: Playoffs}   | Use Preseason or Regular Season
          base-url: 'http://127.0.0.1:1'                     | Set websocket-url too
          websocket-url: 'ws://127.0.0.1:1'                  | Set base-url too
          """)
  void mistakeIsRefusedWithItsFix(String keys, String fix) {
    assertThatThrownBy(() -> feed(keys))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("nba-odds")
        .hasMessageContaining(fix);
  }

  @Test
  void sseNeedsNoWebSocketUrl() {
    Feed feed = feed("transport: SSE, base-url: 'http://127.0.0.1:1'");

    assertThat(feed.connections().get(0).channels()).containsExactly("odds");
  }

  @Test
  void transportChangesTheFingerprintButNotTheConnectionsName() {
    Connection webSocket = connection("transport: websocket");
    Connection sse = connection("transport: sse");

    assertThat(sse.name()).isEqualTo(webSocket.name());
    assertThat(sse.fingerprint()).isNotEqualTo(webSocket.fingerprint());
  }

  @Test
  void onlyAnEditThatChangesTheRowsChangesTheFingerprint() {
    String before = connection("filters: {league: [nba, nfl], market: moneyline}").fingerprint();

    assertThat(connection("filters: {market_type: Moneyline, league: 'NFL, nba'}").fingerprint())
        .isEqualTo(before);
    assertThat(connection("filters: {league: nba, market: moneyline}").fingerprint())
        .isNotEqualTo(before);
  }

  @Test
  void probeAsksRestForOneRowWithTheKeyInAHeader() {
    Request probe = feed("filters: {league: nba, min_ev: 3}").keyCheck("sk_test_1", 0);

    assertThat(probe.uri().getPath()).isEqualTo("/api/v1/odds");
    assertThat(probe.uri().getQuery()).isEqualTo("league=nba&include_futures=true&limit=1");
    assertThat(probe.headers()).containsEntry("X-API-Key", "sk_test_1");
  }

  @Test
  void keyAllowsOneStreamUnlessTheFeedSaysMore() {
    assertThat(feed("channels: ev").maxStreams()).isEqualTo(1);
    assertThat(feed("max-streams: 3").maxStreams()).isEqualTo(3);
  }

  @Test
  void feedSurvivesTheJobGraph() throws Exception {
    Feed feed = feed("channels: [odds, gamestate], filters: {league: [nba, nfl]}");

    assertThat(InstantiationUtil.clone(feed)).isEqualTo(feed);
  }

  private static Connection connection(String keys) {
    return feed(keys).connections().get(0);
  }

  private static Feed feed(String keys) {
    return ConfigFile.parse(
            "feeds:\n  nba-odds: {provider: sharpapi, api-key: '${env:KEY}', " + keys + "}\n")
        .feeds()
        .get(0);
  }
}
