package io.linekeeper.local.board;

import static io.linekeeper.local.board.Slate.LINES;
import static io.linekeeper.local.board.Slate.MATCHED;
import static io.linekeeper.local.board.Slate.ODDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.linekeeper.job.config.JobConfig;
import io.linekeeper.local.EmbeddedBroker;
import io.linekeeper.local.board.Browser.Width;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.assertj.core.api.ListAssert;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.openqa.selenium.Keys;

/** The page in a real browser, worked by keyboard alone, on topics that the tests write. */
class PageIT {
  private static final ConditionFactory SOON =
      await().pollInSameThread().pollInterval(Duration.ofMillis(40)).atMost(Duration.ofSeconds(60));
  private static final String FIRST_GAME = "#grid tbody:first-of-type ";
  private static final String GOOD = ".cell:not(.none):not(.grey) .price";
  private static final String TITLES = ".game .title";
  private static final String LOADING =
      "'reason':'connect','detail':'Loading what the provider sent.'";
  private static final String REMEDY =
      "SharpAPI says that the plan of this key lacks the channel middles, which the feed asks for."
          + " The next try is at 12:08:00. Change the plan, or take the channel out of the feed.";

  @Retention(RetentionPolicy.RUNTIME)
  @ParameterizedTest
  @EnumSource(Width.class)
  private @interface AtBothWidths {}

  @TempDir private static Path folder;
  private static Browser browser;
  private static EmbeddedBroker broker;
  private static ScriptedJob job;
  private static Board board;

  @BeforeAll
  static void start() {
    browser = new Browser(folder.resolve("browser"));
    broker = EmbeddedBroker.start(folder.resolve("kafka"), 0);
    JobConfig config = Slate.config(broker.bootstrapServers(), "linekeeper");
    job = new ScriptedJob(config);
    Slate.write(job);
    board = Board.start(config, 0);
  }

  @AfterAll
  static void stop() throws Exception {
    for (AutoCloseable part : new AutoCloseable[] {browser, board, job, broker}) {
      if (part != null) {
        part.close();
      }
    }
  }

  @BeforeEach
  void makeEveryTopicLive() {
    job.statusOfAll("live", "");
  }

  @AfterEach
  void noScriptHasFailed() {
    assertThat(browser.errors()).allMatch(error -> error.contains("ERR_CONNECTION"));
  }

  @AtBothWidths
  void theBestPriceOfAllFeedsIsMarkedOtherwiseThanOneThatRose(Width width) {
    Slate.moneyline(job, "betmgm", "away", 180);
    open(width, "");
    sees(
        FIRST_GAME + ".cell.top .price",
        all -> all.containsExactly("+195", "−230", "−105", "−105"));
    sees(FIRST_GAME + "td.best", all -> all.startsWith("+195FanDuel", "−230Betmgm"));
    sees("th.book", all -> all.contains("FanDuelnba-lines", "FanDuelnba-odds"));
    sees(TITLES, all -> all.containsOnlyOnce(MATCHED));
    seesWhole("#key li", "best price", "rose", "fell", "quiet book", "not trusted");

    sees(".cell .price", all -> all.startsWith("+180"));
    Slate.moneyline(job, "betmgm", "away", 190);

    sees(".cell[data-move=up]:not(.top) .price", all -> all.containsExactly("+190"));
    assertThat(browser.style(".cell.top .price", "outline-style")).isEqualTo("solid");
    assertThat(browser.style(FIRST_GAME + ".cell:not(.top) .price", "outline-style"))
        .isEqualTo("none");
    browser.photograph("best");
  }

  @AtBothWidths
  void aSyncingTopicGreysOnlyTheRowsThatItDoesNotTrust(Width width) {
    open(width, "");

    job.status(ODDS, "syncing", LOADING + ",'freshSince':" + Slate.FRESH_MS);
    sees(
        FIRST_GAME + GOOD,
        all -> all.containsExactly("+195", "+184", "−240", "−234", "−113", "−113"));
    sees(FIRST_GAME + ".cell.top .price", all -> all.startsWith("+195", "−234"));
    seesWhole(
        "#trust", "Do not act on hatched prices. nba-odds.odds is syncing (connect). Loading");
    browser.photograph("syncing");

    browser.press("#tabs button:nth-child(3)", Keys.ENTER);
    job.status(
        LINES,
        "syncing",
        LOADING + ",'liveScopes':['nfl/straight'],'unprovenScopes':['nba/straight']");
    sees(GOOD, all -> all.containsExactly("+333"));
    sees(".cell.untrusted .price", all -> all.containsExactly("+195", "−240"));
  }

