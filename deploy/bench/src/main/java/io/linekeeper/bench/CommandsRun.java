package io.linekeeper.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.linekeeper.bench.load.LoadServer;
import io.linekeeper.bench.load.Picker;
import io.linekeeper.bench.load.SharpOdds;
import io.linekeeper.job.kafka.Sinks;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Times the commands and the SQL source, each as a process from its start to its exit, on a topic
 * of odds. The topic has a snapshot and then twice as many updates, and the status topic a record
 * for every five keys.
 */
final class CommandsRun {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int KEYS_PER_STATUS = 5;
  private static final String CHANNEL = "odds";

  private interface Launch {
    Child start() throws IOException;
  }

  private final SharpOdds odds;
  private final int keys;

  private CommandsRun(int keys) {
    this.keys = keys;
    odds = SharpOdds.deltas(Picker.even(keys));
  }

  static void measure(Lab lab, Plan plan, Results results, int run)
      throws IOException, InterruptedException {
    int keys = plan.count(Plan.KEYS / 10);
    new CommandsRun(keys).measure(lab, results, "small", run);
    new CommandsRun(10 * keys).measure(lab, results, "large", run);
  }

  private void measure(Lab lab, Results results, String size, int run)
      throws IOException, InterruptedException {
    try (LoadServer server = new LoadServer(odds)) {
      Map<String, String> feeds = Map.of(Setup.FEED, odds.settings(server.address()));
      LabJob.measure(lab, results, Measure.COMMANDS + "." + size, run, feeds, this::take);
    }
  }

  private void take(LabJob job) throws IOException, InterruptedException {
    String topic = job.topicOf(Setup.FEED);
    // The first stop gives the replay its savepoint.
    job.start("data");
    job.awaitLive(0);
    job.stop();
    repeatLastStatus(job);
    long restartedAtMs = System.currentTimeMillis();
    job.start("data");
    job.awaitLive(restartedAtMs);
    update(job, topic);

    // These need trust, and the job reloads a stream that has had no update for a minute.
    require(time(job, "status", "status").get(0).contains(" live "), "status did not say live.");
    requireTruth(time(job, "trustedTable", "table", Setup.FEED, CHANNEL, "--trusted"));
    require(pricedKeys(time(job, "prices", "prices")) == keys, "prices lacks some keys.");

    for (SqlProcess.Content content : SqlProcess.Content.values()) {
      // An update starts that minute afresh.
      odds.send();
      query(job, topic, content);
    }
    job.awaitLive(System.currentTimeMillis());
    job.verify(topic, odds);
    List<String> table = time(job, "table", "table", Setup.FEED, CHANNEL);
    requireTruth(table);
    String key = JSON.readTree(table.get(0)).path("key").asText();
    long updates =
        time(job, "explain", "explain", Setup.FEED, CHANNEL, key).stream()
            .filter(line -> line.contains("update: published"))
            .count();
    require(
        updates == odds.truth().updates(odds.slotOf(Long.parseLong(key))),
        "explain lacks some of the key's updates.");

    String prefix = job.config.kafka().topicPrefix();
    String savepoints = job.folder.resolve("data/savepoints").toString();
    time(job, "replay", "replay", "--from", savepoints, "--to-prefix", prefix + "-replay");
    job.verify(topic.replace(prefix, prefix + "-replay"), odds);

    job.stop();
    readBack(job, topic);
  }

  /** It stands for the statuses that the broker has not yet compacted. */
  private void repeatLastStatus(LabJob job) {
    List<ConsumerRecord<byte[], byte[]>> statuses = new ArrayList<>();
    try (TopicTail tail = job.tail(job.topics.status());
        KafkaProducer<byte[], byte[]> producer = Sinks.producer(job.config.kafka())) {
      tail.readToEnd(statuses::add);
      ConsumerRecord<byte[], byte[]> last = statuses.get(statuses.size() - 1);
      for (int i = 0; i < keys / KEYS_PER_STATUS; i++) {
        var unused = producer.send(new ProducerRecord<>(last.topic(), last.key(), last.value()));
      }
    }
  }

  private void update(LabJob job, String topic) throws IOException {
    try (TopicTail data = job.tail(topic)) {
      job.await(
          "the updates",
          () -> {
            long allowed = Math.min(2L * keys, data.size() - keys + odds.window());
            while (odds.sent() < allowed) {
              odds.send();
            }
            return odds.sent() >= 2L * keys;
          });
    }
    job.awaitLive(System.currentTimeMillis());
  }

  private void query(LabJob job, String topic, SqlProcess.Content content)
      throws IOException, InterruptedException {
    String figure = content == SqlProcess.Content.ROWS ? "sqlRows" : "sqlPrices";
    String brokers = job.config.kafka().bootstrapServers();
    List<String> arguments =
        List.of(SqlProcess.class.getName(), content.name(), brokers, topic, String.valueOf(keys));
    time(job, figure, () -> job.java(figure, arguments));
  }

  /** A job with no state reads all of its topic before it connects. */
  private void readBack(LabJob job, String topic) throws IOException {
    int streams = odds.streams();
    long beganAtNs = System.nanoTime();
    job.start("empty");
    job.await("the end of read-back", () -> odds.streams() > streams);
    job.note("readBackSeconds", (System.nanoTime() - beganAtNs) / 1e9);
    job.awaitLive(System.currentTimeMillis());
    try (TopicTail data = job.tail(topic)) {
      require(data.size() == keys + odds.sent(), "Rows that were read back were published again.");
    }
  }

  private static List<String> time(LabJob job, String figure, String command, String... options)
      throws IOException, InterruptedException {
    return time(job, figure, () -> job.command(command, options));
  }

  /** Returns what the process printed. */
  private static List<String> time(LabJob job, String figure, Launch launch)
      throws IOException, InterruptedException {
    long beganAtNs = System.nanoTime();
    Child child = launch.start();
    job.awaitExit(child);
    job.note(figure + "Seconds", Duration.ofNanos(System.nanoTime() - beganAtNs).toMillis() / 1e3);
    return Files.readAllLines(child.output());
  }

  private void requireTruth(List<String> envelopes) throws IOException {
    TableCheck check = new TableCheck(Setup.FEED, odds);
    check.stopCounting();
    for (String line : envelopes) {
      require(line.startsWith("{"), "table printed: " + line);
      check.accept(JSON.readTree(line).path("key").asText().getBytes(UTF_8), line.getBytes(UTF_8));
    }
    check.require();
  }

  private int pricedKeys(List<String> lines) throws IOException {
    Set<Integer> slots = new HashSet<>();
    for (String line : lines) {
      if (line.startsWith("{")) {
        slots.add(odds.slotOf(JSON.readTree(line).path("key").asLong()));
      }
    }
    slots.remove(-1);
    return slots.size();
  }

  private static void require(boolean condition, String fault) {
    if (!condition) {
      throw new InvalidRun(fault);
    }
  }
}
