package io.linekeeper.client.prices;

import static io.linekeeper.client.prices.Price.OTHER;

import io.linekeeper.client.Row;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link PriceMapping} says of one price. What it leaves unsaid is {@code other} or null.
 * The key, outcome and game are worked out from it, in one way for every provider.
 */
public final class PriceBuilder {
  private static final BigDecimal HUNDRED = BigDecimal.valueOf(100);
  private static final BigDecimal MAX_AMERICAN = BigDecimal.valueOf(Integer.MAX_VALUE);
  private static final int PLACES = 6;

  private static final Set<String> TEAM_SIDES = Set.of("home", "away", "draw");
  private static final Set<String> TOTAL_SIDES = Set.of("over", "under");

  private record Shape(Set<String> sides, boolean hasSubject, boolean hasLine) {}

  /** What an outcome of each market needs. */
  private static final Map<String, Shape> MARKETS =
      Map.of(
          "moneyline", new Shape(TEAM_SIDES, false, false),
          "moneyline_3way", new Shape(TEAM_SIDES, false, false),
          "spread", new Shape(TEAM_SIDES, false, true),
          "total", new Shape(TOTAL_SIDES, false, true),
          "team_total", new Shape(TOTAL_SIDES, true, true),
          "player_total", new Shape(TOTAL_SIDES, true, true),
          "player_yes_no", new Shape(Set.of("yes", "no"), true, true));

  private static final Set<String> SIDES =
      Set.of("home", "away", "draw", "over", "under", "yes", "no");

  private final Book book;
  private String keySuffix = "";
  private boolean inPlay;
  private String market = OTHER;
  private String period = OTHER;
  private String stat = OTHER;
  private @Nullable String subject;
  private String side = OTHER;
  private @Nullable BigDecimal line;
  private @Nullable Boolean main;
  private @Nullable BigDecimal american;
  private @Nullable BigDecimal quoted;
  private @Nullable Boolean feeIncluded;
  private @Nullable BigDecimal size;
  private @Nullable String currency;
  private boolean offerable;
  private @Nullable Long expiresAt;
  private @Nullable Long changedAt;
  private Price.Names names = new Price.Names(null, null, null, null, null, null);

  /** Begins a price that is not offerable, at a book from {@link MappingInput#book}. */
  public PriceBuilder(Book book) {
    this.book = Objects.requireNonNull(book);
  }

  /** Tells the price from the others of its row: its key is the row's, {@code @}, and this. */
  public PriceBuilder part(String value) {
    keySuffix = "@" + value;
    return this;
  }

  /** Sets whether the market is an in-play one. */
  public PriceBuilder inPlay(boolean value) {
    inPlay = value;
    return this;
  }

  /** Sets the market and what it counts, in the words of {@link Price}. */
  public PriceBuilder market(String value, String statistic) {
    market = MARKETS.containsKey(value) ? value : OTHER;
    stat = Objects.requireNonNull(statistic);
    return this;
  }

  /** Sets the part of the game, in the words of {@link Price}. */
  public PriceBuilder period(String value) {
    period = Objects.requireNonNull(value);
    return this;
  }

  /** Sets {@code home}, {@code away} or a player's name. */
  public PriceBuilder subject(@Nullable String value) {
    subject = value;
    return this;
  }

  /** Sets the side, in the words of {@link Price}. */
  public PriceBuilder side(String value) {
    side = SIDES.contains(value) ? value : OTHER;
    return this;
  }

  /** Sets the points of the price's own side. */
  public PriceBuilder line(@Nullable BigDecimal value) {
    line = Values.sane(value);
    return this;
  }

  /** Sets whether it is the main line. */
  public PriceBuilder main(@Nullable Boolean value) {
    main = value;
    return this;
  }

  /** Sets American odds. Those between -100 and 100 are no price. */
  public PriceBuilder american(@Nullable BigDecimal value) {
    BigDecimal odds = Values.sane(value);
    american = odds != null && odds.abs().compareTo(HUNDRED) >= 0 ? odds : null;
    return this;
  }

  /** Sets decimal odds that are more exact than the American ones. They must be over 1. */
  public PriceBuilder decimal(@Nullable BigDecimal value) {
    BigDecimal odds = Values.sane(value);
    quoted = odds == null ? null : overOne(odds.setScale(PLACES, RoundingMode.HALF_UP));
    return this;
  }

