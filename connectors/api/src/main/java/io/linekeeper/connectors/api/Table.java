package io.linekeeper.connectors.api;

import io.linekeeper.connectors.api.json.Slice;
import java.util.Collection;
import java.util.List;

/** One channel's rows, and so one topic. What one callback puts is published as one batch. */
public interface Table {
  /** Takes a change whose origin is {@link Origin#STREAM} or {@link Origin#SNAPSHOT}. */
  void put(Origin origin, Change change);

  /** Opens a snapshot that comes on the stream. It drops the cursor, and may slow the socket. */
  void beginSnapshot();

  /** Removes the rows that the snapshot lacked, and closes the gaps; unless it was abandoned. */
  void endSnapshot();

  /**
   * Lists the scopes, and removes the rows of all others. A session that does so at all does so as
   * it starts. A new scope is as proven as the scope {@link Scope#WHOLE}.
   */
  void scopes(List<Scope> scopes);

  /**
   * Something may be lost, in one scope or in {@link Scope#WHOLE}, until a scan proves it again.
   */
  void gap(String scope, GapReason reason, String detail);

  /** Reports a change to an unknown row, and a gap. The rest of its frame stands. */
  void reject(String detail, Slice item);

  /** Reports a row that cannot be read, which is withdrawn until it can. The key may be empty. */
  void unreadable(Origin origin, String scope, String key, String detail, Slice item);

  /** Counts an update that cannot be used, and that may or may not have been meant for us. */
  void discard(String detail, Slice item);

  /** Updates are overdue, which may be innocent. It brings an early audit, and costs no trust. */
  void auditSoon();

  /** Names, in the status, the provider's own sources that have stopped updating their rows. */
  void staleSources(Collection<String> names);
}
