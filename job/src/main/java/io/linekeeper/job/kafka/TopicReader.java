package io.linekeeper.job.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.job.config.KafkaSettings;
import io.linekeeper.schema.state.SavedOffsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Reads committed records of whole topics, with no consumer group. For one thread. */
public final class TopicReader implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(8);
  private static final Duration POLL = Duration.ofMillis(100);

  /** How long reading to the end may make no progress. A slow checkpoint can hold a transaction. */
  private static final long STALL_MS = 30_000;

  /** Takes records until it has had enough. */
  public interface Visitor<E extends Exception> {
    boolean wantsMoreAfter(ConsumerRecord<byte[], byte[]> record) throws E;
  }

  private final KafkaSettings kafka;
  private final KafkaConsumer<byte[], byte[]> consumer;
  private final List<TopicPartition> partitions = new ArrayList<>();

  /** Starts at the beginning of each topic. */
  public TopicReader(KafkaSettings kafka, List<String> topics) {
    Properties properties = kafka.clientProperties();
    properties.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
    properties.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
    properties.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
    properties.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
    properties.put(ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, (int) TIMEOUT.toMillis());
    properties.putIfAbsent(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 5_000);
    properties.remove(ConsumerConfig.GROUP_ID_CONFIG);
    this.kafka = kafka;
    this.consumer =
        explained(
            () ->
                new KafkaConsumer<>(
                    properties, new ByteArrayDeserializer(), new ByteArrayDeserializer()));
    try {
      for (String topic : topics) {
        int count = explained(() -> consumer.partitionsFor(topic)).size();
        if (count == 0) {
          throw TopicException.retriable(
              "The topic " + topic + " does not exist. Start the job, which creates it.");
        }
        partitions.addAll(TopicAdmin.partitions(topic, count));
      }
      consumer.assign(partitions);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** Skips all that the topic holds now but the last few records of each partition. */
  public void seekToLast(String topic, long records) {
    ends()
        .forEach(
            (partition, end) -> {
              if (partition.topic().equals(topic)) {
                consumer.seek(partition, Math.max(0, end - records));
              }
            });
  }

  /** Moves to the first record of each partition that is no older than the time. */
  public void seekToTime(long epochMs) {
    Map<TopicPartition, Long> ends = ends();
    Map<TopicPartition, OffsetAndTimestamp> found =
        explained(
            () ->
                consumer.offsetsForTimes(
                    partitions.stream()
                        .collect(Collectors.toMap(Function.identity(), unused -> epochMs))));
    ends.forEach(
        (partition, end) -> {
          OffsetAndTimestamp first = found.get(partition);
          consumer.seek(partition, first == null ? end : first.offset());
        });
  }

  void seek(String topic, List<Long> offsets) {
    for (int partition = 0; partition < offsets.size(); partition++) {
      consumer.seek(new TopicPartition(topic, partition), offsets.get(partition));
    }
  }

  /**
   * Whether the log still has all that it had at an earlier end. A consumer checks a position that
   * has a leader epoch with the broker, and moves back to where the log was cut.
   */
  boolean stillHolds(String topic, SavedOffsets earlier) {
    // It checks nothing until it knows the leaders.
    ends();
    for (int partition = 0; partition < earlier.offsets().size(); partition++) {
      consumer.seek(
          new TopicPartition(topic, partition),
          new OffsetAndMetadata(
              earlier.offsets().get(partition),
              Optional.of(earlier.leaderEpochs().get(partition)),
              ""));
    }
    List<Long> positions = positions(topic);
    return IntStream.range(0, earlier.offsets().size())
        .allMatch(i -> positions.get(i) >= earlier.offsets().get(i));
  }

  /** From now on reads only this partition, from its beginning. */
  void moveTo(TopicPartition partition) {
    partitions.clear();
    partitions.add(partition);
    consumer.assign(partitions);
    consumer.seekToBeginning(partitions);
  }

  /** The offset of the next record that a poll will give. */
  public long position(TopicPartition partition) {
    return explained(() -> consumer.position(partition));
  }

  /** The same for each partition of a topic, in order. */
  public List<Long> positions(String topic) {
    return partitions.stream().filter(p -> p.topic().equals(topic)).map(this::position).toList();
  }

  public Iterable<ConsumerRecord<byte[], byte[]>> poll(Duration timeout) {
    return explained(() -> consumer.poll(timeout));
  }

  /** Reads at least all that is committed now. */
  public void readToEnd(Consumer<ConsumerRecord<byte[], byte[]>> action) {
    readToEnd(
        record -> {
          action.accept(record);
          return true;
        },
        () -> {});
  }

  <E extends Exception> void readToEnd(Visitor<E> visitor, Runnable betweenPolls) throws E {
    Map<TopicPartition, Long> ends = ends();
    long left = Long.MAX_VALUE;
    long progressAtMs = 0;
    while (true) {
      long stillLeft =
          ends.entrySet().stream()
              .mapToLong(end -> Math.max(0, end.getValue() - position(end.getKey())))
              .sum();
      if (stillLeft == 0) {
        return;
      }
      if (stillLeft < left) {
        left = stillLeft;
        progressAtMs = System.currentTimeMillis();
      } else if (System.currentTimeMillis() - progressAtMs > STALL_MS) {
        throw TopicException.of(kafka, new TimeoutException());
      }
      for (ConsumerRecord<byte[], byte[]> record : poll(POLL)) {
        if (!visitor.wantsMoreAfter(record)) {
          return;
        }
      }
      betweenPolls.run();
    }
  }

  /** A record's key as text; empty for none. */
  public static String key(ConsumerRecord<byte[], byte[]> record) {
    return record.key() == null ? "" : new String(record.key(), UTF_8);
  }

  static Slice value(ConsumerRecord<byte[], byte[]> record) {
    return record.value() == null ? Slice.EMPTY : Slice.of(record.value());
  }

  @Override
  public void close() {
    // A consumer that is closed on an interrupted thread throws, and Flink cancels by interrupting.
    boolean interrupted = Thread.interrupted();
    consumer.close(CloseOptions.timeout(Duration.ZERO));
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private Map<TopicPartition, Long> ends() {
    return explained(() -> consumer.endOffsets(partitions));
  }

  private <T> T explained(Supplier<T> call) {
    try {
      return call.get();
    } catch (InterruptException e) {
      throw e;
    } catch (KafkaException e) {
      throw TopicException.of(kafka, e);
    }
  }
}
