package io.linekeeper.client.prices;

import io.linekeeper.client.prices.Fixture.Identity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Gives each row's fixture its game, and takes it away while the provider has two games of those
 * teams on that date.
 *
 * @param <T> a row
 */
final class GameIndex<T> {
  /** Books differ by minutes on one game's start, and no game is over in an hour. */
  private static final long SAME_GAME_MS = 3_600_000;

  /** The rows of one provider that have the same fixture. */
  static final class Listing<T> {
    private final Key key;
    private final @Nullable String named;
    private final Set<T> rows = new HashSet<>();
    private boolean certain;

    private Listing(Key key) {
      this.key = key;
      this.named = key.fixture().eventId() == null ? null : Teams.game(key.fixture());
    }

    Fixture fixture() {
      return key.fixture();
    }

    @Nullable String game() {
      return certain ? named : null;
    }
  }

  private record Key(String provider, Fixture fixture) {}

  private record Day(String provider, String game) {}

  private final Map<Key, Listing<T>> listings = new HashMap<>();
  private final Map<Day, List<Listing<T>>> days = new HashMap<>();
  private final Consumer<T> onGameChanged;

  GameIndex(Consumer<T> onGameChanged) {
    this.onGameChanged = onGameChanged;
  }

  /** Gives a row another fixture, or none. Only other rows are reported as changed. */
  @Nullable Listing<T> move(
      T row, @Nullable Listing<T> from, String provider, @Nullable Fixture to) {
    Key key = to == null ? null : new Key(provider, to);
    if (from != null && from.key.equals(key)) {
      return from;
    }
    boolean emptied = from != null && from.rows.remove(row) && from.rows.isEmpty();
    if (from != null && emptied) {
      listings.remove(from.key);
      dayOf(from).remove(from);
    }
    Listing<T> listing = key == null ? null : listings.computeIfAbsent(key, Listing::new);
    if (listing != null) {
      if (listing.rows.isEmpty()) {
        dayOf(listing).add(listing);
        judgeDayOf(listing);
      }
      listing.rows.add(row);
    }
    if (from != null && emptied) {
      judgeDayOf(from);
    }
    return listing;
  }

  private List<Listing<T>> dayOf(Listing<T> listing) {
    return listing.named == null
        ? new ArrayList<>()
        : days.computeIfAbsent(
            new Day(listing.key.provider(), listing.named), day -> new ArrayList<>());
  }

  private void judgeDayOf(Listing<T> changed) {
    List<Listing<T>> day = dayOf(changed);
    if (day.isEmpty() && changed.named != null) {
      days.remove(new Day(changed.key.provider(), changed.named));
    }
    List<Fixture> sure =
        day.stream()
            .map(Listing::fixture)
            .filter(each -> each.identity() != Identity.UNSURE_START)
            .toList();
    boolean twoGames = sure.stream().anyMatch(a -> sure.stream().anyMatch(b -> areTwoGames(a, b)));
    for (Listing<T> listing : day) {
      boolean certain =
          !twoGames && sure.stream().anyMatch(each -> haveOneId(each, listing.fixture()));
      if (certain != listing.certain) {
        listing.certain = certain;
        listing.rows.forEach(onGameChanged);
      }
    }
  }

  private static boolean areTwoGames(Fixture a, Fixture b) {
    long laterMs = Objects.requireNonNull(a.startsAt()) - Objects.requireNonNull(b.startsAt());
    return !haveOneId(a, b) && (a.identity() == Identity.ID || laterMs > SAME_GAME_MS);
  }

  private static boolean haveOneId(Fixture a, Fixture b) {
    return Objects.equals(a.eventId(), b.eventId());
  }
}
