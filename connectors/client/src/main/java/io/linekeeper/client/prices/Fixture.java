package io.linekeeper.client.prices;

import org.jspecify.annotations.Nullable;

/**
 * What a row says of its game, from which {@link Price#game} is worked out. Null is not known.
 *
 * @param league a slug; games are matched in {@code nfl}, {@code nba}, {@code mlb}, {@code nhl} and
 *     {@code wnba}
 * @param eventId the provider's id of the game
 * @param startsAt in epoch milliseconds
 * @param away a team's name, such as {@code Chicago Bears}
 * @param home a team's name
 * @param identity how to tell it from another game of the same teams on the same date
 */
public record Fixture(
    @Nullable String league,
    @Nullable String eventId,
    @Nullable Long startsAt,
    @Nullable String away,
    @Nullable String home,
    Identity identity) {

  static final Fixture NONE = new Fixture(null, null, null, null, null, Identity.ID);

  /** What tells a provider's games apart. */
  public enum Identity {
    /** Two ids are two games. */
    ID,
    /** One game can have two ids, so they are two games only if they start over an hour apart. */
    ID_AND_START,
    /**
     * The time may not be the game's start. The row shows no second game, and is matched only if a
     * row of another identity has the same id, teams and date.
     */
    UNSURE_START
  }
}
