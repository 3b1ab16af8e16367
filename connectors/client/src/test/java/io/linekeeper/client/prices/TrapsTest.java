package io.linekeeper.client.prices;

import static io.linekeeper.client.prices.FedPrices.GAME;
import static io.linekeeper.client.prices.FedPrices.LINES;
import static io.linekeeper.client.prices.FedPrices.PLAYERS;
import static io.linekeeper.client.prices.FedPrices.ms;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways in which the providers' rows mislead. */
class TrapsTest {
  private final FedPrices fed = new FedPrices().withEventAndTeams();

  @Test
  void aSpreadKeepsTheSignOfItsOwnSide() {
    assertThat(fed.line("1", "'points':-14", "'sideIndex':0").outcome()).endsWith("|away|-14");
    assertThat(fed.line("2", "'points':14", "'sideIndex':1").outcome()).endsWith("|home|14");
    assertThat(fed.odds("a", "'line':-0.5,'selection_type':'home'").outcome())
        .endsWith("|home|-0.5");
    assertThat(fed.odds("b", "'line':-0.5,'selection_type':'away'").outcome())
        .endsWith("|away|-0.5");
    fed.odds("c", "'line':0.5,'selection_type':'home'");

    assertThat(fed.bestKeys()).containsExactly("1", "2", "a", "b", "c");
  }

  @ParameterizedTest
  @CsvSource({
    "1,0,away",
    "2,1,home",
    "98,2,draw",
    "3,0,over",
    "3,1,under",
    "3,2,other",
    "73,0,over",
    "72,0,other",
    "555,0,other",
    "2,-1,other"
  })
  void aSideIndexMeansWhatItsBetTypeSays(int betType, int index, String side) {
    assertThat(fed.line("1", "", "'betTypeId':%d,'sideIndex':%d".formatted(betType, index)).side())
        .isEqualTo(side);
  }

  @Test
  void aTeamTotalsTeamIsItsSubjectAndNotItsSide() {
    Price line = fed.line("1", "'points':20.5", "'betTypeId':4,'sideIndex':0,'teamId':5");
    Price sharp =
        fed.odds("a", "'market_type':'team_total','selection_type':'home_over','line':20.5");

    assertThat(line.outcome())
        .isEqualTo("team_total|game|score|home|over|20.5")
        .isEqualTo(sharp.outcome());
    assertThat(fed.line("1", "", "'betTypeId':4,'teamId':99"))
        .extracting(Price::subject, Price::outcome)
        .containsOnlyNulls();
    assertThat(fed.line("1", "", "'betTypeId':3,'teamId':5").subject()).isNull();
  }

  @Test
  void homeOverIsNoTeamTotalOnAnotherMarket() {
    for (String type : List.of("result_and_total", "total_points")) {
      assertThat(fed.odds("a", "'selection_type':'home_over','market_type':'" + type + "'"))
          .extracting(Price::side, Price::subject, Price::outcome)
          .containsExactly("other", null, null);
    }
  }

  @Test
  void theSideIsTheSelectionTypeWhateverTeamSideSays() {
    assertThat(fed.odds("a", "'selection_type':'home'").side()).isEqualTo("home");
    assertThat(fed.odds("a", "'selection_type':'home','team_side':'away'").side())
        .isEqualTo("home");
  }

  @Test
  void oneUpdateOfALadderIsSeveralPricesAndRemovals() {
    fed.line("1", ladder(rung(-3.5, 105), rung(-4, 120)), "");
    assertThat(fed.price("1@-4"))
        .extracting(Price::sourceKey, Price::main, Price::american)
        .containsExactly("1", false, 120);
    fed.shown.changes.clear();

    fed.line("1", ladder(rung(-3.5, 105), rung(-1.5, -130)), "");
    assertThat(fed.shown.changes).containsExactly("-1@-4", "+1@-1.5");

    fed.remove(LINES, "1");
    assertThat(fed.shown.prices).isEmpty();
  }

  @Test
  void aLadderMayHoldNullsAndRungsWithNoPriceOrPoints() {
    fed.line(
        "1",
        ladder("null", "{'points':-3.5,'statusId':1}", "{'price':150,'statusId':1}", rung(-4, 120)),
        "");

    assertThat(fed.keys()).containsExactly("1", "1@-3.5", "1@-4", "1@_");
    assertThat(fed.shown.prices).containsOnlyKeys("una/1", "una/1@-4");
  }

