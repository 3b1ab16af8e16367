package io.linekeeper.schema.state;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * One provider connection, as checkpoints hold it: ids and cursors, never settings.
 *
 * @param fingerprint a digest of the settings under which its topics were last loaded in full
 * @param sealedCursor encrypted under the feed's API key; empty for none
 * @param memo what the session must remember beside its cursor; never a secret
 * @param offsets by channel
 * @param requestsByDay what the feed's key has spent, by epoch day
 * @param run with {@code position}, the last journaled event that was emitted
 */
public record Split(
    String feed,
    String connection,
    List<String> channels,
    String fingerprint,
    byte[] sealedCursor,
    String memo,
    Map<String, SavedOffsets> offsets,
    Map<Long, Long> requestsByDay,
    long run,
    long position,
    long savedAt) {

  /** A connection that has never run. */
  public static Split fresh(String feed, String connection, List<String> channels) {
    return new Split(feed, connection, channels, "", new byte[0], "", Map.of(), Map.of(), 0, 0, 0);
  }

  /** This split for a connection that now carries these channels. */
  public Split withChannels(List<String> current) {
    Map<String, SavedOffsets> kept = new TreeMap<>(offsets);
    kept.keySet().retainAll(current);
    return new Split(
        feed,
        connection,
        current,
        fingerprint,
        sealedCursor,
        memo,
        kept,
        requestsByDay,
        run,
        position,
        savedAt);
  }

  public String id() {
    return id(feed, connection);
  }

  /** The id of a connection's split, which is also its key in the journal. */
  public static String id(String feed, String connection) {
    return feed + "/" + connection;
  }
}
