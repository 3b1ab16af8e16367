package io.linekeeper.job.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.linekeeper.schema.message.Outgoing;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** One topic of one partition. It remembers what compaction took, as a follower would. */
final class MemoryLog {
  /** A truncation changes it too, as it does the leader epoch that is saved beside an offset. */
  String id;

  final List<Outgoing> records = new ArrayList<>();
  private final BitSet compacted = new BitSet();
  private int lastLostRemoval = -1;
  private int compactedUpTo;

  MemoryLog(String id) {
    this.id = id;
  }

  /** What a new reader finds. */
  List<Outgoing> read(int fromOffset) {
    return IntStream.range(fromOffset, records.size())
        .filter(offset -> !compacted.get(offset))
        .mapToObj(records::get)
        .toList();
  }

  boolean keepsRemovalsFrom(int offset) {
    return offset > lastLostRemoval;
  }

  void truncate(int kept) {
    // Kafka compacts only what every replica has, so no election can take that.
    records.subList(Math.max(kept, compactedUpTo), records.size()).clear();
    id += "'";
  }

  void compact(long removalsBeforeMs) {
    compactedUpTo = records.size();
    Set<String> seen = new HashSet<>();
    for (int offset = records.size() - 1; offset >= 0; offset--) {
      Outgoing record = records.get(offset);
      if (!seen.add(new String(record.key(), UTF_8))) {
        compacted.set(offset);
      } else if (record.value() == null && record.timestamp() < removalsBeforeMs) {
        compacted.set(offset);
        lastLostRemoval = Math.max(lastLostRemoval, offset);
      }
    }
  }
}