  /** Sets such odds from a probability, which must be between 0 and 1. */
  public PriceBuilder probability(@Nullable BigDecimal value) {
    BigDecimal chance = Values.sane(value);
    return decimal(chance == null || chance.signum() == 0 ? null : divide(BigDecimal.ONE, chance));
  }

  /** Sets whether the odds are net of a fee. */
  public PriceBuilder feeIncluded(@Nullable Boolean value) {
    feeIncluded = value;
    return this;
  }

  /** Sets how much can be bet. The book's kind says whether that is a limit. */
  public PriceBuilder size(@Nullable BigDecimal value, String currencyCode) {
    BigDecimal amount = Values.sane(value);
    size = amount != null && amount.signum() >= 0 ? amount : null;
    currency = size == null ? null : currencyCode;
    return this;
  }

  /** Sets whether and until when it is open. With no odds, or in a doubted row, it never is. */
  public PriceBuilder offerable(boolean value, @Nullable Long untilMs) {
    offerable = value;
    expiresAt = untilMs;
    return this;
  }

  /** Takes those two from the row's envelope. */
  public PriceBuilder offerableAs(Row row) {
    return offerable(row.offerable(), row.expiresAt() == Long.MAX_VALUE ? null : row.expiresAt());
  }

  /** Sets when the price last changed, in epoch milliseconds. */
  public PriceBuilder changedAt(@Nullable Long value) {
    changedAt = value;
    return this;
  }

  /** Sets the text to show. */
  public PriceBuilder names(Price.Names value) {
    names = Objects.requireNonNull(value);
    return this;
  }

  String keySuffix() {
    return keySuffix;
  }

  boolean isOfferable() {
    return offerable && (american != null || quoted != null);
  }

  Price build(
      String provider,
      String feed,
      Row row,
      Fixture fixture,
      @Nullable String game,
      Interner shared) {
    BigDecimal decimal = decimalOdds();
    return new Price(
        provider,
        shared.of(book.slug()),
        book.kind().word(),
        fixture.league(),
        fixture.eventId(),
        game,
        fixture.startsAt(),
        inPlay,
        shared.of(market),
        shared.of(period),
        shared.of(stat),
        shared.orNull(subject),
        shared.of(side),
        shared.orNull(line),
        main,
        shared.orNull(outcome()),
        shared.orNull(wholeAmerican()),
        shared.orNull(decimal),
        feeIncluded,
        shared.orNull(size),
        sizeKind(),
        shared.orNull(currency),
        offerable && decimal != null && row.doubt() == null,
        expiresAt,
        changedAt,
        row.key(),
        keySuffix.isEmpty() ? row.key() : row.key() + keySuffix,
        feed,
        shared.of(
            new Price.Names(
                shared.orNull(names.away()),
                shared.orNull(names.home()),
                shared.orNull(names.player()),
                shared.orNull(names.book()),
                shared.orNull(names.market()),
                shared.orNull(names.selection()))));
  }

  private @Nullable String outcome() {
    Shape shape = MARKETS.get(market);
    // Some books write a moneyline's missing line as 0.
    if (shape == null
        || period.equals(OTHER)
        || stat.equals(OTHER)
        || !shape.sides().contains(side)
        || shape.hasSubject() != (subject != null)
        || (shape.hasLine() ? line == null : line != null && line.signum() != 0)) {
      return null;
    }
    String points = shape.hasLine() && line != null ? line.toPlainString() : "";
    return String.join("|", market, period, stat, Objects.toString(subject, ""), side, points);
  }

  private @Nullable Integer wholeAmerican() {
    return american != null && american.scale() == 0 && american.abs().compareTo(MAX_AMERICAN) <= 0
        ? american.intValue()
        : null;
  }

  private @Nullable BigDecimal decimalOdds() {
    if (quoted != null || american == null) {
      return quoted;
    }
    BigDecimal gain =
        american.signum() > 0 ? divide(american, HUNDRED) : divide(HUNDRED, american.negate());
    return overOne(gain.add(BigDecimal.ONE));
  }

  private @Nullable String sizeKind() {
    if (size == null) {
      return null;
    }
    return switch (book.kind()) {
      case SPORTSBOOK -> "limit";
      case EXCHANGE, LAY -> "available";
      default -> null;
    };
  }

  private static BigDecimal divide(BigDecimal dividend, BigDecimal divisor) {
    return dividend.divide(divisor, PLACES, RoundingMode.HALF_UP);
  }

  private static @Nullable BigDecimal overOne(BigDecimal odds) {
    return odds.compareTo(BigDecimal.ONE) > 0 ? odds : null;
  }
}
