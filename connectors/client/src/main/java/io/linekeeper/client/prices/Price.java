package io.linekeeper.client.prices;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * One book's price for one outcome, from any provider. Its feed and key identify it. What cannot be
 * mapped is {@code other} or null. Times are epoch milliseconds.
 *
 * @param provider the feed's provider
 * @param book a slug that is the same for every provider, or {@code provider:id}
 * @param bookKind a {@link Book.Kind} in lower case
 * @param league a slug, such as {@code nba}
 * @param eventId the provider's own id of the game
 * @param game the same for every provider, as {@code nfl:2026-09-13:chi@car}; null unless it is
 *     certain
 * @param startsAt when the game starts
 * @param inPlay whether the market is an in-play one
 * @param market {@code moneyline}, {@code moneyline_3way}, {@code spread}, {@code total}, {@code
 *     team_total}, {@code player_total}, {@code player_yes_no} or {@code other}
 * @param period {@code game}, {@code h1}, {@code q1}, {@code p1}, {@code i1}, {@code f5} and so on,
 *     or {@code other}
 * @param stat {@code score}, a player's statistic such as {@code rebounds}, or {@code other}
 * @param subject {@code home} or {@code away} on a team total, and the player's name on a prop
 * @param side {@code home}, {@code away}, {@code draw}, {@code over}, {@code under}, {@code yes},
 *     {@code no} or {@code other}
 * @param line the points of this side, so a spread's two sides have opposite signs
 * @param main whether the provider calls it the main line, which is no promise
 * @param outcome market, period, stat, subject, side and line, as {@code
 *     spread|game|score||away|-2.5}; null if one that is needed is not known
 * @param american American odds
 * @param decimal decimal odds to six places; never null on an offerable price
 * @param feeIncluded whether the odds are net of an exchange's fee; null if nobody says
 * @param size how much can be bet; null is not zero
 * @param sizeKind {@code limit} at a sportsbook, {@code available} at an exchange
 * @param currency the size's ISO code
 * @param offerable false for a suspended, doubted or priceless one
 * @param expiresAt when it lapses
 * @param changedAt when the provider says that it last changed
 * @param sourceKey the key of its row
 * @param key the key of its row, with {@code @points} added for an alternate
 * @param feed the feed that it came from
 * @param names the provider's words for it
 */
public record Price(
    String provider,
    String book,
    String bookKind,
    @Nullable String league,
    @Nullable String eventId,
    @Nullable String game,
    @Nullable Long startsAt,
    boolean inPlay,
    String market,
    String period,
    String stat,
    @Nullable String subject,
    String side,
    @Nullable BigDecimal line,
    @Nullable Boolean main,
    @Nullable String outcome,
    @Nullable Integer american,
    @Nullable BigDecimal decimal,
    @Nullable Boolean feeIncluded,
    @Nullable BigDecimal size,
    @Nullable String sizeKind,
    @Nullable String currency,
    boolean offerable,
    @Nullable Long expiresAt,
    @Nullable Long changedAt,
    String sourceKey,
    String key,
    String feed,
    Names names) {

  /** The market, period, stat or side that is not in the vocabulary. */
  public static final String OTHER = "other";

  /** Puts the highest decimal odds first, and equal ones in the order of their feeds and keys. */
  public static final Comparator<Price> BEST_FIRST =
      Comparator.comparing(Price::decimal, Comparator.nullsLast(Comparator.reverseOrder()))
          .thenComparing(Price::feed)
          .thenComparing(Price::key);

  private static final ObjectWriter JSON =
      JsonMapper.builder().enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN).build().writer();

  /**
   * Text to show. Providers spell it in their own ways, so join on none of it.
   *
   * @param away the away team
   * @param home the home team
   * @param player whose prop it is
   * @param book the book
   * @param market the provider's own market and period, which tell {@code other} markets apart
   * @param selection the provider's own label of the side
   */
  public record Names(
      @Nullable String away,
      @Nullable String home,
      @Nullable String player,
      @Nullable String book,
      @Nullable String market,
      @Nullable String selection) {}

  /**
   * What prices are compared within.
   *
   * @param event the {@link Price#game}, or without one {@code provider:eventId}
   * @param outcome the {@link Price#outcome}
   * @param inPlay a pregame price that lingers after the start is not on the same bet as a live one
   */
  public record Bet(String event, String outcome, boolean inPlay) {}

  /** Returns the bet that this is a price for, or null if its event or outcome is not known. */
  public @Nullable Bet bet() {
    if (outcome == null || eventId == null) {
      return null;
    }
    return new Bet(game != null ? game : provider + ":" + eventId, outcome, inPlay);
  }

  /** Returns whether it is an offerable price on a known bet, at a sportsbook or an exchange. */
  public boolean canBeBest() {
    return offerable
        && outcome != null
        && eventId != null
        && (bookKind.equals(Book.Kind.SPORTSBOOK.word())
            || bookKind.equals(Book.Kind.EXCHANGE.word()));
  }

  /** Returns one line of JSON with every field, nulls included. */
  public String toJson() {
    try {
      return JSON.writeValueAsString(this);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  Price withGame(@Nullable String newGame) {
    return new Price(
        provider,
        book,
        bookKind,
        league,
        eventId,
        newGame,
        startsAt,
        inPlay,
        market,
        period,
        stat,
        subject,
        side,
        line,
        main,
        outcome,
        american,
        decimal,
        feeIncluded,
        size,
        sizeKind,
        currency,
        offerable,
        expiresAt,
        changedAt,
        sourceKey,
        key,
        feed,
        names);
  }
}
