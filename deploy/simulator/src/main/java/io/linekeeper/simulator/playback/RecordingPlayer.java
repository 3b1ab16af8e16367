package io.linekeeper.simulator.playback;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.linekeeper.simulator.Peer;
import io.linekeeper.simulator.Request;
import io.linekeeper.simulator.Response;
import io.linekeeper.simulator.SimulatedProvider;
import io.linekeeper.simulator.SimulatorOptions;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Plays a recording once, in its order and at its pace, from a client's first request on.
 *
 * <p>A client does not ask at the very times that the probe did, and a page must keep its place
 * among the frames. So an early request waits for its line, and at a request's line the recording
 * waits a little for a late client. Where the probe cut a stream, the player does.
 */
public final class RecordingPlayer extends SimulatedProvider {
  /** Streams are quiet meanwhile, and a client stops trusting a busy one after five seconds. */
  private static final long PATIENCE_WHILE_STREAMING_MS = 2_000;

  /** Longer than any backoff between a client's attempts. */
  private static final long PATIENCE_MS = 35_000;

  private static final String ORIGIN = "^\\w+://[^/?]*";

  /** These describe the bytes as they once travelled, and a recording has them decoded. */
  private static final Set<String> WIRE_HEADERS =
      Set.of("content-length", "content-encoding", "transfer-encoding", "connection", "keep-alive");

  /**
   * The probe knew by a frame's time that a replay was over. To a later client every frame is old,
   * so it is told as these providers tell it on a quiet stream: by a heartbeat.
   */
  private static final Map<String, String> REPLAY_END_BY_PROVIDER =
      Map.of(
          "sportradar", "{\"heartbeat\":{\"interval\":5000}}\r\n",
          "unabated", ":\n\n:\n\nevent: heartbeat\ndata: {}\n\n");

