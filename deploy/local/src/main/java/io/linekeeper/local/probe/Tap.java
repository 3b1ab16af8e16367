package io.linekeeper.local.probe;

import io.linekeeper.connectors.api.Frame;
import io.linekeeper.connectors.api.Framing;
import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.Request;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.connectors.source.transport.Transport;
import io.linekeeper.local.recording.Line;
import io.linekeeper.local.recording.Line.Kind;
import io.linekeeper.local.recording.SecretMask;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.time.Duration;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Stands between the engine and the network, and turns all that passes into lines. The engine hears
 * nothing but those lines, so a recording of them gives the same run again.
 */
final class Tap {
  static final int NO_CLOSE_CODE = 1006;

  /** A greeting may bring a token. Later frames are rows, whose links only look like secrets. */
  private static final int GREETING_FRAMES = 2;

  private static final int GREETING_CHARS = 8192;

  private final Map<Integer, Exchange> open = new TreeMap<>();
  private final Network network;
  private final SecretMask mask;
  private final LongSupplier clockMs;
  private final Consumer<Line> recording;
  private final Set<Request> comparisons = Collections.newSetFromMap(new IdentityHashMap<>());
  private int requests;
  private @Nullable Line heard;

  Tap(Network network, SecretMask mask, LongSupplier clockMs, Consumer<Line> recording) {
    this.network = network;
    this.mask = mask;
    this.clockMs = clockMs;
    this.recording = recording;
  }

  int requests() {
    return requests;
  }

  Transport transport(StreamChecks checks) {
    return new Transport() {
      @Override
      public Transport.Exchange call(Request request, Duration timeout, ReplyListener listener) {
        return new Call(listener).start(checks.name(), request, null, timeout);
      }

      @Override
      public Transport.Exchange open(Request request, Framing framing, StreamListener listener) {
        return new OpenStream(listener, checks)
            .start(checks.name(), request, framing, Duration.ZERO);
      }

      @Override
      public void close() {}
    };
  }

  /** The request is the probe's own, and no job would make it. */
  void expectComparison(Request request) {
    comparisons.add(request);
  }

  /** Whether the line answers such a request. Ask before it is heard. */
  boolean isOfComparison(Line line) {
    Exchange exchange = open.get(line.exchange());
    return exchange != null && exchange.compares;
  }

  /**
   * The frame that is being heard has ended a replay. Its line is still in the recording's memory.
   */
  void onReplayEnded() {
    Objects.requireNonNull(heard).mark("endsReplay");
  }

  /** Passes on what the provider has sent, unless the engine has given its exchange up. */
  void hear(Line line) {
    Exchange exchange = open.get(line.exchange());
    if (exchange == null || line.kind() == Kind.SEND || line.kind() == Kind.CANCEL) {
      return;
    }
    heard = line;
    record(line);
    line.headers().values().forEach(mask::concealNamedIn);
    if (line.kind() == Kind.REPLY || line.kind() == Kind.CLOSE) {
      open.remove(line.exchange());
    }
    exchange.hear(line);
  }

  void tick() {
    List.copyOf(open.values()).forEach(Exchange::tick);
  }

  private void record(Line line) {
    recording.accept(line.with("at", clockMs.getAsLong()));
  }

  private static Reply reply(Line line) {
    InputStream body = new ByteArrayInputStream(line.body());
    if (line.json().path("cut").asBoolean()) {
      body = new SequenceInputStream(body, new CutOff());
    }
    return new Reply((int) line.number("status"), line.headers(), body);
  }

  private abstract class Exchange implements Transport.Exchange {
    private final int number = ++requests;
    boolean compares;

    abstract void hear(Line line);

    void tick() {}

    Exchange start(
        String connection, Request request, @Nullable Framing framing, Duration timeout) {
      Line line =
          Line.about(number, Kind.REQUEST)
              .with("connection", connection)
              .with("stream", framing == null ? null : framing.name().toLowerCase(Locale.ROOT))
              .with("method", request.jsonBody() == null ? "GET" : "POST")
              .with("url", request.uri().toString())
              .withHeaders(request.headers())
              .with("body", request.jsonBody());
      mask.concealNamedIn(line.text("url") + " " + line.text("body"));
      compares = comparisons.contains(request);
      if (compares) {
        line.mark("comparison");
      }
      open.put(number, this);
      record(line);
      network.request(line, request, framing, timeout);
      return this;
    }

    @Override
    public void send(String text) {
      if (open.containsKey(number)) {
        mask.concealNamedIn(text);
        record(Line.about(number, Kind.SEND).with("body", text));
        network.send(number, text);
      }
    }

    @Override
    public void cancel() {
      if (open.remove(number) != null) {
        record(Line.about(number, Kind.CANCEL));
        network.cancel(number);
      }
    }
  }

  private final class Call extends Exchange {
    private final Transport.ReplyListener listener;

    Call(Transport.ReplyListener listener) {
      this.listener = listener;
    }

    @Override
    void hear(Line line) {
      if (line.kind() == Kind.REPLY) {
        if (line.text("body").length() <= GREETING_CHARS) {
          mask.concealNamedIn(line.text("body"));
        }
        listener.onReply(reply(line));
      } else if (line.kind() == Kind.CLOSE) {
        listener.onFailure(line.text("reason"));
      }
    }
  }

  private final class OpenStream extends Exchange {
    private final Transport.StreamListener listener;
    private final StreamChecks checks;
    private int frames;

    OpenStream(Transport.StreamListener listener, StreamChecks checks) {
      this.listener = listener;
      this.checks = checks;
    }

    @Override
    void hear(Line line) {
      boolean early = line.kind() != Kind.FRAME || frames++ < GREETING_FRAMES;
      if (early && line.text("body").length() <= GREETING_CHARS) {
        mask.concealNamedIn(line.text("body") + " " + line.text("reason"));
      }
      switch (line.kind()) {
        case OPEN -> {
          checks.onOpen();
          listener.onOpen();
        }
        case COMMENT -> {
          checks.onHeard();
          listener.onComment();
        }
        case FRAME -> onFrame(line);
        case UNREADABLE -> listener.onUnreadable(line.text("reason"), Slice.of(line.body()));
        case REPLY -> listener.onRefused(reply(line));
        case CLOSE -> {
          checks.onEnded();
          listener.onClose((int) line.number("code"), line.text("reason"));
        }
        default -> {}
      }
    }

    @Override
    void tick() {
      if (checks.cutsNow()) {
        cut();
      }
    }

    @Override
    public void cancel() {
      super.cancel();
      checks.onEnded();
    }

    private void onFrame(Line line) {
      String id = line.json().has("id") ? line.text("id") : null;
      Frame frame = new Frame(line.text("event"), id, Slice.of(line.body()));
      if (checks.cutsBefore(frame)) {
        cut();
      } else {
        listener.onFrame(frame);
      }
    }

    private void cut() {
      cancel();
      listener.onClose(NO_CLOSE_CODE, "the probe has cut it, to try a resume.");
    }
  }

  private static final class CutOff extends InputStream {
    @Override
    public int read() throws IOException {
      throw new IOException("the reply was cut off");
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      return read();
    }
  }
}
