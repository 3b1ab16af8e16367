package io.linekeeper.local.board;

import io.linekeeper.client.prices.Book;
import io.linekeeper.client.prices.HeldPrice;
import io.linekeeper.client.prices.Price;
import io.linekeeper.client.prices.Standing;
import io.linekeeper.local.board.PriceIndex.Listing;
import io.linekeeper.local.board.PriceIndex.Offers;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Cuts the page that a query asks for out of some topics' prices. Its size does not follow theirs.
 */
final class GridPage {
  static final int GAMES_PER_PAGE = 10;

  /** Shared by the page's games, so a search for one game shows more of it. */
  static final int ROWS_PER_PAGE = 240;

  private static final Comparator<Match> BY_START =
      Comparator.comparingLong(
              (Match m) -> m.game.startMs() == 0 ? Long.MAX_VALUE : m.game.startMs())
          .thenComparing(Match::id);

  /**
   * A game, as all the topics have it.
   *
   * @param search what the game's own names lack, so that its lines must have it
   */
  private record Match(String id, Game game, List<Listing> listings, Search search) {
    Stream<Offers> lines() {
      return listings.stream().flatMap(listing -> listing.lines.values().stream());
    }
  }

  private final List<PriceIndex> indexes;
  private final Query query;
  private final Function<HeldPrice, Standing> standing;
  private final Predicate<HeldPrice> quiet;
  private final List<Match> matches;
  private final List<Match> visible;

  GridPage(
      List<PriceIndex> indexes,
      Query query,
      Function<HeldPrice, Standing> standing,
      Predicate<HeldPrice> quiet) {
    this.indexes = indexes;
    this.query = query;
    this.standing = standing;
    this.quiet = quiet;
    Map<String, List<Listing>> games = new HashMap<>();
    for (PriceIndex index : indexes) {
      index
          .listings()
          .forEach(one -> games.computeIfAbsent(one.id, id -> new ArrayList<>()).add(one));
    }
    matches =
        games.values().stream().map(this::match).filter(this::hasRows).sorted(BY_START).toList();
    visible = matches.stream().skip((page() - 1L) * GAMES_PER_PAGE).limit(GAMES_PER_PAGE).toList();
  }

  View.Page view() {
    List<View.Book> books = books();
    return new View.Page(
        indexes.stream()
            .flatMap(index -> index.markets().stream())
            .sorted(Market.ORDER)
            .map(Market::name)
            .distinct()
            .toList(),
        indexes.stream().mapToInt(PriceIndex::size).sum(),
        matches.size(),
        page(),
        pages(),
        books,
        visible.stream().map(match -> block(match, books)).toList());
  }

  private int pages() {
    return Math.max(1, (matches.size() + GAMES_PER_PAGE - 1) / GAMES_PER_PAGE);
  }

  private int page() {
    return Math.max(1, Math.min(query.page(), pages()));
  }

  private Match match(List<Listing> listings) {
    Game game = listings.get(0).game;
    Search search = query.search();
    for (Listing listing : listings) {
      game = game.or(listing.game);
      search = search.beyond(listing.plainTitle, listing.plainLeague);
    }
    return new Match(listings.get(0).id, game, listings, search);
  }

  private boolean hasRows(Match match) {
    for (Listing listing : match.listings) {
      for (Offers offers : listing.lines.values()) {
        if (fits(match, offers)
            && (showsMain(offers.line, offers.prices.values())
                || showsLadder(offers.line, offers.prices.values()))) {
          return true;
        }
      }
    }
    return false;
  }

  /** A ladder's name starts with its market's. */
  private boolean fits(Match match, Offers offers) {
    return (query.market().isEmpty() || query.market().startsWith(offers.line.market().name()))
        && match.search.isIn(offers.plainText);
  }

  private boolean showsMain(Line line, Collection<HeldPrice> prices) {
    return asksFor(line.market()) && !prices.stream().allMatch(PriceIndex::isAlternate);
  }

  private boolean showsLadder(Line line, Collection<HeldPrice> prices) {
    return asksFor(line.market().ladder()) && prices.stream().anyMatch(PriceIndex::isAlternate);
  }

  private boolean asksFor(Market market) {
    return query.market().isEmpty() || query.market().equals(market.name());
  }

  /** Taken from all of the games' markets, so that columns stay put while single prices leave. */
  private List<View.Book> books() {
    Map<String, HeldPrice> samples = new HashMap<>();
    Map<String, String> names = new HashMap<>();
    for (Match match : visible) {
      for (Listing listing : match.listings) {
        for (PriceIndex.Column column : listing.books.values()) {
          Price price = column.sample.price();
          samples.put(GridRow.columnOf(price), column.sample);
          String name = price.names().book();
          if (name != null) {
            names.putIfAbsent(price.book(), name);
          }
        }
      }
    }
    Function<HeldPrice, String> name =
        held -> names.getOrDefault(held.price().book(), unnamed(held.price()));
    return samples.values().stream()
        .sorted(
            Comparator.comparing((HeldPrice held) -> !kindOf(held.price()).isEmpty())
                .thenComparing(name, String.CASE_INSENSITIVE_ORDER)
                .thenComparing(held -> GridRow.columnOf(held.price())))
        .map(held -> book(held, name.apply(held)))
        .toList();
  }

  private static String unnamed(Price price) {
    return Words.of(price.book().replace(price.provider() + ":", "Book "));
  }

  /** Empty for a book whose prices can be best. */
  private static String kindOf(Price price) {
    return switch (Book.Kind.valueOf(price.bookKind().toUpperCase(Locale.ROOT))) {
      case SPORTSBOOK, EXCHANGE -> "";
      case UNKNOWN -> "unlisted";
      default -> price.bookKind();
    };
  }

  private View.Book book(HeldPrice held, String name) {
    Price price = held.price();
    return new View.Book(
        GridRow.columnOf(price),
        name,
        indexes.size() > 1 ? price.feed() : "",
        Words.join(" · ", quiet.test(held) ? "quiet" : "", kindOf(price)));
  }

  /** Minor markets are shown when asked for, or where a game has no others. */
  private View.GameBlock block(Match match, List<View.Book> books) {
    List<GridRow> rows = List.of();
    if (query.market().isEmpty() && match.search.isEmpty()) {
      rows = rows(match.lines().filter(offers -> offers.line.market().isMain()), false);
    }
    if (rows.isEmpty()) {
      rows = rows(match.lines().filter(offers -> fits(match, offers)), true);
    }
    int most = ROWS_PER_PAGE / visible.size();
    Game game = match.game;
    return new View.GameBlock(
        match.id,
        game.title(),
        game.league().toUpperCase(Locale.ROOT),
        game.startMs(),
        rows.stream().limit(most).map(row -> row.view(game, books, standing)).toList(),
        Math.max(0, rows.size() - most));
  }

  private List<GridRow> rows(Stream<Offers> fitting, boolean ladders) {
    Map<Line, List<HeldPrice>> lines = new TreeMap<>(Line.ORDER);
    fitting.forEach(
        offers ->
            lines
                .computeIfAbsent(offers.line, line -> new ArrayList<>())
                .addAll(offers.prices.values()));
    List<GridRow> rows = new ArrayList<>();
    lines.forEach(
        (line, prices) -> {
          if (showsMain(line, prices)) {
            rows.add(GridRow.main(line, prices));
          } else if (ladders && showsLadder(line, prices)) {
            rows.addAll(GridRow.ladder(line, prices));
          }
        });
    return rows;
  }
}
