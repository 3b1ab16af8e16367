package io.linekeeper.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.ObjLongConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One long-lived connection: its framing, its bounded queue and the faults that strike it. */
public final class Stream {
  /** How frames are written to the wire. */
  public enum Framing {
    SSE,
    WEBSOCKET,
    /** One JSON document and a CRLF at a time, in a chunked body. */
    JSON_LINES
  }

  /** Enough to keep a socket busy; whatever is beyond it waits here, snapshots still unbuilt. */
  private static final long SOCKET_BYTES = 1 << 20;

  /** A client this far behind is cut off, whatever its provider's own policy. */
  private static final long MAX_BACKLOG_BYTES = 64 << 20;

  private record Waiting(Iterator<Frame> frames, long bytes) {}

  private final Peer peer;
  private final Framing framing;
  private final ArmedFaults faults;
  private final SseEncoder sse;
  private final UnaryOperator<Frame> spelling;
  private final List<Runnable> stalledWrites = new ArrayList<>();
  private final Deque<Waiting> queue = new ArrayDeque<>();
  private ObjLongConsumer<String> textHandler = (message, nowMs) -> {};
  private long queuedBytes;
  private boolean open = true;
  private boolean muted;
  private boolean stalled;
  private long stalledUntilMs;

  Stream(
      Peer peer,
      Framing framing,
      String subprotocol,
      ArmedFaults faults,
      SseEncoder sse,
      UnaryOperator<Frame> spelling) {
    this.sse = sse;
    this.spelling = spelling;
    this.peer = peer;
    this.framing = framing;
    this.faults = faults;
    peer.listen(new Client());
    switch (framing) {
      case SSE -> {
        peer.startStream(200, Map.of("Content-Type", "text/event-stream"));
        sendRaw(sse.preamble());
      }
      case JSON_LINES -> peer.startStream(200, Map.of("Content-Type", "application/x-ndjson"));
      case WEBSOCKET -> peer.acceptWebSocket(subprotocol);
    }
  }

  public Framing framing() {
    return framing;
  }

  public boolean isOpen() {
    return open;
  }

  /** Bytes that the client has yet to take, apart from snapshot frames not yet built. */
  public long backlogBytes() {
    return queuedBytes + peer.backlogBytes();
  }

  /** Names who gets the client's WebSocket messages, and the time of each. */
  public void onText(ObjLongConsumer<String> handler) {
    textHandler = handler;
  }

  /** Sends a live change: the kind of frame that a fault may garble or lose. */
  public void sendChange(Frame frame) {
    if (!open || muted) {
      return;
    }
    if (faults.fires(TransportFault.SILENT_LOSS)) {
      reportWithheld(TransportFault.SILENT_LOSS, frame);
    } else if (faults.fires(TransportFault.CUT_FRAME)) {
      if (framing != Framing.WEBSOCKET && queue.isEmpty()) {
        String text = encode(frame).stripTrailing();
        sendRaw(text.substring(0, text.length() - 1));
      }
      drop();
    } else {
      // A frame of an unknown type need not be JSON, so garbling it would be a silent loss.
      boolean garbled = renaming() == null && faults.fires(TransportFault.GARBAGE_FRAME);
      send(garbled ? frame.garbled() : frame);
    }
  }

  /** Sends a frame after everything sent before it. */
  public void send(Frame frame) {
    enqueue(new Waiting(List.of(frame).iterator(), frame.data().length()));
  }

  /** Sends frames in turn, building each only when the client has room for it. */
  public void sendLazily(Iterator<Frame> frames) {
    enqueue(new Waiting(frames, 0));
  }

  /** Writes text, such as an SSE comment, to an HTTP body at once and as it stands. */
  public void sendRaw(String text) {
    if (open && !muted && !text.isEmpty()) {
      transmit(() -> peer.send(text.getBytes(UTF_8)));
    }
  }

