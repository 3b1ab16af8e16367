package io.linekeeper.connectors.source.transport;

import io.linekeeper.connectors.api.Frame;
import io.linekeeper.connectors.api.Framing;
import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.Request;
import io.linekeeper.connectors.api.json.Slice;
import java.time.Duration;

/**
 * The driver's way to the network. Its methods return at once and never call back on the caller's
 * thread. Each exchange calls back on one thread at a time, and a callback that blocks slows only
 * that exchange's socket. No redirect is followed and nothing is retried. Failure texts name the
 * cause, and never a URL's path or query, or a header.
 */
public interface Transport extends AutoCloseable {

  /** Makes a request. The body fails with an IOException if it stalls for the timeout. */
  Exchange call(Request request, Duration stallTimeout, ReplyListener listener);

  /**
   * Opens a stream. It has no timeout of its own once connected: the driver watches for silence.
   */
  Exchange open(Request request, Framing framing, StreamListener listener);

  /** Ends every exchange and every thread. Nothing may be started afterwards. */
  @Override
  void close();

  /** A request or a stream under way. A callback may still come after it is cancelled. */
  interface Exchange {
    /** Sends a text message if this is a WebSocket, and open. */
    void send(String text);

    void cancel();
  }

  /** Gets exactly one call, unless {@link #onReply} throws: then {@link #onFailure} follows. */
  interface ReplyListener {
    /** The body is read inside this call, and closed after it. */
    void onReply(Reply reply);

    void onFailure(String cause);
  }

  /**
   * Gets {@link #onRefused} or {@link #onClose} last, once. If any other call throws, the stream
   * ends with {@link #onClose}.
   */
  interface StreamListener {
    /** A 200, or a WebSocket upgrade. */
    void onOpen();

    /** Any other status, or a 200 of a content type that cannot be this stream. */
    void onRefused(Reply reply);

    /** An SSE comment, which is a heartbeat that carries nothing. */
    void onComment();

    /** The frame's bytes are good only during this call. */
    void onFrame(Frame frame);

    /**
     * A frame past the size limit, or bytes that are no frame. The stream goes on after it, except
     * that a WebSocket message far past the limit also closes its socket.
     */
    void onUnreadable(String cause, Slice sample);

    /** The code is 1006 unless a WebSocket close frame gave one. It also ends a failed connect. */
    void onClose(int code, String reason);
  }
}
