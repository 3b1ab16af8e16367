package io.linekeeper.connectors.providers.sportradar;

import io.linekeeper.connectors.api.Request;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.UnreadableException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The schedule pages that cover a stretch of time, and the games on them. */
final class Schedule {
  /** A league's day is the day on the US east coast, wherever the game is played. */
  private static final ZoneId LEAGUE_ZONE = ZoneId.of("America/New_York");

  private static final long WEEK_MS = Duration.ofDays(7).toMillis();
  private static final Map<String, String> SEASON_BEFORE = Map.of("PST", "REG", "REG", "PRE");

  /** A page to read. An optional one may not exist, which only means that it has no games. */
  private record Page(Request request, boolean optional) {}

  private final Api api;
  private final long fromMs;
  private final Deque<Page> pages = new ArrayDeque<>();
  private long earlierWeeks;

  /** Covers the games that begin between {@code fromMs} and {@code leadMs} after now. */
  Schedule(Api api, long fromMs, long nowMs, long leadMs) {
    this.api = api;
    this.fromMs = fromMs;
    LocalDate today = day(nowMs);
    switch (api.league().sport) {
      case FOOTBALL -> {
        add(false, "games", "current_week");
        earlierWeeks = (nowMs - fromMs) / WEEK_MS + 1;
      }
      case GOLF -> {
        for (int year = today.getYear(); year >= day(fromMs - WEEK_MS).getYear(); year--) {
          add(year != today.getYear(), Integer.toString(year), "tournaments");
        }
      }
      default -> {
        for (LocalDate day = day(nowMs + leadMs);
            !day.isBefore(day(fromMs));
            day = day.minusDays(1)) {
          add(day.isAfter(today), ("games-" + day).split("-"));
        }
      }
    }
  }

  static LocalDate day(long epochMs) {
    return LocalDate.ofInstant(Instant.ofEpochMilli(epochMs), LEAGUE_ZONE);
  }

  boolean isDone() {
    return pages.isEmpty();
  }

  Request firstPage() {
    return pages.element().request();
  }

  /** Moves past the first page, and returns whether the schedule is whole without it. */
  boolean skipPage() {
    return pages.remove().optional();
  }

  /** Moves past the first page, and returns its games. */
  List<Listing> read(Json page) {
    List<Json> lists = new ArrayList<>(page.get("weeks").elements());
    lists.add(page.get("week").isObject() ? page.get("week") : page);
    // A day without games has its date and nothing else.
    if (Stream.of("games", "tournaments", "weeks").noneMatch(name -> page.get(name).isArray())
        && !page.get("week").isObject()
        && !page.get("date").isString()) {
      throw new UnreadableException("the schedule page is not a schedule");
    }
    long season = GameFields.first(page.get("season").get("year"), page.get("year")).longOr(0);
    List<Listing> listings = new ArrayList<>();
    for (Json list : lists) {
      for (Json game : GameFields.first(list.get("games"), list.get("tournaments")).elements()) {
        listings.add(new Listing(game, season));
      }
    }
    for (Json game :
        GameFields.first(page.get("deleted_games"), page.get("week").get("deleted_games"))
            .elements()) {
      if (game.isObject()) {
        listings.add(new Listing(game.with("deleted", Json.of(true)), season));
      }
    }
    listings.removeIf(listing -> !GameRows.isGameId(listing.id()));
    pages.remove();
    if (page.get("week").isObject()
        && listings.stream().noneMatch(game -> game.startsBefore(fromMs))) {
      addWeekBefore(page, season);
    }
    return listings;
  }

  private void addWeekBefore(Json page, long season) {
    long week = page.get("week").get("sequence").longOr(0);
    String type = GameFields.first(page.get("type"), page.get("season").get("type")).textOr("");
    if (earlierWeeks-- <= 0 || season == 0 || !type.matches("[A-Z]{3}")) {
      return;
    }
    if (week > 1) {
      add(true, "games", Long.toString(season), type, Long.toString(week - 1));
    } else if (SEASON_BEFORE.containsKey(type)) {
      // How many weeks that part of the season had differs by league, so all of it is read.
      add(true, "games", Long.toString(season), SEASON_BEFORE.get(type));
    }
  }

  private void add(boolean optional, String... folders) {
    String[] segments = Arrays.copyOf(folders, folders.length + 1);
    segments[folders.length] = "schedule.json";
    pages.add(new Page(api.rest(segments), optional));
  }
}
