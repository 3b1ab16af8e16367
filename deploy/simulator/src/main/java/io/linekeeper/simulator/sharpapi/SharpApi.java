package io.linekeeper.simulator.sharpapi;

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
import io.linekeeper.simulator.Stream.Framing;
import io.linekeeper.simulator.TransportFault;
import io.linekeeper.simulator.WrongStamps;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * SharpAPI: a WebSocket at {@code /}, SSE at {@code /api/v1/stream} and REST at {@code
 * /api/v1/odds}. Every row is of the league {@code nba}. Closing lines have no key on the wire, so
 * compare that channel's rows in order and ignore its keys.
 */
public final class SharpApi extends SimulatedProvider {
  private record Slot(String apiKey, Subscriber subscriber) {}

  private static final long HEARTBEAT_MS = 30_000;
  private static final int OUTAGE_REFUSALS = 3;

  private final List<Slot> slots = new ArrayList<>();
  private final Map<Channel, Desk> desks = new EnumMap<>(Channel.class);
  private final RateLimit rateLimit = new RateLimit();
  private final UnreadableRows unreadable = new UnreadableRows();
  private final Store store;
  private final OddsDesk odds;
  private final OddsPages pages;
  private int streamsPerKey = 1;
  private boolean skipping;

  public SharpApi(SimulatorOptions options, long nowMs) {
    super("sharpapi", Channel.names(), options, nowMs);
    store = new Store(channel -> truth(channel.wireName()), this::broadcast, random, nowMs);
    pages = new OddsPages(store, armed, options.restLagMs());
    odds = new OddsDesk(store, slate, random, () -> armed.isArmed(SharpApiFault.QUIET_BOOK), nowMs);
    desks.put(Channel.ODDS, odds);
    for (Channel channel : Channel.opportunities()) {
      desks.put(channel, new OpportunityDesk(channel, store, slate, random, nowMs));
    }
    desks.put(Channel.GAMESTATE, new GameDesk(store, slate, random, nowMs));
    desks.put(
        Channel.CLOSING_LINE, new ClosingLineDesk(store, slate, random, options.historyLimit()));
  }

  /** The true rows that a stream with these query parameters is meant to hold. */
  public Map<String, JsonNode> table(String channel, Map<String, String> filters) {
    Filter filter = new Filter(filters);
    Map<String, JsonNode> rows = table(channel);
    rows.values().removeIf(row -> !filter.passes(row));
    return rows;
  }

  /** Lets each key hold this many streams before the oldest is displaced. The default is one. */
  public void allowStreamsPerKey(int streams) {
    streamsPerKey = streams;
  }

  /** Sets each key's REST allowance. The default is 1,000. */
  public void allowRequestsPerMinute(int requests) {
    rateLimit.setPerMinute(requests);
  }

  /** Makes changes that no stream hears of, and then sends {@code resync_required}. */
  public void dropFramesOf(Runnable changes) {
    unheard(changes);
    toAll(Subscriber::admitSkips);
  }

  /** Until calm, writes this price with a {@code NaN}, or nested too deep, wherever it is sent. */
  public void makeUnreadable(String key, boolean tooDeep) {
    unreadable.add(key, tooDeep);
  }

  /** The prices that are being sent in a form that no client can read. */
  public Set<String> unreadableKeys() {
    return unreadable.keys();
  }

  @Override
  public void calm() {
    super.calm();
    unreadable.clear();
  }

  @Override
  public boolean serves(Request request) {
    return request.isWebSocket()
        ? List.of("/", "/ws").contains(request.path())
        : request.path().startsWith("/api/v1/");
  }

  @Override
  protected void advanceOwn(long nowMs) {
    toAll(subscriber -> subscriber.advance(nowMs));
  }

  /** Changes the odds three times out of four, and otherwise another channel. */
  @Override
  public void step(long nowMs) {
    List<String> channels = channels();
    step(channels.get(random.nextInt(4) > 0 ? 0 : 1 + random.nextInt(channels.size() - 1)), nowMs);
  }

  public void step(String channel, long nowMs) {
    desk(channel).step(nowMs);
  }

  @Override
  public String create(String channel, long nowMs) {
    return desk(channel).create(nowMs);
  }

  @Override
  public void update(String channel, String key, ObjectNode fields, long nowMs) {
    ObjectNode row = truth(channel).require(key).deepCopy();
    for (String version : List.of("timestamp", "detected_at")) {
      if (row.has(version)) {
        row.put(version, store.stamp(nowMs));
      }
    }
    store.apply(Channel.named(channel), key, row.setAll(fields.deepCopy()), nowMs);
  }

