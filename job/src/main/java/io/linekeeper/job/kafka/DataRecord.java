package io.linekeeper.job.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.linekeeper.connectors.api.Change;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.job.guard.EnvelopeCodec;
import java.util.Arrays;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;

/** A record that was read from a data topic with so many partitions. Anyone may have written it. */
record DataRecord(ConsumerRecord<byte[], byte[]> record, int partitions) {
  String key() {
    return TopicReader.key(record);
  }

  Slice value() {
    return TopicReader.value(record);
  }

  /** An {@code ADOPT} if it is ours, and otherwise a {@code FOREIGN}. */
  Change readBack() {
    Header stamp = record.headers().lastHeader(Sinks.STAMP_HEADER);
    return EnvelopeCodec.readBack(
        key(), record.value(), stamp == null ? null : stamp.value(), record.timestamp());
  }

  Change checksum() {
    return EnvelopeCodec.checksum(key(), record.value());
  }

  /** A quicker test than {@link #readBack}, which only a copy of our header can pass wrongly. */
  boolean isStamped() {
    return record.headers().lastHeader(Sinks.STAMP_HEADER) != null;
  }

  /** Whether it lies in the partition that we would write its key to. */
  boolean isPlaced() {
    return record.key() != null
        && KeyPartitioner.partitionOf(record.key(), partitions) == record.partition();
  }

  /** If not, it hides no row of ours, and no record of ours can replace it. */
  boolean hasOurKindOfKey() {
    String key = key();
    return isPlaced()
        && key.length() <= Change.MAX_KEY_CHARS
        && Arrays.equals(record.key(), key.getBytes(UTF_8));
  }

  String describeAsForeign() {
    return "Someone else wrote the record at offset "
        + record.offset()
        + " of partition "
        + record.partition()
        + ", with the key "
        + key()
        + ".";
  }
}
