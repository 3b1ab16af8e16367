package io.linekeeper.connectors.providers.sharpapi;

import io.linekeeper.connectors.api.Change;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The rows that are withdrawn because they cannot be read. SharpAPI may never send one whole again,
 * so a snapshot is tried for them now and then: less and less often, since its topic is not live
 * during one.
 */
final class UnreadableRowTracker {
  /** Leaves the stream time to send the row again. */
  private static final long FIRST_WAIT_MS = 5_000;

  private static final long LONGEST_WAIT_MS = 10 * 60_000;
  private static final int WAIT_FACTOR = 4;
  private static final int MAX_KEYS = 1_000;

  /** Stands for rows that only a snapshot can account for. */
  private static final String NAMELESS = "";

  private final Map<SharpApiChannel, Set<String>> keys = new EnumMap<>(SharpApiChannel.class);
  private long waitMs = FIRST_WAIT_MS;
  private long retryAtMs;

  void add(SharpApiChannel channel, String key, long nowMs) {
    if (isEmpty()) {
      waitMs = nowMs - retryAtMs > LONGEST_WAIT_MS ? FIRST_WAIT_MS : waitMs;
      retryAtMs = nowMs + waitMs;
    }
    Set<String> known = keys.computeIfAbsent(channel, unused -> new HashSet<>());
    known.add(known.size() < MAX_KEYS && key.length() <= Change.MAX_KEY_CHARS ? key : NAMELESS);
  }

  /** The row has come whole, or has been removed. */
  void remove(SharpApiChannel channel, String key) {
    Set<String> known = keys.get(channel);
    if (known != null && known.remove(key) && known.isEmpty()) {
      keys.remove(channel);
    }
  }

  /** A snapshot of the channel begins. */
  void clear(SharpApiChannel channel) {
    keys.remove(channel);
  }

  boolean isEmpty() {
    return keys.isEmpty();
  }

  boolean has(SharpApiChannel channel) {
    return keys.containsKey(channel);
  }

  /** The channels to reload now. */
  List<SharpApiChannel> takeDue(long nowMs) {
    if (isEmpty() || nowMs < retryAtMs) {
      return List.of();
    }
    waitMs = Math.min(WAIT_FACTOR * waitMs, LONGEST_WAIT_MS);
    retryAtMs = nowMs + waitMs;
    return List.copyOf(keys.keySet());
  }
}