  @AtBothWidths
  void aQuietBooksPricesAreGreyAndNeverBest(Width width) {
    open(width, "?feed=nba-odds&search=lakers");

    job.status(ODDS, "live", "'staleBooks':['pinnacle']");

    sees(
        ".cell.grey[data-flaw=quiet] .price",
        all -> all.containsExactly("+185", "−235", "−115", "−115"));
    sees(".cell.top .price", all -> all.isNotEmpty().doesNotContain("+185"));
    sees("th.book", all -> all.contains("Pinnaclequiet"));
  }

  @AtBothWidths
  void theAddressHoldsTheViewThroughAReloadAndBack(Width width) {
    open(width, "");
    browser.press("#tabs button:nth-child(2)", Keys.ENTER);
    sees("#tabs [aria-pressed=true]", all -> all.containsExactly("nba-odds"));
    browser.press("#market", "Money");
    browser.press("#search", "nba");
    browser.press("#next", Keys.SPACE);
    sees("#page", all -> all.containsExactly("2 / 2"));

    browser.reload();
    sees("#page", all -> all.containsExactly("2 / 2"));
    sees(
        "#tabs [aria-pressed=true], #market :checked",
        all -> all.containsExactly("nba-odds", "Moneyline"));
    assertThat(browser.element("#search").getDomProperty("value")).isEqualTo("nba");

    browser.back();
    sees("#page", all -> all.containsExactly("1 / 2"));
    browser.back();
    SOON.until(() -> browser.element("#search").getDomProperty("value"), ""::equals);
    browser.back();
    browser.back();
    sees(
        "#tabs [aria-pressed=true], #market :checked",
        all -> all.containsExactly("All feeds", "Main markets"));
  }

  @AtBothWidths
  void anAddressWhoseFeedIsGoneSaysSoAndShowsNoOthersPrices(Width width) {
    open(width, "?feed=mlb-odds&page=two");

    seesWhole("#grid .empty", "“mlb-odds”, which is not in the board’s configuration");
    assertThat(browser.texts(".cell, #tabs [aria-pressed=true]")).isEmpty();

    browser.press("#tabs button", Keys.ENTER);
    sees(TITLES, all -> all.contains(MATCHED));
  }

  @AtBothWidths
  void haltedTopicsComeFirstInSightWithTheirWholeReason(Width width) {
    open(width, "");

    Stream.of("odds", "ev", "middles")
        .forEach(
            channel ->
                job.status(
                    "nfl-odds." + channel,
                    "halted",
                    "'reason':'not-entitled','detail':'" + REMEDY + "'"));

    sees("#verdict", all -> all.containsExactly("9 of 12 topics live · 3 halted"));
    SOON.untilAsserted(
        () ->
            assertThat(browser.textsInSight("#topics .detail")).startsWith(REMEDY, REMEDY, REMEDY));
    browser.photograph("halted");
    seesWhole("#trust", REMEDY);
    browser.press("#topics .name button", Keys.ENTER);
    seesWhole("dialog dd", REMEDY, "halted · not-entitled");
    browser.type(Keys.ESCAPE);
  }

  @AtBothWidths
  void aRejectOpensToItsInputWhichStaysText(Width width) {
    String input = "<img src=x onerror=alert(1)>" + width + "0123456789".repeat(40);
    open(width, "");
    reject("unreadable", "A frame could not be read: " + width, input);
    sees("#rejects li:first-child", all -> all.anyMatch(text -> text.contains("read: " + width)));

    browser.press("#rejects button", Keys.ENTER);
    seesWhole("dialog dd", input, ODDS);
    assertThat(browser.texts("dialog img")).isEmpty();
    browser.photograph("reject");

    browser.type(Keys.ESCAPE);
    sees("#rejects li:first-child button:focus", all -> all.hasSize(1));
    browser.back();
    browser.reload();
    seesWhole("dialog dd", input);
  }

