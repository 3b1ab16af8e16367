package io.linekeeper.connectors.providers.sportradar;

import io.linekeeper.connectors.api.Feed;
import io.linekeeper.connectors.api.FeedSettings;
import io.linekeeper.connectors.api.Options;
import io.linekeeper.connectors.api.Provider;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a Sportradar feed's keys. */
public final class SportradarProvider implements Provider {
  static final String NAME = "sportradar";

  private static final long TRIAL_PER_MINUTE = 60;
  private static final long TRIAL_PER_MONTH = 1_000;
  private static final long PRODUCTION_PER_MINUTE = 300;

  /** Two schedules, a night's games, and the finished games that an audit reads again. */
  private static final long REQUESTS_PER_AUDIT = 40;

  private static final Pattern SEGMENT = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]*");
  private static final Pattern PATH = Pattern.compile("(/(" + SEGMENT + "|\\{channel}))+");

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Feed configure(String feedName, Options options) {
    List<String> leagues =
        Stream.of(SportradarLeague.values()).map(SportradarLeague::word).toList();
    SportradarLeague league = SportradarLeague.of(options.choice("league", leagues, null));
    String accessLevel = options.choice("access-level", List.of("production", "trial"), null);
    List<PushChannel> channels =
        options.choices("channels", league.channels(), league.channels().subList(0, 1)).stream()
            .map(PushChannel::of)
            .toList();
    FeedSettings settings =
        FeedSettings.read(feedName, options, defaults(options, accessLevel, channels));
    PushFilters filters = PushFilters.read(options, league, channels);
    SportradarEndpoints api =
        new SportradarEndpoints(
            settings.baseUrl(),
            league,
            accessLevel,
            tour(options, league),
            restVersion(options, league.restVersion),
            language(options, filters),
            subscribePath(options, channels));
    long retentionMs = options.duration("retention", Duration.ofDays(7)).toMillis();
    return new SportradarFeed(
        settings, api, channels, filters, retentionMs, options.text("audit-interval") == null);
  }

  private static FeedSettings.Defaults defaults(
      Options options, String accessLevel, List<PushChannel> channels) {
    boolean trial = accessLevel.equals("trial");
    long perMonth =
        options.count("requests-per-month", trial ? TRIAL_PER_MONTH : FeedSettings.UNLIMITED);
    // Audits may spend half of a monthly budget.
    long perRound = REQUESTS_PER_AUDIT * channels.stream().filter(PushChannel::hasRest).count();
    long auditHours = 1 + Duration.ofDays(30).toHours() * 2 * perRound / perMonth;
    return new FeedSettings.Defaults(
        true,
        "https://api.sportradar.com",
        Duration.ofSeconds(20),
        trial ? Duration.ZERO : Duration.ofHours(auditHours),
        trial ? TRIAL_PER_MINUTE : PRODUCTION_PER_MINUTE,
        perMonth);
  }

  private static String tour(Options options, SportradarLeague league) {
    if (league != SportradarLeague.GOLF && options.text("tour") != null) {
      throw options.refuse("tour", "Only golf has tours. Remove it.");
    }
    List<String> tours = List.of("pga", "euro", "lpga", "champ", "pgad", "liv", "oly");
    return options.choice("tour", tours, "pga");
  }

  private static String language(Options options, PushFilters filters) {
    List<String> locales = filters.byName().getOrDefault("locale", List.of("en"));
    if (locales.size() != 1 || !SEGMENT.matcher(locales.get(0)).matches()) {
      throw options.refuse(
          "filters", "A topic holds one language. Give locale one code, such as en.");
    }
    return locales.get(0);
  }

  private static String restVersion(Options options, String usual) {
    String version = Objects.requireNonNullElse(options.text("rest-version"), usual);
    if (!SEGMENT.matcher(version).matches()) {
      throw options.refuse("rest-version", "It must be one part of a path, such as " + usual + ".");
    }
    return version;
  }

  private static @Nullable String subscribePath(Options options, List<PushChannel> channels) {
    String path = options.text("subscribe-path");
    if (path != null
        && (!PATH.matcher(path).matches()
            || (channels.size() > 1 && !path.contains("{channel}")))) {
      throw options.refuse(
          "subscribe-path",
          "It must be a path with {channel} for the feed's name, such as"
              + " /golf/trial/stream/pga/en/{channel}/subscribe.");
    }
    return path;
  }
}
