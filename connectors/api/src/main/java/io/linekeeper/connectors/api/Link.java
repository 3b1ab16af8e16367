package io.linekeeper.connectors.api;

import io.linekeeper.connectors.api.json.Slice;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a {@link Session} can ask of the driver. Good only during the driver's calls. */
public interface Link {
  long nowMs();

  /** The key as it was read at the start of this attempt. */
  String apiKey();

  /** Has this text (a token, a session id) blanked out of all that is logged or published. */
  void conceal(String secret);

  // ---- The connection. Calls and opens wait for the request budget.

  /** Makes a request on the way to a stream. A network failure ends the attempt. */
  void call(Request request, Consumer<Reply> onReply);

  /** Opens the stream. No redirect is followed. */
  void open(Request request, Framing framing);

  /** Opens the stream where a redirect points, which costs no request. */
  void follow(Request request, Framing framing);

  /** Sends a WebSocket text message. */
  void send(String text);

  /** The provider has acknowledged us or sent data, so the backoff may start over. */
  void acknowledged();

  /** The stream is established. Each channel that has had no complete snapshot on it gets a gap. */
  void ready();

  /** The stream is established, and the provider has proven that nothing was missed. */
  void resumed();

  /** Ends this attempt; the next comes after the backoff. The reason is a short stable word. */
  void reconnect(String reason, String detail);

  /** Ends this attempt and makes no other until a resync. The detail says what a person must do. */
  void halt(String reason, String detail);

  /** Sends no request with this key before the given time. Retry-After is obeyed already. */
  void pauseUntil(long epochMs);

  /** How many requests the budget would allow within the given time. */
  long affordableRequests(long withinMs);

  /** How many requests can go to what is not in play, and leave half of a monthly budget alone. */
  long spareRequests();

  // ---- Rows. What one callback puts leaves as one batch.

  void put(String channel, Origin origin, Change change);

  /** Opens a stream snapshot of the whole channel. It drops the cursor, and slows the socket. */
  void beginSnapshot(String channel);

  /** Sweeps, and closes the channel's gaps. Does nothing if the snapshot was abandoned. */
  void endSnapshot(String channel);

  /**
   * Lists the channel's scopes, and removes the rows of all others. A session that does so at all
   * does so as it starts. A new scope is as proven as the scope {@link Scope#WHOLE}.
   */
  void scopes(String channel, List<Scope> scopes);

  /** Something may be lost. The scope is {@link Scope#WHOLE} for all of them. */
  void gap(String channel, String scope, GapReason reason, String detail);

  /** Reports an item that was a change to some row, and a gap. The rest of its frame stands. */
  void reject(String channel, String detail, Slice item);

  /** Reports a row that cannot be read, which is withdrawn until it can. The key may be empty. */
  void unreadable(
      String channel, Origin origin, String scope, String key, String detail, Slice item);

  /** Counts an update that cannot be used, and that may or may not have been meant for us. */
  void discard(String channel, String detail, Slice item);

  /** Updates are overdue, which may be innocent. It brings an early audit, and costs no trust. */
  void suspect(String channel);

  // ---- Replays.

  /**
   * What comes now may be a replay, with a hole anywhere. It proves nothing, and keeps the gap
   * open. It ends by itself at a change that is stamped later than the stream's opening.
   */
  void beginReplay();

  boolean inReplay();

  void endReplay();

  /**
   * Holds every change, because they repeat old ones. They are dropped if the attempt ends, as it
   * does when they pass a byte budget or a timeout.
   */
  void holdReplay();

  /** Releases the replay as one batch, of which only the net change is published. */
  void releaseReplay();

  void dropReplay();

  // ---- What outlives the attempt. Each is stored only once the changes before it are emitted.

  /** Where to resume, or null to forget. It is stored sealed, so it may be a credential. */
  void cursor(@Nullable String cursor);

  /** What the next session must know. It is stored as it is. */
  void memo(String memo);

  // ---- For the status and the metrics.

  /** The current frame only answers our own ping, so it is no sign that data can flow. */
  void echo();

  /** Counts a frame of a type that we do not know. */
  void skipped();

  void staleBooks(Collection<String> books);

  /** Logs something that the provider said and that needs no action from us. */
  void notice(String message);
}
