package io.linekeeper.local.board;

import static io.linekeeper.local.board.Literals.bytes;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.linekeeper.connectors.api.Feed;
import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.job.config.JobConfig;
import io.linekeeper.job.kafka.Sinks;
import io.linekeeper.job.kafka.TopicAdmin;
import io.linekeeper.job.kafka.Topics;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;

/**
 * Writes topics of one partition as the job would, in the states that a test names. Topics go by
 * their names without the prefix, and JSON is written as for {@link Literals}.
 */
final class ScriptedJob implements AutoCloseable {
  private static final long VALID_MS = Duration.ofHours(1).toMillis();

  private final JobConfig config;
  private final KafkaProducer<byte[], byte[]> producer;
  private final Map<String, String> providers = new HashMap<>();
  private final Map<String, Future<RecordMetadata>> lastWrites = new HashMap<>();

  ScriptedJob(JobConfig config) {
    this.config = config;
    try (TopicAdmin admin = new TopicAdmin(config.kafka())) {
      admin.ensure(new Topics(config.kafka()).specs(config.feeds()));
    }
    producer = Sinks.producer(config.kafka());
    for (Feed feed : config.feeds()) {
      for (TopicId topic : feed.topics()) {
        providers.put(topic.toString(), feed.provider());
      }
    }
  }

  /** The fields of the envelope override those of an offerable row that has just come. */
  void row(String topic, String key, String envelope) {
    long nowMs = System.currentTimeMillis();
    write(
        topic,
        key,
        "{'key':'%s','receivedAt':%d,'offerable':true,%s}".formatted(key, nowMs, envelope));
  }

  /** The fields override those of a status that has just begun, and lasts for the whole test. */
  void status(String topic, String state, String fields) {
    long nowMs = System.currentTimeMillis();
    write(
        "status",
        named(topic),
        ("{'provider':'%s','owner':'first','state':'%s','since':%d,'asOf':%3$d,'lastFrameAt':%3$d,"
                + "'validUntil':%d,'endOffsets':[%d]%s}")
            .formatted(
                providers.get(topic),
                state,
                nowMs,
                nowMs + VALID_MS,
                end(topic),
                fields.isEmpty() ? "" : "," + fields));
  }

  void statusOfAll(String state, String fields) {
    providers.keySet().forEach(topic -> status(topic, state, fields));
  }

  void write(String topic, String key, String value) {
    lastWrites.put(
        topic,
        producer.send(new ProducerRecord<>(named(topic), key.getBytes(UTF_8), bytes(value))));
  }

  @Override
  public void close() {
    producer.close();
  }

  private String named(String topic) {
    return config.kafka().topicPrefix() + "." + topic;
  }

  private long end(String topic) {
    try {
      return lastWrites.containsKey(topic) ? lastWrites.get(topic).get().offset() + 1 : 0;
    } catch (InterruptedException | ExecutionException e) {
      throw new IllegalStateException(e);
    }
  }
}
