package io.linekeeper.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.linekeeper.bench.load.Workload;
import io.linekeeper.job.config.ConfigFile;
import io.linekeeper.job.config.JobConfig;
import io.linekeeper.job.kafka.TopicAdmin;
import io.linekeeper.job.kafka.Topics;
import io.linekeeper.local.cli.Linekeeper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.flink.util.FileUtils;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * A file of feeds with default settings and topics of its own, for measures that have no relay.
 * Each command on it is a process.
 */
final class LabJob implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Duration PATIENCE = Duration.ofMinutes(6);

  /** A measure's own part. Its figures count only if it returns. */
  interface Steps {
    void take(LabJob job) throws IOException, InterruptedException;
  }

  final JobConfig config;
  final Topics topics;
  final Path folder;
  private final Lab lab;
  private final Path file;
  private final TopicTail statusTail;
  private final Map<String, JsonNode> statusByFeed = new HashMap<>();
  private final Map<String, Double> figures = new LinkedHashMap<>();
  private final List<Child> children = new ArrayList<>();
  private @Nullable Child running;

  private LabJob(Lab lab, String name, Map<String, String> feeds) throws IOException {
    this.lab = lab;
    folder = lab.newFolder(name);
    file = folder.resolve("feeds.yaml");
    StringBuilder yaml =
        new StringBuilder(
            "kafka: {bootstrap-servers: '%s', topic-prefix: %s}%nfeeds:%n"
                .formatted(lab.bootstrapServers(), name));
    for (Map.Entry<String, String> feed : feeds.entrySet()) {
      // Feeds with one key would share a request budget.
      Path key = Files.writeString(folder.resolve(feed.getKey() + ".key"), "sk_test_bench");
      yaml.append(
          "  %s: {api-key: '${file:%s}', %s}%n".formatted(feed.getKey(), key, feed.getValue()));
    }
    config = ConfigFile.load(Files.writeString(file, yaml));
    topics = new Topics(config.kafka());
    try (TopicAdmin admin = new TopicAdmin(config.kafka())) {
      admin.ensure(topics.specs(config.feeds()));
    }
    statusTail = tail(topics.status());
  }

  /**
   * @param label what the names of its figures start with
   * @param feeds by name, the settings of feeds with one channel each
   */
  static void measure(
      Lab lab, Results results, String label, int run, Map<String, String> feeds, Steps steps)
      throws IOException, InterruptedException {
    results.say("run " + run + "  " + label + " starts");
    try (LabJob job = new LabJob(lab, label.replace('.', '-') + "-" + run, feeds)) {
      try {
        steps.take(job);
        job.figures.forEach((name, value) -> results.add(label + "." + name, run, value));
      } catch (InvalidRun | KafkaException e) {
        if (!lab.isClosed()) {
          results.reject("run " + run + "  " + label, String.valueOf(e.getMessage()));
          results.say("Figures left out: " + job.figures);
          results.say("Its process printed:\n" + job.running().lastPrinted());
        }
      }
    }
  }

  void note(String figure, double value) {
    figures.put(figure, value);
  }

  /** Starts a command on the file. */
  Child command(String name, String... options) throws IOException {
    List<String> arguments =
        new ArrayList<>(List.of(Linekeeper.class.getName(), name, file.toString()));
    arguments.addAll(List.of(options));
    return java(name, arguments);
  }

  /** Starts a main class, which is the first of the arguments. */
  Child java(String name, List<String> arguments) throws IOException {
    Child child = lab.java(folder.resolve(children.size() + "-" + name + ".txt"), arguments);
    children.add(child);
    return child;
  }

  /** Runs the job, from what this folder under its own holds. */
  void start(String dataFolder) throws IOException {
    running = command("run", "--data-dir=" + folder.resolve(dataFolder), "--ui-port=0");
  }

  /** Stops the job with a savepoint. */
  void stop() throws InterruptedException {
    running().process().destroy();
    awaitExit(running());
  }

  void awaitExit(Child child) throws InterruptedException {
    child.killAfter(PATIENCE);
    int code = child.process().waitFor();
    if (code != 0) {
      running = child;
      throw new InvalidRun(child.output().getFileName() + " ended with code " + code + ".");
    }
  }

  double cpuSeconds() {
    return running().cpu().toNanos() / 1e9;
  }

  /** Waits until every feed is live, and all that came before this time is proven. */
  void awaitLive(long asOfMs) throws IOException {
    awaitStatuses(
        "the status live",
        status ->
            status.path("state").asText().equals("live") && status.path("asOf").asLong() > asOfMs);
  }

  void awaitStatuses(String what, Predicate<JsonNode> test) throws IOException {
    await(
        what,
        () ->
            statusByFeed.size() == config.feeds().size()
                && statusByFeed.values().stream().allMatch(test));
  }

  /** Follows the statuses until the condition holds. It is asked about ten times a second. */
  void await(String what, BooleanSupplier condition) throws IOException {
    Deadline deadline = Deadline.after(PATIENCE);
    do {
      running().requireAlive();
      deadline.require(what);
      for (ConsumerRecord<byte[], byte[]> record : statusTail.poll()) {
        JsonNode status = JSON.readTree(record.value());
        statusByFeed.put(status.path("feed").asText(), status);
      }
    } while (!condition.getAsBoolean());
  }

  String topicOf(String feed) {
    return topics
        .data(config.feeds().stream().filter(each -> each.name().equals(feed)).toList())
        .get(0);
  }

  TopicTail tail(String topic) {
    boolean single = topic.equals(topics.status());
    return new TopicTail(
        lab.bootstrapServers(),
        IntStream.range(0, single ? 1 : config.kafka().partitions())
            .mapToObj(partition -> new TopicPartition(topic, partition))
            .toList());
  }

  /** Throws unless the topic has each of the workload's updates, and its table is the truth. */
  void verify(String topic, Workload workload) {
    TableCheck check = new TableCheck(Setup.FEED, workload);
    try (TopicTail tail = tail(topic)) {
      tail.readToEnd(record -> check.accept(record.key(), record.value()));
    }
    check.require();
  }

  /** What the topic takes on the broker's disk. */
  long storedBytes(String topic) {
    try (Admin admin = lab.admin()) {
      List<Integer> brokers = join(admin.describeCluster().nodes()).stream().map(Node::id).toList();
      return join(admin.describeLogDirs(brokers).allDescriptions()).values().stream()
          .flatMap(folders -> folders.values().stream())
          .flatMap(logs -> logs.replicaInfos().entrySet().stream())
          .filter(log -> log.getKey().topic().equals(topic))
          .mapToLong(log -> log.getValue().size())
          .sum();
    }
  }

  /** It also deletes the topics of any prefix that begins with its own. */
  @Override
  public void close() throws IOException {
    children.forEach(Child::kill);
    statusTail.close();
    try (Admin admin = lab.admin()) {
      String prefix = config.kafka().topicPrefix();
      List<String> names =
          join(admin.listTopics().names()).stream().filter(any -> any.startsWith(prefix)).toList();
      join(admin.deleteTopics(names).all());
    }
    FileUtils.deleteDirectory(folder.toFile());
  }

  private Child running() {
    return Objects.requireNonNull(running);
  }

  private static <T> T join(KafkaFuture<T> future) {
    return future.toCompletionStage().toCompletableFuture().join();
  }
}
