package io.linekeeper.connectors.providers.unabated;

import static io.linekeeper.connectors.providers.unabated.Fixture.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.json.Json;
import java.util.List;
import org.junit.jupiter.api.Test;

class LineRulesTest {
  private final LineRules rules = new LineRules(false);
  private final LineRules required = new LineRules(true);

  private static Json line(String fields) {
    return json("{'marketLineId':7,'marketSourceId':2," + fields + "}");
  }

  private static Json ladder(String alternates) {
    return line("'alternateLines':[" + alternates + "]");
  }

  @Test
  void anAbsentFieldIsKeptAndANullOneIsCleared() {
    Json held = line("'price':-110,'liquidity':50,'openerPrice':-105");

    assertThat(rules.merge(held, line("'price':-112,'liquidity':null")))
        .isEqualTo(line("'price':-112,'liquidity':null,'openerPrice':-105"));
  }

  @Test
  void aLinkSurvivesOnlyAnUpdateThatShowsTheSameBookAndPoints() {
    Json held = line("'points':-4.0,'deepLink':'L'");

    assertThat(rules.merge(held, line("'points':-4,'price':1")).get("deepLink").text())
        .isEqualTo("L");
    for (Json update :
        List.of(
            line("'points':-4.5"),
            line("'points':null"),
            line("'price':1"),
            line("'points':-4.5,'deepLink':'L'"),
            json("{'marketLineId':7,'points':-4}"),
            json("{'marketLineId':7,'marketSourceId':3,'points':-4}"))) {
      assertThat(rules.merge(held, update).get("deepLink"))
          .as("%s", update)
          .isEqualTo(Json.MISSING);
    }
    assertThat(rules.merge(Json.MISSING, held)).isEqualTo(line("'points':-4.0"));
  }

  @Test
  void aListOfAlternatesIsTheWholeSetInItsOrder() {
    Json held = ladder("{'points':1,'edge':0.1},{'points':2},{'points':3}");

    assertThat(rules.merge(held, ladder("{'points':3},null,{'points':1}")))
        .isEqualTo(ladder("{'points':3},null,{'points':1,'edge':0.1}"));
    assertThat(rules.merge(held, ladder(""))).isEqualTo(ladder(""));
    assertThat(rules.merge(held, line("'alternateLines':null")).get("alternateLines").isNull())
        .isTrue();
    assertThat(rules.merge(held, line("'price':1")).get("alternateLines"))
        .isEqualTo(held.get("alternateLines"));
  }

  @Test
  void alternatesWithTheirOwnIdsAreMatchedById() {
    Json held =
        ladder(
            "{'marketLineId':8,'points':1,'edge':8,'deepLink':'A'},"
                + "{'marketLineId':9,'points':2,'edge':9,'deepLink':'B'}");

    assertThat(
            rules.merge(
                held, ladder("{'marketLineId':8,'points':2},{'marketLineId':10,'points':1}")))
        .isEqualTo(ladder("{'marketLineId':8,'points':2,'edge':8},{'marketLineId':10,'points':1}"));
  }

  @Test
  void alternatesWithTheParentsIdARepeatedIdOrNoneAreMatchedByPoints() {
    for (String id : List.of("'marketLineId':7,", "'marketLineId':8,", "")) {
      Json held =
          ladder("{%s'points':1,'deepLink':'A'},{%<s'points':2,'deepLink':'B'}".formatted(id));
      Json update = ladder("{%s'points':2.0},{%<s'points':3}".formatted(id));

      assertThat(rules.merge(held, update))
          .isEqualTo(ladder("{%s'points':2.0,'deepLink':'B'},{%<s'points':3}".formatted(id)));
    }
  }

  @Test
  void anotherBooksAlternateAtTheSamePointsIsAnotherAlternate() {
    Json update = ladder("{'marketSourceId':3,'points':1}");

    assertThat(rules.merge(ladder("{'marketSourceId':2,'points':1,'deepLink':'A'}"), update))
        .isEqualTo(update);
  }

  @Test
  void eitherClockRefusesAnOlderAlternate() {
    String alternate =
        "{'points':1,'price':%d,'sequenceNumber':%d,'modifiedOn':'2026-11-03T0%d:00:00Z'}";
    Json held = ladder(alternate.formatted(100, 5, 5));

    assertThat(rules.merge(held, ladder(alternate.formatted(200, 4, 5)))).isEqualTo(held);
    assertThat(rules.merge(held, ladder(alternate.formatted(200, 6, 4)))).isEqualTo(held);
    assertThat(rules.hasOlderPart(held, ladder(alternate.formatted(200, 4, 4)))).isTrue();
    assertThat(rules.hasOlderPart(held, ladder(alternate.formatted(200, 6, 4)))).isTrue();
    assertThat(rules.hasOlderPart(held, ladder(alternate.formatted(200, 5, 5)))).isFalse();
    assertThat(rules.merge(held, ladder(alternate.formatted(200, 5, 5))))
        .isEqualTo(ladder(alternate.formatted(200, 5, 5)));
  }

