package io.linekeeper.connectors.providers.unabated;

import io.linekeeper.connectors.api.Feed;
import io.linekeeper.connectors.api.FeedSettings;
import io.linekeeper.connectors.api.Options;
import io.linekeeper.connectors.api.Provider;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/** Reads an Unabated feed's keys. */
public final class UnabatedProvider implements Provider {
  static final String NAME = "unabated";

  /**
   * The provider publishes no limit for streaming tiers, but asks for one call a second at most.
   */
  private static final FeedSettings.Defaults DEFAULTS =
      new FeedSettings.Defaults(
          true,
          "https://data.unabated.com",
          Duration.ofSeconds(60),
          Duration.ofMinutes(10),
          60,
          FeedSettings.UNLIMITED);

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Feed configure(String feedName, Options options) {
    FeedSettings settings = FeedSettings.read(feedName, options, DEFAULTS);
    return new UnabatedFeed(
        settings,
        options.choices("channels", UnabatedChannel.WORDS, List.of(UnabatedChannel.LINES.word)),
        leagues(options),
        marketTypes(options),
        UnabatedFilters.read(options, settings),
        options.flag("server-snapshot", false),
        options
            .choice("deep-links", List.of("optional", "required"), "optional")
            .equals("required"),
        options.text("audit-interval") == null);
  }

  private static List<String> leagues(Options options) {
    List<String> leagues =
        options.list("leagues").stream().map(IdCatalog::word).distinct().sorted().toList();
    if (leagues.isEmpty()) {
      throw options.refuse("leagues", "It is missing. Name the leagues, as in [nfl, nba].");
    }
    for (String league : leagues) {
      if (league.chars().noneMatch(Character::isLetter) || league.contains(",")) {
        throw options.refuse(
            "leagues", "'" + league + "' is not a league's name. Write names, as in [nfl, nba].");
      }
    }
    return leagues;
  }

  private static List<MarketType> marketTypes(Options options) {
    if (options.list("market-types").stream().anyMatch("futures"::equalsIgnoreCase)) {
      throw options.refuse(
          "market-types", "Unabated does not stream futures. Use straight, props or both.");
    }
    List<String> all = Arrays.stream(MarketType.values()).map(type -> type.word).toList();
    List<String> chosen = options.choices("market-types", all, List.of(MarketType.STRAIGHT.word));
    return Arrays.stream(MarketType.values()).filter(type -> chosen.contains(type.word)).toList();
  }
}
