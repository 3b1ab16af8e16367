package io.linekeeper.job.contract;

import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.JsonInput;
import io.linekeeper.job.rig.ConsumersRule;
import io.linekeeper.job.rig.Rig;
import io.linekeeper.job.rig.Wire;
import io.linekeeper.schema.message.Status;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Plays Unabated for a {@link Rig}: REST pages that a test sets, and the stream that it writes. */
final class UnabatedScript {
  static final String BOARD = "/market/nba/straight/odds";
  static final String FAILURE = "{'success':false,'messages':['Try later']}";
  static final Duration LAG = Duration.ofSeconds(45);

  private static final String LINE =
      "{'marketLineId':%d,'marketId':%d,'marketSourceId':2,'points':-4.5,'price':-110,'statusId':1,"
          + "'disabled':false,'sourcePrice':null,'liquidity':null,'freshnessExpiresAt':null,"
          + "'alternateLines':[],'sequenceNumber':%d}";

  final Rig rig;
  private final Map<String, Consumer<Wire>> routes = new HashMap<>();
  private int subscriptions;
  private int frames;
  private Duration heartbeat = Duration.ofSeconds(4);
  private long beatAtMs;

  /** Nothing is answered until {@link #start}. The keys are added to a feed of NBA lines. */
  UnabatedScript(String... keys) {
    rig = new Rig(feed(keys));
    list("/league", "{'id':3,'name':'NBA'},{'id':1,'name':'NFL'}");
    list("/market-type", "{'id':1,'name':'Straight'},{'id':3,'name':'Player Props'}");
    on(
        "/subscriptions",
        wire ->
            reply(
                wire,
                success("{'streamUrl':'/sse/sub%d?token=signed%<d'}".formatted(++subscriptions))));
    on("/sse", wire -> wire.accept().comment());
    rig.eachStep(this::beat);
    board();
  }

  static String[] feed(String... keys) {
    Map<String, String> lines = new LinkedHashMap<>();
    Stream.concat(Stream.of("provider: unabated", "leagues: nba"), Stream.of(keys))
        .forEach(line -> lines.put(line.substring(0, line.indexOf(':')), line));
    return lines.values().toArray(String[]::new);
  }

  UnabatedScript start() {
    rig.serve(
        wire ->
            routes
                .getOrDefault(wire.isStream() ? "/sse" : wire.path(), unknown -> {})
                .accept(wire));
    // The request budget spaces the first requests out.
    rig.advance(Duration.ofSeconds(6));
    return this;
  }

  /** Starts, with these lines on the board, and waits until they are live. */
  UnabatedScript live(String... lines) {
    board(lines).start().rig.awaitLive("lines");
    return this;
  }

  UnabatedScript on(String path, Consumer<Wire> answer) {
    routes.put(path, answer);
    return this;
  }

  UnabatedScript page(String path, String body) {
    return on(path, wire -> reply(wire, body));
  }

  UnabatedScript list(String path, String rows) {
    return page(path, success("[" + rows + "]"));
  }

  UnabatedScript board(String... lines) {
    return page(BOARD, boardOf(lines));
  }

  /** Sets the period of the stream's comments, of which the next comes one period from now. */
  UnabatedScript heartbeat(Duration period) {
    heartbeat = period;
    beatAtMs = rig.nowMs();
    return this;
  }

  /** Leaves requests for the board unanswered. */
  UnabatedScript stallBoard() {
    return on(BOARD, wire -> {});
  }

  void send(String... lines) {
    event("market_line_update", "e" + ++frames, update(3, 1, lines));
  }

  void event(String name, String id, String data) {
    stream().event(name, id, data.replace('\'', '"'));
  }

  void gap() {
    event("gap", null, "{'droppedEvents':42}");
  }

  Wire stream() {
    rig.await("a stream", () -> requests("/sse").stream().anyMatch(Wire::isOpen));
    return requests("/sse").stream().filter(Wire::isOpen).findFirst().orElseThrow();
  }

  List<Wire> requests(String pathPrefix) {
    return rig.wires().stream().filter(wire -> wire.path().startsWith(pathPrefix)).toList();
  }

  Json subscription() {
    return JsonInput.parse(requests("/subscriptions").get(0).request().jsonBody());
  }

  Map<String, Json> rows() {
    return rig.topics().rows("lines");
  }

  Json row(long id) {
    return rows().getOrDefault(Long.toString(id), Json.MISSING);
  }

  long price(long id) {
    return row(id).get("price").longOr(0);
  }

  boolean wasLiveSince(long fromMs) {
    List<Status> statuses = rig.topics().statuses();
    return status().state() == Status.State.LIVE
        && statuses.stream().allMatch(s -> s.state() == Status.State.LIVE || s.since() < fromMs);
  }

  Status status() {
    return rig.topics().status("lines");
  }

  Json envelope(long id) {
    return rig.topics().envelopes("lines").getOrDefault(Long.toString(id), Json.MISSING);
  }

  /** The consumer's rule. */
  boolean isTrusted(long id) {
    Json envelope = envelope(id);
    return !envelope.isMissing()
        && !status().isExpired(rig.nowMs())
        && ConsumersRule.trusts(status(), envelope);
  }

  /** Whether a consumer may act on the line's price. */
  boolean isUsable(long id) {
    return isTrusted(id) && envelope(id).get("offerable").isTrue();
  }

  /** A whole, open line of book 2. The fields replace the usual ones. */
  static String line(long id, long sequence, String fields) {
    return json(LINE.formatted(id, 100 + id, sequence)).merge(json("{" + fields + "}")).toString();
  }

  /** A line as a board has it, with the link for its points. */
  static String linked(long id, long sequence, String points) {
    return line(id, sequence, "'points':%s,'deepLink':'link%<s'".formatted(points));
  }

  static String update(int leagueId, int marketTypeId, String... lines) {
    return "{'data':{'marketLineUpdate':{'leagueId':%d,'marketTypeId':%d,'marketLines':[%s]}}}"
        .formatted(leagueId, marketTypeId, String.join(",", lines));
  }

  static String boardOf(String... lines) {
    return boardOfGroups(group(50, 2, lines));
  }

  static String boardOfGroups(String... groups) {
    return success(
        "{'odds':{'x':{'periodTypes':{'x':{'periodTypeId':1,'pregame':" + map(groups) + "}}}}}");
  }

  static String group(int eventId, int betTypeId, String... lines) {
    return "{'eventId':%d,'betTypeId':%d,'sides':{'x':{'sideIndex':1,'teamId':71,'marketSourceLines':%s}}}"
        .formatted(eventId, betTypeId, map(lines));
  }

  static String success(String data) {
    return "{'data':" + data + ",'success':true,'messages':[]}";
  }

  static void reply(Wire wire, String body) {
    wire.reply(200, body.replace('\'', '"'));
  }

  static Json json(String text) {
    return JsonInput.parse(text.replace('\'', '"'));
  }

  private void beat() {
    if (rig.nowMs() - beatAtMs >= heartbeat.toMillis()) {
      beatAtMs = rig.nowMs();
      requests("/sse").stream().filter(Wire::isOpen).forEach(Wire::comment);
    }
  }

  private static String map(String... values) {
    return IntStream.range(0, values.length)
        .mapToObj(i -> "'k" + i + "':" + values[i])
        .collect(Collectors.joining(",", "{", "}"));
  }
}
