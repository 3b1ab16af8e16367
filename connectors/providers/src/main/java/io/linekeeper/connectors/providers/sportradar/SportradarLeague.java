package io.linekeeper.connectors.providers.sportradar;

import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** The eleven APIs: where each one lives, and which Push feeds it has. */
enum SportradarLeague {
  MLB(SportradarSport.BASEBALL, "v8", "events statistics linescore probables"),
  NFL(SportradarSport.FOOTBALL, "v7", "events statistics pulse"),
  NCAAFB(SportradarSport.FOOTBALL, "v7", "events statistics"),
  UFL(SportradarSport.FOOTBALL, "v7", "events statistics"),
  NBA(SportradarSport.BASKETBALL, "v8", "events statistics clock game_clock"),
  WNBA(SportradarSport.BASKETBALL, "v8", "events statistics clock"),
  NCAAMB(SportradarSport.BASKETBALL, "v8", "events statistics"),
  NCAAWB(SportradarSport.BASKETBALL, "v8", "events statistics"),
  NBDL(SportradarSport.BASKETBALL, "v8", "events statistics clock"),
  NHL(SportradarSport.HOCKEY, "v7", "events statistics clock"),
  GOLF(SportradarSport.GOLF, "v3", "leaderboards scorecards");

  static final long SHORTEST_CLOSED_CACHE_MS = Duration.ofMinutes(2).toMillis();

  final SportradarSport sport;
  final String restVersion;
  private final String channels;

  SportradarLeague(SportradarSport sport, String restVersion, String channels) {
    this.sport = sport;
    this.restVersion = restVersion;
    this.channels = channels;
  }

  static SportradarLeague of(String word) {
    return valueOf(word.toUpperCase(Locale.ROOT));
  }

  String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** How long the provider's documents say that a closed game's pages are cached. */
  long closedCacheMs() {
    return switch (this) {
      case NHL, MLB, NBDL, GOLF -> Duration.ofMinutes(10).toMillis();
      default -> SHORTEST_CLOSED_CACHE_MS;
    };
  }

  /** The first is the default. */
  List<String> channels() {
    return List.of(channels.split(" "));
  }
}