  @Test
  void anOlderBoardRowSuppliesOnlyLinksForEqualPointsAndContext() {
    Json held = line("'points':-4.5,'price':1,'alternateLines':[{'points':1},{'points':2}]");
    Json scanned =
        line(
            "'points':-4,'price':2,'deepLink':'L','market':{'eventId':3},'alternateLines':"
                + "[{'points':2.0,'price':2,'deepLink':'B'},{'points':3,'deepLink':'C'}]");

    assertThat(rules.supplement(held, scanned))
        .isEqualTo(
            line(
                "'points':-4.5,'price':1,'alternateLines':[{'points':1},{'points':2,'deepLink':'B'}],"
                    + "'market':{'eventId':3}"));
  }

  @Test
  void anOlderBoardRowRestoresNothingThatANewerOneLeftOut() {
    Json unpriced = line("'points':1,'statusId':1");

    assertThat(rules.supplement(unpriced, unpriced.with("price", Json.of(100))))
        .isEqualTo(unpriced);
  }

  @Test
  void anUpdateIsWholeOnlyIfItSpellsOutWhatALostOneCouldHaveSet() {
    Json whole =
        line(
            "'points':null,'price':1,'sourcePrice':1,'liquidity':null,'statusId':1,"
                + "'disabled':false,'freshnessExpiresAt':null,'alternateLines':[]");

    assertThat(rules.isWhole(whole, whole)).isTrue();
    for (String name : List.of("statusId", "points", "freshnessExpiresAt", "alternateLines")) {
      assertThat(rules.isWhole(whole, whole.without(name))).as(name).isFalse();
    }
  }

  @Test
  void twoSpellingsOfOneLineDoNotReplaceEachOther() {
    Json streamed =
        line(
            "'points':null,'price':-110,'liquidity':null,'disabled':false,'sequenceNumber':5,"
                + "'modifiedOn':'2026-11-03T01:12:10.731204Z','alternateLines':[],"
                + "'market':{'eventId':3,'personId':null}");
    Json scanned =
        line(
            "'market':{'eventId':3},'modifiedOn':'2026-11-03T01:12:10.7312046','sequenceNumber':5,"
                + "'price':-110.0,'points':null");
    Json withFairPrice = streamed.with("unabatedPoints", Json.of(4));

    assertThat(rules.reload(withFairPrice, scanned)).isSameAs(withFairPrice);
    assertThat(rules.merge(scanned, streamed)).isSameAs(scanned);
  }

  @Test
  void aWinningBoardRowClearsWhatItLeavesOut() {
    Json scanned = line("'price':1,'market':{'eventId':3}");

    assertThat(rules.reload(scanned.with("liquidity", Json.of(9)), scanned)).isEqualTo(scanned);
    assertThat(rules.reload(scanned.with("disabled", Json.of(true)), scanned)).isEqualTo(scanned);
  }

  @Test
  void aLineNeverLosesItsMarket() {
    Json held = line("'market':{'id':4,'live':false}");

    assertThat(rules.merge(held, line("'market':null"))).isEqualTo(held);
    assertThat(rules.reload(held, line("'market':{'live':true}")))
        .isEqualTo(line("'market':{'id':4,'live':true}"));
  }

  @Test
  void whatALineLacksIsKnownByItsPointsNotItsPrices() {
    Json whole = line("'points':1,'price':1,'deepLink':'L','market':{}");
    Json bare = whole.without("deepLink");

    assertThat(rules.lack(whole)).isZero();
    assertThat(rules.lack(bare)).isEqualTo(rules.lack(bare.with("price", Json.of(2))));
    assertThat(
            List.of(
                rules.lack(bare),
                rules.lack(bare.with("points", Json.of(2))),
                rules.lack(whole.without("market")),
                rules.lack(whole.with("alternateLines", json("[null,{'points':3,'price':1}]")))))
        .doesNotHaveDuplicates()
        .doesNotContain(0);
  }

  @Test
  void requiredLinksWithholdOpenPricesAndNeverASuspension() {
    String linked = "{'statusId':1,'price':1,'deepLink':'A'},{'statusId':2,'price':1}";
    Json open = line("'statusId':1,'price':1");

    assertThat(rules.visible(open)).isSameAs(open);
    assertThat(required.visible(open)).isEqualTo(Json.MISSING);
    for (String closed : List.of("'statusId':2", "'disabled':true", "'price':null")) {
      Json suspended = open.merge(line(closed));
      assertThat(required.visible(suspended)).isSameAs(suspended);
    }
    assertThat(required.visible(ladder(linked + ",{'statusId':1,'price':1}")))
        .isEqualTo(ladder(linked));
  }
}
