package io.linekeeper.job.kafka;

import io.linekeeper.job.config.JobConfig;
import io.linekeeper.job.config.KafkaSettings;
import io.linekeeper.schema.message.Outgoing;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.lineage.DefaultKafkaDatasetFacet;
import org.apache.flink.connector.kafka.lineage.DefaultKafkaDatasetIdentifier;
import org.apache.flink.connector.kafka.lineage.KafkaDatasetFacet;
import org.apache.flink.connector.kafka.lineage.KafkaDatasetFacetProvider;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.sink.KafkaSinkBuilder;
import org.apache.flink.connector.kafka.sink.TransactionNamingStrategy;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** The job's producers and Kafka sinks. */
public final class Sinks {
  /** The record header that holds an {@link Outgoing#stamp}. */
  static final String STAMP_HEADER = "linekeeper";

  /** Kafka's default limit, which the guard and the journal keep their records under. */
  static final int MAX_BATCH_BYTES = 1 << 20;

  /** All that a default broker allows. Flink's own default of an hour is more. */
  private static final Duration TRANSACTION_TIMEOUT = Duration.ofMinutes(15);

  private Sinks() {}

  /** The settings of every producer. */
  public static Properties producerProperties(KafkaSettings kafka) {
    Properties properties = kafka.clientProperties();
    properties.putIfAbsent(ProducerConfig.COMPRESSION_TYPE_CONFIG, "lz4");
    properties.putIfAbsent(ProducerConfig.LINGER_MS_CONFIG, "5");
    properties.putIfAbsent(ProducerConfig.BATCH_SIZE_CONFIG, String.valueOf(256 << 10));
    properties.putIfAbsent(
        ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, String.valueOf(TRANSACTION_TIMEOUT.toMillis()));
    // Without idempotence a retry could put an older row after a newer one.
    properties.put(ProducerConfig.ACKS_CONFIG, "all");
    properties.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, "true");
    return properties;
  }

  public static KafkaProducer<byte[], byte[]> producer(KafkaSettings kafka) {
    try {
      return new KafkaProducer<>(
          producerProperties(kafka), new ByteArraySerializer(), new ByteArraySerializer());
    } catch (KafkaException e) {
      throw TopicException.of(kafka, e);
    }
  }

  public static ProducerRecord<byte[], byte[]> record(Outgoing outgoing) {
    ProducerRecord<byte[], byte[]> record =
        new ProducerRecord<>(
            outgoing.topic(), null, outgoing.timestamp(), outgoing.key(), outgoing.value());
    if (outgoing.stamp() != null) {
      record.headers().add(STAMP_HEADER, outgoing.stamp());
    }
    return record;
  }

  /** Only the writer of a Kafka sink: with no transactions, its committer would be dead weight. */
  public static Sink<Outgoing> atLeastOnce(KafkaSettings kafka) {
    return new WriterOnly(flushingAtCheckpoints(kafka));
  }

  /**
   * The sink of the data topics and rejects. Each submission has transactional ids of its own: with
   * shared ones, two jobs in a handover would fence each other at every restart.
   */
  public static Sink<Outgoing> data(JobConfig config, String owner) {
    if (!config.kafka().exactlyOnce()) {
      // It keeps its committer, so that a savepoint restores under either delivery.
      return new DataSink(flushingAtCheckpoints(config.kafka()), config.kafka());
    }
    Topics topics = new Topics(config.kafka());
    List<String> written =
        Stream.concat(
                config.feeds().stream().flatMap(feed -> feed.topics().stream()).map(topics::data),
                Stream.of(topics.rejects()))
            .toList();
    return new DataSink(
        builder(config.kafka(), written)
            .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
            .setTransactionalIdPrefix(topics.transactionPrefix() + owner)
            .setTransactionNamingStrategy(TransactionNamingStrategy.POOLING)
            .build(),
        config.kafka());
  }

  static long transactionTimeoutMs(KafkaSettings kafka) {
    return Long.parseLong(
        producerProperties(kafka).getProperty(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG).strip());
  }

  private static KafkaSink<Outgoing> flushingAtCheckpoints(KafkaSettings kafka) {
    return builder(kafka, List.of()).setDeliveryGuarantee(DeliveryGuarantee.AT_LEAST_ONCE).build();
  }

  private static KafkaSinkBuilder<Outgoing> builder(KafkaSettings kafka, List<String> topics) {
    return KafkaSink.<Outgoing>builder()
        .setKafkaProducerConfig(producerProperties(kafka))
        .setRecordSerializer(new Schema(topics));
  }

  private record WriterOnly(KafkaSink<Outgoing> sink) implements Sink<Outgoing> {
    @Override
    public SinkWriter<Outgoing> createWriter(WriterInitContext context) throws IOException {
      return new QuietlyClosingWriter(sink.createWriter(context));
    }
  }

  /**
   * Pooled transactional ids are found again through the topics that they wrote to. These are given
   * as a pattern, because the sink may start before the source has created them.
   */
  private record Schema(List<String> topics)
      implements KafkaRecordSerializationSchema<Outgoing>, KafkaDatasetFacetProvider {
    @Override
    public ProducerRecord<byte[], byte[]> serialize(
        Outgoing outgoing, KafkaSinkContext context, @Nullable Long timestamp) {
      return record(outgoing);
    }

    @Override
    public Optional<KafkaDatasetFacet> getKafkaDatasetFacet() {
      return topics.isEmpty()
          ? Optional.empty()
          : Optional.of(
              new DefaultKafkaDatasetFacet(
                  DefaultKafkaDatasetIdentifier.ofPattern(
                      Pattern.compile(
                          topics.stream()
                              .map(Pattern::quote)
                              .collect(Collectors.joining("|", "^(", ")$"))))));
    }
  }
}