  @Override
  public void remove(String channel, String key, long nowMs) {
    store.apply(
        Channel.named(channel),
        List.of(new Change.Edit(key, truth(channel).require(key), null)),
        nowMs);
  }

  @Override
  public List<Fault> demoFaults() {
    return List.of(
        SharpApiFault.DROPPED_FRAMES,
        SharpApiFault.GAP_DETECTED,
        SharpApiFault.RESTART,
        TransportFault.DROPPED_CONNECTION);
  }

  @Override
  protected void serve(Request request, Peer peer, long nowMs) {
    Optional<Response> refusal = Gate.refusal(request, armed);
    if (refusal.isPresent()) {
      peer.respond(refusal.get());
    } else if (Gate.wantsStream(request)) {
      subscribe(request, peer, nowMs);
    } else {
      reply(
          request,
          peer,
          rateLimit.admit(Gate.apiKey(request), nowMs, () -> page(request, nowMs)),
          nowMs);
    }
  }

  @Override
  protected Frame spell(Frame frame) {
    Frame.Subject subject = frame.subject();
    Frame spelled = new Frame(frame.event(), frame.id(), unreadable.spoil(frame.data()), subject);
    if (subject == null || subject.channel().equals(Channel.CLOSING_LINE.wireName())) {
      return spelled;
    }
    Channel channel = Channel.named(subject.channel());
    if (armed.isArmed(TransportFault.RENAMED_UPDATES)) {
      String type = channel.upsertEvent();
      String renamed = channel.event("changed");
      spelled =
          type.equals(frame.event())
              ? spelled.withEvent(renamed)
              : spelled.replacing(type, renamed);
    }
    if (armed.isArmed(TransportFault.RENAMED_IDS)) {
      spelled =
          spelled.replacing(channel == Channel.GAMESTATE ? "\"event_id\":" : "\"id\":", "\"uid\":");
    }
    return spelled;
  }

  @Override
  protected Response failure(int status, long nowMs) {
    return switch (status) {
      case 429 -> Errors.rateLimited(1, nowMs);
      case 502 -> Errors.response(status, "upstream_error");
      case 503 -> Errors.response(status, "service_unavailable");
      default -> Errors.response(status, "internal_error");
    };
  }

  @Override
  protected List<Fault> ownFaults() {
    return List.of(SharpApiFault.values());
  }

  @Override
  protected void injectOwn(Fault fault, long nowMs) {
    switch ((SharpApiFault) fault) {
      case DROPPED_FRAMES -> dropFramesOf(() -> changeEveryTable(nowMs));
      case SLOW_CONSUMER -> {
        unheard(() -> changeEveryTable(nowMs));
        toAll(Subscriber::closeForSlowness);
      }
      case RESTART -> restart(nowMs);
      case OUTAGE -> {
        restart(nowMs);
        armed.arm(fault, OUTAGE_REFUSALS);
      }
      case CUT_SNAPSHOT -> {
        restart(nowMs);
        armed.arm(fault, 1);
      }
      case CLEAN_CLOSE -> toAll(client -> client.stream.close(1000, ""));
      case UNKNOWN_CLOSE_CODE -> toAll(client -> client.stream.close(4567, "maintenance"));
      case ENTITLEMENTS_CHANGED ->
          toAll(client -> client.closeWithError("tier_restricted", 4003, "entitlements changed"));
      case GAP_DETECTED,
          ABANDONED_REPLAY,
          COLLAPSED_REPLAY,
          CURSOR_TOO_OLD,
          OTHER_INSTANCE,
          GAP_TOO_LARGE,
          PROXY_REFUSAL,
          UNKNOWN_FALLBACK_REASON -> {
        disconnectAndChange(nowMs);
        armed.arm(fault, 1);
      }
      case RESUME_DISABLED -> {
        disconnectAndChange(nowMs);
        armed.armUntilCalm(fault);
      }
      case FROZEN_SUBSCRIPTION -> toAll(Subscriber::freeze);
      case QUIET_SLATE -> armed.armUntilCalm(fault);
      case QUIET_BOOK -> {
        armed.armUntilCalm(fault);
        toAll(
            client ->
                client.reportQuiet(slate.books().get(slate.books().size() - 1).slug(), nowMs));
      }
      case UNKNOWN_EVENT ->
          toAll(client -> client.send("weather:update", Json.object().put("roof", "closed")));
      case UPSTREAM_ERROR ->
          toAll(client -> client.send("error", Errors.describe("upstream_error")));
      case SEQUENCE_STEPS_BACK -> {
        odds.step(0, nowMs);
        store.log().stepBackOnce();
        odds.step(slate.books().size() - 1, nowMs);
      }
      case SAME_TIMESTAMP -> odds.moveTwiceInOneCycle(nowMs);
      case STAMPED_AHEAD -> odds.moveStamped(nowMs + WrongStamps.AHEAD_MS, nowMs);
      case BACKDATED_SUSPENSION -> odds.suspendStamped(nowMs - WrongStamps.BACK_MS, nowMs);
      case DELTA_AFTER_GARBAGE ->
          odds.moveLimitThenPrices(() -> armed.arm(TransportFault.GARBAGE_FRAME, 1), nowMs);
      case DELTA_AFTER_SILENT_LOSS ->
          odds.moveLimitThenPrices(() -> armed.arm(TransportFault.SILENT_LOSS, 1), nowMs);
      case NAN_ROW, DEEP_ROW ->
          odds.moveAfter(key -> makeUnreadable(key, fault == SharpApiFault.DEEP_ROW), nowMs);
      case CURSOR_EXPIRED, FALSE_EMPTY_PAGE, WAIT_IN_BODY -> armed.arm(fault, 1);
      case DISPLACED -> toAll(Subscriber::displace);
      case BAD_KEY -> lockOut(fault, "invalid_api_key", 4001, "authentication failed");
      case ENTITLEMENT_LOST -> lockOut(fault, "tier_restricted", 4003, "entitlements changed");
      case NO_STREAM_SLOTS -> lockOut(fault, "too_many_streams", 4029, "too many streams");
    }
  }

