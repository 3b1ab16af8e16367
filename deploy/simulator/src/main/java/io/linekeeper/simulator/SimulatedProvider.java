package io.linekeeper.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.linekeeper.simulator.TrueTable.Version;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A stand-in for one provider, and the oracle for what a client of it should hold. Time is an
 * argument and must not go backward. One thread at a time may call it.
 */
public abstract class SimulatedProvider {
  /** A request and when it came. */
  public record Received(long atMs, Request request) {}

  private static final int REMEMBERED_REQUESTS = 10_000;
  private static final int HANG_UPS = 3;
  private static final int LATE_REPLAY_MS = 12_000;
  private static final int SHORTEST_STALL_MS = 3_000;
  private static final int CHANGES_WHILE_AWAY = 8;
  private static final long STALE_BY_MS = 10_000;

  protected final SimulatorOptions options;
  protected final Slate slate;
  protected final Random random;
  protected final ArmedFaults armed = new ArmedFaults();

  private final String name;
  private final Map<String, TrueTable> tables = new LinkedHashMap<>();
  private final Deque<Received> requests = new ArrayDeque<>();
  private final List<Stream> streams = new ArrayList<>();
  private final List<Trickle> trickles = new ArrayList<>();
  private final List<String> failingPaths = new ArrayList<>();
  private boolean variedSse;
  private long cachedAtMs = Long.MAX_VALUE;
  private long requestedAtMs;

  protected SimulatedProvider(
      String name, List<String> channels, SimulatorOptions options, long nowMs) {
    this.name = name;
    this.options = options;
    this.slate = Slate.of(options, nowMs);
    // Neighbouring seeds would otherwise begin with nearly the same draws.
    this.random = new Random((options.seed() + name.hashCode()) * 0x9E3779B97F4A7C15L);
    channels.forEach(channel -> tables.put(channel, new TrueTable(options.historyLimit())));
  }

  /** The provider's name in a configuration file. */
  public final String name() {
    return name;
  }

  public final List<String> channels() {
    return List.copyOf(tables.keySet());
  }

  /** Whether the request's path is one of this provider's. */
  public abstract boolean serves(Request request);

  /** Answers a request through {@code peer}, at once or for as long as its stream lasts. */
  public final void handle(Request request, Peer peer, long nowMs) {
    requests.add(new Received(nowMs, request));
    if (requests.size() > REMEMBERED_REQUESTS) {
      requests.remove();
    }
    requestedAtMs = nowMs;
    serve(request, peer, nowMs);
  }

  /** Does whatever has fallen due: heartbeats, rebuilds, timeouts. */
  public final void advance(long nowMs) {
    streams().forEach(stream -> stream.advance(nowMs));
    trickles.removeIf(trickle -> trickle.advance(nowMs));
    advanceOwn(nowMs);
  }

  /**
   * Makes one random, realistic change and sends it. A provider that plays a recording has no
   * changes but its own, and leaves this and the next three methods as they are.
   */
  public void step(long nowMs) {}

  /** Adds a realistic row, sends it and returns its key. */
  public String create(String channel, long nowMs) {
    throw readOnly();
  }

  /** Sets these fields of a current row, gives it a new version and sends it. */
  public void update(String channel, String key, ObjectNode fields, long nowMs) {
    throw readOnly();
  }

  /** Removes a current row and says so as the provider would. */
  public void remove(String channel, String key, long nowMs) {
    throw readOnly();
  }

  /** Every fault that {@link #inject} takes. */
  public final List<Fault> faults() {
    List<Fault> all = new ArrayList<>(List.of(TransportFault.values()));
    all.addAll(ownFaults());
    return all;
  }

  public final List<Fault> faults(Fault.Kind kind) {
    return faults().stream().filter(fault -> fault.kind() == kind).toList();
  }

  /** Recoverable faults that a client notices at once and mends within seconds, the best first. */
  public List<Fault> demoFaults() {
    return List.of(TransportFault.DROPPED_CONNECTION, TransportFault.GARBAGE_FRAME);
  }

