package io.linekeeper.connectors.source.connection;

import io.linekeeper.connectors.api.Frame;
import io.linekeeper.connectors.api.Framing;
import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.Request;
import io.linekeeper.connectors.api.json.JsonInput;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.connectors.api.json.UnreadableException;
import io.linekeeper.connectors.source.transport.Transport;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The exchanges of one attempt to connect: calls, then a stream. At most one is current, and what
 * an earlier one still delivers is ignored.
 */
final class Dialer {
  /** A session that goes round in circles is sent to the backoff. */
  private static final int MAX_EXCHANGES = 10;

  /** Hears from the current exchange, under the lock. */
  interface Listener {
    void onAnswer(Runnable sessionCallback);

    void onOpen();

    void onRefused(Reply reply);

    void onFrame(Frame frame);

    void onComment();

    void onUnreadable(String cause, Slice sample);

    void onClose(int code, String reason);
  }

  private final Parts parts;
  private final Listener listener;
  private @Nullable Leg leg;
  private int exchanges;

  Dialer(Parts parts, Listener listener) {
    this.parts = parts;
    this.listener = listener;
  }

  void call(Request request, Consumer<Reply> onReply) {
    start(new Leg(request, null, onReply));
    advance();
  }

  void open(Request request, Framing framing, boolean free) {
    Leg opening = new Leg(request, framing, listener::onRefused);
    start(opening);
    if (free) {
      parts.requireEncrypted(request);
      opening.send();
    }
    advance();
  }

  /** Sends the request that waits for the budget, if that allows it now. */
  void advance() {
    if (leg != null && leg.exchange == null && parts.spend(leg.request)) {
      leg.send();
    }
  }

  void send(String text) {
    if (leg != null && leg.exchange != null) {
      leg.exchange.send(text);
    }
  }

  boolean isIdle() {
    return leg == null;
  }

  boolean waitsForBudget() {
    return leg != null && leg.exchange == null;
  }

  /**
   * Whether the socket is not being read because Flink is behind, so that silence means nothing.
   */
  boolean isBackPressured() {
    return leg != null && leg.backPressured;
  }

  /** When the current exchange began, or was last let go after back-pressure. */
  long listeningSinceMs() {
    return leg == null ? 0 : leg.listeningSinceMs;
  }

  void hangUp() {
    cancel();
    exchanges = 0;
  }

  private void start(Leg next) {
    cancel();
    if (++exchanges > MAX_EXCHANGES) {
      throw new UnreadableException("no stream was open after " + MAX_EXCHANGES + " requests");
    }
    leg = next;
  }

  private void cancel() {
    if (leg != null && leg.exchange != null) {
      leg.exchange.cancel();
    }
    leg = null;
  }

  private final class Leg implements Transport.ReplyListener, Transport.StreamListener {
    final Request request;
    final @Nullable Framing framing;
    final Consumer<Reply> onAnswer;
    Transport.@Nullable Exchange exchange;
    long listeningSinceMs;
    boolean backPressured;

    Leg(Request request, @Nullable Framing framing, Consumer<Reply> onAnswer) {
      this.request = request;
      this.framing = framing;
      this.onAnswer = onAnswer;
    }

    void send() {
      Transport transport = parts.environment().transport();
      listeningSinceMs = parts.time().now();
      exchange =
          framing == null
              ? transport.call(request, parts.settings().idleTimeout(), this)
              : transport.open(request, framing, this);
    }

    @Override
    public void onReply(Reply reply) {
      // The body is read before the lock is taken, so that a slow one holds up nothing.
      byte[] body;
      try {
        body = reply.body().readNBytes(JsonInput.MAX_BYTES + 1);
      } catch (IOException e) {
        onFailure("the reply was cut off");
        return;
      }
      ifCurrent(
          () -> {
            leg = null;
            if (reply.status() >= 400) {
              parts.environment().budget().obey(reply, parts.time().now());
            }
            listener.onAnswer(
                () ->
                    onAnswer.accept(
                        new Reply(
                            reply.status(), reply.headers(), new ByteArrayInputStream(body))));
          });
    }

    @Override
    public void onRefused(Reply reply) {
      onReply(reply);
    }

    @Override
    public void onFailure(String cause) {
      onClose(1006, cause);
    }

    @Override
    public void onOpen() {
      ifCurrent(listener::onOpen);
    }

    @Override
    public void onComment() {
      ifCurrent(listener::onComment);
    }

    @Override
    public void onFrame(Frame frame) {
      boolean wait;
      synchronized (parts.lock()) {
        if (leg == this) {
          listener.onFrame(frame);
        }
        // A live stream is never slowed, because providers punish that by dropping deltas. A
        // snapshot is, because a large one could never fit in the queue.
        wait = leg == this && parts.outlet().receivesSnapshot() && parts.outbox().isCrowded();
        backPressured = wait;
      }
      if (wait) {
        parts.outbox().awaitRoom();
        ifCurrent(
            () -> {
              backPressured = false;
              listeningSinceMs = parts.time().now();
            });
      }
    }

    @Override
    public void onUnreadable(String cause, Slice sample) {
      ifCurrent(() -> listener.onUnreadable(cause, sample));
    }

    @Override
    public void onClose(int code, String reason) {
      ifCurrent(
          () -> {
            leg = null;
            listener.onClose(code, reason);
          });
    }

    private void ifCurrent(Runnable action) {
      synchronized (parts.lock()) {
        if (leg == this) {
          action.run();
        }
      }
    }
  }
}
