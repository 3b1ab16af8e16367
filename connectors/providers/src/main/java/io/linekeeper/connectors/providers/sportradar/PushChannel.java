package io.linekeeper.connectors.providers.sportradar;

import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** One of Sportradar's Push feeds, with the REST page that repairs it, if it has one. */
enum PushChannel {
  EVENTS("pbp.json"),
  STATISTICS("summary.json"),
  LINESCORE("boxscore.json"),
  PROBABLES("summary.json"),
  LEADERBOARDS("leaderboard.json"),
  SCORECARDS("leaderboard.json"),
  PULSE(""),
  CLOCK(""),
  GAME_CLOCK("");

  private final String restFile;

  PushChannel(String restFile) {
    this.restFile = restFile;
  }

  static PushChannel of(String word) {
    return valueOf(word.toUpperCase(Locale.ROOT));
  }

  String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  boolean hasRest() {
    return !restFile.isEmpty();
  }

  /** The last path segment of a game's first REST page. */
  String restFile(SportradarSport sport) {
    return this == STATISTICS && sport == SportradarSport.FOOTBALL ? "statistics.json" : restFile;
  }

  /** How long before its scheduled start a game can have rows. */
  long leadMs(SportradarSport sport) {
    if (this == PROBABLES) {
      return Duration.ofDays(2).toMillis();
    }
    // Starting lineups are plays.
    return this == EVENTS && sport == SportradarSport.BASEBALL ? Duration.ofHours(6).toMillis() : 0;
  }

  /** The filter parameters that this feed takes. */
  List<String> filterNames(SportradarSport sport) {
    String game = "locale match status";
    String play = game + " team event_type event_category";
    String totals = game + " team stats_type";
    String tournament = "locale tournament tournament_type scoring_system";
    String names =
        switch (this) {
          case EVENTS ->
              switch (sport) {
                case BASEBALL -> play + " inning inning_half";
                case BASKETBALL -> play + " players";
                case HOCKEY -> play + " strength zone";
                case FOOTBALL, GOLF -> play;
              };
          case STATISTICS ->
              switch (sport) {
                case BASEBALL -> totals + " player stats_category";
                case HOCKEY -> totals + " player strength";
                case BASKETBALL -> totals + " players";
                case FOOTBALL, GOLF -> totals + " player players";
              };
          case PULSE -> play;
          case CLOCK, GAME_CLOCK, LINESCORE -> game;
          case PROBABLES -> "";
          case LEADERBOARDS -> tournament;
          case SCORECARDS -> tournament + " round player";
        };
    return names.isEmpty() ? List.of() : List.of(names.split(" "));
  }
}