  /** Answers a client's ping, which even a stream that has stopped sending does. */
  public void sendPong(Frame frame) {
    if (open) {
      write(frame);
    }
  }

  /** Ends the stream cleanly. Only a WebSocket carries the code and the reason. */
  public void close(int code, String reason) {
    finish(
        framing == Framing.WEBSOCKET ? () -> peer.closeWebSocket(code, reason) : peer::endStream);
  }

  /** Ends the stream cleanly with a last frame, which overtakes whatever still waits. */
  public void closeWith(Frame last, int code, String reason) {
    if (open) {
      write(last);
    }
    close(code, reason);
  }

  public void drop() {
    finish(peer::drop);
  }

  void goSilent() {
    finish(peer::goSilent);
  }

  void mute() {
    muted = true;
    discardQueue();
  }

  /** Holds up all that is written until that time. If the stream ends first, it is lost. */
  void stallUntil(long untilMs) {
    stalled = true;
    stalledUntilMs = Math.max(stalledUntilMs, untilMs);
  }

  void advance(long nowMs) {
    if (stalled && nowMs >= stalledUntilMs) {
      stalled = false;
      stalledWrites.forEach(Runnable::run);
      stalledWrites.clear();
    }
  }

  private void enqueue(Waiting waiting) {
    if (!open || muted) {
      return;
    }
    queue.add(waiting);
    queuedBytes += waiting.bytes();
    pump();
    if (backlogBytes() > MAX_BACKLOG_BYTES) {
      drop();
    }
  }

  private void pump() {
    while (!queue.isEmpty() && peer.backlogBytes() < SOCKET_BYTES) {
      Iterator<Frame> frames = queue.element().frames();
      if (frames.hasNext()) {
        write(frames.next());
      } else {
        queuedBytes -= queue.remove().bytes();
      }
    }
  }

  private void write(Frame frame) {
    if (frame.subject() != null && faults.isArmed(TransportFault.DEAD_STREAM)) {
      reportWithheld(TransportFault.DEAD_STREAM, frame);
      return;
    }
    Frame spelled = spelling.apply(frame);
    transmit(
        () -> {
          if (framing == Framing.WEBSOCKET) {
            peer.sendText(spelled.data());
          } else {
            peer.send(encode(spelled).getBytes(UTF_8));
          }
        });
    Frame.Subject subject = frame.subject();
    Fault renaming = renaming();
    if (renaming != null && !spelled.equals(frame)) {
      reportWithheld(renaming, frame);
    } else if (subject != null) {
      peer.onTold(subject);
    }
  }

  private @Nullable Fault renaming() {
    if (faults.isArmed(TransportFault.RENAMED_UPDATES)) {
      return TransportFault.RENAMED_UPDATES;
    }
    return faults.isArmed(TransportFault.RENAMED_IDS) ? TransportFault.RENAMED_IDS : null;
  }

  private void reportWithheld(Fault fault, Frame frame) {
    if (frame.subject() != null) {
      peer.onWithheld(fault, frame.subject());
    }
  }

  private void transmit(Runnable write) {
    if (stalled) {
      stalledWrites.add(write);
    } else {
      write.run();
    }
  }

  private String encode(Frame frame) {
    return framing == Framing.SSE ? sse.encode(frame) : frame.data() + "\r\n";
  }

  private void finish(Runnable ending) {
    if (open) {
      open = false;
      discardQueue();
      ending.run();
    }
  }

  private void discardQueue() {
    queue.clear();
    queuedBytes = 0;
  }

  private final class Client implements Peer.Listener {
    @Override
    public void onText(String message, long nowMs) {
      if (open) {
        textHandler.accept(message, nowMs);
      }
    }

    @Override
    public void onDrained() {
      pump();
    }

    @Override
    public void onClose() {
      finish(() -> {});
    }

    @Override
    public boolean isStalled() {
      return stalled;
    }
  }
}
