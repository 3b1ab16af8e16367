package io.linekeeper.connectors.providers.sportradar;

import io.linekeeper.connectors.api.GapReason;
import io.linekeeper.connectors.api.RepairRequest;
import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.Request;
import io.linekeeper.connectors.api.Scan;
import io.linekeeper.connectors.api.SessionContext;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.UnreadableException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the schedule, to find the games that the topic lacks or should no longer have. */
final class ScheduleScan implements Scan {
  /** A league's day is the day on the US east coast, wherever the game is played. */
  private static final ZoneId LEAGUE_ZONE = ZoneId.of("America/New_York");

  private static final long WEEK_MS = Duration.ofDays(7).toMillis();
  private static final Map<String, String> SEASON_BEFORE = Map.of("PST", "REG", "REG", "PRE");

  /** A tournament's dates are local, and a day begins up to this long before it does in UTC. */
  private static final long EARLIEST_ZONE_MS = Duration.ofHours(14).toMillis();

  /** A golf season that was put off can end this far into the next year. */
  private static final long SEASON_OVERRUN_MS = Duration.ofDays(60).toMillis();

  /**
   * A page to read. An optional one may not exist, which only means that it has no games.
   *
   * @param season the golf season in its path; otherwise zero
   */
  record Page(String folder, boolean optional, long season) {
    Page(String folder, boolean optional) {
      this(folder, optional, 0);
    }

    Request request(SportradarEndpoints api, String apiKey) {
      return SportradarEndpoints.withKey(api.rest(folder + "/schedule.json"), apiKey);
    }
  }

  private final PushConnection connection;
  private final GameRegistry registry;
  private final Deque<Page> pages;
  private final long sinceMs;
  private final long nowMs;

  /** With no gap open, a game that is new to us gets one of its own. */
  private final boolean afterGap;

  private final List<GameListing> listings = new ArrayList<>();
  private long earlierWeeks;
  private volatile long lagMs;

  /** Why some games may be unknown. The other pages and entries are read all the same. */
  private @Nullable String failure;

  ScheduleScan(
      PushConnection connection, GameRegistry registry, RepairRequest request, long nowMs) {
    this.connection = connection;
    this.registry = registry;
    this.nowMs = nowMs;
    this.lagMs = connection.feed().lagMs();
    this.afterGap = !request.reasons().isEmpty();
    this.sinceMs = registry.doubtfulSinceMs(request.intactAt());
    this.pages = pages(connection.sport(), sinceMs, nowMs, leadMs());
    this.earlierWeeks =
        connection.sport() == SportradarSport.FOOTBALL ? (nowMs - sinceMs) / WEEK_MS + 1 : 0;
  }

  /** The pages of the games that begin between {@code fromMs} and {@code leadMs} after now. */
  static Deque<Page> pages(SportradarSport sport, long fromMs, long nowMs, long leadMs) {
    Deque<Page> pages = new ArrayDeque<>();
    LocalDate today = day(nowMs);
    if (sport == SportradarSport.FOOTBALL) {
      pages.add(new Page("games/current_week", false));
    } else if (sport == SportradarSport.GOLF) {
      // A season is named for the year in which it ends, and can begin in the year before.
      int thisYear = today.getYear();
      pages.add(new Page(thisYear + "/tournaments", false, thisYear));
      for (int year = thisYear + 1; year >= day(fromMs - SEASON_OVERRUN_MS).getYear(); year--) {
        if (year != thisYear) {
          pages.add(new Page(year + "/tournaments", true, year));
        }
      }
    } else {
      LocalDate first = day(fromMs);
      for (LocalDate day = day(nowMs + leadMs); !day.isBefore(first); day = day.minusDays(1)) {
        pages.add(new Page("games/" + day.toString().replace('-', '/'), day.isAfter(today)));
      }
    }
    return pages;
  }

  /** A day without games has only its date, and a golf season without tournaments its tour. */
  static boolean isSchedule(Json page) {
    return Stream.of("games", "tournaments", "weeks").anyMatch(name -> page.get(name).isArray())
        || page.get("week").isObject()
        || page.get("tour").isObject()
        || page.get("date")
            .or(page.get("league").get("date"))
            .textOr("")
            .matches("\\d{4}-\\d\\d-\\d\\d.*");
  }

  static LocalDate day(long epochMs) {
    return LocalDate.ofInstant(Instant.ofEpochMilli(epochMs), LEAGUE_ZONE);
  }

  @Override
  public long lagMs() {
    return lagMs;
  }

  @Override
  public @Nullable Request next(SessionContext context) {
    if (pages.isEmpty() && failure != null) {
      throw new UnreadableException(failure);
    }
    return pages.isEmpty()
        ? null
        : pages.element().request(connection.feed().api(), context.apiKey());
  }

