package io.linekeeper.job.kafka;

import io.linekeeper.connectors.api.Change;
import io.linekeeper.connectors.source.connection.ConnectionDriver.ReadBack;
import io.linekeeper.job.config.KafkaSettings;
import io.linekeeper.schema.state.SavedOffsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/** Reads a whole data topic, and gives the guard a checksum of each key's last record. */
final class TopicChecksumReader {
  private static final long COMMIT_POLL_MS = 200;

  /** How many foreign records of a partition are reported. All of them are replaced. */
  private static final int MAX_REPORTS = 100;

  private final KafkaSettings kafka;
  private final TopicAdmin admin;
  private final String topic;

  TopicChecksumReader(KafkaSettings kafka, TopicAdmin admin, String topic) {
    this.kafka = kafka;
    this.admin = admin;
    this.topic = topic;
  }

  /** Returns false if it must be made again. It holds one partition's checksums at a time. */
  boolean run(ReadBack check) throws InterruptedException {
    SavedOffsets end = admin.await(admin.end(topic, IsolationLevel.READ_UNCOMMITTED));
    // A checkpoint's transactions are committed a moment after it completes.
    while (!TopicEnd.reaches(
        admin.await(admin.end(topic, IsolationLevel.READ_COMMITTED)), end.offsets())) {
      Thread.sleep(COMMIT_POLL_MS);
    }
    int partitions = end.offsets().size();
    try (TopicReader reader = new TopicReader(kafka, List.of(topic))) {
      for (TopicPartition partition : TopicAdmin.partitions(topic, partitions)) {
        reader.moveTo(partition);
        compare(reader, partitions, check);
      }
    }
    return check.end();
  }

  private static void compare(TopicReader reader, int partitions, ReadBack check)
      throws InterruptedException {
    Map<String, Change> checksums = new HashMap<>();
    Map<String, DataRecord> foreign = new HashMap<>();
    reader.readToEnd(
        read -> {
          DataRecord record = new DataRecord(read, partitions);
          String key = record.key();
          if (record.hasOurKindOfKey()) {
            checksums.put(key, record.checksum());
          }
          // One that we have since replaced was reported then.
          if (record.isStamped()) {
            foreign.remove(key);
          } else if (foreign.size() < MAX_REPORTS || foreign.containsKey(key)) {
            foreign.put(key, record);
          }
        });
    foreign.values().forEach(record -> check.reject(record.describeAsForeign(), record.value()));
    for (Change checksum : checksums.values()) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      check.put(checksum);
    }
  }
}
