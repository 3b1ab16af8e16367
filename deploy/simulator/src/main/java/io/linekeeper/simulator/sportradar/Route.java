package io.linekeeper.simulator.sportradar;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A path on the API's host.
 *
 * @param rest the segments after the access level
 */
record Route(League league, String accessLevel, List<String> rest) {
  private static final Set<String> ACCESS_LEVELS = Set.of("trial", "production");
  private static final Set<String> TOURS =
      Set.of("pga", "euro", "lpga", "champ", "pgad", "liv", "oly");

  /** Null if the path is under none of the leagues. */
  static @Nullable Route of(String path) {
    for (League league : League.values()) {
      if (path.startsWith(league.pathPrefix())) {
        List<String> parts = List.of(path.substring(league.pathPrefix().length()).split("/", -1));
        return new Route(league, parts.get(0), parts.subList(1, parts.size()));
      }
    }
    return null;
  }

  /** The Push feed that this path subscribes to, if it does. Such a path has no version. */
  @Nullable String channel() {
    if (!ACCESS_LEVELS.contains(accessLevel) || rest.size() < 4) {
      return null;
    }
    // Golf's path is documented both without and with a language.
    String place = String.join("/", rest.subList(1, rest.size() - 2));
    String channel = rest.get(rest.size() - 2);
    boolean subscribes =
        rest.get(0).equals("stream")
            && (league == League.GOLF
                ? TOURS.contains(place.replaceFirst("/en$", ""))
                : place.equals("en"))
            && league.channels().contains(channel)
            && rest.get(rest.size() - 1).equals("subscribe");
    return subscribes ? channel : null;
  }

  /** What follows the version and the language on a REST path; empty on any other. */
  String resource() {
    int version = league == League.GOLF ? 1 : 0;
    boolean valid =
        ACCESS_LEVELS.contains(accessLevel)
            && rest.size() > version + 2
            && (league != League.GOLF || TOURS.contains(rest.get(0)))
            && rest.subList(version, version + 2).equals(List.of(league.restVersion, "en"));
    return valid ? String.join("/", rest.subList(version + 2, rest.size())) : "";
  }
}
