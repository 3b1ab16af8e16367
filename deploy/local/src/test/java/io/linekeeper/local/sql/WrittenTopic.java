package io.linekeeper.local.sql;

import io.linekeeper.local.e2e.Scenario;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** A data topic and its statuses, which a test writes in the job's place to choose each moment. */
public final class WrittenTopic implements AutoCloseable {
  public static final long HOUR_MS = 3_600_000;

  public final String name;
  private final String statusTopic;
  private final Map<String, Object> kafka;
  private KafkaProducer<String, String> producer;
  private long endOffset;

  public WrittenTopic(Scenario scenario) throws ExecutionException, InterruptedException {
    this(
        scenario.prefix(),
        Map.of("bootstrap.servers", scenario.cluster().broker().bootstrapServers()));
  }

  WrittenTopic(String prefix, Map<String, Object> kafka)
      throws ExecutionException, InterruptedException {
    name = prefix + ".feed.odds";
    statusTopic = prefix + ".status";
    this.kafka = kafka;
    create(name, statusTopic);
    producer = producer("lz4");
  }

  /** Deletes the data topic, and makes an empty one of the same name. */
  public void makeAgain() throws ExecutionException, InterruptedException {
    producer.close();
    try (Admin admin = Admin.create(kafka)) {
      admin.deleteTopics(List.of(name)).all().get();
    }
    create(name);
    endOffset = 0;
    producer = producer("lz4");
  }

  private void create(String... names) throws ExecutionException, InterruptedException {
    try (Admin admin = Admin.create(kafka)) {
      admin
          .createTopics(Stream.of(names).map(each -> new NewTopic(each, 1, (short) 1)).toList())
          .all()
          .get();
    }
  }

  String definition(String columns) {
    return SqlTable.definition(columns, (String) kafka.get("bootstrap.servers"), name, "");
  }

  public void put(String key, int price) throws Exception {
    put(key, price, "");
  }

  /** Each further field of the envelope ends with a comma. */
  public void put(String key, int price, String fields) throws Exception {
    send(producer, key, envelope(key, price, fields));
  }

  void putCompressed(String key, int price, String codec) throws Exception {
    try (KafkaProducer<String, String> other = producer(codec)) {
      send(other, key, envelope(key, price, ""));
    }
  }

  public void remove(String key) throws Exception {
    send(producer, key, null);
  }

  public void status(String state, long validMs) throws Exception {
    long nowMs = System.currentTimeMillis();
    String status =
        """
        {"provider":"example","state":"%s","endOffsets":[%d],"asOf":%d,"validUntil":%d}"""
            .formatted(state, endOffset, nowMs, nowMs + validMs);
    producer.send(new ProducerRecord<>(statusTopic, name, status)).get();
  }

  @Override
  public void close() {
    producer.close();
  }

  private static String envelope(String key, int price, String fields) {
    return """
    {"key":"%s","receivedAt":1000,"offerable":true,%s"row":{"odds_american":%d}}"""
        .formatted(key, fields, price);
  }

  private void send(KafkaProducer<String, String> by, String key, String value) throws Exception {
    endOffset = by.send(new ProducerRecord<>(name, key, value)).get().offset() + 1;
  }

  private KafkaProducer<String, String> producer(String codec) {
    Map<String, Object> settings = new HashMap<>(kafka);
    settings.put("compression.type", codec);
    return new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
  }
}
