package io.linekeeper.local.board;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One answer to the page: all that it draws. A provider's numbers and ids travel as text, because
 * JavaScript would round them.
 *
 * @param problem why Kafka cannot be read, or empty
 * @param topics the worst first
 * @param opened null unless the query opens something that is no topic
 */
record View(
    long now,
    long windowMs,
    String problem,
    List<Topic> topics,
    Grid grid,
    Items<Play> plays,
    Items<Notice> repairs,
    Items<Notice> rejects,
    @Nullable Details opened) {

  /** How far back timelines and rates reach. */
  static final long WINDOW_MS = 300_000;

  /**
   * @param state that of the board's trust in the topic, in lower case
   * @param liveScopes how many there are
   * @param rates rows per second over the window, oldest first
   */
  record Topic(
      String name,
      String feed,
      String state,
      String reason,
      String detail,
      long since,
      long lastFrameAt,
      int liveScopes,
      List<String> unprovenScopes,
      List<String> staleBooks,
      List<Stretch> timeline,
      List<Float> rates) {}

  record Stretch(String state, String reason, long fromMs, long toMs) {}

  /**
   * @param feed the one that was asked for, or empty for all
   * @param feeds all that have prices
   * @param topics those on which the shown prices rest
   * @param whyEmpty what to say if there is no game
   */
  record Grid(String feed, List<Tab> feeds, List<String> topics, String whyEmpty, Page page) {}

  /**
   * @param matches the games on all pages
   * @param number counted from 1
   */
  record Page(
      List<String> markets,
      int prices,
      int matches,
      int number,
      int pages,
      List<Book> books,
      List<GameBlock> games) {}

  /**
   * @param id a feed's name
   * @param topics those on which its prices rest
   */
  record Tab(String id, List<String> topics) {}

  /**
   * A column: one book, as one feed gives it.
   *
   * @param feed empty where only one feed is shown
   * @param note that it is quiet, or no place to bet
   */
  record Book(String id, String name, String feed, String note) {}

  record GameBlock(
      String id, String title, String league, long startMs, List<LineRow> lines, int moreLines) {}

  /**
   * @param main whether the market is the full game's moneyline, spread or total
   * @param rung the points of a row in a ladder, or empty
   * @param handicap whether the points are written with a sign
   * @param cells one for each of the grid's books; null where the book has no price
   */
  record LineRow(
      String id,
      String market,
      boolean main,
      String selection,
      String rung,
      boolean inPlay,
      boolean handicap,
      @Nullable Best best,
      List<@Nullable Cell> cells) {}

  record Best(String points, String price, String book) {}

  /**
   * @param flaw {@code off} if it is not offerable, {@code exp} if it has expired, {@code quiet} if
   *     its book is, or empty
   */
  record Cell(String points, String price, boolean trusted, String flaw, boolean best) {}

  /**
   * @param whyEmpty what to say if there is no item: that there is none, or that nobody knows yet
   */
  record Items<T>(List<T> items, String whyEmpty) {}

  record Play(
      String id,
      long atMs,
      String text,
      String game,
      String moment,
      String score,
      boolean trusted) {}

  /** A repair request or a reject, as its list shows it. */
  record Notice(String id, long atMs, String subject, String what, String detail, String outcome) {}

  /**
   * The same when it is opened.
   *
   * @param whyGone why there are no facts, or empty
   */
  record Details(String id, String title, List<Fact> facts, String whyGone) {}

  /**
   * @param atMs a time in place of the text, or zero
   * @param verbatim whether the text is input, and no sentence
   */
  record Fact(String name, String text, long atMs, boolean verbatim) {
    static Fact of(String name, String text) {
      return new Fact(name, text, 0, false);
    }

    static Fact time(String name, long atMs) {
      return new Fact(name, "", atMs, false);
    }
  }
}
