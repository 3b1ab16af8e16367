package io.linekeeper.local.e2e;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.linekeeper.job.Topology;
import io.linekeeper.job.config.ConfigFile;
import io.linekeeper.job.config.JobConfig;
import io.linekeeper.job.kafka.SubmissionIds;
import io.linekeeper.job.kafka.TopicReader;
import io.linekeeper.job.kafka.Topics;
import io.linekeeper.local.EmbeddedFlink;
import io.linekeeper.simulator.SimulatedProvider;
import io.linekeeper.simulator.SimulatorOptions;
import io.linekeeper.simulator.server.ServerOptions;
import io.linekeeper.simulator.server.SimulatorServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * One test's topic prefix, simulator, keys and configuration, which may change between submissions.
 *
 * <pre>{@code
 * Mirror odds = scenario.feed(Route.SHARPAPI_SSE).mirror();
 * Job job = scenario.submit();
 * odds.awaitLive();
 * scenario.simulator().move(50);
 * scenario.restore(job.stopWithSavepoint());
 * odds.assertTrueAndForward();
 * }</pre>
 */
public final class Scenario implements AutoCloseable {
  /** 48 prices, REST 200 ms behind, and five heartbeats a second. */
  public static final SimulatorOptions SLATE =
      SimulatorOptions.tiny(1).withSize(4, 2).withRestLagMs(200).withHeartbeatMs(200);

  private static final AtomicInteger COUNT = new AtomicInteger();

  private final Cluster cluster;
  private final String prefix = "scenario" + COUNT.incrementAndGet();
  private final Path folder;

  private final Map<String, Object> kafka = new LinkedHashMap<>();
  private final Map<String, Object> flink = new LinkedHashMap<>();
  private final Map<String, Map<String, Object>> feeds = new LinkedHashMap<>();
  private final List<Job> jobs = new ArrayList<>();
  private SimulatorServer simulator;
  private Watcher watcher;

  public Scenario(Cluster cluster) throws IOException {
    this.cluster = cluster;
    folder = Files.createDirectories(cluster.folder().resolve(prefix));
    watcher = new Watcher(cluster.broker().bootstrapServers());
    kafka("bootstrap-servers", cluster.broker().bootstrapServers());
    kafka("topic-prefix", prefix);
    kafka("partitions", 2);
    flink("parallelism.default", 1);
    flink("execution.checkpointing.interval", "500 ms");
    flink("execution.checkpointing.dir", EmbeddedFlink.location(folder.resolve("checkpoints")));
  }

  /** Replaces the default simulator, which has every provider on {@link #SLATE}. */
  public Scenario simulate(ServerOptions options, SimulatedProvider... providers)
      throws IOException {
    if (simulator != null) {
      throw new IllegalStateException("Choose the simulator before adding a feed");
    }
    simulator =
        providers.length == 0
            ? SimulatorServer.start(SLATE, options)
            : SimulatorServer.start(List.of(providers), options, SLATE.seed());
    return this;
  }

  /** Adds a feed that is named for its provider. With no channel, it has the main one. */
  public Feed feed(Route route, String... channels) throws IOException {
    return feed(route.provider(), route, channels);
  }

  /** Adds or replaces a feed. It keeps its key file, if it has one. */
  public Feed feed(String name, Route route, String... channels) throws IOException {
    if (simulator == null) {
      simulate(ServerOptions.loopback());
    }
    Path keyFile = folder.resolve(name + ".key");
    if (!Files.exists(keyFile)) {
      Files.writeString(keyFile, "key-" + UUID.randomUUID());
    }
    List<String> all = channels.length == 0 ? List.of(route.mainChannel()) : List.of(channels);
    Map<String, Object> keys = new LinkedHashMap<>(route.keys(simulator));
    keys.put("provider", route.provider());
    keys.put("api-key", "${file:" + keyFile + "}");
    keys.put("base-url", simulator.baseUrl());
    keys.put("channels", all);
    keys.put("rest-lag", "600 ms");
    keys.put("requests-per-minute", 1_000);
    feeds.put(name, keys);
    return new Feed(this, name, route, all, keyFile, keys);
  }