  @AtBothWidths
  void aRepairOpensToItsScopeMeaningAndOutcome(Width width) {
    String scope = "nba/" + width;
    open(width, "");
    job.status(
        LINES,
        "syncing",
        "'detail':'The last scan failed: HTTP 500.','unprovenScopes':['" + scope + "']");
    job.write(
        "repairs",
        "nba-lines",
        "{'feed':'nba-lines','channel':'lines','scope':'%s','id':'%1$s','purpose':'confirm','reasons':['provider-gap']}"
            .formatted(scope));
    sees(
        "#repairs li:first-child :is(.below, .corner)",
        all -> all.containsExactly(scope, "not proven"));

    browser.press("#repairs button", Keys.ENTER);
    seesWhole("dialog dd", scope, "closes the gap", "says that it dropped changes", "HTTP 500");
    browser.photograph("repair");

    job.status(LINES, "syncing", "'liveScopes':['" + scope + "']");
    seesWhole("dialog dd", "Proven again within");
    browser.press("#close", Keys.ENTER);
    sees("dialog[open]", ListAssert::isEmpty);
  }

  @Test
  void theStatusTellsWhatCameOfAnAuditAndAChore() {
    String request =
        "{'feed':'nba-odds','channel':'ev','scope':'','id':'%s','purpose':'%1$s','requestedAt':%d}";
    String outcomes = "#repairs li:nth-child(-n + 2) .corner";
    open(Width.DESKTOP, "");
    long askedMs = System.currentTimeMillis();
    job.write("repairs", "nba-odds", request.formatted("audit", askedMs));
    job.write("repairs", "nba-odds", request.formatted("chore", askedMs));
    sees(outcomes, all -> all.containsExactly("asked", "asked"));

    job.status("nba-odds.ev", "live", "'doubts':2,'auditedAt':" + askedMs);

    sees(outcomes, all -> all.containsExactly("doubts", "compared"));
  }

  @AtBothWidths
  void aRequestForAnUnknownFeedIsNoHealthyFeedsReject(Width width) {
    open(width, "");

    job.write("repairs", "typo", "{'feed':'typo-" + width + "'}");
    reject("repair-request", "Skipped: " + width, "{}");

    sees(
        "#repairs li:first-child :is(.beside, .corner)",
        all -> all.containsExactly("typo-" + width, "no such feed"));
    sees(
        "#rejects li:first-child :is(.beside, .below)",
        all -> all.containsExactly("", "Skipped: " + width));
  }

  @AtBothWidths
  void noPriceTabOrSideIsEverCut(Width width) {
    open(width, "?search=antetokounmpo");
    seesWhole(".selection", Slate.LONG_NAME + " · Over", Slate.LONG_NAME + " · Under");
    seesWhole("#tabs button", "All feeds", "nba-odds", "nba-lines", "nfl-odds");
    browser.photograph("prop");

    open(width, "?search=lakers");
    browser.reveal("#grid");
    SOON.until(() -> browser.textsInSight(".cell .price").contains("−230"));
    assertThat(browser.run("return document.documentElement.scrollWidth <= innerWidth"))
        .isEqualTo(true);
    browser.press("#grid .scroll");
    SOON.until(
        () -> {
          browser.type(Keys.ARROW_RIGHT);
          return browser.textsInSight(".cell .price").contains("−235");
        });
    for (int leftPx = 0; leftPx < 600; leftPx += 75) {
      browser.run("document.querySelector('#grid .scroll').scrollLeft = " + leftPx);
      SOON.untilAsserted(
          () -> assertThat(browser.textsCutSideways("#grid :is(.price, .points)")).isEmpty());
    }
  }

  @AtBothWidths
  void anExpiredTopicShowsNoRateFrameOrOldReason(Width width) {
    open(width, "?feed=nba-odds");

    job.status(
        ODDS,
        "syncing",
        LOADING + ",'freshSince':1,'validUntil':" + (System.currentTimeMillis() + 300));

    sees(
        "#topics tbody tr:first-child > :is(.name, .verdict, .why, .frame, .rate)",
        all ->
            all.containsExactly(
                ODDS, "expired", "The status was not renewed. Check the job and Kafka.", "–", "–"));
    sees(
        "#trust",
        all -> all.singleElement().asString().contains("expired").doesNotContain("Loading"));
    assertThat(browser.texts(GOOD)).isEmpty();
  }

