package io.linekeeper.local.board;

import io.linekeeper.client.prices.HeldPrice;
import io.linekeeper.client.prices.Price;
import io.linekeeper.client.prices.Standing;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A row of the grid, before its prices are judged.
 *
 * @param rung its points in a ladder; null for the row of each book's main line
 * @param prices all that compete for best, oldest first; a main row shows no alternate
 */
record GridRow(Line line, @Nullable String rung, List<HeldPrice> prices) {
  static GridRow main(Line line, List<HeldPrice> prices) {
    return new GridRow(line, null, prices);
  }

  /** One row for each of the points. */
  static List<GridRow> ladder(Line line, List<HeldPrice> prices) {
    Map<String, GridRow> rows = new LinkedHashMap<>();
    prices.stream()
        .sorted(
            Comparator.comparing(
                held -> held.price().line(), Comparator.nullsLast(Comparator.naturalOrder())))
        .forEach(
            held ->
                rows.computeIfAbsent(
                        points(held.price()), rung -> new GridRow(line, rung, new ArrayList<>()))
                    .prices
                    .add(held));
    return List.copyOf(rows.values());
  }

  static String columnOf(Price price) {
    return price.feed() + " " + price.book();
  }

  View.LineRow view(Game game, List<View.Book> books, Function<HeldPrice, Standing> standing) {
    // A book may have several rows for one line, as when new points come with a new id.
    Comparator<HeldPrice> fitness =
        Comparator.comparing(
                (HeldPrice held) -> rung == null && Boolean.TRUE.equals(held.price().main()))
            .thenComparing(held -> standing.apply(held) == Standing.ACTIONABLE)
            .thenComparingLong(held -> held.row().receivedAt());
    Map<String, HeldPrice> shown = new HashMap<>();
    for (HeldPrice held : prices) {
      if (rung != null || !PriceIndex.isAlternate(held)) {
        shown.merge(
            columnOf(held.price()),
            held,
            (old, next) -> fitness.compare(old, next) > 0 ? old : next);
      }
    }
    Predicate<HeldPrice> competes =
        held -> held.price().canBeBest() && standing.apply(held) == Standing.ACTIONABLE;
    Contest contest = new Contest(prices.stream().filter(competes).map(HeldPrice::price).toList());
    List<View.@Nullable Cell> cells = new ArrayList<>();
    for (View.Book book : books) {
      HeldPrice held = shown.get(book.id());
      cells.add(
          held == null
              ? null
              : cell(
                  held.price(),
                  standing.apply(held),
                  competes.test(held) && contest.isBest(held.price())));
    }
    Market market = rung == null ? line.market() : line.market().ladder();
    return new View.LineRow(
        line + " " + rung,
        market.name(),
        market.isMain(),
        line.selection(game),
        Objects.toString(rung, ""),
        line.inPlay(),
        line.isHandicap(),
        contest
            .winner(shown.values().stream().filter(competes).map(HeldPrice::price).toList())
            .map(price -> best(price, books))
            .orElse(null),
        cells);
  }

  private static View.Cell cell(Price price, Standing standing, boolean best) {
    String flaw =
        switch (standing) {
          case EXPIRED -> "exp";
          case STALE_BOOK -> price.offerable() ? "quiet" : "off";
          default -> price.offerable() ? "" : "off";
        };
    return new View.Cell(points(price), odds(price), standing != Standing.UNTRUSTED, flaw, best);
  }

  private static View.Best best(Price price, List<View.Book> books) {
    View.Book book =
        books.stream().filter(each -> each.id().equals(columnOf(price))).findAny().orElseThrow();
    return new View.Best(points(price), odds(price), book.name());
  }

  private static String points(Price price) {
    BigDecimal points = price.line();
    return points == null ? "" : points.toPlainString();
  }

  /** American odds, or decimal ones where the provider gives no others. */
  private static String odds(Price price) {
    BigDecimal decimal = price.decimal();
    return price.american() != null || decimal == null
        ? Objects.toString(price.american(), "")
        : "×" + decimal.stripTrailingZeros().toPlainString();
  }
}