  public void removeFeed(String name) {
    feeds.remove(name);
  }

  public Scenario kafka(String key, Object value) {
    kafka.put(key, value);
    return this;
  }

  public Scenario flink(String key, Object value) {
    flink.put(key, value);
    return this;
  }

  /** The configuration file's text. JSON is YAML. */
  public String yaml() {
    return new ObjectMapper()
        .valueToTree(Map.of("kafka", kafka, "flink", flink, "feeds", feeds))
        .toPrettyString();
  }

  public JobConfig config() {
    return ConfigFile.parse(yaml());
  }

  /** Starts the job with no state. */
  public Job submit() {
    return restore(null);
  }

  /** Starts the job from a savepoint or a retained checkpoint. */
  public Job restore(String snapshot) {
    JobConfig config = config();
    Job job =
        submit(config, snapshot, env -> Topology.build(env, config, SubmissionIds.next(), null));
    watch(config);
    return job;
  }

  /** Forgets all that was seen, and watches the configured topics, which need not exist yet. */
  public void watchAfresh() {
    watcher.close();
    watcher = new Watcher(cluster.broker().bootstrapServers());
    watch(config());
  }

  /** Starts any topology with the job's options; the snapshot may be null. */
  public Job submit(
      JobConfig config, String snapshot, Consumer<StreamExecutionEnvironment> topology) {
    Configuration options = Topology.flinkOptions(config);
    if (snapshot != null) {
      options.set(StateRecoveryOptions.SAVEPOINT_PATH, snapshot);
    }
    Job job = new Job(cluster.flink(), cluster.flink().submit(options, topology), folder);
    jobs.add(job);
    return job;
  }

  /** All that a topic holds now, whether or not it is watched. */
  public List<Watcher.Seen> read(String topic) {
    List<Watcher.Seen> records = new ArrayList<>();
    try (TopicReader reader = new TopicReader(config().kafka(), List.of(topic))) {
      reader.readToEnd(record -> records.add(Watcher.Seen.of(record)));
    }
    return records;
  }

  /** Writes as someone else would. A null value is a removal. */
  public void write(String topic, String key, String value) throws Exception {
    try (KafkaProducer<String, String> producer =
        new KafkaProducer<>(
            Map.of("bootstrap.servers", cluster.broker().bootstrapServers()),
            new StringSerializer(),
            new StringSerializer())) {
      producer.send(new ProducerRecord<>(topic, key, value)).get();
    }
  }

  /** All of the rejects, once there are so many. */
  public List<String> awaitRejects(int count) {
    return Patience.await(count + " rejects")
        .until(() -> watcher.records(prefix + ".rejects"), rejects -> rejects.size() >= count)
        .stream()
        .map(Watcher.Seen::value)
        .toList();
  }

  public void stopSimulator() {
    if (simulator != null) {
      simulator.close();
      simulator = null;
    }
  }

  public Cluster cluster() {
    return cluster;
  }

  public String prefix() {
    return prefix;
  }

  public Path folder() {
    return folder;
  }

  public SimulatorServer simulator() {
    return simulator;
  }

  public Watcher watcher() {
    return watcher;
  }

  /** The newest job's state and latest failure, for a test that has waited in vain. */
  String diagnosis() {
    return jobs.isEmpty() ? "no job" : jobs.get(jobs.size() - 1).describe();
  }

  private void watch(JobConfig config) {
    Topics topics = new Topics(config.kafka());
    watcher.watch(
        topics.specs(config.feeds()).stream()
            .filter(spec -> !spec.name().equals(topics.journal()))
            .toList());
  }

  @Override
  public void close() {
    Watcher consumer = watcher;
    try (consumer) {
      jobs.forEach(Job::cancel);
    } finally {
      stopSimulator();
    }
  }
}
