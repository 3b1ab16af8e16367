package io.linekeeper.connectors.api;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A provider's protocol on one connection, as a state machine. The driver calls it from one thread
 * at a time, and it answers through its {@link Link}.
 */
public interface Session {

  /**
   * What came before this session.
   *
   * @param memo the last {@link Link#memo} whose rows were emitted; empty for none
   * @param topicScopes the scopes of the rows that read-back met, each with its newest row's time.
   *     Read-back may skip what is in state, so only together with the memo is this complete.
   * @param reloadAll the topic cannot be taken for what the memo says was loaded: the filters
   *     changed, the topic was made again, or a user asked for a resync
   */
  record Past(String memo, Map<String, Long> topicScopes, boolean reloadAll) {}

  /**
   * Begins an attempt, with {@link Link#call} or {@link Link#open}. Whenever a callback leaves no
   * call pending and no stream open, the driver backs off and calls this again.
   *
   * @param cursor the last {@link Link#cursor}, if it is still good
   */
  void connect(@Nullable String cursor);

  /** The stream request was accepted. */
  default void onOpen() {}

  /** The stream request got another answer, a redirect included. No stream is open. */
  void onRefused(Reply reply);

  /**
   * Throwing {@link UnreadableException} discards the frame's changes, sends the frame to rejects,
   * abandons open snapshots and reports a gap on every channel.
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
   * The stream is quiet. A protocol that has a ping sends one, and tells {@link Link#echo} its
   * answer.
   */
  default void onQuiet() {}

  /** Called several times a second, connected or not. */
  default void onTick() {}

  /**
   * Answers the supervisor. Called only while the link is ready, for a listed scope that no scan is
   * reading.
   *
   * @return the REST scan to run, or null if the session has set about a stream snapshot instead or
   *     cannot afford one. The supervisor asks again.
   */
  @Nullable Scan repair(RepairRequest request);
}
