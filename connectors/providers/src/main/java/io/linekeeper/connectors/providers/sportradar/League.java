package io.linekeeper.connectors.providers.sportradar;

import java.util.List;
import java.util.Locale;

/** The eleven APIs: where each one lives, and which Push feeds it has. */
enum League {
  MLB(Sport.BASEBALL, "v8", "events statistics linescore probables"),
  NFL(Sport.FOOTBALL, "v7", "events statistics pulse"),
  NCAAFB(Sport.FOOTBALL, "v7", "events statistics"),
  UFL(Sport.FOOTBALL, "v7", "events statistics"),
  NBA(Sport.BASKETBALL, "v8", "events statistics clock game_clock"),
  WNBA(Sport.BASKETBALL, "v8", "events statistics clock"),
  NCAAMB(Sport.BASKETBALL, "v8", "events statistics"),
  NCAAWB(Sport.BASKETBALL, "v8", "events statistics"),
  NBDL(Sport.BASKETBALL, "v8", "events statistics clock"),
  NHL(Sport.HOCKEY, "v7", "events statistics clock"),
  GOLF(Sport.GOLF, "v3", "leaderboards scorecards");

  final Sport sport;
  final String restVersion;
  private final String channels;

  League(Sport sport, String restVersion, String channels) {
    this.sport = sport;
    this.restVersion = restVersion;
    this.channels = channels;
  }

  static League of(String word) {
    return valueOf(word.toUpperCase(Locale.ROOT));
  }

  String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The first is the default. */
  List<String> channels() {
    return List.of(channels.split(" "));
  }
}