  @Test
  void ofARungAndALineAtTheSamePointsTheOfferableOneIsKeptAndOfTwoTheLine() {
    String both = "'price':-127," + ladder(rung(-2.5, -208));

    fed.line("1", "'offerable':false", both, "");
    assertThat(fed.keys()).containsExactly("1@-2.5");
    assertThat(fed.price("1@-2.5").american()).isEqualTo(-208);

    assertThat(fed.line("1", both, "").american()).isEqualTo(-127);
    assertThat(fed.keys()).containsExactly("1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'statusId':2",
        "'statusId':null",
        "'disabled':true",
        "'disabled':'no'",
        "'freshnessExpiresAt':'soon'",
        "'freshnessExpiresAt':5"
      })
  void aRungIsClosedByItsOwnFields(String fields) {
    fed.line("1", ladder("{'points':-4,'price':120,'statusId':1," + fields + "}"), "");

    assertThat(fed.standing("1@-4")).isEqualTo(Standing.NOT_OFFERABLE);
    assertThat(fed.standing("1")).isEqualTo(Standing.ACTIONABLE);
  }

  @Test
  void aRungExpiresByItsOwnClockAndNotItsLines() {
    String ladder =
        ladder(
            "{'points':-4,'price':120,'statusId':1,'freshnessExpiresAt':'2026-09-10T00:00:02'}",
            "{'points':-5,'price':130,'statusId':1,'freshnessExpiresAt':'0001-01-01T00:00:00'}");
    fed.line("1", "'expiresAt':" + (fed.nowMs + 1_000), ladder, "");

    fed.pass(1_000);
    assertThat(fed.shown.prices).containsOnlyKeys("una/1@-4", "una/1@-5");
    fed.pass(1_000);
    assertThat(fed.shown.prices).containsOnlyKeys("una/1@-5");
    assertThat(fed.standing("1@-4")).isEqualTo(Standing.EXPIRED);
  }

  @Test
  void aLinesDoubtCoversItsAlternates() {
    fed.line("1", "'offerable':false", ladder(rung(-4, 120)), "");
    assertThat(fed.shown.prices).containsOnlyKeys("una/1@-4");

    fed.line("1", "'offerable':false,'doubt':'version-conflict'", ladder(rung(-4, 120)), "");
    assertThat(fed.shown.prices).isEmpty();
  }

  @Test
  void aRungHasItsLinesBookButNotItsOddsOrSize() {
    fed.line(
        "1",
        "'marketSourceId':89,'sourceFormat':4,'sourcePrice':0.5,'liquidity':9,"
            + ladder("{'points':-4,'price':120,'statusId':1,'marketSourceId':1}"),
        "");

    assertThat(fed.price("1@-4"))
        .extracting(Price::book, Price::decimal, Price::size)
        .containsExactly("novig", new BigDecimal("2.200000"), null);
  }

  @Test
  void mainIsNoPromiseSoPricesAreComparedByTheirLines() {
    fed.line("1", "'points':-14,'price':400", "");
    fed.odds("a", "");
    fed.odds("b", "'odds_american':-105,'is_main_line':false,'is_alternate_line':true");

    assertThat(fed.bestKeys()).containsExactly("1", "b");
    assertThat(fed.price("b").main()).isFalse();
    assertThat(fed.odds("c", "'is_main_line':false").main()).isNull();
  }

  @Test
  void onlyUnabatedsKalshiIsKnownToIncludeItsFee() {
    assertThat(fed.line("1", "'marketSourceId':105", "").feeIncluded()).isTrue();
    assertThat(fed.line("1", "'marketSourceId':89", "").feeIncluded()).isNull();
    assertThat(fed.odds("a", "'sportsbook':'kalshi'").feeIncluded()).isNull();
  }

  @ParameterizedTest
  @CsvSource({
    "4,0.4168,2.399232",
    "2,2.395,2.395000",
    "1,139,2.390000",
    "3,41.68,2.390000",
    "5,41.68,2.390000",
    "4,0,2.390000",
    "4,41.68,2.390000",
    "2,1,2.390000"
  })
  void onlyTheSourceFormatsThatWereSeenAreMoreExactThanAmerican(
      int format, String source, BigDecimal decimal) {
    Price price =
        fed.line(
            "1", "'price':139,'sourceFormat':%d,'sourcePrice':%s".formatted(format, source), "");

    assertThat(price).extracting(Price::american, Price::decimal).containsExactly(139, decimal);
  }

  @Test
  void sharpApisDecimalOddsCountAtAnExchangeOrWithNoAmericanOnes() {
    String odds = "'odds_american':139,'odds_decimal':2.399";

    assertThat(fed.odds("a", odds).decimal()).isEqualByComparingTo("2.39");
    assertThat(fed.odds("a", odds + ",'sportsbook':'novig'").decimal())
        .isEqualByComparingTo("2.399");
    assertThat(fed.odds("a", odds + ",'odds_american':null").decimal())
        .isEqualByComparingTo("2.399");
  }

  @Test
  void absentLiquidityIsNotZero() {
    assertThat(size(fed.line("1", "'marketSourceId':89", ""))).isEqualTo("null null null");
    assertThat(size(fed.line("1", "'marketSourceId':89,'liquidity':0", "")))
        .isEqualTo("0 available USD");
    assertThat(size(fed.line("1", "'liquidity':0", ""))).isEqualTo("null null null");
  }

