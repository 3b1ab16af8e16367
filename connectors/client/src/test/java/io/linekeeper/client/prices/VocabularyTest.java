package io.linekeeper.client.prices;

import static io.linekeeper.client.prices.FedPrices.ALL;
import static io.linekeeper.client.prices.FedPrices.LINES;
import static io.linekeeper.client.prices.FedPrices.ODDS;
import static io.linekeeper.client.prices.FedPrices.SOURCES;
import static io.linekeeper.client.prices.FedPrices.ms;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each provider's words, and the record that they become. */
class VocabularyTest {
  private final FedPrices fed = new FedPrices().withEventAndTeams();

  @Test
  void theRecordHasItsFixedFieldsAndThenItsKeyFeedAndNames() {
    fed.put(SOURCES, "105", "", "'name':'Kalshi'");
    Price price =
        fed.line(
            "19",
            "'marketSourceId':105,'price':-137,'sourceFormat':4,'sourcePrice':0.577248,"
                + "'liquidity':2500.50,'modifiedOn':'2026-09-10T15:39:34.8241234'",
            "'sideName':'Bears'");

    assertThat(price.toJson().replace('"', '\''))
        .isEqualTo(
            "{'provider':'unabated','book':'kalshi','bookKind':'exchange','league':'nfl',"
                + "'eventId':'7','game':'nfl:2026-09-13:chi@car','startsAt':1789318800000,"
                + "'inPlay':false,'market':'spread','period':'game','stat':'score','subject':null,"
                + "'side':'away','line':-2.5,'main':true,'outcome':'spread|game|score||away|-2.5',"
                + "'american':-137,'decimal':1.732358,'feeIncluded':true,'size':2500.5,"
                + "'sizeKind':'available','currency':'USD','offerable':true,'expiresAt':null,"
                + "'changedAt':1789054774824,'sourceKey':'19','key':'19','feed':'una',"
                + "'names':{'away':'Chicago Bears','home':'Carolina Panthers','player':null,"
                + "'book':'Kalshi','market':'bet type 2','selection':'Bears'}}");
  }

  @ParameterizedTest
  @CsvSource({
    "moneyline,               home,  null, 1,  1,  1, moneyline|game|score||home|",
    "moneyline_3-way,         draw,  null, 98, 1,  2, moneyline_3way|game|score||draw|",
    "run_line,                away,  1.50, 2,  1,  0, spread|game|score||away|1.5",
    "1st_half_point_spread,   home,  -0.0, 2,  2,  1, spread|h1|score||home|0",
    "2nd_half_asian_handicap, home,  0.25, 2,  3,  1, spread|h2|score||home|0.25",
    "4th_quarter_total_points, over, 5e1,  3,  7,  0, total|q4|score||over|50",
    "3rd_period_puck_line,    away,  -1,   2,  10, 0, spread|p3|score||away|-1",
    "4th_period_total_goals,  under, 1.5,  3,  21, 1, total|p4|score||under|1.5",
    "1st_inning_total_runs,   under, 0.5,  3,  11, 1, total|i1|score||under|0.5",
    "9th_inning_moneyline,    away,  0,    1,  19, 0, moneyline|i9|score||away|",
    "1st_5_innings_total_runs, over, 4.5,  3,  20, 0, total|f5|score||over|4.5",
  })
  void bothProvidersSpellOneOutcomeAlike(
      String type, String side, String points, int betType, int period, int index, String outcome) {
    Price sharp =
        fed.odds(
            "a",
            "'market_type':'%s','selection_type':'%s','line':%s".formatted(type, side, points));
    Price line =
        fed.line(
            "1",
            "'points':" + points,
            "'betTypeId':%d,'periodTypeId':%d,'sideIndex':%d".formatted(betType, period, index));

    assertThat(sharp.outcome()).isEqualTo(outcome);
    assertThat(line.bet()).isEqualTo(sharp.bet());
  }