  @AtBothWidths
  void aRestartedJobTakesNoPriceOrRejectOffThePage(Width width) {
    reject("unreadable", "Before the restart.", "");
    open(width, "?search=lakers");
    sees("#rejects li", ListAssert::isNotEmpty);
    sees(GOOD, all -> all.hasSize(26));
    browser.run(
        """
        window.claims = new Set();
        new MutationObserver(() => document.querySelectorAll(":is(#grid, #rejects) .empty:not(:empty)")
            .forEach(note => claims.add(note.textContent)))
          .observe(document.body, {subtree: true, childList: true});""");

    job.statusOfAll("down", "'owner':'second','reason':'starting'");
    sees(".cell.untrusted", all -> all.hasSize(26));
    job.statusOfAll("live", "'owner':'second'");
    sees(GOOD, all -> all.hasSize(26));

    assertThat(browser.run("return [...claims]")).isEqualTo(List.of());
  }

  @AtBothWidths
  void aBoardThatHasReadNothingDoesNotSayThatThereIsNothing(Width width) {
    try (Board early = Board.start(Slate.config(broker.bootstrapServers(), "absent"), 0)) {
      browser.open(early.url(), width);

      seesWhole("#problem", "does not exist");
      sees(".empty", all -> all.hasSize(4).allMatch(text -> text.matches("(?i).*not known.*")));
    }
  }

  @Test
  void aTopicIsSaidToHaveNoPricesOnlyOnceItHasBeenRead() {
    open(Width.DESKTOP, "?feed=nfl-odds");
    sees("#grid .empty", all -> all.containsExactly("There are no prices."));

    job.status("nfl-odds.odds", "live", "'owner':'second','endOffsets':[7]");

    sees("#grid .empty", all -> all.containsExactly("Reading the prices…"));
  }

  @AtBothWidths
  void aPageThatHasLostItsServerShowsNothingAsLive(Width width) {
    try (Board brief = Board.start(Slate.config(broker.bootstrapServers(), "linekeeper"), 0)) {
      browser.open(brief.url(), width);
      sees("#verdict", all -> all.containsExactly("12 of 12 topics live"));
    }

    sees("#verdict", all -> all.containsExactly("No connection"));
    assertThat(
            browser.texts(
                GOOD
                    + ", .cell.top, td.best:not(.none), .state[data-state=live], #plays li:not(.grey)"))
        .isEmpty();
    assertThat(browser.texts("#topics td:is(.frame, .rate)")).hasSize(24).containsOnly("–");
    seesWhole("#trust", "Do not act on these prices. The board does not answer.");
    browser.photograph("lost");
  }

  @AtBothWidths
  void theSearchFindsUnaccentedNamesBothTeamsAndUnabatedsLeagues(Width width) {
    open(width, "");
    browser.press("#search", "montanera");
    sees(TITLES, all -> all.containsExactly("Northgate Foundry at Montañera Badgers"));

    browser.type(Keys.ESCAPE, "otters vs comets");
    sees(TITLES, all -> all.containsExactly("Brightwater Otters at Ashford Comets"));

    browser.type(Keys.ESCAPE, "nba");
    browser.press("#tabs button:nth-child(3)", Keys.ENTER);
    sees(TITLES, all -> all.containsExactly(MATCHED));
  }

  private static void open(Width width, String query) {
    browser.open(board.url().resolve("/" + query), width);
    sees("#verdict", all -> all.containsExactly("12 of 12 topics live"));
  }

  private static void reject(String reason, String detail, String input) {
    job.write(
        "rejects",
        "nba-odds",
        "{'feed':'nba-odds','channel':'odds','reason':'%s','detail':'%s','input':'%s'}"
            .formatted(reason, detail, input));
  }

  private static void sees(String selector, Consumer<ListAssert<String>> check) {
    SOON.untilAsserted(() -> check.accept(assertThat(browser.texts(selector)).as(selector)));
  }

  /**
   * Each of the texts is in a match, which no edge or other element cuts once it is scrolled to.
   */
  private static void seesWhole(String selector, String... texts) {
    SOON.untilAsserted(
        () -> {
          browser.reveal(selector);
          assertThat(String.join("\n", browser.textsInSight(selector)))
              .as(selector)
              .contains(texts);
        });
  }
}
