package io.linekeeper.connectors.api;

import java.util.function.Consumer;

/** One attempt to connect: some requests, then a stream. Each waits for the request budget. */
public interface Wire {
  /** The reason for a halt when another client has taken the stream. */
  String DISPLACEMENT = "displaced";

  /** Makes a request on the way to a stream. A network failure ends the attempt. */
  void call(Request request, Consumer<Reply> onReply);

  /** Opens the stream. A WebSocket has a {@code ws} or {@code wss} URL. No redirect is followed. */
  void open(Request request, Framing framing);

  /** Opens the stream where a redirect points, which costs no request. */
  void follow(Request request, Framing framing);

  /** Sends a WebSocket text message. */
  void send(String text);

  /**
   * The stream has been of use, as by a whole snapshot, so the wait between attempts starts over.
   */
  void acknowledged();

  /** The stream is established. Each channel that has had no complete snapshot on it gets a gap. */
  void ready();

  /** The stream is established, and the provider has proven that nothing was missed. */
  void resumed();

  /** Ends this attempt; the next comes after a wait. The reason is a short stable word. */
  void reconnect(String reason, String detail);

  /**
   * Ends this attempt because the provider itself has refused it, which a proxy's error page does
   * not show. The detail says what a person must do. Further attempts come minutes apart; after
   * {@link #DISPLACEMENT} none comes until a resync, since it would displace the other client.
   */
  void halt(String reason, String detail);

  /** The current frame only answers our own ping, so it is no sign that data can flow. */
  void pong();
}