  @Test
  void soccersMoneylineHasThreeWays() {
    assertThat(fed.odds("a", "'sport':'soccer','market_type':'moneyline','line':null").market())
        .isEqualTo("moneyline_3way");
  }

  @ParameterizedTest
  @CsvSource({
    "point_spread,          1st_half,      h1",
    "point_spread,          full_game,     game",
    "run_line,              1st_7_innings, f7",
    "1st_half_point_spread, 1st_half,      h1",
    "1st_half_point_spread, 2nd_half,      other",
    "point_spread,          overtime,      other",
    "1st_set_winner,        '',            other",
  })
  void aPeriodIsAPrefixOrASegmentAndOtherIfTheyDisagree(
      String type, String segment, String period) {
    Price price =
        fed.odds("a", "'market_type':'%s','market_segment':'%s'".formatted(type, segment));

    assertThat(price.period()).isEqualTo(period);
    assertThat(price.outcome() == null).isEqualTo(period.equals("other"));
  }

  @Test
  void whatCannotBeMappedIsOtherOrNullAndIsCountedWhileItIsHeld() {
    Price sharp = fed.odds("a", "'market_type':'three_way_handicap','sportsbook':'newbook'");
    Price line =
        fed.line(
            "1",
            "'scope':'pga/straight'",
            "'marketSourceId':999",
            "'eventId':8,'betTypeId':555,'periodTypeId':22");

    assertThat(sharp)
        .extracting(Price::market, Price::outcome, Price::book, Price::bookKind)
        .containsExactly("other", null, "newbook", "unknown");
    assertThat(line)
        .extracting(Price::market, Price::period, Price::side, Price::league, Price::book)
        .containsExactly("other", "other", "other", null, "unabated:999");
    assertThat(fed.unmapped())
        .hasToString("{BOOK=2, LEAGUE=1, GAME=1, MARKET=2, PERIOD=1, STAT=2, SIDE=1, OUTCOME=2}");

    fed.odds("a", "");
    fed.remove(LINES, "1");
    assertThat(fed.unmapped()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'line':null",
        "'selection_type':'over'",
        "'market_type':'moneyline'",
        "'player_name':'Ada Quill'"
      })
  void anOutcomeThatDoesNotFitItsMarketIsNull(String fields) {
    assertThat(fed.odds("a", fields).outcome()).isNull();
  }

  @ParameterizedTest
  @CsvSource({
    "100,2.000000",
    "-100,2.000000",
    "215,3.150000",
    "-110.0,1.909091",
    "99,",
    "-99,",
    "0,"
  })
  void americanOddsBetweenMinusAndPlusAHundredAreNoPrice(String american, BigDecimal decimal) {
    for (Price price :
        List.of(
            fed.odds("a", "'odds_decimal':5,'odds_american':" + american),
            fed.line("1", "'price':" + american, ""))) {
      assertThat(price.decimal()).isEqualTo(decimal);
      assertThat(price.american())
          .isEqualTo(decimal == null ? null : new BigDecimal(american).intValue());
      assertThat(price.offerable()).isEqualTo(decimal != null);
    }
  }

