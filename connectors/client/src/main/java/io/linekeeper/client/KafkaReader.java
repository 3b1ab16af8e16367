package io.linekeeper.client;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Reads the committed records of whole topics, with no consumer group. For one thread. */
final class KafkaReader implements AutoCloseable {
  private final KafkaConsumer<String, byte[]> consumer;
  private final Set<TopicPartition> assigned = new HashSet<>();

  KafkaReader(Map<String, Object> kafka) {
    Map<String, Object> settings = new HashMap<>(kafka);
    settings.keySet().removeIf(name -> name.startsWith("group."));
    settings.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
    settings.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
    settings.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
    // A log that was cut must show as an error, since any reset would keep rows that it has lost.
    settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
    // A poll gives all that was fetched, so that no status waits behind rows.
    settings.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, Integer.MAX_VALUE);
    // A reading that starts over waits for the fetch that is on its way.
    settings.putIfAbsent(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 100);
    // Kafka's own 64 KiB would hold back a large table on a long link.
    settings.putIfAbsent(ConsumerConfig.RECEIVE_BUFFER_CONFIG, -1);
    consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new ByteArrayDeserializer());
  }

  /** Reads a topic from its beginning, or no longer if it has no partitions. */
  void restart(TopicProgress topic) {
    assigned.removeIf(partition -> partition.topic().equals(topic.name()));
    consumer.assign(assigned);
    List<TopicPartition> partitions =
        IntStream.range(0, topic.partitions())
            .mapToObj(partition -> new TopicPartition(topic.name(), partition))
            .toList();
    if (assigned.addAll(partitions)) {
      consumer.assign(assigned);
      consumer.seekToBeginning(partitions);
    }
  }

  ConsumerRecords<String, byte[]> poll(Duration timeout) throws InterruptedException {
    if (assigned.isEmpty()) {
      Thread.sleep(timeout.toMillis());
      return ConsumerRecords.empty();
    }
    return consumer.poll(timeout);
  }

  /**
   * By partition, the position if it is the head that the last fetch showed, and otherwise {@link
   * TopicProgress#NO_HEAD}.
   */
  long[] heads(TopicProgress topic) {
    return IntStream.range(0, topic.partitions())
        .mapToLong(partition -> head(new TopicPartition(topic.name(), partition)))
        .toArray();
  }

  private long head(TopicPartition partition) {
    try {
      return consumer.currentLag(partition).orElse(1) == 0
          ? consumer.position(partition, Duration.ZERO)
          : TopicProgress.NO_HEAD;
    } catch (TimeoutException e) {
      // The position is being checked with a new leader.
      return TopicProgress.NO_HEAD;
    }
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }
}
