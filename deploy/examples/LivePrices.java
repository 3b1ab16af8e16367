import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/**
 * Holds a topic as a table, and acts on its prices only while the whole topic can be trusted. It
 * needs kafka-clients and jackson-databind:
 *
 * <pre>java -cp 'lib/*' examples/LivePrices.java 127.0.0.1:9092 linekeeper.nba-odds.odds</pre>
 */
public final class LivePrices {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final KafkaConsumer<String, String> consumer;
  private final String topic;
  private final Map<String, JsonNode> envelopes = new HashMap<>();

  /** Live statuses whose rows have not all been read, oldest first. */
  private final Queue<JsonNode> unreached = new ArrayDeque<>();

  private final Set<String> staleBooks = new HashSet<>();
  private long trustedUntilMs;
  private String said = "";

  private LivePrices(KafkaConsumer<String, String> consumer, String topic) {
    this.consumer = consumer;
    this.topic = topic;
  }

  public static void main(String[] args) throws IOException {
    if (args.length != 2) {
      throw new IllegalArgumentException("Give the broker's host:port and a data topic's name.");
    }
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers", args[0],
            "isolation.level", "read_committed",
            "auto.offset.reset", "earliest",
            "allow.auto.create.topics", false);
    try (var consumer =
        new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
      new LivePrices(consumer, args[1]).follow();
    }
  }

  /** Put your own code here. It is called after each poll while the prices can be trusted. */
  private void act(List<JsonNode> prices) {
    say("live: " + prices.size() + " offerable prices");
  }

  /** Called in its place while they cannot: pull your quotes here. */
  private void standDown() {
    say("not live");
  }

  private void follow() throws IOException {
    List<TopicPartition> statuses = partitions(topic.replaceFirst("[^.]+\\.[^.]+$", "status"));
    List<TopicPartition> all = new ArrayList<>(statuses);
    all.addAll(partitions(topic));
    consumer.assign(all);
    while (true) {
      for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofMillis(100))) {
        take(record);
      }
      while (!unreached.isEmpty() && isReached(unreached.peek())) {
        trustedUntilMs = unreached.remove().get("validUntil").asLong();
      }
      long nowMs = System.currentTimeMillis();
      // A status that has not been read yet may withdraw the one that has.
      boolean current = statuses.stream().allMatch(p -> consumer.currentLag(p).orElse(1) == 0);
      if (current && nowMs <= trustedUntilMs) {
        act(
            envelopes.values().stream()
                .filter(envelope -> envelope.path("offerable").asBoolean())
                .filter(envelope -> envelope.path("expiresAt").asLong(Long.MAX_VALUE) > nowMs)
                .map(envelope -> envelope.get("row"))
                .filter(row -> !staleBooks.contains(row.path("sportsbook").asText()))
                .toList());
      } else {
        standDown();
      }
    }
  }

  private void take(ConsumerRecord<String, String> record) throws IOException {
    JsonNode value = record.value() == null ? null : JSON.readTree(record.value());
    if (record.topic().equals(topic)) {
      envelopes.compute(record.key(), (key, before) -> value);
    } else if (topic.equals(record.key())) {
      if (value != null && value.path("state").asText().equals("live")) {
        unreached.add(value);
        staleBooks.clear();
        value.path("staleBooks").forEach(book -> staleBooks.add(book.asText()));
      } else {
        unreached.clear();
        trustedUntilMs = 0;
      }
    }
  }

  private boolean isReached(JsonNode status) {
    JsonNode ends = status.get("endOffsets");
    for (int partition = 0; partition < ends.size(); partition++) {
      if (consumer.position(new TopicPartition(topic, partition)) < ends.get(partition).asLong()) {
        return false;
      }
    }
    return true;
  }

  private List<TopicPartition> partitions(String name) {
    List<TopicPartition> partitions =
        consumer.partitionsFor(name).stream()
            .map(info -> new TopicPartition(name, info.partition()))
            .toList();
    if (partitions.isEmpty()) {
      throw new IllegalArgumentException("There is no topic " + name + ". Start the job first.");
    }
    return partitions;
  }

  private void say(String line) {
    if (!line.equals(said)) {
      System.out.println(line);
      said = line;
    }
  }
}
