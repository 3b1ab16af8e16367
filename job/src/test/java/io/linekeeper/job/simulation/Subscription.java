package io.linekeeper.job.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.linekeeper.connectors.api.Frame;
import io.linekeeper.connectors.api.Framing;
import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.connectors.source.transport.Framer;
import io.linekeeper.connectors.source.transport.JsonValueFramer;
import io.linekeeper.connectors.source.transport.SseFramer;
import io.linekeeper.connectors.source.transport.Transport;
import io.linekeeper.simulator.Fault;
import io.linekeeper.simulator.Frame.Subject;
import io.linekeeper.simulator.Response;
import io.linekeeper.simulator.TransportFault;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A stream. Its bytes go through the production framers, and its {@link Hearing} is kept. */
final class Subscription extends Exchange {
  private final Transport.StreamListener listener;
  private final Framer framer;
  private final Hearing hearing;

  /** Whether the provider still writes every change to it, or else says that it has not. */
  private boolean working;

  private boolean open;

  /** What the witness is to be told once the frames that a stall holds up have been sent. */
  private final List<Runnable> stalledNotes = new ArrayList<>();

  /** Half of a JSON value cannot be told from a slow one until the next begins. */
  private boolean midFrame;

  Subscription(
      Network network, Framing framing, Transport.StreamListener listener, Hearing hearing) {
    super(network);
    this.listener = listener;
    this.hearing = hearing;
    this.framer =
        framing == Framing.SSE ? new SseFramer(new Values()) : new JsonValueFramer(new Values());
  }

  /** Follows what the provider has written so far with a note of the time. */
  void mark() {
    flushNotes();
    if (working && !isStalled()) {
      long providerMs = network.clock.nowMs();
      toJob(
          providerMs,
          () -> {
            if (!midFrame) {
              hearing.caughtUp(network.clock.nowMs(), providerMs);
            }
          });
    }
  }

  /** The provider has stopped sending changes on it, and does not say so. */
  void freeze() {
    working = false;
  }

  @Override
  public void onWithheld(Fault fault, Subject subject) {
    long sentAtMs = network.clock.nowMs();
    Runnable tell =
        () -> {
          network.clock.note(() -> "withheld by " + fault + ": " + subject);
          network.witness.onWithheld(fault, subject, sentAtMs, network.clock.nowMs());
        };
    if (isStalled() && fault == TransportFault.SILENT_LOSS) {
      // The frames that follow the loss reach the job before the notes of a stall do.
      toJob(sentAtMs, tell);
    }
    note(tell);
  }

  @Override
  public void onTold(Subject subject) {
    note(() -> network.witness.onTold(subject));
  }

  @Override
  public void respond(Response response) {
    InputStream body = new ByteArrayInputStream(response.body().getBytes(UTF_8));
    finish(
        network.arrivalMs(),
        () -> {
          network.clock.note(() -> "< " + response);
          listener.onRefused(reply(response.status(), response.headers(), body));
        });
  }

  @Override
  public void startStream(int status, Map<String, String> headers) {
    working = true;
    toJob(
        () -> {
          network.clock.note(() -> "< open");
          open = true;
          hearing.opened(network.clock.nowMs());
          listener.onOpen();
        });
  }

  @Override
  public void acceptWebSocket(String subprotocol) {
    startStream(101, Map.of());
  }

  @Override
  public void send(byte[] bytes) {
    carry(
        Slice.of(bytes),
        chunk -> {
          midFrame = framer instanceof JsonValueFramer;
          framer.feed(chunk);
        });
  }

  @Override
  public void sendText(String message) {
    carry(
        Slice.of(message),
        data -> {
          if (message.startsWith("{\"type\":\"pong\"")) {
            hearing.pong(network.clock.nowMs());
          } else {
            hearing.frame(network.clock.nowMs());
          }
          listener.onFrame(Frame.of(data));
        });
  }

  @Override
  public void endStream() {
    closeWebSocket(1006, "");
  }

  @Override
  public void drop() {
    closeWebSocket(1006, "the connection was cut");
  }

  @Override
  public void closeWebSocket(int code, String reason) {
    working = false;
    finish(network.arrivalMs(), () -> listener.onClose(code, reason));
  }

  @Override
  public void goSilent() {
    working = false;
  }

  @Override
  void onEnd() {
    working = false;
    if (open) {
      open = false;
      network.clock.note(() -> "< closed");
      hearing.closed(network.clock.nowMs());
    }
  }

  private void note(Runnable note) {
    stalledNotes.add(note);
    flushNotes();
  }

  private void flushNotes() {
    if (!stalledNotes.isEmpty() && !isStalled()) {
      stalledNotes.forEach(note -> toJob(network.clock.nowMs(), note));
      stalledNotes.clear();
    }
  }

  private void carry(Slice data, Consumer<Slice> reader) {
    toJob(
        () -> {
          network.clock.note(() -> "< " + data.toString().replaceAll("\\s+", " "));

          reader.accept(data);
        });
  }

  /** Only a whole frame or a comment is a sign of life, and not any byte. */
  private final class Values implements Transport.StreamListener {
    @Override
    public void onFrame(Frame frame) {
      midFrame = false;
      hearing.frame(network.clock.nowMs());
      listener.onFrame(frame);
    }

    @Override
    public void onUnreadable(String cause, Slice sample) {
      midFrame = false;
      listener.onUnreadable(cause, sample);
    }

    @Override
    public void onOpen() {}

    @Override
    public void onRefused(Reply reply) {}

    @Override
    public void onComment() {
      hearing.frame(network.clock.nowMs());
      listener.onComment();
    }

    @Override
    public void onClose(int code, String reason) {}
  }
}
