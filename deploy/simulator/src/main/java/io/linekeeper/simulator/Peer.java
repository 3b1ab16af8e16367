package io.linekeeper.simulator;

import java.util.Map;

/**
 * The server's side of one exchange with a client: a socket, or a test's stand-in for one. No
 * method blocks, and none calls the listener before it returns.
 */
public interface Peer {
  /** Answers in one piece, which ends the exchange. */
  void respond(Response response);

  /** Sends the head of a response whose body follows through {@link #send}. */
  void startStream(int status, Map<String, String> headers);

  void send(byte[] bytes);

  /** Ends the body cleanly. */
  void endStream();

  /** Completes the upgrade, selecting the subprotocol if the client offered it. */
  void acceptWebSocket(String subprotocol);

  void sendText(String message);

  void closeWebSocket(int code, String reason);

  /** Cuts the connection after what was already sent, with no goodbye. */
  void drop();

  /** Leaves the connection half-open: nothing more is sent, not even a protocol-level pong. */
  default void goSilent() {}

  /** Tells a test, and no client, that a fault has lost or disguised the change of these rows. */
  default void onWithheld(Fault fault, Frame.Subject subject) {}

  /** Tells a test that the change of these rows has been sent in a form that a client can use. */
  default void onTold(Frame.Subject subject) {}

  /** Bytes sent that the client has not yet taken. */
  default long backlogBytes() {
    return 0;
  }

  /** Names who hears from the client. Called at most once, when a stream opens. */
  void listen(Listener listener);

  /** What the client does to an open stream. */
  interface Listener {
    void onText(String message, long nowMs);

    /** The backlog has shrunk, so that more can be sent. */
    void onDrained();

    void onClose();

    /** Whether what the provider writes is being held up on its way. */
    default boolean isStalled() {
      return false;
    }
  }
}
