package io.linekeeper.simulator.unabated;

import io.linekeeper.simulator.Slate.Book;
import java.util.List;
import java.util.stream.IntStream;

/** The books under Unabated's own ids. Source 49 is its model, on which nobody can bet. */
final class Sources {
  private static final List<Book> KNOWN =
      List.of(
          new Book(1, "DraftKings"),
          new Book(2, "FanDuel"),
          new Book(4, "BetMGM"),
          new Book(49, "Unabated"),
          new Book(89, "Novig"),
          new Book(20, "Caesars"),
          new Book(6, "Circa"),
          new Book(17, "BetRivers"));
  private static final int FIRST_INVENTED_ID = 1_000;

  private Sources() {}

  static List<Book> first(int count) {
    return IntStream.range(0, count)
        .mapToObj(
            i ->
                i < KNOWN.size()
                    ? KNOWN.get(i)
                    : new Book(FIRST_INVENTED_ID + i, "Book " + (i + 1)))
        .toList();
  }
}
