package io.linekeeper.simulator.sportradar;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.linekeeper.simulator.Fault;
import io.linekeeper.simulator.Frame;
import io.linekeeper.simulator.Json;
import io.linekeeper.simulator.Peer;
import io.linekeeper.simulator.Request;
import io.linekeeper.simulator.Response;
import io.linekeeper.simulator.SimulatedProvider;
import io.linekeeper.simulator.SimulatorOptions;
import io.linekeeper.simulator.Stream;
import io.linekeeper.simulator.TransportFault;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Sportradar's two hosts, for any API key: the paths, the redirect and the refusals. */
public abstract sealed class SportradarApi extends SimulatedProvider
    permits Sportradar, SportradarCapture {
  private static final List<String> CHANNELS =
      Arrays.stream(League.values()).flatMap(l -> l.channels().stream()).distinct().toList();
  private static final long HEARTBEAT_MS = 5_000;
  private static final Pattern SECOND_HOP = Pattern.compile("/stream/[a-z]+/[a-z]+");
  private static final Pattern DAY =
      Pattern.compile("games/(\\d{4}/\\d\\d/\\d\\d)/schedule\\.json");
  private static final Pattern CHANGES =
      Pattern.compile("league/(\\d{4}/\\d\\d/\\d\\d)/changes\\.json");
  private static final Pattern WEEK =
      Pattern.compile("games/(?:current_week|\\d{4}/(?:PRE|REG|PST)/\\d+)/schedule\\.json");
  private static final Pattern SEASON = Pattern.compile("(\\d{4})/tournaments/schedule\\.json");
  private static final Pattern CONTEST =
      Pattern.compile("(?:games|(\\d{4})/tournaments)/([^/]+)/(.+)\\.json");

  final PushSessions sessions = new PushSessions(random);
  private final PageCache cache;
  private int leakedKeys;

  SportradarApi(SimulatorOptions options, long nowMs) {
    super("sportradar", CHANNELS, options, nowMs);
    cache = new PageCache(options.restLagMs());
  }

  /** Caches a closed game's pages for minutes, as the real service does. */
  public final void cacheClosedGames() {
    cache.keepClosedGames();
  }

  /** How many requests carried an API key to the redirect's origin, which must never get one. */
  public final int leakedKeys() {
    return leakedKeys;
  }

  @Override
  public final boolean serves(Request request) {
    return SECOND_HOP.matcher(request.path()).matches() || Route.of(request.path()) != null;
  }

  @Override
  protected void advanceOwn(long nowMs) {
    sessions.advance(nowMs, options.heartbeatMsOr(HEARTBEAT_MS));
  }

  /** Called before any request for the league is answered. */
  abstract void prepare(League league, long nowMs);

  /** The schedule's entries: those of one of the league's days, or all. */
  abstract List<ObjectNode> schedule(League league, @Nullable LocalDate day, long nowMs);

  /** The {@code id} and {@code last_modified} of each game that changed on the league's day. */
  abstract List<ObjectNode> changedResults(League league, LocalDate day, long nowMs);

  /** A game's or tournament's resource, such as {@code pbp}; null if there is no such thing. */
  abstract @Nullable JsonNode resource(League league, String id, String name, long nowMs);

  @Override
  protected final void serve(Request request, Peer peer, long nowMs) {
    Route route = Route.of(request.path());
    if (route == null) {
      connect(request, peer, nowMs);
    } else if (armed.fires(SportradarFault.PROXY_REFUSAL)) {
      peer.respond(Response.of(403, "text/html", "<html><title>One moment</title></html>"));
    } else if (!hasKey(request) || armed.isArmed(SportradarFault.NOT_AUTHORIZED)) {
      peer.respond(Response.of(403, "text/html", "<h1>Not Authorized</h1>"));
    } else if (armed.isArmed(SportradarFault.QUOTA_EXCEEDED)) {
      peer.respond(error(429, "Quota Exceeded"));
    } else if (armed.fires(SportradarFault.OVER_QPS)) {
      peer.respond(Response.of(403, "text/html", "<h1>Developer Over Qps</h1>"));
    } else {
      prepare(route.league(), nowMs);
      String channel = route.channel();
      if (channel == null) {
        reply(request, peer, page(route, request.path(), nowMs), nowMs);
      } else if (armed.fires(TransportFault.RATE_LIMITED)) {
        peer.respond(failure(429, nowMs));
      } else {
        peer.respond(redirect(request, route, channel, nowMs));
      }
    }
  }

  @Override
  protected List<Fault> ownFaults() {
    return List.of(
        SportradarFault.SESSION_FORGOTTEN,
        SportradarFault.STALE_TOKEN,
        SportradarFault.OVER_QPS,
        SportradarFault.PROXY_REFUSAL,
        SportradarFault.QUOTA_EXCEEDED,
        SportradarFault.NOT_AUTHORIZED);
  }

  @Override
  protected void injectOwn(Fault fault, long nowMs) {
    if (fault != SportradarFault.OVER_QPS && fault != SportradarFault.QUOTA_EXCEEDED) {
      inject(TransportFault.DROPPED_CONNECTION, nowMs);
    }
    if (fault == SportradarFault.SESSION_FORGOTTEN) {
      sessions.forgetAll();
    } else if (fault.kind() == Fault.Kind.HALTING) {
      armed.armUntilCalm(fault);
    } else {
      armed.arm(fault, 1);
    }
  }

  @Override
  protected final Frame spell(Frame frame) {
    if (frame.subject() == null) {
      return frame;
    }
    Frame spelled =
        armed.isArmed(TransportFault.RENAMED_UPDATES)
            ? frame.replacing("\"payload\":", "\"body\":")
            : frame;
    // The metadata names the other feeds' keys too.
    boolean hasOwnId = List.of("events", "pulse").contains(frame.subject().channel());
    return hasOwnId && armed.isArmed(TransportFault.RENAMED_IDS)
        ? spelled.replacing("\"id\":", "\"uid\":")
        : spelled;
  }

  @Override
  protected final Response failure(int status, long nowMs) {
    return error(status, status == 429 ? "Throttled" : "Service Error");
  }

  private Response redirect(Request request, Route route, String channel, long nowMs) {
    Map<String, String> filters = new HashMap<>(request.query());
    filters.remove("api_key");
    String resumeId = filters.remove("resumeSessionId");
    PushSession session =
        sessions.subscribe(new PushSession.Terms(route, channel, filters), resumeId, nowMs);
    String location =
        request.otherOrigin()
            + ("/stream/" + route.league().slug() + "/" + route.accessLevel())
            + ("?sessionId=" + session.id + "&token=" + sessions.issueToken(session, nowMs));
    return new Response(302, Map.of("Location", location), "");
  }

  private void connect(Request request, Peer peer, long nowMs) {
    if (hasKey(request)) {
      leakedKeys++;
    }
    PushSession session =
        sessions.redeem(request.parameter("sessionId"), request.parameter("token"), nowMs);
    if (session == null || armed.fires(SportradarFault.STALE_TOKEN)) {
      peer.respond(error(401, "Invalid token"));
    } else {
      int repeats = 1 + random.nextInt(PushSession.MAX_REPEATS);
      session.connect(open(peer, Stream.Framing.JSON_LINES), repeats, nowMs);
    }
  }

  private Response page(Route route, String path, long nowMs) {
    JsonNode body = read(route.league(), route.resource(), nowMs);
    return body == null ? error(404, "Not Found") : cache.serve(route.league(), path, body, nowMs);
  }

  private @Nullable JsonNode read(League league, String resource, long nowMs) {
    Matcher day = DAY.matcher(resource);
    Matcher contest = CONTEST.matcher(resource);
    Matcher changes = CHANGES.matcher(resource);
    if (league.sport != Sport.GOLF && changes.matches()) {
      return changeLog(league, changes.group(1), nowMs);
    }
    Matcher season = SEASON.matcher(resource);
    if (league.sport == Sport.GOLF && season.matches()) {
      return GolfSeasons.schedule(Integer.parseInt(season.group(1)), schedule(league, null, nowMs));
    }
    if (league.sport == Sport.FOOTBALL && WEEK.matcher(resource).matches()) {
      // A football season keeps its year through the winter.
      int year = Instant.ofEpochMilli(nowMs).atZone(ZoneOffset.UTC).minusMonths(2).getYear();
      ObjectNode week = Json.object().put("sequence", 1).put("title", "1");
      return Json.object()
          .put("year", year)
          .put("type", "REG")
          .set("week", week.set("games", Json.array(schedule(league, null, nowMs))));
    }
    if (league.sport != Sport.GOLF && league.sport != Sport.FOOTBALL && day.matches()) {
      return dailySchedule(league, day.group(1), nowMs);
    }
    if (!contest.matches()) {
      return null;
    }
    return contest.group(1) == null
        ? resource(league, contest.group(2), contest.group(3), nowMs)
        : tournamentPage(
            league, Integer.parseInt(contest.group(1)), contest.group(2), contest.group(3), nowMs);
  }

  /** A tournament's pages are found only under its own season. */
  private @Nullable JsonNode tournamentPage(
      League league, int season, String id, String name, long nowMs) {
    return schedule(league, null, nowMs).stream()
        .filter(tournament -> GolfSeasons.isIn(season, tournament))
        .map(
            tournament ->
                tournament.path("id").asText().equals(id)
                    ? resource(league, id, name, nowMs)
                    : GolfSeasons.matchPlayPage(tournament, id, name))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  private @Nullable JsonNode dailySchedule(League league, String date, long nowMs) {
    LocalDate day = day(date);
    return day == null
        ? null
        : Json.object()
            .put("date", day.toString())
            .set("games", Json.array(schedule(league, day, nowMs)));
  }

  /** A section with nothing in it is left out. */
  private @Nullable JsonNode changeLog(League league, String date, long nowMs) {
    LocalDate day = day(date);
    if (day == null) {
      return null;
    }
    ObjectNode log = Json.object();
    log.putObject("league").put("alias", league.name());
    log.put("start_time", Invent.timestamp(ChangeLog.startMs(league, day)));
    log.put("end_time", Invent.timestamp(ChangeLog.startMs(league, day.plusDays(1)) - 1));
    List<ObjectNode> results = changedResults(league, day, nowMs);
    return results.isEmpty() ? log : log.set("results", Json.array(results));
  }

  private static @Nullable LocalDate day(String path) {
    try {
      return LocalDate.parse(path.replace('/', '-'));
    } catch (DateTimeException e) {
      return null;
    }
  }

  private static boolean hasKey(Request request) {
    String key = request.headers().getOrDefault("x-api-key", request.parameter("api_key"));
    return key != null && !key.isBlank();
  }

  private static Response error(int status, String message) {
    return Response.json(status, Json.object().put("message", message));
  }
}
