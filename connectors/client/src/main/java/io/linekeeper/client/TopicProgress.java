package io.linekeeper.client;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How far one reading of a topic has come, and whether it can still be whole. It does no I/O.
 *
 * <p>Compaction drops a record once a later one has its key. A reader at offset 90 of 100 can so
 * have skipped key k at 50, whose later record is at 95. Its copy is whole only at a partition's
 * head, so only a position that was the head counts towards a status's offsets.
 */
final class TopicProgress {
  static final long NO_HEAD = -1;

  private final String name;
  private @Nullable TopicIdentity identity;
  private long[] nextOffsets = {};

  /** By partition, the last position that was the head. */
  private long[] heads = {};

  /** Any removal that is still to be read was written, or first compacted, after this time. */
  private long wholeAtMs;

  /** The longest time after {@link #wholeAtMs} at which the reader has skipped an offset. */
  private long longestSkipMs;

  /** Why Kafka did not answer the last lookup; empty if it did. */
  private String lookupProblem = "";

  /** Why the last reading was given up; empty once a later one has reached the heads. */
  private String readProblem = "";

  TopicProgress(String name) {
    this.name = name;
  }

  String name() {
    return name;
  }

  /** Null while the topic cannot be read. */
  @Nullable TopicIdentity identity() {
    return identity;
  }

  String problem() {
    return lookupProblem.isEmpty() ? readProblem : lookupProblem;
  }

  void setLookupProblem(String sentence) {
    lookupProblem = sentence;
  }

  void setReadProblem(String sentence) {
    readProblem = sentence;
  }

  int partitions() {
    return heads.length;
  }

  /** Begins a reading from the first record, or none for null. */
  void start(@Nullable TopicIdentity found, long nowMs) {
    identity = found;
    nextOffsets = new long[found == null ? 0 : found.partitions()];
    heads = new long[nextOffsets.length];
    Arrays.fill(heads, NO_HEAD);
    wholeAtMs = nowMs;
    longestSkipMs = -1;
  }

  /** Takes what the broker says now, and returns whether this reading can go on. */
  boolean goesOnWith(TopicIdentity found) {
    boolean same = identity != null && identity.isSameLog(found);
    identity = same ? found : identity;
    return same;
  }

  void onRecord(int partition, long offset, long nowMs) {
    moveTo(partition, offset, nowMs);
    nextOffsets[partition] = offset + 1;
  }

  /** Takes, by partition, the position if it is the head now. Returns whether all are. */
  boolean onHeads(long[] positions, long nowMs) {
    for (int partition = 0; partition < positions.length; partition++) {
      if (positions[partition] != NO_HEAD) {
        moveTo(partition, positions[partition], nowMs);
        heads[partition] = positions[partition];
      }
    }
    readProblem = hasReachedHeads() ? "" : readProblem;
    return identity != null && Arrays.equals(heads, positions) && hasReachedHeads();
  }

  /** An offset that is skipped was a transaction's marker, an old row, or an expired removal. */
  private void moveTo(int partition, long offset, long nowMs) {
    if (offset > nextOffsets[partition]) {
      longestSkipMs = Math.max(longestSkipMs, nowMs - wholeAtMs);
    }
    nextOffsets[partition] = offset;
  }

  /** Takes a time up to which all that the topic was given has been read. */
  void onWholeAt(long timeMs) {
    wholeAtMs = Math.max(wholeAtMs, timeMs);
  }

  boolean mayHaveMissedRemovals() {
    return identity != null && longestSkipMs >= identity.tombstoneMs();
  }

  boolean hasReachedHeads() {
    return identity != null && Arrays.stream(heads).allMatch(head -> head != NO_HEAD);
  }

  boolean hasRead(List<Long> endOffsets) {
    return hasReachedHeads()
        && !mayHaveMissedRemovals()
        && endOffsets.size() == heads.length
        && IntStream.range(0, heads.length).allMatch(i -> heads[i] >= endOffsets.get(i));
  }
}