  @Test
  void sharpApisTimestampAndUnabatedsYearOneAreNoChange() {
    assertThat(fed.odds("a", "'timestamp':'2026-09-10T00:00:00Z'").changedAt()).isNull();
    assertThat(fed.line("1", "'modifiedOn':'0001-01-01T00:00:00'", "").changedAt()).isNull();
    assertThat(fed.line("1", "'modifiedOn':'2026-09-10T02:00+02:00'", "").changedAt())
        .isEqualTo(ms("2026-09-10T00:00:00Z"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1e999999999",
        "-1e999999999",
        "1e-999999999",
        "1e2147483647",
        "1e99999999999",
        "1e-99999999999",
        "'x'",
        "[1]"
      })
  void aNumberThatCannotBeWrittenOutIsNoValue(String number) {
    Price sharp =
        fed.odds(
            "a",
            "'sportsbook':'novig','line':N,'odds_american':N,'odds_decimal':N,'max_bet':N"
                .replace("N", number));
    fed.line(
        "1",
        "'marketSourceId':89,'points':N,'price':N,'liquidity':N,'sourceFormat':4,'sourcePrice':N,'alternateLines':[{'points':N,'price':110,'statusId':1}]"
            .replace("N", number),
        "'periodTypeId':" + number);

    assertThat(List.of(sharp, fed.price("1")))
        .allSatisfy(
            price ->
                assertThat(price)
                    .extracting(
                        Price::line, Price::american, Price::decimal, Price::size, Price::outcome)
                    .containsOnlyNulls());
    assertThat(fed.shown.prices).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "2026-09-10T01:02:03.4, 2026-09-10T01:02:03.400Z",
    "2026-09-10T01:02:03.0456789Z, 2026-09-10T01:02:03.045Z",
    "2026-02-30T00:00:00Z,",
    "+999999999-01-01T00:00:00Z,"
  })
  void aTimeIsCutToMillisecondsAndAnImpossibleOneIsNull(String written, String meant) {
    assertThat(fed.line("1", "'modifiedOn':'" + written + "'", "").changedAt())
        .isEqualTo(meant == null ? null : ms(meant));
  }

  @Test
  void aNumberOfManyDigitsIsNoValueAndZeroIsZeroAtAnyScale() {
    assertThat(fed.odds("a", "'line':1." + "0".repeat(20_000) + "1").line()).isNull();
    assertThat(fed.odds("a", "'line':" + "9".repeat(20_000)).line()).isNull();
    assertThat(fed.odds("a", "'line':0e-999999999").outcome()).endsWith("|0");
  }

  @Test
  void configurationAddsAndCorrectsBooks() {
    FedPrices told =
        new FedPrices(
            ALL,
            BookOverrides.parse(
                Map.of("unabated:108", "newbook/exchange", "sharpapi:fanduel", "copy")));

    assertThat(told.line("1", "'marketSourceId':108,'liquidity':5", ""))
        .extracting(Price::book, Price::bookKind, Price::sizeKind)
        .containsExactly("newbook", "exchange", "available");
    assertThat(told.odds("a", ""))
        .extracting(Price::book, Price::bookKind)
        .containsExactly("fanduel", "copy");
    assertThat(told.line("2", "", "").bookKind()).isEqualTo("sportsbook");
  }

  @ParameterizedTest
  @CsvSource({
    "108,exchange,PROVIDER:ID",
    "unabated:108,bookie,sportsbook",
    "unabted:1,model,unabated"
  })
  void aBadBookIsRefusedWithItsName(String key, String value, String advice) {
    assertThatThrownBy(() -> BookOverrides.parse(Map.of(key, value)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll(key, advice);
  }

  @Test
  void aRealSharpApiRowIsMappedWhole() throws IOException {
    Path file = Path.of(System.getProperty("linekeeper.captures", ""), "sharpapi", "odds.json");
    assumeTrue(Files.exists(file), "LINEKEEPER_CAPTURES names no folder with this recording");
    JsonNode row = new ObjectMapper().readTree(file.toFile()).get("data").get(0);
    String key = row.get("id").asText();
    String json = row.toString();

    fed.put(ODDS, key, "", json.substring(1, json.length() - 1));

    Price price = fed.price(key);
    assertThat(price.outcome()).isEqualTo("spread|game|score||home|" + row.get("line"));
    assertThat(price.decimal()).isEqualByComparingTo(row.get("odds_decimal").decimalValue());
    assertThat(price.startsAt()).isEqualTo(ms(row.get("event_start_time").asText()));
    assertThat(price.names().book()).isEqualTo(row.get("sportsbook_ref").get("label").asText());
    assertThat(price)
        .extracting(Price::inPlay, Price::main, Price::changedAt)
        .containsExactly(true, null, null);
    assertThat(fed.unmapped()).containsOnlyKeys(Unmapped.GAME);
    assertThat(fed.bestKeys()).containsExactly(key);
  }
}
