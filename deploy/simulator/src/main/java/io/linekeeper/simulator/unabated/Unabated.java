package io.linekeeper.simulator.unabated;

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
import io.linekeeper.simulator.Slate;
import io.linekeeper.simulator.Stream;
import io.linekeeper.simulator.TransportFault;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Unabated, for any API key. REST is rebuilt once per {@code restLagMs}. The boards named at
 * construction exist from the start; any other joins the true tables when a client asks for it.
 */
public final class Unabated extends SimulatedProvider {
  private static final List<String> CHANNELS =
      List.of("lines", "events", "markets", "sources", "teams", "players");
  private static final String STREAM_PATH = "/sse/";
  private static final long HEARTBEAT_MS = 15_000;
  private static final long SEEDED_AGO_MS = 60_000;

  private final Subscriptions subscriptions;
  private final Fixtures fixtures;
  private final Lines lines;
  private final Markets markets;
  private final Rest rest;
  private final int firstLeagueId;
  private ServerSnapshot serverSnapshot = ServerSnapshot.OFF;

  /** The line whose price alone moves, three times in each heartbeat period. */
  private @Nullable String busyLine;

  private long busyAtMs;

  /** Starts with the NBA's straight board. */
  public Unabated(SimulatorOptions options, long nowMs) {
    this(options, List.of(Board.of("nba", "straight")), nowMs);
  }

  public Unabated(SimulatorOptions options, List<Board> boards, long nowMs) {
    super("unabated", CHANNELS, options, nowMs);
    long seededAtMs = nowMs - SEEDED_AGO_MS;
    subscriptions = new Subscriptions(random);
    Consumer<Update> stream = subscriptions::publish;
    Slate offered = new Slate(slate.games(), Sources.first(options.books()));
    fixtures = new Fixtures(this::truth, stream, offered, random, seededAtMs);
    lines = new Lines(truth("lines"), stream, offered.books(), random);
    markets = new Markets(truth("markets"), fixtures, lines, stream, random, seededAtMs);
    rest = new Rest(this::truth, fixtures, markets, lines);
    firstLeagueId = boards.get(0).leagueId();
    boards.forEach(markets::open);
  }

  /** The same options with a slate whose straight board is a little over 40 MB. */
  public static SimulatorOptions withHugeBoard(SimulatorOptions options) {
    return options.withSize(600, 20);
  }

  /** Sets what later connections get if they ask for a snapshot. It is off at first. */
  public void serverSnapshot(ServerSnapshot mode) {
    serverSnapshot = mode;
  }

  @Override
  public boolean serves(Request request) {
    String root = request.path().replaceFirst("^/([^/]*).*", "$1");
    return root.equals("subscriptions") || root.equals("sse") || Rest.ROOTS.contains(root);
  }

  @Override
  protected void advanceOwn(long nowMs) {
    long heartbeatMs = options.heartbeatMsOr(HEARTBEAT_MS);
    subscriptions.advance(nowMs, heartbeatMs);
    if (busyLine != null
        && truth("lines").get(busyLine) != null
        && nowMs - busyAtMs >= heartbeatMs / 3) {
      busyAtMs = nowMs;
      lines.sendOnly(lines.movePrice(busyLine, nowMs), Lines.PRICE_FIELDS);
    }
  }

  @Override
  public void calm() {
    super.calm();
    busyLine = null;
  }

  @Override
  public void step(long nowMs) {
    int draw = random.nextInt(100);
    if (draw < 8) {
      fixtures.changeEvent(nowMs);
    } else if (draw < 10) {
      fixtures.changeSource(nowMs);
    } else if (draw < 13 && markets.hasRoom()) {
      markets.create(nowMs);
    } else {
      withAnyLine(key -> lines.step(key, nowMs));
    }
  }

  /** A new line comes with a new market, and with that market's line at every other book. */
  @Override
  public String create(String channel, long nowMs) {
    truth(channel);
    return switch (channel) {
      case "lines" -> lines.keysOf(markets.create(nowMs)).get(0);
      case "markets" -> markets.create(nowMs);
      default -> fixtures.create(channel, firstLeagueId, nowMs);
    };
  }

  /** The fields may include the version. A line's deep links follow its points. */
  @Override
  public void update(String channel, String key, ObjectNode fields, long nowMs) {
    switch (channel) {
      case "lines" -> lines.send(List.of(set(key, fields, nowMs)));
      case "markets" -> markets.update(key, fields, nowMs);
      default -> fixtures.update(channel, key, fields, nowMs);
    }
  }