  @Override
  public void read(Reply reply, Output out) throws IOException {
    Page page = pages.remove();
    // A game that was added since the page was cached is not on it.
    long cachedMs = Math.max(CacheHeaders.lifetimeMs(reply), CacheHeaders.ageMs(reply));
    lagMs = Math.max(lagMs, connection.feed().lagMs(cachedMs));
    boolean absent = reply.status() == 404 || (reply.status() == 400 && page.optional());
    try {
      if (!absent) {
        listings.addAll(readPage(SportradarError.pageOf(reply, out, nowMs), page.season()));
      } else if (!page.optional()) {
        throw new IOException(
            "the schedule was not found (HTTP 404); check rest-version and base-url");
      } else {
        SportradarError.requireOwn(reply);
      }
    } catch (IOException | UnreadableException e) {
      // In an outage every page fails, and each would cost a request.
      if (connection.feed().hasMonthlyQuota() || !SportradarError.concernsOnePage(reply.status())) {
        throw e;
      }
      failure = e.getMessage();
    }
  }

  /** The games of the pages that were read are worth having, even if another page has failed. */
  @Override
  public void ended(boolean complete, SessionContext context) {
    listings.removeIf(
        listing ->
            !listing.isWithdrawn() && registry.find(listing.id()) == null && !mayHaveRows(listing));
    for (TrackedGame game : registry.scheduled(listings, complete)) {
      // Games begin late, and one that has not begun lacks nothing unless its rows come early.
      boolean empty =
          leadMs() == 0
              && listings.stream().anyMatch(one -> one.id().equals(game.id) && one.isAwaited());
      if (!afterGap && !empty) {
        String detail = "The schedule has game " + game.id + ", of which no message has come.";
        context.table(connection.name()).gap(game.id, GapReason.LATE_GAME, detail);
      }
    }
  }

  private boolean mayHaveRows(GameListing listing) {
    PushFilters filters = connection.filters();
    if (!filters.allowsGame(listing.id()) || !filters.allowsGame(listing.game())) {
      return false;
    }
    // Tournaments are listed for the whole year, and an old one may never have been closed.
    boolean recent = listing.endMs(nowMs) >= sinceMs;
    return switch (listing.phase()) {
      case UPCOMING -> recent && listing.startsBefore(nowMs + leadMs());
      case UNDER_WAY ->
          listing.hasStatus()
              ? recent || connection.sport() != SportradarSport.GOLF
              : recent && listing.startMs() < nowMs + EARLIEST_ZONE_MS + leadMs();
      case COMPLETE, CLOSED -> recent;
      case OFF -> false;
    };
  }

  private long leadMs() {
    return connection.channel().leadMs(connection.sport());
  }

  private List<GameListing> readPage(Json page, long pathsSeason) {
    List<Json> lists = new ArrayList<>(page.get("weeks").elements());
    lists.add(page.get("week").isObject() ? page.get("week") : page);
    lists.add(page.get("league"));
    if (!isSchedule(page)) {
      throw new UnreadableException("the schedule page is not a schedule");
    }
    long season = page.get("season").get("year").or(page.get("year")).longOr(pathsSeason);
    List<GameListing> found = new ArrayList<>();
    for (Json list : lists) {
      for (Json game : list.get("games").or(list.get("tournaments")).elements()) {
        found.add(new GameListing(game, season));
      }
    }
    Json deleted = page.get("deleted_games").or(page.get("week").get("deleted_games"));
    for (Json game : deleted.elements()) {
      if (game.isObject()) {
        found.add(new GameListing(game.with("deleted", Json.of(true)), season));
      }
    }
    if (found.stream()
        .anyMatch(
            one -> !GameRowFactory.isGameId(one.id()) && !one.isWithdrawn() && mayHaveRows(one))) {
      failure = "the schedule has a game with no usable id";
    }
    found.removeIf(listing -> !GameRowFactory.isGameId(listing.id()));
    if (page.get("week").isObject()
        && found.stream().noneMatch(game -> game.startsBefore(sinceMs))) {
      addWeekBefore(page, season);
    }
    return found;
  }

  private void addWeekBefore(Json page, long season) {
    long week = page.get("week").get("sequence").longOr(0);
    String type = page.get("type").or(page.get("season").get("type")).textOr("");
    if (earlierWeeks-- <= 0 || season == 0 || !type.matches("[A-Z]{3}")) {
      return;
    }
    if (week > 1) {
      pages.add(new Page("games/" + season + "/" + type + "/" + (week - 1), true));
    } else if (SEASON_BEFORE.containsKey(type)) {
      // How many weeks that part of the season had differs by league, so all of it is read.
      pages.add(new Page("games/" + season + "/" + SEASON_BEFORE.get(type), true));
    }
  }
}
