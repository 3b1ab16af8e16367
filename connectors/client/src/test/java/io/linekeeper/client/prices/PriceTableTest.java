package io.linekeeper.client.prices;

import static io.linekeeper.client.prices.FedPrices.EVENTS;
import static io.linekeeper.client.prices.FedPrices.LINES;
import static io.linekeeper.client.prices.FedPrices.ODDS;
import static io.linekeeper.client.prices.FedPrices.PLAYERS;
import static io.linekeeper.client.prices.FedPrices.SOURCES;
import static io.linekeeper.client.prices.FedPrices.TEAMS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PriceTableTest {
  private static final String ACME = "p.acme.odds";

  private final FedPrices fed = new FedPrices().withEventAndTeams();

  /** A plug-in whose rows have both sides of a total, and whose games are in a list. */
  private static final class Acme implements PriceMapping {
    int mapped;

    @Override
    public String provider() {
      return "acme";
    }

    @Override
    public String priceChannel() {
      return "odds";
    }

    @Override
    public Map<String, String> lookupChannels() {
      return Map.of("games", "game");
    }

    @Override
    public JsonNode keep(String channel, JsonNode row) {
      return row.path("total");
    }

    @Override
    public Fixture fixture(MappingInput input) {
      return null;
    }

    @Override
    public List<PriceBuilder> prices(MappingInput input) {
      mapped++;
      JsonNode total = input.lookUp("games", input.json().required("game").asText()).require();
      List<PriceBuilder> prices = new ArrayList<>();
      for (JsonNode side : input.json().path("sides")) {
        prices.add(
            new PriceBuilder(input.book("1", new Book("acme", Book.Kind.SPORTSBOOK)))
                .part(side.asText())
                .market("total", "score")
                .period("game")
                .side(side.asText())
                .line(total.decimalValue())
                .decimal(BigDecimal.TEN)
                .offerableAs(input.row()));
      }
      return prices;
    }
  }

  private final Acme acme = new Acme();
  private final PriceTable plugged =
      new PriceTable(
          List.of(ACME, "p.acme.games"),
          Map.of("acme", acme),
          BookOverrides.NONE,
          true,
          (topic, key, price) -> {});

  @Test
  void rowsBecomePricesOnceAStatusNamesTheirProvider() {
    putAcme("games", "g", "'total':40");
    putAcme("odds", "a", "'game':'g','sides':['over','under']");
    assertThat(plugged.all(ACME)).isEmpty();

    nameProvider("acme");
    assertThat(
            plugged.all(ACME).stream()
                .map(held -> held.price().key() + " " + held.price().outcome()))
        .containsExactly("a@over total|game|score||over|40", "a@under total|game|score||under|40");

    nameProvider("");
    assertThat(plugged.all(ACME)).hasSize(2);
    nameProvider("another");
    assertThat(plugged.all(ACME)).isEmpty();
    assertThat(plugged.unmapped()).isEmpty();
  }

  @Test
  void aPlugInsMappingIsFoundAndItsPricesCompeteWithTheOthers() {
    FedPrices both = new FedPrices(List.of(ODDS, ACME), BookOverrides.NONE);
    both.status(ACME, "'provider':'acme'");
    both.odds(
        "a",
        "'league':'nba','away_team':'NY Knicks','home_team':'Boston Celtics','market_type':'moneyline','line':null");

    both.put(
        ACME,
        "b",
        "",
        "'match':1,'start':'2026-09-13T17:05:00Z','away':'New York Knicks','home':'Boston Celtics','side':'away','odds':2");

    assertThat(both.best.changes).containsExactly("+a", "-a", "+b");
  }

  @Test
  void aViewKeepsOnlyTheJsonThatItMayMapAgain() {
    fed.odds("a", "");
    fed.line("1", "", "");

    assertThat(fed.all())
        .extracting(held -> held.row().row().isObject())
        .containsExactly(false, true);
  }

  @Test
  void aViewThatCannotMapItsRowsForANewProviderWithdrawsThemAndFails() {
    fed.odds("a", "");

    assertThatThrownBy(() -> fed.status(ODDS, "'provider':'acme'"))
        .hasMessageContainingAll(ODDS, "acme", "again");
    assertThat(fed.shown.prices).isEmpty();

    // A follower that has failed ends its trust with the same status.
    fed.status(ODDS, "'provider':'acme','state':'down'");
    assertThat(fed.filter.actionable.trust(ODDS).validUntil()).isZero();
  }

  @Test
  void aChannelsNameAloneChoosesNoMapping() {
    fed.status(ODDS, "'provider':'sportradar'");

    assertThat(fed.odds("a", "")).isNull();
    assertThat(PriceMappings.use("unabated", "events")).isTrue();
    assertThat(PriceMappings.use("sportradar", "events")).isFalse();
    assertThat(PriceMappings.use("sharpapi", "ev")).isFalse();
  }

  @Test
  void aMappingThatThrowsCostsOnlyThatRowAndIsCounted() {
    nameProvider("acme");
    putAcme("games", "g", "'total':40");
    putAcme("odds", "good", "'game':'g','sides':['over']");
    putAcme("odds", "spoilt", "'game':'g','sides':['over']");

    putAcme("odds", "spoilt", "'sides':['over']");
    putAcme("odds", "twice", "'game':'g','sides':['over','over']");
    putAcme("odds", "early", "'game':'h','sides':['over']");
    assertThat(plugged.all(ACME)).extracting(held -> held.row().key()).containsExactly("good");
    assertThat(plugged.unmapped()).containsEntry(Unmapped.ROW, 3);

    putAcme("games", "h", "'total':41");
    plugged.onRecord(ACME, "twice", null, 0);
    assertThat(plugged.all(ACME)).hasSize(2);
    assertThat(plugged.unmapped()).containsEntry(Unmapped.ROW, 1);
  }

  @Test
  void twoMappingsForOneProviderAreRefused() {
    assertThatThrownBy(() -> PriceMappings.byProvider(List.of(acme, new Acme())))
        .hasMessageContainingAll("Acme", "acme", "Remove");
  }

  @Test
  void onlyAChangeThatPricesUseMapsThemAgainAndOnlyThose() {
    nameProvider("acme");
    for (String game : List.of("g", "h")) {
      putAcme("games", game, "'total':40,'score':0");
      putAcme("odds", game, "'game':'" + game + "','sides':['over']");
    }
    acme.mapped = 0;

    putAcme("games", "g", "'total':40,'score':7");
    assertThat(acme.mapped).isZero();
    putAcme("games", "g", "'total':41,'score':7");
    assertThat(acme.mapped).isOne();
  }

  @Test
  void aChangeToAnEventTeamOrPlayerRepublishesOnlyThePricesThatUseIt() {
    fed.line("spread", "", "");
    fed.line("prop", "", "'betTypeId':73,'personId':40");
    fed.line("elsewhere", "", "'eventId':8");
    fed.shown.changes.clear();

    fed.event("7", "", "'gameClock':'9:00'");
    fed.put(TEAMS, "6", "", "'name':'Chicago Bears','abbreviation':'X'");
    assertThat(fed.shown.changes).isEmpty();

    fed.put(PLAYERS, "40", "", "'firstName':'Ada','lastName':'Quill'");
    assertThat(fed.shown.changes).containsExactly("+prop");

    fed.shown.changes.clear();
    fed.remove(TEAMS, "6");
    assertThat(fed.shown.changes).contains("+prop", "+spread").doesNotContain("+elsewhere");
    assertThat(fed.shown.prices.values()).extracting(Price::game).containsOnlyNulls();
  }

  @ParameterizedTest
  @CsvSource({
    LINES + ",",
    EVENTS + ",alone",
    TEAMS + ",alone",
    PLAYERS + ",alone spread",
    SOURCES + ",alone prop spread"
  })
  void aPricesTrustIsThatOfItsWeakestInputAndABooksNameIsNone(String topic, String kept) {
    fed.put(PLAYERS, "40", "", "'firstName':'Ada','lastName':'Quill'");
    fed.put(SOURCES, "2", "", "'name':'FanDuel'");
    fed.line("spread", "", "");
    fed.line("prop", "", "'betTypeId':73,'personId':40");
    fed.line("alone", "", "'eventId':8");

    fed.status(topic, "'state':'down'");
    assertThat(fed.shown.prices.values().stream().map(Price::key).sorted().toList())
        .isEqualTo(kept == null ? List.of() : List.of(kept.split(" ", -1)));

    fed.status(topic, "");
    assertThat(fed.shown.prices).hasSize(3);
  }

  @Test
  void aPriceIsJudgedByTheNewestEnvelopeOfItsEventThoughNothingElseChanged() {
    fed.line("1", "", "");
    fed.status(EVENTS, "'state':'syncing','freshSince':50");
    assertThat(fed.standing("1")).isEqualTo(Standing.UNTRUSTED);

    fed.event("7", "'provenAt':60", "");
    assertThat(fed.shown.prices).hasSize(1);

    fed.status(EVENTS, "");
    fed.event("7", "'doubt':'partial-update'", "");
    assertThat(fed.shown.prices).isEmpty();
  }

  @Test
  void everyPriceIsHeldWithItsStandingAndOnlyTheActionableAreShown() {
    fed.odds("open", "");
    fed.odds("suspended", "'offerable':false", "");
    fed.odds("expired", "'expiresAt':" + fed.nowMs, "");
    fed.odds("quiet", "'sportsbook':'circa'");
    fed.line("proven", "", "");
    fed.line("unproven", "'scope':'nfl/props'", "", "");
    fed.status(ODDS, "'staleBooks':['circa']");
    fed.status(LINES, "'state':'syncing','liveScopes':['nfl/straight']");

    assertThat(Stream.of("open", "unproven", "quiet", "expired", "suspended").map(fed::standing))
        .containsExactly(Standing.values());
    assertThat(fed.shown.prices).containsOnlyKeys("sharp/open", "una/proven");
  }

  @Test
  void startingOverForgetsATopicsRowsAndWhatTheyGaveOthers() {
    fed.line("1", "", "");

    fed.filter.onStartOver(EVENTS);
    assertThat(fed.price("1")).extracting(Price::game, Price::startsAt).containsOnlyNulls();

    fed.filter.onStartOver(LINES);
    assertThat(fed.shown.prices).isEmpty();
    assertThat(fed.unmapped()).isEmpty();
  }

  private void nameProvider(String provider) {
    for (String topic : List.of(ACME, "p.acme.games")) {
      plugged.onTrust(FedPrices.trust(topic, "'provider':'" + provider + "'", 0));
    }
  }

  private void putAcme(String channel, String key, String fields) {
    String topic = "p.acme." + channel;
    plugged.onRecord(topic, key, FedPrices.row(topic, key, "", fields), 0);
  }
}