  /** Changes a line, and sends only its ids, its version and these fields. */
  public void updateSparsely(String key, ObjectNode fields, long nowMs) {
    List<String> names = fields.properties().stream().map(Map.Entry::getKey).toList();
    lines.sendOnly(set(key, fields, nowMs), names);
  }

  /** No removal is streamed: a client finds out only from REST. */
  @Override
  public void remove(String channel, String key, long nowMs) {
    truth(channel).require(key);
    switch (channel) {
      case "lines" -> markets.removeLine(key, nowMs);
      case "markets" -> markets.remove(key, nowMs);
      default -> truth(channel).remove(key, nowMs);
    }
  }

  @Override
  public List<Fault> demoFaults() {
    return List.of(UnabatedFault.GAP, UnabatedFault.LOST_CURSOR, TransportFault.GARBAGE_FRAME);
  }

  @Override
  protected void serve(Request request, Peer peer, long nowMs) {
    boolean streaming = request.path().startsWith(STREAM_PATH);
    boolean subscribing = request.path().equals("/subscriptions");
    boolean keyless = Objects.requireNonNullElse(request.header("X-Api-Key"), "").isBlank();
    if (armed.isArmed(UnabatedFault.TIER_TOO_LOW)) {
      peer.respond(Envelope.failure(403, "The key's tier does not cover this"));
    } else if (armed.isArmed(UnabatedFault.BAD_KEY) || (keyless && !streaming)) {
      peer.respond(Response.json(401, Json.object().put("message", "Missing or invalid API key")));
    } else if (!request.method().equals(subscribing ? "POST" : "GET")) {
      peer.respond(Envelope.failure(405, "Method not allowed"));
    } else if (streaming && armed.fires(UnabatedFault.PROXY_REFUSAL)) {
      peer.respond(Response.browserCheck());
    } else if (streaming) {
      connect(request, peer, nowMs);
    } else if (armed.fires(UnabatedFault.SUCCESS_FALSE)) {
      peer.respond(Envelope.failure(200, "The request could not be completed"));
    } else if (subscribing) {
      reply(request, peer, subscribe(request, nowMs), nowMs);
    } else {
      long builtAtMs = nowMs - Math.floorMod(nowMs, Math.max(1, options.restLagMs()));
      reply(request, peer, rest.get(request, Math.min(builtAtMs, cachedAtMs())), nowMs);
    }
  }

  @Override
  protected List<Fault> ownFaults() {
    return List.of(UnabatedFault.values());
  }

  @Override
  protected void injectOwn(Fault fault, long nowMs) {
    switch ((UnabatedFault) fault) {
      case GAP -> {
        subscriptions.overflowDuring(() -> changeSeveral(nowMs));
        step(nowMs);
      }
      case LOST_CURSOR -> {
        inject(TransportFault.DROPPED_CONNECTION, nowMs);
        changeSeveral(nowMs);
        subscriptions.forgetEvents();
      }
      case SUBSCRIPTION_EXPIRED -> subscriptions.expireAll();
      case PROXY_REFUSAL -> {
        inject(TransportFault.DROPPED_CONNECTION, nowMs);
        changeSeveral(nowMs);
        armed.arm(fault, 1);
      }
      case SUCCESS_FALSE -> armed.arm(fault, 1);
      case UNKNOWN_EVENT ->
          subscriptions.broadcast(
              Frame.event("weather_update", Json.parse("{\"data\":{\"weatherUpdate\":{}}}")));
      case OUT_OF_ORDER ->
          withAnyLine(
              key -> {
                ObjectNode older = lines.movePrice(key, nowMs);
                lines.send(List.of(lines.movePrice(key, nowMs)));
                lines.send(List.of(older));
              });
      case CLOCKS_DISAGREE ->
          withAnyLine(key -> lines.send(List.of(lines.moveAgainstOneClock(key, nowMs))));
      case SAME_VERSION_STATUS ->
          withAnyLine(key -> lines.send(List.of(lines.flipStatusKeepingVersion(key, nowMs))));
      case SPARSE_UPDATE ->
          withAnyLine(
              key -> lines.sendOnly(lines.movePrice(key, nowMs), lines.fieldsThatEverChanged(key)));
      case STAMPED_AHEAD ->
          withAnyLine(key -> lines.send(List.of(lines.moveStampedAhead(key, nowMs))));
      case BACKDATED_SUSPENSION ->
          withAnyLine(key -> lines.send(List.of(lines.suspendBackdated(key, nowMs))));
      case SEQUENCE_RESTARTS -> withAnyLine(key -> lines.restartSequence(key, nowMs));
      case ALTERNATE_SEQUENCE_RESTARTS -> lines.suspendAnAlternate(Ladder::restartSequence, nowMs);
      case ALTERNATE_CLOCKS_DISAGREE -> lines.suspendAnAlternate(Ladder::stepSequenceBack, nowMs);
      case SUSPENSION_LOST_IN_GAP -> subscriptions.overflowDuring(() -> suspendAndKeepBusy(nowMs));
      case SUSPENSION_LOST_SILENTLY -> {
        armed.arm(TransportFault.SILENT_LOSS, 1);
        suspendAndKeepBusy(nowMs);
      }
      case BOARD_DOWN -> failPagesUnder(markets.anyBoard().path());
      case LINE_DROPS_OFF -> withAnyLine(key -> markets.removeLine(key, nowMs));
      case ROSTER_CHANGE -> fixtures.changeRoster(nowMs);
      case BAD_KEY, TIER_TOO_LOW -> {
        armed.armUntilCalm(fault);
        subscriptions.closeAll();
      }
    }
  }

