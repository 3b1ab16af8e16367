package io.linekeeper.local.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.linekeeper.connectors.api.Framing;
import io.linekeeper.connectors.api.Request;
import io.linekeeper.local.recording.Line;
import io.linekeeper.local.recording.Line.Kind;
import io.linekeeper.simulator.Peer;
import io.linekeeper.simulator.Response;
import io.linekeeper.simulator.SimulatedProvider;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Joins a probe to a simulated provider, with no socket and on a clock of its own. */
final class SimulatedNetwork implements Network {
  private static final long CHANGE_EVERY_MS = 200;

  private record Delayed(long dueAtMs, io.linekeeper.simulator.Request request, Peer peer) {}

  private final Deque<Delayed> onTheirWay = new ArrayDeque<>();
  private final Deque<Line> heard = new ArrayDeque<>();
  private final Map<Integer, Exchange> exchanges = new HashMap<>();
  private final SimulatedProvider provider;
  private long nowMs;
  private long changeAtMs;

  /** Runs when the probe has cut a stream. */
  LongConsumer onCut = atMs -> {};

  /** Runs before each of the provider's changes. */
  LongConsumer onChange = atMs -> {};

  /** Stands for a provider that words its replies otherwise. */
  UnaryOperator<String> rewording = text -> text;

  long requestDelayMs;
  BooleanSupplier endsWhen = () -> false;

  SimulatedNetwork(SimulatedProvider provider, long nowMs) {
    this.provider = provider;
    this.nowMs = nowMs;
  }

  @Override
  public void request(Line line, Request request, Framing framing, Duration stallTimeout) {
    Exchange exchange = new Exchange(line.exchange(), framing);
    exchanges.put(line.exchange(), exchange);
    io.linekeeper.simulator.Request sent =
        io.linekeeper.simulator.Request.of(
            line.text("method"), line.text("url"), request.headers(), line.text("body"));
    if (requestDelayMs == 0) {
      provider.handle(sent, exchange, nowMs);
    } else {
      onTheirWay.add(new Delayed(nowMs + requestDelayMs, sent, exchange));
    }
  }

  @Override
  public void send(int exchange, String text) {
    exchanges.get(exchange).listener.onText(text, nowMs);
  }

  @Override
  public void cancel(int number) {
    Exchange exchange = exchanges.get(number);
    if (exchange.listener != null) {
      exchange.listener.onClose();
      onCut.accept(nowMs);
    }
  }

  @Override
  public Line next(long beforeMs) {
    if (heard.isEmpty() && nowMs < beforeMs - 1) {
      nowMs = beforeMs - 1;
      if (nowMs >= changeAtMs) {
        changeAtMs = nowMs + CHANGE_EVERY_MS;
        onChange.accept(nowMs);
        provider.step(nowMs);
      }
      while (!onTheirWay.isEmpty() && onTheirWay.element().dueAtMs() <= nowMs) {
        Delayed due = onTheirWay.remove();
        provider.handle(due.request(), due.peer(), nowMs);
      }
      provider.advance(nowMs);
    }
    if (heard.isEmpty()) {
      nowMs = beforeMs;
      return endsWhen.getAsBoolean() ? Line.of(Kind.END, nowMs) : null;
    }
    return heard.remove().with("at", nowMs);
  }

  private final class Exchange implements Peer {
    private final int number;
    private final Framing framing;
    private final StringBuilder body = new StringBuilder();
    private Peer.Listener listener;

    /** Set while a reply that is no stream is being sent. */
    private Line reply;

    Exchange(int number, Framing framing) {
      this.number = number;
      this.framing = framing;
    }

    @Override
    public void respond(Response response) {
      startReply(response.status(), response.headers());
      body.append(response.body());
      endStream();
    }

    @Override
    public void startStream(int status, Map<String, String> headers) {
      if (framing != null && status == 200) {
        heard.add(Line.about(number, Kind.OPEN));
      } else {
        startReply(status, headers);
      }
    }

    /** The simulators send whole frames, each of one line of data. */
    @Override
    public void send(byte[] bytes) {
      String text = new String(bytes, UTF_8);
      if (reply != null) {
        body.append(text);
      } else if (framing == Framing.SSE) {
        Stream.of(text.split("\n\n")).forEach(this::sendEvent);
      } else {
        text.lines().filter(line -> !line.isBlank()).forEach(this::sendText);
      }
    }

    @Override
    public void endStream() {
      if (reply == null) {
        drop();
      } else {
        heard.add(reply.with("body", rewording.apply(body.toString())));
      }
    }

    @Override
    public void acceptWebSocket(String subprotocol) {
      heard.add(Line.about(number, Kind.OPEN));
    }

    @Override
    public void sendText(String message) {
      heard.add(Line.about(number, Kind.FRAME).with("body", rewording.apply(message)));
    }

    @Override
    public void closeWebSocket(int code, String reason) {
      heard.add(Line.about(number, Kind.CLOSE).with("code", code).with("reason", reason));
    }

    @Override
    public void drop() {
      closeWebSocket(1006, "");
    }

    @Override
    public void listen(Peer.Listener newListener) {
      listener = newListener;
    }

    private void startReply(int status, Map<String, String> headers) {
      Map<String, String> byName = new HashMap<>();
      headers.forEach(
          (name, value) -> byName.put(name.toLowerCase(Locale.ROOT), rewording.apply(value)));
      reply = Line.about(number, Kind.REPLY).with("status", status).withHeaders(byName);
    }

    private void sendEvent(String event) {
      Map<String, String> fields = new HashMap<>();
      event
          .lines()
          .map(line -> line.split(": ?", 2))
          .forEach(field -> fields.put(field[0], field[field.length - 1]));
      if (fields.containsKey("data")) {
        heard.add(
            Line.about(number, Kind.FRAME)
                .with("event", fields.get("event"))
                .with("id", fields.get("id"))
                .with("body", rewording.apply(fields.get("data"))));
      } else if (fields.containsKey("")) {
        heard.add(Line.about(number, Kind.COMMENT));
      }
    }
  }
}