  private static final ObjectMapper MAPPER =
      new ObjectMapper(
          JsonFactory.builder()
              .streamReadConstraints(
                  StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
              .build());

  private record Asked(Request request, Peer peer) {}

  /**
   * A client's exchange that stands for a recorded one. The framing is empty for a plain request.
   */
  private record Playing(Request request, Peer peer, String framing) {}

  private final Map<String, Integer> requestsLeftByTarget = new HashMap<>();
  private final List<Asked> waiting = new ArrayList<>();
  private final Map<Integer, Playing> playing = new HashMap<>();
  private final MappingIterator<JsonNode> lines;
  private final Set<String> answeredTargets = new HashSet<>();
  private final String provider;
  private final String recordedBaseUrl;
  private final long restLagMs;
  private final Runnable onEnd;

  /** Null once all has been played. */
  private @Nullable JsonNode next;

  /** Our time less the recording's. It grows while the recording waits. */
  private long offsetMs;

  private boolean started;
  private long waitingSinceMs;

  /** The file must be a whole recording. */
  public RecordingPlayer(Path file, Runnable onEnd) throws IOException {
    super("recording", List.of(), SimulatorOptions.tiny(0), 0);
    this.onEnd = onEnd;
    try (MappingIterator<JsonNode> all = read(file)) {
      while (all.hasNextValue()) {
        JsonNode line = all.nextValue();
        if (isForAJob(line)) {
          requestsLeftByTarget.merge(target(line), 1, Integer::sum);
        }
      }
    }
    lines = read(file);
    next = lines.nextValue();
    provider = next.path("provider").asText();
    recordedBaseUrl = next.path("baseUrl").asText();
    restLagMs = next.path("restLagMs").asLong(Long.MAX_VALUE);
  }

  @Override
  public boolean serves(Request request) {
    return true;
  }

  @Override
  protected void serve(Request request, Peer peer, long nowMs) {
    if (requestsLeftByTarget.getOrDefault(target(request), 0) == 0) {
      peer.respond(failure(503, nowMs));
      return;
    }
    if (!started && next != null) {
      started = true;
      offsetMs = nowMs - next.path("at").asLong();
    }
    Asked asked = new Asked(request, peer);
    waiting.add(asked);
    peer.listen(new Departure(() -> waiting.remove(asked)));
    advanceOwn(nowMs);
  }

  @Override
  protected void advanceOwn(long nowMs) {
    for (JsonNode line = next;
        started && line != null && line.path("at").asLong() + offsetMs <= nowMs;
        line = next) {
      String kind = line.path("kind").asText();
      if (isForAJob(line) && !match(line, nowMs)) {
        return;
      }
      Playing exchange = playing.get(line.path("exchange").asInt());
      if (exchange != null) {
        play(kind, line, exchange);
      }
      next = kind.equals("end") ? null : lines.next();
      if (next == null) {
        onEnd.run();
      }
    }
  }

  /** Returns false while the recording has to wait for the client. */
  private boolean match(JsonNode line, long nowMs) {
    String target = target(line);
    String framing = line.path("stream").asText();
    List<Asked> candidates =
        waiting.stream().filter(one -> target(one.request()).equals(target)).toList();
    if (candidates.isEmpty()) {
      waitingSinceMs = waitingSinceMs == 0 ? nowMs : waitingSinceMs;
      offsetMs = nowMs - line.path("at").asLong();
      if (nowMs - waitingSinceMs < patienceMs(target, framing)) {
        return false;
      }
    } else {
      String path = path(line);
      Asked asked =
          candidates.stream()
              .filter(one -> one.request().path().equals(path))
              .findFirst()
              .orElse(candidates.get(0));
      waiting.remove(asked);
      answeredTargets.add(target);
      playing.put(
          line.path("exchange").asInt(), new Playing(asked.request(), asked.peer(), framing));
    }
    waitingSinceMs = 0;
    if (requestsLeftByTarget.merge(target, -1, Integer::sum) == 0) {
      candidates.stream()
          .filter(waiting::remove)
          .forEach(one -> one.peer().respond(failure(503, nowMs)));
    }
    return true;
  }

  /**
   * While the recording waits, a page grows older for the client, which removes the rows that a
   * page lacks once rest-lag has passed. Only a first load is worth that, since a later scan
   * confirms it.
   */
  private long patienceMs(String target, String framing) {
    if (!framing.isEmpty() || playing.values().stream().allMatch(one -> one.framing().isEmpty())) {
      return PATIENCE_MS;
    }
    return Math.min(
        PATIENCE_WHILE_STREAMING_MS,
        answeredTargets.contains(target) ? restLagMs / 2 : Long.MAX_VALUE);
  }

  private void play(String kind, JsonNode line, Playing exchange) {
    Peer peer = exchange.peer();
    boolean webSocket = exchange.request().isWebSocket();
    switch (kind) {
      case "reply" -> reply(line, exchange);
      case "open" -> open(exchange);
      case "comment" -> peer.send(":\n\n".getBytes(UTF_8));
      case "frame", "unreadable" -> {
        String body = line.path("body").asText();
        if (webSocket) {
          peer.sendText(body);
        } else {
          boolean sse = exchange.framing().equals("sse");
          peer.send(bytes(line, sse ? event(line) : body + "\r\n"));
          if (line.path("endsReplay").asBoolean()) {
            peer.send(REPLAY_END_BY_PROVIDER.getOrDefault(provider, "").getBytes(UTF_8));
          }
        }
      }
      case "close", "cancel" -> {
        // These two codes stand for a close that had none, and may not be sent.
        int code = line.path("code").asInt(1006);
        if (webSocket && code != 1005 && code != 1006) {
          peer.closeWebSocket(code, line.path("reason").asText());
        } else {
          peer.drop();
        }
      }
      default -> {}
    }
    if (Set.of("reply", "close", "cancel").contains(kind)) {
      playing.remove(line.path("exchange").asInt());
    }
  }

  /** A job does not make the probe's comparisons, and the probe's table has nothing of them. */
  private static boolean isForAJob(JsonNode line) {
    return line.path("kind").asText().equals("request") && !line.path("comparison").asBoolean();
  }

  private static void open(Playing exchange) {
    if (exchange.request().isWebSocket()) {
      String offered =
          Objects.requireNonNullElse(exchange.request().header("Sec-WebSocket-Protocol"), "");
      exchange.peer().acceptWebSocket(offered.replaceFirst(",.*", ""));
    } else {
      String type = exchange.framing().equals("sse") ? "text/event-stream" : "application/json";
      exchange.peer().startStream(200, Map.of("Content-Type", type));
    }
  }

  /** The provider's addresses become ours, so that no client is sent on to the real one. */
  private void reply(JsonNode line, Playing exchange) {
    String origin = exchange.request().origin();
    Map<String, String> headers = new TreeMap<>();
    line.path("headers")
        .properties()
        .forEach(
            one -> headers.put(one.getKey().toLowerCase(Locale.ROOT), one.getValue().asText()));
    headers.keySet().removeAll(WIRE_HEADERS);
    headers.computeIfPresent(
        "location", (name, url) -> url.strip().replaceFirst("^(\\w+:)?//[^/?]*", origin));
    String body = line.path("body").asText();
    exchange.peer().startStream(line.path("status").asInt(), headers);
    exchange
        .peer()
        .send(
            bytes(line, recordedBaseUrl.isEmpty() ? body : body.replace(recordedBaseUrl, origin)));
    if (line.path("cut").asBoolean()) {
      exchange.peer().drop();
    } else {
      exchange.peer().endStream();
    }
  }

  private static String event(JsonNode line) {
    StringBuilder event = new StringBuilder();
    for (String field : List.of("event", "id")) {
      event.append(line.has(field) ? field + ": " + line.path(field).asText() + "\n" : "");
    }
    return event + "data: " + line.path("body").asText().replace("\n", "\ndata: ") + "\n\n";
  }

  private static byte[] bytes(JsonNode line, String text) {
    return text.getBytes(line.path("latin1").asBoolean() ? ISO_8859_1 : UTF_8);
  }

  private static MappingIterator<JsonNode> read(Path file) throws IOException {
    return MAPPER.readerFor(JsonNode.class).readValues(file.toFile());
  }

  private static String path(JsonNode request) {
    return new QueryStringDecoder(request.path("url").asText().replaceFirst(ORIGIN, "")).path();
  }

  private static String target(JsonNode request) {
    return target(request.path("method").asText(), path(request));
  }

  private static String target(Request request) {
    return target(request.method(), request.path());
  }

  /** A path may hold the day's date, and a recording is played on other days. */
  private static String target(String method, String path) {
    return method
        + " "
        + path.replaceAll("/(19|20)\\d\\d(/\\d\\d/\\d\\d)?(?=/)", "/DATE").replaceFirst("/$", "");
  }

  @Override
  protected Response failure(int status, long nowMs) {
    return Response.of(status, "text/plain", "The recording has no further answer for this path\n");
  }

  /** What a client says changes nothing, but one that has left must not be given an answer. */
  private record Departure(Runnable forget) implements Peer.Listener {
    @Override
    public void onText(String message, long nowMs) {}

    @Override
    public void onDrained() {}

    @Override
    public void onClose() {
      forget.run();
    }
  }
}