  @Override
  protected Response failure(int status, long nowMs) {
    return Envelope.failure(status, status == 429 ? "Too many requests" : "Something went wrong");
  }

  @Override
  protected Response lastingFailure(long nowMs) {
    return failure(random.nextBoolean() ? 200 : 500, nowMs);
  }

  @Override
  protected Frame spell(Frame frame) {
    if (frame.subject() == null) {
      return frame;
    }
    String idField = Update.Type.of(frame.subject().channel()).idField;
    Frame spelled =
        armed.isArmed(TransportFault.RENAMED_UPDATES)
            ? frame.withEvent(frame.event() + "_v2")
            : frame;
    return armed.isArmed(TransportFault.RENAMED_IDS)
        ? spelled.replacing("\"" + idField + "\":", "\"uid\":")
        : spelled;
  }

  @Override
  protected boolean matches(String channel, JsonNode truth, JsonNode published) {
    return channel.equals("markets")
        ? Spelling.sameMarket(truth, published)
        : Spelling.sameRow(truth, published);
  }

  private Response subscribe(Request request, long nowMs) {
    Filter filter;
    try {
      filter = Filter.parse(request.body());
    } catch (IllegalArgumentException e) {
      return Envelope.failure(400, String.valueOf(e.getMessage()));
    }
    filter.boards().forEach(markets::open);
    String token = "token-" + subscriptions.opaqueId();
    String id = subscriptions.add(filter, token, nowMs);
    String streamUrl = STREAM_PATH + id + "?token=" + token;
    return Envelope.success(Json.object().put("subscriptionId", id).put("streamUrl", streamUrl));
  }

  private void connect(Request request, Peer peer, long nowMs) {
    String id = request.path().substring(STREAM_PATH.length());
    Subscription subscription = subscriptions.find(id, nowMs);
    if (subscription == null) {
      peer.respond(Response.of(401, "text/plain", "The subscription has expired"));
      return;
    }
    if (!subscription.token.equals(request.parameter("token"))) {
      peer.respond(Response.of(400, "text/plain", "The token does not match the subscription"));
      return;
    }
    subscription.connect(open(peer, Stream.Framing.SSE), nowMs);
    String lastEventId = request.header("Last-Event-ID");
    if (subscription.filter.includeSnapshot() && serverSnapshot != ServerSnapshot.OFF) {
      subscription.sendSnapshot(serverSnapshot, lines.everyLine());
    }
    if (lastEventId != null) {
      subscriptions.replay(subscription, lastEventId);
    }
  }

  private ObjectNode set(String key, ObjectNode fields, long nowMs) {
    return lines.change(key, (line, versionMs) -> line.setAll(fields.deepCopy()), nowMs);
  }

  private void changeSeveral(long nowMs) {
    fixtures.changeEvent(nowMs);
    for (int i = 0; i < 3; i++) {
      withAnyLine(key -> lines.step(key, nowMs));
    }
  }

  private void suspendAndKeepBusy(long nowMs) {
    withAnyLine(
        key -> {
          update("lines", key, Json.object().put("statusId", 2), nowMs);
          busyLine = key;
          busyAtMs = nowMs;
        });
  }

  /** The busy line is spared, because a whole update would mend it. */
  private void withAnyLine(Consumer<String> action) {
    if (truth("lines").size() > 0) {
      String key = truth("lines").randomKey(random);
      if (!key.equals(busyLine)) {
        action.accept(key);
      }
    }
  }
}