  /** Makes the fault happen now, or arms it for the next frame or request that it can strike. */
  public final void inject(Fault fault, long nowMs) {
    if (!(fault instanceof TransportFault shared)) {
      if (!ownFaults().contains(fault)) {
        throw new IllegalArgumentException(name + " has no fault " + fault.name());
      }
      injectOwn(fault, nowMs);
      return;
    }
    switch (shared) {
      case DROPPED_CONNECTION -> streams().forEach(Stream::drop);
      case HALF_OPEN -> streams().forEach(Stream::goSilent);
      case PONGS_ONLY -> streams().forEach(Stream::mute);
      case ACCEPT_AND_HANG_UP -> {
        streams().forEach(Stream::drop);
        armed.arm(fault, HANG_UPS);
      }
      case STALLED_STREAM -> {
        long untilMs =
            nowMs + SHORTEST_STALL_MS + random.nextInt(LATE_REPLAY_MS - SHORTEST_STALL_MS);
        streams().forEach(stream -> stream.stallUntil(untilMs));
      }
      case LATE_REPLAY -> {
        streams().forEach(Stream::drop);
        for (int i = 0; i < CHANGES_WHILE_AWAY; i++) {
          step(nowMs);
        }
        armed.arm(fault, 1);
      }
      case STALE_CACHE ->
          cachedAtMs = Math.min(cachedAtMs, nowMs - 2 * options.restLagMs() - STALE_BY_MS);
      case RENAMED_UPDATES, RENAMED_IDS, DEAD_STREAM, REST_DOWN -> armed.armUntilCalm(fault);
      default -> armed.arm(fault, 1);
    }
  }

  /** Whether an injected fault has yet to strike. */
  public final boolean isWaiting(Fault fault) {
    return armed.isWaiting(fault);
  }

  /** Ends every armed or lasting fault. A connection that is already dead stays dead. */
  public void calm() {
    armed.clear();
    failingPaths.clear();
    cachedAtMs = Long.MAX_VALUE;
    trickles.forEach(Trickle::finish);
    trickles.clear();
  }

  /** Until calm, fails every REST page whose path has this in it, such as {@code /nba/props/}. */
  public final void failPagesUnder(String pathPart) {
    failingPaths.add(pathPart);
  }

  /** The moment that a stale cache holds every page to; {@code Long.MAX_VALUE} if there is none. */
  public final long cachedAtMs() {
    return cachedAtMs;
  }

  /** Names who is told the channel and the version of each later change to the true tables. */
  public final void watch(BiConsumer<String, Version> watcher) {
    tables.forEach((channel, table) -> table.watch(version -> watcher.accept(channel, version)));
  }

  /** Gives later SSE streams a byte order mark, comments, multi-line data and every line end. */
  public final void varySseFraming() {
    variedSse = true;
  }

  /** The latest requests, oldest first. */
  public final List<Received> requests() {
    return List.copyOf(requests);
  }

  /** How many streams the provider believes to be open. */
  public final int openStreams() {
    return streams().size();
  }

  /** The channel's true rows by key. The map is the caller's; the rows must not be changed. */
  public final Map<String, JsonNode> table(String channel) {
    return truth(channel).rows();
  }

  public final Map<String, JsonNode> tableAt(String channel, long atMs) {
    return truth(channel).rowsAt(atMs);
  }

  /** The key's remembered versions, oldest first. */
  public final List<Version> history(String channel, String key) {
    return truth(channel).history(key);
  }

  /** The versions of the key that a published row, or a removal (null), can stand for. */
  public final List<Version> versionsOf(String channel, String key, @Nullable JsonNode published) {
    return history(channel, key).stream()
        .filter(version -> agree(channel, version.row(), published))
        .toList();
  }

  /** How a published table differs from the true one, a sentence per key; empty if it does not. */
  public final List<String> differences(String channel, Map<String, JsonNode> published) {
    return differences(channel, table(channel), published);
  }

  /** The same against a part of the true table, or a past one. */
  public final List<String> differences(
      String channel, Map<String, JsonNode> expected, Map<String, JsonNode> published) {
    TreeSet<String> keys = new TreeSet<>(expected.keySet());
    keys.addAll(published.keySet());
    List<String> differences = new ArrayList<>();
    for (String key : keys) {
      if (!agree(channel, expected.get(key), published.get(key))
          && !isExcused(channel, key, published.get(key))) {
        differences.add(
            key
                + " should be "
                + describe(expected.get(key))
                + " but is "
                + describe(published.get(key)));
      }
    }
    return differences;
  }

  /**
   * Says where the records published for one key (null for a removal) went backward in its history
   * or showed something that was never true; empty if they did neither.
   */
  public final Optional<String> regression(
      String channel, String key, List<? extends @Nullable JsonNode> published) {
    long reached = -1;
    for (int i = 0; i < published.size(); i++) {
      JsonNode row = published.get(i);
      if (row == null && reached < 0) {
        continue;
      }
      List<Version> candidates = versionsOf(channel, key, row);
      long floor = reached;
      Optional<Version> next = candidates.stream().filter(v -> v.position() >= floor).findFirst();
      if (next.isEmpty()) {
        String what = candidates.isEmpty() ? "was never " : "went back to ";
        return Optional.of(key + " " + what + describe(row) + " (record " + i + ")");
      }
      reached = next.get().position();
    }
    return Optional.empty();
  }

