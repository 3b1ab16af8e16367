package io.linekeeper.local.recovery;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.linekeeper.job.config.JobConfig;
import io.linekeeper.job.kafka.Sinks;
import io.linekeeper.job.kafka.TopicAdmin;
import io.linekeeper.job.kafka.TopicReader;
import io.linekeeper.job.kafka.Topics;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Every record of a job's topics, as gzipped JSON that can be loaded under another prefix. */
record TopicDump(Path file) {
  private static final String PREFIX = "{prefix}";

  /** Each character stands for one byte, which keeps JSON readable and the journal intact. */
  record Entry(
      String topic,
      int partition,
      long timestamp,
      String key,
      String value,
      Map<String, String> headers) {}

  void save(JobConfig config) throws IOException {
    List<String> names =
        new Topics(config.kafka()).specs(config.feeds()).stream().map(Topics.Spec::name).toList();
    List<Entry> entries = new ArrayList<>();
    try (TopicReader reader = new TopicReader(config.kafka(), names)) {
      reader.readToEnd(record -> entries.add(entry(record, config.kafka().topicPrefix())));
    }
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
      new ObjectMapper().writeValue(out, entries);
    }
  }

  /** Creates the topics so that they keep records of any age, and fills them. */
  void load(JobConfig config) throws Exception {
    List<Entry> entries;
    try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
      entries = new ObjectMapper().readValue(in, new TypeReference<List<Entry>>() {});
    }
    try (TopicAdmin admin = new TopicAdmin(config.kafka());
        KafkaProducer<byte[], byte[]> producer = Sinks.producer(config.kafka())) {
      admin.ensure(
          new Topics(config.kafka())
              .specs(config.feeds()).stream().map(TopicDump::timeless).toList());
      List<Future<?>> sent = new ArrayList<>();
      entries.forEach(
          entry -> sent.add(producer.send(record(entry, config.kafka().topicPrefix()))));
      for (Future<?> one : sent) {
        one.get();
      }
    }
  }

  private static Topics.Spec timeless(Topics.Spec spec) {
    Map<String, String> settings = new HashMap<>(spec.settings());
    settings.put("retention.ms", "-1");
    settings.put("min.compaction.lag.ms", String.valueOf(Long.MAX_VALUE));
    settings.put("message.timestamp.after.max.ms", String.valueOf(Long.MAX_VALUE));
    return new Topics.Spec(spec.name(), spec.partitions(), settings);
  }

  private static Entry entry(ConsumerRecord<byte[], byte[]> record, String prefix) {
    Map<String, String> headers = new LinkedHashMap<>();
    record.headers().forEach(header -> headers.put(header.key(), text(header.value())));
    return new Entry(
        record.topic().replace(prefix, PREFIX),
        record.partition(),
        record.timestamp(),
        text(record.key()).replace(prefix, PREFIX),
        text(record.value()),
        headers);
  }

  private static ProducerRecord<byte[], byte[]> record(Entry entry, String prefix) {
    ProducerRecord<byte[], byte[]> record =
        new ProducerRecord<>(
            entry.topic().replace(PREFIX, prefix),
            entry.partition(),
            entry.timestamp(),
            bytes(entry.key().replace(PREFIX, prefix)),
            bytes(entry.value()));
    entry.headers().forEach((name, value) -> record.headers().add(name, bytes(value)));
    return record;
  }

  private static String text(byte[] bytes) {
    return bytes == null ? null : new String(bytes, ISO_8859_1);
  }

  private static byte[] bytes(String text) {
    return text == null ? null : text.getBytes(ISO_8859_1);
  }
}
