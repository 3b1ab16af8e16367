package io.linekeeper.client.prices;

import static io.linekeeper.client.prices.FedPrices.GAME;
import static io.linekeeper.client.prices.FedPrices.LINES;
import static io.linekeeper.client.prices.FedPrices.ODDS;
import static io.linekeeper.client.prices.FedPrices.SOURCES;
import static io.linekeeper.client.prices.FedPrices.TEAMS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GameMatchingTest {
  private final FedPrices fed = new FedPrices().withEventAndTeams();

  @Test
  void aGameIsItsLeagueEasternDateAwayAndHomeAtEveryProvider() {
    assertThat(fed.odds("a", "").game()).isEqualTo(GAME);
    assertThat(fed.line("1", "", "").game()).isEqualTo(GAME);
  }

  @ParameterizedTest
  @CsvSource({
    "2026-09-14T03:59:59Z,2026-09-13",
    "2026-09-14T04:00:00Z,2026-09-14",
    "2026-12-14T04:59:59Z,2026-12-13",
    "2026-12-14T05:00:00Z,2026-12-14"
  })
  void theDateIsEasternInSummerAndInWinter(String start, String date) {
    assertThat(fed.odds("a", "'event_start_time':'" + start + "'").game())
        .isEqualTo("nfl:" + date + ":chi@car");
  }

  @ParameterizedTest
  @CsvSource({
    "mlb,  LA Dodgers,          St Louis Cardinals,  lad@stl",
    "mlb,  Los Angeles Dodgers, ST. LOUIS CARDINALS, lad@stl",
    "mlb,  Athletics,           CHI White Sox,       ath@cws",
    "nfl,  JAC Jaguars,         LA Rams,             jax@lar",
    "nba,  LA Clippers,         Los Angeles Lakers,  lac@lal",
    "nhl,  Montréal Canadiens,  Utah Mammoth,        mtl@uta",
    "wnba, Las Vegas Aces,      Toronto Tempo,       lva@tor",
  })
  void theTableKnowsEachLeaguesSpellings(String league, String away, String home, String pair) {
    assertThat(
            fed.odds(
                    "a",
                    "'league':'%s','away_team':'%s','home_team':'%s'".formatted(league, away, home))
                .game())
        .isEqualTo(league + ":2026-09-13:" + pair);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'away_team':'Chicago Bear'",
        "'away_team':'Chicago'",
        "'away_team':'Chicago Bulls'",
        "'away_team':null",
        "'away_team':'CAR Panthers'",
        "'league':'ncaaf'",
        "'event_start_time':'TBD'",
        "'event_id':null"
      })
  void nothingIsMatchedByLikenessOrInACollegeLeague(String fields) {
    assertThat(fed.odds("a", fields).game()).isNull();
  }

  @Test
  void unabatedsTeamsComeFromItsListByIdAndNotFromNamesOrAbbreviations() {
    fed.event(
        "7",
        "",
        "'eventTeams':{'1':{'teamId':5,'sideIndex':1},'0':{'teamId':15,'sideIndex':0,'name':'Chicago Bears'}}");
    assertThat(fed.line("1", "", "").game()).isNull();
    assertThat(fed.price("1").names().away()).isEqualTo("Chicago Bears");

    fed.put(TEAMS, "15", "", "'name':'Jacksonville Jaguars','abbreviation':'CHI'");

    assertThat(fed.price("1").game()).isEqualTo("nfl:2026-09-13:jax@car");
  }

  @Test
  void anEventWithTwoAwayTeamsIsNoGame() {
    fed.event(
        "7",
        "",
        "'eventTeams':[{'teamId':9,'sideIndex':0},{'teamId':6,'sideIndex':0},{'teamId':5,'sideIndex':1}]");

    assertThat(fed.line("1", "", "").game()).isNull();
  }

  @Test
  void sharpApisIdDoesNotSayWhoIsAtHome() {
    assertThat(fed.odds("a", "'event_id':'nfl_panthers_bears_2026-09-14_b2'").game())
        .isEqualTo(GAME);
  }

  @Test
  void providersThatDisagreeOnTheHomeTeamDoNotJoin() {
    fed.line("1", "", "");
    fed.odds("a", "'home_team':'Chicago Bears','away_team':'Carolina Panthers'");

    assertThat(fed.bestKeys()).containsExactly("1", "a");
  }

  @Test
  void twoSharpApiIdsThatStartTogetherAreOneGame() {
    fed.odds("a", "'event_id':'e_b2','event_start_time':'2026-09-13T21:55:00Z'");
    fed.odds(
        "b", "'event_id':'e_b3','event_start_time':'2026-09-13T22:10:00Z','odds_american':100");
    fed.odds("c", "'event_id':'e_b3_g1','event_start_time':'2026-09-13T22:10:00Z'");

    assertThat(fed.shown.prices.values()).extracting(Price::game).containsExactly(GAME, GAME, GAME);
    assertThat(fed.bestKeys()).containsExactly("b");
  }

  @Test
  void oneIdIsOneGameThoughItsStartHasMoved() {
    fed.odds("a", "");

    assertThat(fed.odds("b", "'event_start_time':'2026-09-13T21:00:00Z'").game()).isEqualTo(GAME);
  }

  @Test
  void aDoubleheaderIsUnmatchedAtThatProviderWhileItHasBothGames() {
    fed.line("1", "", "");
    fed.odds("first", "");
    fed.odds("second", "'event_id':'e2','event_start_time':'2026-09-13T21:00:00Z'");

    assertThat(fed.shown.prices.values())
        .filteredOn(price -> price.game() != null)
        .extracting(Price::key)
        .containsExactly("1");
    assertThat(fed.bestKeys()).containsExactly("1", "first", "second");

    fed.remove(ODDS, "second");
    assertThat(fed.shown.prices.values()).extracting(Price::game).containsExactly(GAME, GAME);
  }

  @Test
  void unabatedsSecondEventIsADoubleheaderThoughItHasNoLinesAndStartsWithTheFirst() {
    fed.line("1", "", "");

    fed.event("8", "", "");
    assertThat(fed.price("1").game()).isNull();

    fed.event("8", "", "'eventStart':'2026-09-14T17:00:00Z'");
    assertThat(fed.price("1").game()).isEqualTo(GAME);
  }

  @Test
  void unabatedWorksFromLinesAloneAndSaysWhichChannelsAreMissing() {
    FedPrices alone = new FedPrices(List.of(ODDS, LINES, SOURCES), BookOverrides.NONE);

    assertThat(alone.line("1", "'scope':'cfb/straight'", "", ""))
        .extracting(Price::league, Price::eventId, Price::game, Price::startsAt, Price::outcome)
        .containsExactly("ncaaf", "7", null, null, "spread|game|score||away|-2.5");
    alone.line("2", "'price':100", "");
    alone.line("3", "", "'eventId':8");

    assertThat(alone.bestKeys()).containsExactly("2", "3");
    assertThat(alone.filter.table.missingChannels())
        .extracting(MissingChannel::channel)
        .containsExactly("events", "players", "teams");
    assertThat(alone.filter.table.missingChannels().get(2))
        .hasToString("Without its channel teams, the prices of una lack game.");
    assertThat(fed.filter.table.missingChannels()).isEmpty();
  }
}
