package io.linekeeper.client.prices;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The shipped table of teams, and the name that it gives a game. No spelling outside it matches.
 */
final class Teams {
  private static final ZoneId EASTERN = ZoneId.of("America/New_York");

  /** By league and name. */
  private static final Map<String, String> CODES = load();

  private Teams() {}

  /** As {@code nfl:2026-09-13:chi@car}; null unless the start and two teams are known. */
  static @Nullable String game(Fixture fixture) {
    String away = CODES.get(key(fixture.league(), fixture.away()));
    String home = CODES.get(key(fixture.league(), fixture.home()));
    Long startsAt = fixture.startsAt();
    if (away == null || home == null || away.equals(home) || startsAt == null) {
      return null;
    }
    LocalDate date = LocalDate.ofInstant(Instant.ofEpochMilli(startsAt), EASTERN);
    return fixture.league() + ":" + date + ":" + away + "@" + home;
  }

  private static String key(@Nullable String league, @Nullable String name) {
    return league + ":" + String.valueOf(name).toLowerCase(Locale.ROOT).replace(".", "").strip();
  }

  private static Map<String, String> load() {
    Map<String, String> codes = new HashMap<>();
    try (InputStream in = Objects.requireNonNull(Teams.class.getResourceAsStream("teams.csv"))) {
      new String(in.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.startsWith("#"))
          .forEach(line -> add(line.split(",", -1), codes));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Map.copyOf(codes);
  }

  private static void add(String[] fields, Map<String, String> codes) {
    String code = fields[1];
    for (String place : (code + "/" + fields[2]).split("/", -1)) {
      for (String nickname : fields[3].split("/", -1)) {
        String other = codes.put(key(fields[0], place + " " + nickname), code);
        if (other != null && !other.equals(code)) {
          throw new IllegalStateException("Two teams are called " + place + " " + nickname);
        }
      }
    }
  }
}
