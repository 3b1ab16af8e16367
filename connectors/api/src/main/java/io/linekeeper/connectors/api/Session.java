package io.linekeeper.connectors.api;

import io.linekeeper.connectors.api.json.UnreadableException;
import org.jspecify.annotations.Nullable;

/**
 * A provider's protocol on one connection, as a state machine. The engine calls it from one thread
 * at a time, and it answers through its {@link SessionContext}.
 */
public interface Session {

  /**
   * Begins an attempt, with {@link Wire#call} or {@link Wire#open}. Whenever a callback leaves no
   * call pending and no stream open, the engine backs off and calls this again.
   *
   * @param cursor the last {@link Memory#saveCursor}, if it is still good
   */
  void connect(@Nullable String cursor);

  /** The stream request was accepted. */
  default void onOpen() {}

  /** The stream request got another answer, a redirect included. No stream is open. */
  default void onRefused(Reply reply) {}

  /**
   * Throwing, best an {@link UnreadableException}, drops the frame's changes, sends it to rejects
   * and reports a gap on every channel. In a snapshot or a held replay it also ends the attempt.
   */
  void onFrame(Frame frame);

  /**
   * The provider or the network ended the stream.
   *
   * @param code the WebSocket close code, or 1006 where there was none
   */
  default void onClose(int code, String reason) {}

  /** The attempt is over, whoever ended it. A replay that was still held has been dropped. */
  default void onEnded() {}

  /** An SSE comment has come. */
  default void onComment() {}

  /**
   * The stream is quiet. A protocol that has a ping sends one, and tells {@link Wire#pong} its
   * answer.
   */
  default void onQuiet() {}

  /** Called several times a second, connected or not. */
  default void onTick() {}

  /**
   * Answers the supervisor. Called only while the stream is ready, for a listed scope that no scan
   * is reading.
   *
   * @return the REST scan to run, or null if the session has set about a stream snapshot instead or
   *     cannot afford one. The supervisor asks again.
   */
  @Nullable Scan repair(RepairRequest request);
}
