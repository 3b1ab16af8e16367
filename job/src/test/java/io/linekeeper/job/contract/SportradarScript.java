package io.linekeeper.job.contract;

import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.job.rig.Rig;
import io.linekeeper.job.rig.Wire;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Plays Sportradar to a rig: REST from a map of pages, and Push by hand. JSON takes ' for ". */
final class SportradarScript {
  static final String HEARTBEAT = json("{'heartbeat':{'interval':5000}}");

  /** The rig starts at 17:00 on this day in New York. */
  static final String TODAY = "/games/2027/01/14/schedule.json";

  final Rig rig;

  /** The subscribe request of the last {@link #connect}. */
  Wire subscribe;

  Wire stream;

  /** Whether a heartbeat follows each five idle seconds. */
  boolean beats = true;

  private long sentAtMs;
  private final Map<String, Consumer<Wire>> pages = new LinkedHashMap<>();
  private int tokens;

  SportradarScript(String... lines) {
    rig = new Rig(feed(lines));
    rig.serve(this::answer);
    rig.eachStep(this::beat);
  }

  static String[] feed(String... lines) {
    String given = String.join("\n", lines);
    return new String[] {
      "provider: sportradar",
      given.contains("league") ? "" : "league: nba",
      given.contains("access-level") ? "" : "access-level: production",
      given.contains("idle-timeout") ? "" : "idle-timeout: 100d",
      given
    };
  }

  static String json(String text) {
    return text.replace('\'', '"');
  }

  static String game(String id, String status) {
    return game(id, status, "2027-01-14T21:00:00+00:00");
  }

  static String game(String id, String status, String scheduled) {
    return "{'id':'%s','status':'%s','scheduled':'%s','home':{'id':'h-%1$s'},'away':{'id':'a-%1$s'}}"
        .formatted(id, status, scheduled);
  }

  static String play(String id, int second, String description) {
    return "{'id':'%s','event_type':'rebound','updated':'2027-01-14T21:30:%02d+00:00','description':'%s','period':{'number':1}}"
        .formatted(id, second, description);
  }

  /** The object with more fields. */
  static String with(String object, String fields) {
    return object.substring(0, object.length() - 1) + "," + fields + "}";
  }

  void page(String pathEnd, String body) {
    page(pathEnd, 200, body);
  }

  void page(String pathEnd, int status, String body) {
    pages.put(pathEnd, wire -> wire.reply(status, json(body)));
  }

  void answer(String pathEnd, Consumer<Wire> answer) {
    pages.put(pathEnd, answer);
  }

  void verbatim(String pathEnd, String body) {
    pages.put(pathEnd, wire -> wire.reply(200, body));
  }

  void schedule(String pathEnd, String... games) {
    page(pathEnd, "{'games':[" + String.join(",", games) + "]}");
  }

  void playByPlay(String id, String status, String... plays) {
    page(
        "/games/" + id + "/pbp.json",
        with(
            game(id, status),
            "'periods':[{'number':1,'events':[" + String.join(",", plays) + "]}]"));
  }

  /** Lists games {@code g0}, {@code g1} and so on as closed, each with the one play {@code e}. */
  List<String> closedGames(int count, String... others) {
    List<String> ids = IntStream.range(0, count).mapToObj(number -> "g" + number).toList();
    schedule(
        TODAY,
        Stream.concat(ids.stream().map(id -> game(id, "closed")), Stream.of(others))
            .toArray(String[]::new));
    ids.forEach(id -> playByPlay(id, "closed", play("e", 1, "final")));
    return ids;
  }

  /** Answers the next subscribe request with a redirect, and accepts the stream. */
  void connect(String sessionId) {
    redirect(sessionId).accept();
  }

  Wire redirect(String sessionId) {
    subscribe = rig.request("/subscribe");
    subscribe.reply(
        302,
        "",
        "Location",
        "http://127.0.0.2:1/push?sessionId=" + sessionId + "&token=token-number-" + ++tokens);
    stream = rig.request("/push");
    sentAtMs = rig.nowMs();
    return stream;
  }

  /** Drops the stream, and resumes it with a replay that is over at once. */
  void reconnect() {
    stream.drop();
    connect("session-one");
    rig.advance(Duration.ofSeconds(1));
    stream.message(HEARTBEAT);
  }

  void connectUntilLive(String channel) {
    connect("session-one");
    rig.awaitLive(channel);
  }

  void push(String gameId, String play) {
    send(game(gameId, "inprogress"), "'event':" + play, "'operation':'update'");
  }

  void send(String game, String payloadFields, String metadataFields) {
    sentAtMs = rig.nowMs();
    stream.message(
        json(
            "{'payload':{'game':%s,%s},'metadata':{%s}}"
                .formatted(game, payloadFields, metadataFields)));
  }

  Map<String, Json> rows(String channel) {
    return rig.topics().rows(channel);
  }

  List<String> descriptions(String key) {
    return rig.topics().history("events", key).stream()
        .map(row -> row.get("description").textOr("removed"))
        .toList();
  }

  /** The paths of the REST requests that the action brings, from {@code /games} on. */
  List<String> requestsDuring(Runnable action) {
    int before = rig.wires().size();
    action.run();
    return rig.wires().stream()
        .skip(before)
        .filter(wire -> !wire.isStream())
        .map(wire -> wire.path().substring(Math.max(0, wire.path().indexOf("/games"))))
        .toList();
  }

  private void beat() {
    if (beats && stream != null && stream.isOpen() && rig.nowMs() - sentAtMs >= 5_000) {
      sentAtMs = rig.nowMs();
      stream.message(HEARTBEAT);
    }
  }

  private void answer(Wire wire) {
    if (wire.isStream()) {
      return;
    }
    Consumer<Wire> noGames = schedule -> schedule.reply(200, json("{'games':[]}"));
    Consumer<Wire> notFound = other -> other.reply(404, "");
    pages.entrySet().stream()
        .filter(page -> wire.path().endsWith(page.getKey()))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(wire.path().endsWith("schedule.json") ? noGames : notFound)
        .accept(wire);
  }
}
