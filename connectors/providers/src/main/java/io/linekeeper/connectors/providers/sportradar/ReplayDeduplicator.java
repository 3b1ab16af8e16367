package io.linekeeper.connectors.providers.sportradar;

import io.linekeeper.connectors.api.Change;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.zip.CRC32C;

/**
 * Recognises the run of old messages with which a replay may open. Only that run is dropped: later,
 * a message equal to an old one is a real revert.
 */
final class ReplayDeduplicator {
  private static final int REMEMBERED = 1_024;

  /** It leaves out the row's game object, which changes with the time of sending. */
  private record RowChecksum(Change.Kind kind, String key, long checksum) {}

  private final Deque<RowChecksum> recent = new ArrayDeque<>();

  /** What the opening run can still repeat, in the order in which it first came. */
  private final Deque<RowChecksum> expected = new ArrayDeque<>();

  void forget() {
    recent.clear();
  }

  void expectRun() {
    expected.clear();
    expected.addAll(recent);
  }

  void endRun() {
    expected.clear();
  }

  /** Whether the change goes on the opening run. One that does not ends it, and is remembered. */
  boolean isRepeat(Change change) {
    CRC32C checksum = new CRC32C();
    checksum.update(change.body().array(), change.body().offset(), change.body().length());
    RowChecksum row = new RowChecksum(change.kind(), change.key(), checksum.getValue());
    while (!expected.isEmpty()) {
      if (expected.remove().equals(row)) {
        return true;
      }
    }
    if (recent.size() == REMEMBERED) {
      recent.remove();
    }
    recent.add(row);
    return false;
  }
}
