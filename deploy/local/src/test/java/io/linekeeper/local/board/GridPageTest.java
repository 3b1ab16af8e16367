package io.linekeeper.local.board;

import static io.linekeeper.local.board.Literals.row;
import static io.linekeeper.local.board.Literals.status;
import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.client.prices.BookOverrides;
import io.linekeeper.client.prices.HeldPrice;
import io.linekeeper.client.prices.PriceTable;
import io.linekeeper.client.prices.Standing;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GridPageTest {
  private static final String ODDS = "p.sharp.odds";
  private static final String LINES = "p.una.lines";
  private static final String EVENTS = "p.una.events";
  private static final String TEAMS = "p.una.teams";
  private static final String SOURCES = "p.una.sources";

  private final PriceIndex odds = new PriceIndex();
  private final PriceIndex lines = new PriceIndex();
  private final PriceTable table =
      new PriceTable(
          List.of(ODDS, LINES, EVENTS, TEAMS, SOURCES),
          BookOverrides.NONE,
          (topic, key, price) -> (topic.equals(ODDS) ? odds : lines).put(key, price));

  /** By key; any other price may be acted on if it is offerable. */
  private final Map<String, Standing> standings = new HashMap<>();

  @BeforeEach
  void nameTheProviders() {
    table.onStatus(status(ODDS, 0, "'provider':'sharpapi'"));
    List.of(LINES, EVENTS, TEAMS, SOURCES)
        .forEach(topic -> table.onStatus(status(topic, 0, "'provider':'unabated'")));
  }

  @Test
  void booksThatSpellASelectionDifferentlyShareItsRow() {
    putOdds("1", "'sportsbook':'fanduel','selection':'LA Gulls','odds_american':-110");
    putOdds("2", "'sportsbook':'betmgm','selection':'Gulls -4.5','odds_american':105");

    View.Page page = page("");

    assertThat(page.books()).extracting(View.Book::name).containsExactly("Betmgm", "Fanduel");
    assertThat(rows(page)).containsExactly("Spread | Gulls");
    assertThat(cells(page)).extracting(View.Cell::price).containsExactly("105", "-110");
  }

  @ParameterizedTest
  @CsvSource({"over, 210.5, 211.5, 212.5", "under, 212.5, 211.5, 210.5", "home, -3.5, -4.5, -5.5"})
  void aPriceIsBestUnlessAnotherPaysAsMuchAtBetterPointsOrMoreAtTheSame(
      String side, String good, String middling, String poor) {
    String quote =
        "'market_type':'%s','selection_type':'%s','sportsbook':'%%s','line':%%s,'odds_american':%%d"
            .formatted(side.equals("home") ? "point_spread" : "total_points", side);
    putOdds("1", quote.formatted("betmgm", good, -115));
    putOdds("2", quote.formatted("caesars", good, -110));
    putOdds("3", quote.formatted("draftkings", middling, -110));
    putOdds("4", quote.formatted("fanduel", poor, 100));

    assertThat(cells(page("")))
        .extracting(View.Cell::best)
        .containsExactly(false, true, false, true);
    assertThat(first(page("")).best()).isEqualTo(new View.Best(good, "-110", "Caesars"));
  }

  @ParameterizedTest
  @CsvSource({"UNTRUSTED, false, ''", "STALE_BOOK, true, quiet", "EXPIRED, true, exp"})
  void aPriceThatMayNotBeActedOnSaysWhyAndIsNeverBest(Standing why, boolean trusted, String flaw) {
    putOdds("1", "'sportsbook':'betmgm','odds_american':150");
    putOdds("2", "'sportsbook':'fanduel'");
    standings.put("1", why);

    assertThat(cells(page("")))
        .containsExactly(
            new View.Cell("-4.5", "150", trusted, flaw, false),
            new View.Cell("-4.5", "100", true, "", true));
  }

  @Test
  void aModelIsShownLastAndIsNeverBest() {
    putLine("1", "'marketSourceId':49,'price':150", "'betTypeId':1,'sideIndex':0");
    putLine("2", "'price':120", "'betTypeId':1,'sideIndex':0");

    assertThat(page("").books()).extracting(View.Book::note).containsExactly("", "model");
    assertThat(cells(page(""))).extracting(View.Cell::best).containsExactly(true, false);
  }

  @Test
  void anAlternateThatBeatsEveryMainLineIsNamedAsBestAndHasARungInTheLadder() {
    putOdds("1", "'sportsbook':'betmgm','odds_american':-110");
    putOdds("2", "'sportsbook':'fanduel','odds_american':-102,'is_alternate_line':true");
    putOdds("3", "'sportsbook':'fanduel','line':-9.5,'odds_american':200,'is_alternate_line':true");

    assertThat(cells(page(""))).containsExactly(new View.Cell("-4.5", "-110", true, "", false));
    assertThat(first(page("")).best()).isEqualTo(new View.Best("-4.5", "-102", "Fanduel"));
    assertThat(cells(page("market=Spread,+all+lines")))
        .extracting(cell -> cell.points() + " " + cell.price() + " " + cell.best())
        .containsExactly("-9.5 200 true", "-4.5 -110 false", "-4.5 -102 true");
    assertThat(first(page("market=Spread,+all+lines")).rung()).isEqualTo("-9.5");
  }

  @Test
  void aBooksOlderRowReturnsWhenItsNewerOneIsRemoved() {
    putOdds("old", "'line':-4.5");
    putOdds("new", "'line':-5.5");
    assertThat(cells(page(""))).extracting(View.Cell::points).containsExactly("-5.5");

    table.onRecord(ODDS, "new", null, 0);

    assertThat(cells(page(""))).extracting(View.Cell::points).containsExactly("-4.5");
  }

  @Test
  void aRowLeavesNothingBehindWhenItMovesOrIsRemoved() {
    putOdds("1", "'market_type':'moneyline'");
    putOdds("1", "'event_id':'other'");
    assertThat(page("").games()).extracting(View.GameBlock::id).containsExactly("sharpapi:other");
    assertThat(page("").markets()).containsExactly("Spread");

    table.onRecord(ODDS, "1", null, 0);

    assertThat(odds.listings()).isEmpty();
    assertThat(odds.markets()).isEmpty();
  }

  @Test
  void aGamesTitleDoesNotFollowEachBooksSpelling() {
    putOdds("1", "'home_team':'Gulls'");
    putOdds("2", "'home_team':'LA Gulls','sportsbook':'fanduel'");
    assertThat(page("").games().get(0).title()).isEqualTo("Coyotes at Gulls");

    putOdds("1", "'home_team':'Seagulls'");
    assertThat(page("").games().get(0).title()).isEqualTo("Coyotes at Seagulls");
  }

  @Test
  void propsAlternatesAndPartsOfAGameNeverPassForItsMainMarkets() {
    putOdds("1", "'line':-4.5");
    putOdds("2", "'line':-9.5,'is_alternate_line':true");
    putOdds("3", "'line':-2.5,'market_segment':'1st_half'");
    putOdds(
        "4", "'market_type':'player_points','selection_type':'over','player_name':'Noé Overton'");

    assertThat(cells(page(""))).extracting(View.Cell::points).containsExactly("-4.5");
    assertThat(rows(page("market=Spread,+half+1"))).containsExactly("Spread, half 1 | Gulls");
    assertThat(rows(page("search=gulls+noe")))
        .containsExactly("Player points | Noé Overton · Over");
    assertThat(page("search=herons").games()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "montanera, 1", "MONTA%C3%91ERA, 1", "bodo, 1", "st+johns, 1", "bodo+vs+montanera, 1",
    "montanera+v.+bodo, 1", "bodo%40montanera, 1", "bodo+at, 1", "bodo+vs+gulls, 0", "wnba, 1",
    "nba, 0", "x, 0"
  })
  void aSearchIgnoresAccentsPunctuationAndTheWordBetweenTwoTeams(String search, int games) {
    putOdds("1", "'league':'wnba','away_team':'Bodø','home_team':'St. John’s Montañera'");

    assertThat(page("search=" + search).games()).hasSize(games);
  }

  @Test
  void aPageIsBoundedAndOnePastTheEndIsTheLast() {
    for (int game = 100; game < 125; game++) {
      for (int player = 0; player < 30; player++) {
        putOdds(
            game + "-" + player,
            "'event_id':'%d','market_type':'player_points','selection_type':'over','player_name':'P%d'"
                .formatted(game, player));
      }
    }

    assertThat(page("").games()).hasSize(GridPage.GAMES_PER_PAGE);
    assertThat(page("").games().get(0).lines()).hasSize(24);
    assertThat(page("").games().get(0).moreLines()).isEqualTo(6);
    View.Page last = page("page=99");
    assertThat(last.number()).isEqualTo(3);
    assertThat(last.games())
        .extracting(View.GameBlock::id)
        .startsWith("sharpapi:120")
        .endsWith("sharpapi:124");
    assertThat(last.games().get(0).lines()).hasSize(30);
  }

  @Test
  void unabatedsGameJoinsSharpApisOnceOtherTopicsNameIt() {
    putOdds(
        "1",
        "'league':'nba','away_team':'Boston Celtics','home_team':'LA Lakers',"
            + "'event_start_time':'2027-01-02T01:00:00Z','sportsbook':'fanduel'");
    putLine("1", "'points':-4.5,'price':105", "'betTypeId':2,'sideIndex':1");
    assertThat(page("search=nba").games())
        .extracting(View.GameBlock::title)
        .containsExactly("Boston Celtics at LA Lakers", "Event 5");

    put(TEAMS, "70", "'row':{'name':'Boston Celtics'}");
    put(TEAMS, "71", "'row':{'name':'Los Angeles Lakers'}");
    put(SOURCES, "2", "'row':{'name':'FanDuel'}");
    put(
        EVENTS,
        "5",
        "'row':{'leagueId':3,'eventStart':'2027-01-02T01:00:00Z',"
            + "'eventTeams':[{'sideIndex':0,'teamId':70},{'sideIndex':1,'teamId':71}]}");

    View.Page page = page("search=angeles");
    assertThat(page.games()).hasSize(1);
    assertThat(page.books())
        .extracting(book -> book.name() + " " + book.feed())
        .containsExactly("FanDuel sharp", "FanDuel una");
    assertThat(cells(page)).extracting(View.Cell::best).containsExactly(false, true);
  }

  @Test
  void betsThatCannotBeToldApartNeverShareARow() {
    putLine("1", "'points':110.5", "'betTypeId':4,'sideIndex':0,'teamId':70");
    putLine("2", "'points':99.5", "'betTypeId':4,'sideIndex':0,'teamId':71");
    putLine("3", "'points':1", "'betTypeId':999,'sideIndex':0");

    assertThat(rows(page("")))
        .containsExactly(
            "Bet type 999 | Row 3", "Team total | Row 1 · Over", "Team total | Row 2 · Over");
  }

  @Test
  void aRowOfAnUnknownShapeIsStillCountedAndShown() {
    put(LINES, "7", "'row':{'market':'?'}");

    assertThat(page("").games()).extracting(View.GameBlock::title).containsExactly("No event");
    assertThat(rows(page(""))).containsExactly("Not yet known | Row 7");
    assertThat(cells(page(""))).containsExactly(new View.Cell("", "", true, "off", false));
  }

  private void putOdds(String key, String fields) {
    String usual =
        "'event_id':'g','away_team':'Coyotes','home_team':'Gulls','sportsbook':'betmgm',"
            + "'market_type':'point_spread','selection_type':'home','line':-4.5,'odds_american':100";
    put(ODDS, key, "'offerable':true,'row':{%s,%s}".formatted(usual, fields));
  }

  private void putLine(String key, String fields, String market) {
    String row = "{'marketSourceId':2,'price':-110,%s,'market':{'eventId':5,'periodTypeId':1,%s}}";
    put(
        LINES,
        key,
        "'scope':'nba/straight','offerable':true,'row':" + row.formatted(fields, market));
  }

  private void put(String topic, String key, String envelope) {
    table.onRecord(topic, key, row(topic, key, envelope), 0);
  }

  private View.Page page(String query) {
    return new GridPage(List.of(odds, lines), Query.parse(query), this::standing, held -> false)
        .view();
  }

  private Standing standing(HeldPrice held) {
    return standings.getOrDefault(
        held.price().key(),
        held.price().offerable() ? Standing.ACTIONABLE : Standing.NOT_OFFERABLE);
  }

  private static View.LineRow first(View.Page page) {
    return page.games().get(0).lines().get(0);
  }

  private static List<String> rows(View.Page page) {
    return page.games().get(0).lines().stream()
        .map(l -> l.market() + " | " + l.selection())
        .toList();
  }

  private static List<View.Cell> cells(View.Page page) {
    return page.games().get(0).lines().stream()
        .flatMap(line -> line.cells().stream())
        .filter(Objects::nonNull)
        .toList();
  }
}