  private Response page(Request request, long nowMs) {
    try {
      Response page = pages.read(request, nowMs, cachedAtMs());
      return new Response(page.status(), page.headers(), unreadable.spoil(page.body()));
    } catch (IllegalArgumentException e) {
      return Errors.response(400, "validation_error");
    }
  }

  /** The newest connection always gets in, at the cost of the key's oldest. */
  private void subscribe(Request request, Peer peer, long nowMs) {
    String apiKey = Gate.apiKey(request);
    List<Slot> held = openSlots().stream().filter(slot -> slot.apiKey().equals(apiKey)).toList();
    held.stream()
        .limit(Math.max(0, held.size() + 1 - streamsPerKey))
        .forEach(slot -> slot.subscriber().displace());
    var context = new Subscriber.Context(store, armed, options.heartbeatMsOr(HEARTBEAT_MS));
    Subscriber subscriber =
        request.isWebSocket()
            ? new WebSocketSubscriber(
                context,
                open(peer, Framing.WEBSOCKET, WebSocketSubscriber.SUBPROTOCOL),
                request,
                nowMs)
            : new SseSubscriber(context, open(peer, Framing.SSE), request, nowMs);
    if (subscriber.stream.isOpen()) {
      slots.add(new Slot(apiKey, subscriber));
      subscriber.begin(nowMs);
    }
  }

  private void restart(long nowMs) {
    toAll(client -> client.stream.close(1012, "service restart"));
    changeEveryTable(nowMs);
    store.log().restart();
  }

  private void disconnectAndChange(long nowMs) {
    toAll(client -> client.stream.drop());
    changeEveryTable(nowMs);
  }

  private void lockOut(Fault fault, String code, int closeCode, String reason) {
    armed.armUntilCalm(fault);
    toAll(client -> client.closeWithError(code, closeCode, reason));
  }

  /** The odds change first and last, so that either half of a replay lacks some of it. */
  private void changeEveryTable(long nowMs) {
    desks.forEach(
        (channel, desk) -> {
          if (channel != Channel.CLOSING_LINE) {
            desk.step(nowMs);
          }
        });
    odds.step(nowMs);
    odds.step(nowMs);
  }

  private void unheard(Runnable changes) {
    skipping = true;
    try {
      changes.run();
    } finally {
      skipping = false;
    }
  }

  private void broadcast(Change change) {
    toAll(subscriber -> subscriber.deliver(change, skipping));
  }

  private void toAll(Consumer<Subscriber> action) {
    openSlots().forEach(slot -> action.accept(slot.subscriber()));
  }

  private List<Slot> openSlots() {
    slots.removeIf(slot -> !slot.subscriber().stream.isOpen());
    return slots;
  }

  private Desk desk(String channel) {
    return Objects.requireNonNull(desks.get(Channel.named(channel)));
  }
}