  @Test
  void theSizeIsMaxBetInTheBooksCurrency() {
    assertThat(
            size(fed.odds("a", "'sportsbook':'polymarket','best_bid_liquidity':900,'max_bet':40")))
        .isEqualTo("40 available USD");
    assertThat(size(fed.odds("a", "'max_bet':2000,'size_currency':'CAD'")))
        .isEqualTo("2000 limit CAD");
    assertThat(size(fed.odds("a", "'sportsbook':'smarkets','max_bet':40")))
        .isEqualTo("40 available GBP");
  }

  @Test
  void layPickemModelCopiedAndUnknownPricesAreShownButNeverBest() {
    fed.odds("a", "");
    for (String book : List.of("betfair_lay", "prizepicks", "underdog", "newbook")) {
      fed.odds(book, "'odds_american':500,'sportsbook':'" + book + "'");
    }
    for (int id :
        List.of(
            7, 49, 50, 57, 58, 68, 70, 71, 74, 75, 76, 80, 82, 83, 100, 101, 102, 103, 72, 73,
            999)) {
      fed.line("" + id, "'price':500,'marketSourceId':" + id, "");
    }

    assertThat(fed.shown.prices).hasSize(26);
    assertThat(fed.bestKeys()).containsExactly("a");
    assertThat(
            Stream.of("betfair_lay", "72", "49", "57", "999").map(fed::price).map(Price::bookKind))
        .containsExactly("lay", "pickem", "model", "copy", "unknown");
    assertThat(fed.price("70").book()).isEqualTo("unabated:70");
  }

  @Test
  void aPropMatchesByItsPlayersNameAndNeverByItsSelection() {
    fed.put(PLAYERS, "40", "", "'firstName':'Ada','lastName':'Quill'");
    Price line = fed.line("1", "'points':6.5", "'betTypeId':17,'personId':40");
    String prop =
        "'market_type':'player_strikeouts','selection':'Over','selection_type':'over','line':6.5";

    assertThat(line.outcome())
        .isEqualTo("player_total|game|pitcher_strikeouts|Ada Quill|over|6.5")
        .isEqualTo(fed.odds("a", prop + ",'player_name':'Ada Quill'").outcome());
    assertThat(fed.odds("a", prop)).extracting(Price::subject, Price::outcome).containsOnlyNulls();
  }

  @Test
  void walksHittersStrikeoutsAndMilestonesHaveNoOutcome() {
    fed.put(PLAYERS, "40", "", "'firstName':'Ada','lastName':'Quill'");
    Price walks =
        fed.odds(
            "a", "'market_type':'player_walks','selection_type':'over','player_name':'Ada Quill'");

    assertThat(walks)
        .extracting(Price::market, Price::stat, Price::outcome)
        .containsExactly("player_total", "other", null);
    assertThat(fed.line("1", "", "'betTypeId':126,'personId':40").outcome()).isNull();
    assertThat(
            fed.line("1", "", "'betTypeId':73,'personId':40,'betSubType':'Milestone-Alt'").market())
        .isEqualTo("other");
    assertThat(fed.line("1", "", "'betTypeId':3,'personId':40").market()).isEqualTo("other");
  }

  @Test
  void aPredictionMarketsQuestionIsNoTeam() {
    fed.odds("a", "");

    assertThat(
            fed.odds("k", "'sportsbook':'kalshi','home_team':'Will the Carolina Panthers win?'")
                .game())
        .isNull();
  }

  @Test
  void aPredictionMarketsCloseIsNotTakenForAStart() {
    fed.odds("tomorrow", "'sportsbook':'kalshi','event_start_time':'2026-09-14T17:00:00Z'");
    fed.odds(
        "tonight",
        "'sportsbook':'polymarket','event_id':'e2','event_start_time':'2026-09-13T23:00:00Z'");
    assertThat(fed.odds("agrees", "'sportsbook':'kalshi'").game()).isNull();

    assertThat(fed.odds("a", "").game()).isEqualTo(GAME);

    assertThat(Stream.of("agrees", "tonight", "tomorrow").map(fed::price).map(Price::game))
        .containsExactly(GAME, null, null);
  }

  @Test
  void aDeadBooksLineShowsItsAgeAndLeavesWhenDisabled() {
    String old = "'marketSourceId':52,'modifiedOn':'2026-06-25T00:00:00'";

    assertThat(fed.line("1", old, "").changedAt()).isEqualTo(ms("2026-06-25T00:00:00Z"));
    fed.line("1", "'offerable':false", old + ",'disabled':true", "");
    assertThat(fed.shown.changes).containsExactly("+1", "-1");
  }

  private static String size(Price price) {
    return price.size() + " " + price.sizeKind() + " " + price.currency();
  }

  private static String rung(double points, int price) {
    return "{'points':%s,'price':%d,'statusId':1}".formatted(points, price);
  }

  private static String ladder(String... rungs) {
    return "'alternateLines':[" + String.join(",", rungs) + "]";
  }
}
