package io.linekeeper.local.probe;

import io.linekeeper.connectors.api.Frame;
import io.linekeeper.connectors.api.Framing;
import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.Request;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.connectors.source.transport.HttpTransport;
import io.linekeeper.connectors.source.transport.Transport;
import io.linekeeper.local.recording.Line;
import io.linekeeper.local.recording.Line.Kind;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The job's transport, whose threads hand all that they hear to the probe's one thread. */
public final class LiveNetwork implements Network, AutoCloseable {
  /** The request budget spaces requests by the probe's clock, so that must not trail by more. */
  private static final long MAX_LATE_MS = 20;

  private static final int MAX_WAITING_LINES = 50_000;

  private final BlockingQueue<Line> heard = new LinkedBlockingQueue<>(MAX_WAITING_LINES);
  private final Map<Integer, Transport.Exchange> exchanges = new HashMap<>();
  private final Transport transport = new HttpTransport();
  private final BooleanSupplier stopped;
  private volatile boolean closed;

  public LiveNetwork(BooleanSupplier stopped) {
    this.stopped = stopped;
  }

  @Override
  public void request(
      Line line, Request request, @Nullable Framing framing, Duration stallTimeout) {
    Listener listener = new Listener(line.exchange());
    exchanges.put(
        line.exchange(),
        framing == null
            ? transport.call(request, stallTimeout, listener)
            : transport.open(request, framing, listener));
  }

  @Override
  public void send(int exchange, String text) {
    Objects.requireNonNull(exchanges.get(exchange)).send(text);
  }

  @Override
  public void cancel(int exchange) {
    Objects.requireNonNull(exchanges.remove(exchange)).cancel();
  }

  @Override
  public @Nullable Line next(long beforeMs) throws InterruptedException {
    if (stopped.getAsBoolean()) {
      return Line.of(Kind.END, beforeMs - 1);
    }
    long waitMs = beforeMs - System.currentTimeMillis();
    Line line = waitMs > 0 ? heard.poll(waitMs, TimeUnit.MILLISECONDS) : null;
    long nowMs = System.currentTimeMillis();
    if (line != null) {
      return line.with("at", Math.min(nowMs, beforeMs - 1));
    }
    return nowMs - beforeMs > MAX_LATE_MS
        ? Line.of(Kind.LATE, beforeMs - 1).with("until", nowMs)
        : null;
  }

  @Override
  public void close() {
    closed = true;
    heard.clear();
    transport.close();
  }

  private final class Listener implements Transport.ReplyListener, Transport.StreamListener {
    private final int exchange;

    Listener(int exchange) {
      this.exchange = exchange;
    }

    @Override
    public void onReply(Reply reply) {
      Line line =
          Line.about(exchange, Kind.REPLY)
              .with("status", reply.status())
              .withHeaders(reply.headers());
      ByteArrayOutputStream body = new ByteArrayOutputStream();
      byte[] buffer = new byte[1 << 16];
      try {
        for (int count = 0; count >= 0; count = reply.body().read(buffer)) {
          if (body.size() + count > Line.MAX_BODY_BYTES) {
            onFailure("the reply is larger than the 128 MiB that a probe reads");
            return;
          }
          body.write(buffer, 0, count);
        }
      } catch (IOException e) {
        line.json().put("cut", true);
      }
      hear(line.withBody(body.toByteArray()));
    }

    @Override
    public void onRefused(Reply reply) {
      onReply(reply);
    }

    @Override
    public void onFailure(String cause) {
      onClose(Tap.NO_CLOSE_CODE, cause);
    }

    @Override
    public void onOpen() {
      hear(Line.about(exchange, Kind.OPEN));
    }

    @Override
    public void onComment() {
      hear(Line.about(exchange, Kind.COMMENT));
    }

    @Override
    public void onFrame(Frame frame) {
      hear(
          Line.about(exchange, Kind.FRAME)
              .with("event", frame.event().isEmpty() ? null : frame.event())
              .with("id", frame.id())
              .withBody(frame.data().toArray()));
    }

    @Override
    public void onUnreadable(String cause, Slice sample) {
      hear(Line.about(exchange, Kind.UNREADABLE).with("reason", cause).withBody(sample.toArray()));
    }

    @Override
    public void onClose(int code, String reason) {
      hear(Line.about(exchange, Kind.CLOSE).with("code", code).with("reason", reason));
    }

    private void hear(Line line) {
      try {
        if (!closed) {
          heard.put(line);
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
