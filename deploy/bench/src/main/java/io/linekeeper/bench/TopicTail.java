package io.linekeeper.bench;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Reads topics' committed records from their start. It fetches only while it is polled. */
final class TopicTail implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(100);
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  private final KafkaConsumer<byte[], byte[]> consumer;
  private final List<TopicPartition> partitions;

  TopicTail(String bootstrapServers, List<TopicPartition> partitions) {
    this.partitions = partitions;
    consumer =
        new KafkaConsumer<>(
            Map.of(
                ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG,
                bootstrapServers,
                ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
                "earliest",
                ConsumerConfig.ISOLATION_LEVEL_CONFIG,
                "read_committed",
                ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
                100,
                ConsumerConfig.RECEIVE_BUFFER_CONFIG,
                -1,
                ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
                2000),
            new ByteArrayDeserializer(),
            new ByteArrayDeserializer());
    consumer.assign(partitions);
  }

  /** The sum of the end offsets. */
  long size() {
    return consumer.endOffsets(partitions).values().stream().mapToLong(Long::longValue).sum();
  }

  void skipToEnd() {
    consumer.endOffsets(partitions).forEach(consumer::seek);
  }

  ConsumerRecords<byte[], byte[]> poll() {
    return consumer.poll(POLL);
  }

  /** Whether it has read all that the broker had when it last answered. */
  boolean isAtEnd(String topic) {
    return partitions.stream()
        .filter(partition -> partition.topic().equals(topic))
        .allMatch(partition -> consumer.currentLag(partition).orElse(1) == 0);
  }

  /** By partition. */
  List<Long> positions(String topic) {
    return partitions.stream()
        .filter(partition -> partition.topic().equals(topic))
        .map(consumer::position)
        .toList();
  }

  void readToEnd(Consumer<ConsumerRecord<byte[], byte[]>> action) {
    Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
    Deadline deadline = Deadline.after(PATIENCE);
    while (ends.entrySet().stream()
        .anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
      deadline.require("the end of " + partitions.get(0).topic());
      poll().forEach(action);
    }
  }

  @Override
  public void close() {
    consumer.close();
  }
}
