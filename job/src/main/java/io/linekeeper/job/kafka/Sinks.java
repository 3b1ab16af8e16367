package io.linekeeper.job.kafka;

import io.linekeeper.job.config.JobConfig;
import io.linekeeper.job.config.KafkaSettings;
import io.linekeeper.schema.message.Outgoing;
import java.io.IOException;
import java.io.Serializable;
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
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.util.OutputTag;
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

  /** All that a default broker allows. Flink's own default of an hour is more. */
  private static final Duration TRANSACTION_TIMEOUT = Duration.ofMinutes(15);

  /** Savepoints are matched by it, and by the uid that Flink makes of it for a committer. */
  private static final String DATA_UID = "data-sink";

  /** About the time in which the guard publishes one frame's rows, which then go in one request. */
  private static final String URGENT_LINGER_MS = "1";

  private Sinks() {}

  /** The settings of every producer. */
  public static Properties producerProperties(KafkaSettings kafka) {
    Properties properties = kafka.clientProperties();
    properties.putIfAbsent(ProducerConfig.COMPRESSION_TYPE_CONFIG, "lz4");
    properties.putIfAbsent(ProducerConfig.LINGER_MS_CONFIG, "5");
    properties.putIfAbsent(
        ProducerConfig.BATCH_SIZE_CONFIG, String.valueOf(RecordLimits.DEFAULT_BATCH_BYTES));
    properties.putIfAbsent(
        ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, String.valueOf(TRANSACTION_TIMEOUT.toMillis()));
    // Without idempotence a retry could put an older row after a newer one.
    properties.put(ProducerConfig.ACKS_CONFIG, "all");
    properties.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, "true");
    return properties;
  }

  public static KafkaProducer<byte[], byte[]> producer(KafkaSettings kafka) {
    return producer(kafka, Integer.MAX_VALUE);
  }

  /** For statuses and requests. Its batches fit any topic that the job accepts, with no lookup. */
  public static KafkaProducer<byte[], byte[]> controlProducer(KafkaSettings kafka) {
    return producer(kafka, KafkaSettings.MIN_RECORD_BYTES);
  }

  private static KafkaProducer<byte[], byte[]> producer(KafkaSettings kafka, int topicLimit) {
    try {
      Properties properties = producerProperties(kafka);
      properties.put(
          ProducerConfig.BATCH_SIZE_CONFIG,
          String.valueOf(RecordLimits.batchBytes(kafka, topicLimit)));
      return new KafkaProducer<>(properties, new ByteArraySerializer(), new ByteArraySerializer());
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
  public static Sink<Outgoing> atLeastOnce(KafkaSettings kafka, List<String> topics) {
    return new WriterOnly(new Recipe(kafka, topics, null, false));
  }

  /**
   * Adds the sink of the data topics and rejects. Each submission has transactional ids of its own:
   * with shared ones, two jobs in a handover would fence each other at every restart.
   */
  public static void addData(
      SingleOutputStreamOperator<Outgoing> rows, JobConfig config, String owner) {
    KafkaSettings kafka = config.kafka();
    Topics topics = new Topics(kafka);
    List<String> written =
        Stream.concat(topics.data(config.feeds()).stream(), Stream.of(topics.rejects())).toList();
    Sink<Outgoing> sink =
        kafka.exactlyOnce()
            ? new DataSink.Transactional(
                new Recipe(kafka, written, topics.transactionPrefix() + owner, false))
            : new DataSink(new Recipe(kafka, written, null, true));
    rows.sinkTo(sink).uid(DATA_UID).name("Data topics");
    if (!kafka.exactlyOnce()) {
      rows.getSideOutput(new OutputTag<>("nothing", rows.getType()))
          .map(new CommitterStandIn(), rows.getType())
          .uid("Sink Committer: " + DATA_UID)
          .name("No committer");
    }
  }

  static long transactionTimeoutMs(KafkaSettings kafka) {
    return Long.parseLong(
        producerProperties(kafka).getProperty(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG).strip());
  }

  /**
   * Makes Flink's Kafka sink where it runs, since only there can its topics' limits be looked up.
   *
   * @param transactionalIdPrefix null for at-least-once
   * @param urgent consumers see each record as soon as it is sent, so it hardly waits for others.
   *     Its writer is a {@link BacklogBatcher}, which cannot commit a transaction.
   */
  record Recipe(
      KafkaSettings kafka,
      List<String> topics,
      @Nullable String transactionalIdPrefix,
      boolean urgent)
      implements Serializable {
    /** For all but writing. It contacts nothing. */
    KafkaSink<Outgoing> sink() {
      return builder().build();
    }

    KafkaSink<Outgoing> fittedToTopics() {
      int batchBytes = new RecordLimits(kafka, topics).batchBytes();
      return builder()
          .setProperty(ProducerConfig.BATCH_SIZE_CONFIG, String.valueOf(batchBytes))
          .build();
    }

    private KafkaSinkBuilder<Outgoing> builder() {
      Properties properties = producerProperties(kafka);
      if (urgent) {
        properties.put(
            ProducerConfig.LINGER_MS_CONFIG,
            kafka
                .clientProperties()
                .getProperty(ProducerConfig.LINGER_MS_CONFIG, URGENT_LINGER_MS));
      }
      KafkaSinkBuilder<Outgoing> builder =
          KafkaSink.<Outgoing>builder()
              .setKafkaProducerConfig(properties)
              .setRecordSerializer(new Schema(topics));
      return transactionalIdPrefix == null
          ? builder.setDeliveryGuarantee(DeliveryGuarantee.AT_LEAST_ONCE)
          : builder
              .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
              .setTransactionalIdPrefix(transactionalIdPrefix)
              .setTransactionNamingStrategy(TransactionNamingStrategy.POOLING);
    }
  }

  private record WriterOnly(Recipe recipe) implements Sink<Outgoing> {
    @Override
    public SinkWriter<Outgoing> createWriter(WriterInitContext context) throws IOException {
      return new QuietlyClosingWriter(recipe.fittedToTopics().createWriter(context));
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
      return Optional.of(
          new DefaultKafkaDatasetFacet(
              DefaultKafkaDatasetIdentifier.ofPattern(
                  Pattern.compile(
                      topics.stream()
                          .map(Pattern::quote)
                          .collect(Collectors.joining("|", "^(", ")$"))))));
    }
  }
}