  protected abstract void serve(Request request, Peer peer, long nowMs);

  protected abstract void advanceOwn(long nowMs);

  /** The frame as it is sent while a fault has renamed or spoiled something in it. */
  protected Frame spell(Frame frame) {
    return frame;
  }

  protected List<Fault> ownFaults() {
    return List.of();
  }

  protected void injectOwn(Fault fault, long nowMs) {
    throw readOnly();
  }

  /** The provider's own body for a 429 or a 5xx. */
  protected abstract Response failure(int status, long nowMs);

  /** What a page that fails for a long while is answered with. */
  protected Response lastingFailure(long nowMs) {
    return failure(500, nowMs);
  }

  /** Whether a published row is right; overridden where the wire cannot keep a field current. */
  protected boolean matches(String channel, JsonNode truth, JsonNode published) {
    return Json.same(truth, published);
  }

  /** Whether a row that is absent (null) or out of date is one that no client could repair. */
  protected boolean isExcused(String channel, String key, @Nullable JsonNode published) {
    return false;
  }

  protected final TrueTable truth(String channel) {
    TrueTable table = tables.get(channel);
    if (table == null) {
      throw new IllegalArgumentException(
          name + " has no channel " + channel + ", only " + channels());
    }
    return table;
  }

  /** Accepts a stream. A fault may have closed it already, in which case it sends nothing. */
  protected final Stream open(Peer peer, Stream.Framing framing) {
    return open(peer, framing, "");
  }

  protected final Stream open(Peer peer, Stream.Framing framing, String subprotocol) {
    Stream stream =
        new Stream(peer, framing, subprotocol, armed, new SseEncoder(variedSse), this::spell);
    streams().add(stream);
    if (armed.fires(TransportFault.ACCEPT_AND_HANG_UP)) {
      stream.drop();
    } else if (armed.fires(TransportFault.LATE_REPLAY)) {
      stream.stallUntil(requestedAtMs + LATE_REPLAY_MS);
    }
    return stream;
  }

  /** Sends a REST reply, unless an armed fault spoils it. */
  protected final void reply(Request request, Peer peer, Response response, long nowMs) {
    boolean page = request.method().equals("GET");
    if (page
        && (armed.isArmed(TransportFault.REST_DOWN)
            || failingPaths.stream().anyMatch(request.path()::contains))) {
      peer.respond(lastingFailure(nowMs));
    } else if (page && armed.fires(TransportFault.TRICKLING_PAGE)) {
      trickles.add(new Trickle(peer, response, nowMs));
    } else if (armed.fires(TransportFault.RATE_LIMITED)) {
      peer.respond(failure(429, nowMs).withHeader("Retry-After", "1"));
    } else if (armed.fires(TransportFault.SERVER_ERROR)) {
      peer.respond(failure(List.of(500, 502, 503).get(random.nextInt(3)), nowMs));
    } else if (armed.fires(TransportFault.HTML_200)) {
      peer.respond(Response.of(200, "text/html", "<html><body>Back in a moment</body></html>"));
    } else if (armed.fires(TransportFault.CUT_BODY)) {
      sendHalf(peer, response);
      peer.drop();
    } else if (armed.fires(TransportFault.STALLED_BODY)) {
      sendHalf(peer, response);
      peer.goSilent();
    } else {
      peer.respond(response);
    }
  }

  private static UnsupportedOperationException readOnly() {
    return new UnsupportedOperationException("A recording cannot be changed");
  }

  private static void sendHalf(Peer peer, Response response) {
    byte[] body = response.body().getBytes(UTF_8);
    peer.startStream(response.status(), response.headers());
    peer.send(Arrays.copyOf(body, body.length / 2));
  }

  private List<Stream> streams() {
    streams.removeIf(stream -> !stream.isOpen());
    return streams;
  }

  /** Whether a published row, or a removal (null), stands for this true one. */
  public final boolean agree(
      String channel, @Nullable JsonNode truth, @Nullable JsonNode published) {
    if (truth == null || published == null) {
      return truth == null && published == null;
    }
    return matches(channel, truth, published);
  }

  private static String describe(@Nullable JsonNode row) {
    return row == null ? "absent" : row.toString();
  }
}
