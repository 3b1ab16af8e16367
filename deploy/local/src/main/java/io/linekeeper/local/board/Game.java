package io.linekeeper.local.board;

import static java.util.Objects.requireNonNullElse;

import io.linekeeper.client.prices.Price;

/**
 * What is known of a game. One price may give only part of it, and what it lacks is empty or zero.
 */
record Game(String eventId, String away, String home, String league, long startMs) {
  static Game of(Price price) {
    return new Game(
        requireNonNullElse(price.eventId(), ""),
        requireNonNullElse(price.names().away(), ""),
        requireNonNullElse(price.names().home(), ""),
        requireNonNullElse(price.league(), ""),
        requireNonNullElse(price.startsAt(), 0L));
  }

  /** The same for all the prices that may be compared, from whichever feed. */
  static String idOf(Price price) {
    String game = price.game();
    return game != null ? game : price.provider() + ":" + requireNonNullElse(price.eventId(), "");
  }

  /** This game, with its blanks filled from the other. */
  Game or(Game other) {
    return new Game(
        eventId,
        away.isEmpty() ? other.away : away,
        home.isEmpty() ? other.home : home,
        league.isEmpty() ? other.league : league,
        startMs == 0 ? other.startMs : startMs);
  }

  String title() {
    if (!away.isEmpty() && !home.isEmpty()) {
      return away + " at " + home;
    }
    return Words.join(" · ", eventId.isEmpty() ? "No event" : "Event " + eventId, away, home);
  }

  /** A side's team if it has one and its name is known, and otherwise its word. */
  String nameOf(String side) {
    String team = side.equals("away") ? away : side.equals("home") ? home : "";
    return team.isEmpty() ? Words.of(side) : team;
  }
}
