package io.linekeeper.local.board;

import static io.linekeeper.local.board.Literals.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.json.Json;
import java.util.List;
import org.junit.jupiter.api.Test;

class GridPageTest {
  private static final long NOW_MS = 1_000_000;
  private static final String OFFERABLE = "'offerable':true";

  private final Names names = new Names();
  private final PriceIndex odds = new PriceIndex(SharpApiPrices::read);
  private final PriceIndex lines = new PriceIndex(UnabatedPrices::read);

  @Test
  void booksThatSpellASelectionDifferentlyShareItsRow() {
    putOdds("1", OFFERABLE, "'sportsbook':'b','selection':'LA Gulls','odds_american':-110");
    putOdds("2", OFFERABLE, "'sportsbook':'a','selection':'Gulls -4.5','odds_american':105");

    View.Grid grid = page(odds, "");

    assertThat(grid.books()).extracting(View.Book::name).containsExactly("a", "b");
    assertThat(rows(grid)).containsExactly("Spread | Gulls");
    assertThat(cells(grid)).extracting(View.Cell::price).containsExactly("105", "-110");
  }

  @Test
  void aPriceIsFlawedWhenItIsNotOfferableOrItsTimeHasCome() {
    putOdds("1", "'offerable':false", "'sportsbook':'a'");
    putOdds("2", OFFERABLE + ",'expiresAt':" + NOW_MS, "'sportsbook':'b'");
    putOdds("3", OFFERABLE + ",'expiresAt':" + (NOW_MS + 1), "'sportsbook':'c'");

    assertThat(cells(page(odds, ""))).extracting(View.Cell::flaw).containsExactly("off", "exp", "");
  }

  @Test
  void aBooksOlderRowReturnsWhenItsNewerOneIsRemoved() {
    putOdds("old", OFFERABLE, "'line':-4.5");
    putOdds("new", OFFERABLE, "'line':-5.50");
    assertThat(cells(page(odds, ""))).extracting(View.Cell::points).containsExactly("-5.50");

    odds.apply("new", Json.MISSING);

    assertThat(cells(page(odds, ""))).extracting(View.Cell::points).containsExactly("-4.5");
  }

  @Test
  void aRowLeavesNothingBehindWhenItMovesOrIsRemoved() {
    putOdds("1", OFFERABLE, "'market_type':'moneyline'");
    putOdds("1", OFFERABLE, "'event_id':'other'");
    assertThat(page(odds, "").games()).extracting(View.GameBlock::id).containsExactly("other");
    assertThat(page(odds, "").markets()).containsExactly("Spread");

    odds.apply("1", Json.MISSING);

    assertThat(odds.listings()).isEmpty();
    assertThat(odds.markets()).isEmpty();
  }

  @Test
  void propsAlternatesAndPartsOfAGameNeverPassForItsMainMarkets() {
    putOdds("1", OFFERABLE, "'line':-4.5");
    putOdds("2", OFFERABLE, "'line':-9.5,'is_alternate_line':true");
    putOdds("3", OFFERABLE, "'line':-2.5,'market_segment':'1st_half'");
    putOdds(
        "4",
        OFFERABLE,
        "'market_type':'player_points','selection_type':'over','player_name':'Noé'");

    assertThat(cells(page(odds, ""))).extracting(View.Cell::points).containsExactly("-4.5");
    assertThat(rows(page(odds, "market=Spread,+1st+half")))
        .containsExactly("Spread, 1st half | Gulls");
    assertThat(rows(page(odds, "search=gulls+NO%C3%89")))
        .containsExactly("Player points | Noé · Over");
    assertThat(page(odds, "search=herons").games()).isEmpty();
  }

  @Test
  void aPageIsBoundedAndOnePastTheEndIsTheLast() {
    for (int game = 100; game < 125; game++) {
      for (int player = 0; player < 30; player++) {
        putOdds(
            game + "-" + player,
            OFFERABLE,
            "'event_id':%d,'market_type':'player_points','player_name':'P%d'"
                .formatted(game, player));
      }
    }

    assertThat(page(odds, "").games()).hasSize(GridPage.GAMES_PER_PAGE);
    View.Grid last = page(odds, "page=99");
    assertThat(last.page()).isEqualTo(2);
    assertThat(last.games()).extracting(View.GameBlock::id).startsWith("120").endsWith("124");
    assertThat(last.games().get(0).lines()).hasSize(GridPage.LINES_PER_GAME);
    assertThat(last.games().get(0).moreLines()).isEqualTo(30 - GridPage.LINES_PER_GAME);
  }

  @Test
  void unabatedsIdsKeepTheirDigitsUntilOtherTopicsNameThem() {
    putLine("1", "'betTypeId':2,'sideIndex':0,'teamId':70");
    putLine("2", "'betTypeId':2,'sideIndex':1,'teamId':9007199254740993");
    assertThat(page(lines, "").games().get(0).title())
        .isEqualTo("Team 70 at Team 9007199254740993");
    assertThat(page(lines, "").books()).extracting(View.Book::name).containsExactly("Book 2");

    names.apply("teams", "9007199254740993", json("{'name':'Foxes'}"));
    names.apply("sources", "2", json("{'name':'FanDuel'}"));
    names.apply(
        "events",
        "5",
        json("{'eventId':5,'eventTeams':[{'sideIndex':0,'teamId':70,'name':'Owls'}]}"));

    View.Grid grid = page(lines, "search=owls");
    assertThat(grid.games().get(0).title()).isEqualTo("Owls at Foxes");
    assertThat(rows(grid)).containsExactly("Spread | Owls", "Spread | Foxes");
    assertThat(grid.books()).extracting(View.Book::name).containsExactly("FanDuel");
  }

  @Test
  void aRowOfAnUnknownShapeIsStillCountedAndShown() {
    odds.apply("1", json("{'row':{'event_id':[],'line':{},'is_alternate_line':true}}"));
    lines.apply("1", json("{'row':{'marketId':7,'market':'?'}}"));

    assertThat(page(odds, "").games())
        .extracting(View.GameBlock::title)
        .containsExactly("No event");
    assertThat(rows(page(lines, ""))).containsExactly("Not yet known | Market 7");
    assertThat(cells(page(lines, ""))).containsExactly(new View.Cell("", "", "off"));
  }

  /** Of repeated names the last counts, so the fields override the usual ones. */
  private void putOdds(String key, String envelope, String fields) {
    String usual =
        "'event_id':'g','away_team':'Coyotes','home_team':'Gulls','sportsbook':'a',"
            + "'market_type':'point_spread','selection_type':'home','odds_american':100";
    odds.apply(key, json("{%s,'row':{%s,%s}}".formatted(envelope, usual, fields)));
  }

  private void putLine(String key, String market) {
    String row = "{'marketSourceId':2,'price':-110,'market':{'eventId':5,%s}}".formatted(market);
    lines.apply(key, json("{'offerable':true,'row':" + row + "}"));
  }

  private View.Grid page(PriceIndex index, String query) {
    return new GridPage(index, names, Query.parse(query), NOW_MS).view("topic", List.of("topic"));
  }

  private static List<String> rows(View.Grid grid) {
    return grid.games().get(0).lines().stream()
        .map(l -> l.market() + " | " + l.selection())
        .toList();
  }

  private static List<View.Cell> cells(View.Grid grid) {
    return grid.games().get(0).lines().stream().flatMap(line -> line.cells().stream()).toList();
  }
}
