package io.linekeeper.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.linekeeper.bench.ClientProcess.Reader;
import io.linekeeper.bench.load.OddsEnvelopes;
import io.linekeeper.job.config.ConfigFile;
import io.linekeeper.job.config.JobConfig;
import io.linekeeper.job.kafka.Sinks;
import io.linekeeper.job.kafka.TopicAdmin;
import io.linekeeper.job.kafka.Topics;
import io.linekeeper.schema.message.Outgoing;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/**
 * Writes a topic and its statuses as the job would, at a fixed rate, and has a {@link
 * ClientProcess} time each change. No job runs, so that two cores are enough for the rest.
 */
final class ClientRun {
  private static final int PER_SECOND = 50_000;
  private static final int PARTITIONS = 3;
  private static final int WARM_UP_SECONDS = 20;
  private static final int MEASURED_SECONDS = 20;
  private static final int STATUS_MS = 2_000;
  private static final byte[] STAMP = "P".getBytes(UTF_8);
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final Lab lab;
  private final Plan plan;
  private final Results results;
  private final int run;
  private final Reader reader;
  private final JobConfig config;
  private final Topics topics;
  private final String topic;
  private final OddsEnvelopes envelopes;
  private final AtomicLongArray ends = new AtomicLongArray(PARTITIONS);
  private long statusAtMs;

  ClientRun(Lab lab, Plan plan, Results results, int run, Reader reader) {
    this.lab = lab;
    this.plan = plan;
    this.results = results;
    this.run = run;
    this.reader = reader;
    config =
        ConfigFile.parse(
            """
            kafka:
              bootstrap-servers: '%s'
              topic-prefix: %s
              partitions: %d
              # Long enough to gather one burst, and too short for two.
              properties: {linger.ms: 2}
            feeds: {bench: {provider: sharpapi, api-key: '${env:%s}'}}
            """
                .formatted(lab.bootstrapServers(), name(), PARTITIONS, Lab.KEY_VARIABLE));
    topics = new Topics(config.kafka());
    topic = topics.data(config.feeds().get(0).topics().get(0));
    envelopes = new OddsEnvelopes(plan.count(Plan.KEYS), plan.count(PER_SECOND));
  }

  static String label(Reader reader) {
    return Measure.CLIENT + "." + reader.name().toLowerCase(Locale.ROOT);
  }

  static List<TopicPartition> partitions(String topic) {
    return IntStream.range(0, PARTITIONS).mapToObj(i -> new TopicPartition(topic, i)).toList();
  }

  void measure() throws IOException, InterruptedException {
    results.say("run " + run + "  " + label(reader) + " starts");
    try (TopicAdmin admin = new TopicAdmin(config.kafka())) {
      admin.ensure(topics.specs(config.feeds()));
    }
    Child child =
        lab.java(
            lab.newFolder(name()).resolve("output.txt"),
            List.of(
                "-Xmx512m",
                ClientProcess.class.getName(),
                reader.name(),
                lab.bootstrapServers(),
                topic,
                String.valueOf(plan.count(Plan.KEYS)),
                String.valueOf(plan.count(PER_SECOND))));
    try (KafkaProducer<byte[], byte[]> producer = Sinks.producer(config.kafka());
        Admin admin = lab.admin()) {
      IntStream.range(0, plan.count(Plan.KEYS)).forEach(slot -> send(producer, slot));
      producer.flush();
      awaitLine(child, ClientProcess.READY, producer);
      long sent = flow(producer, child);
      note(awaitLine(child, ClientProcess.FIGURES, producer), sent);
      admin.deleteTopics(List.of(topic));
    } catch (InvalidRun | KafkaException e) {
      if (!lab.isClosed()) {
        results.reject("run " + run + "  " + label(reader), String.valueOf(e.getMessage()));
        results.say("Its process printed:\n" + child.lastPrinted());
      }
    } finally {
      child.kill();
    }
  }

  /** An open loop: a burst that is sent late is still timed from when it was due. */
  private long flow(KafkaProducer<byte[], byte[]> producer, Child child)
      throws IOException, InterruptedException {
    long firstCounted = plan.seconds(WARM_UP_SECONDS).toMillis() / OddsEnvelopes.BURST_MS;
    Duration window = plan.seconds(MEASURED_SECONDS);
    long bursts = firstCounted + window.toMillis() / OddsEnvelopes.BURST_MS;
    long startMs = System.currentTimeMillis() + 500;
    long sent = 0;
    try (OutputStream toChild = child.process().getOutputStream()) {
      long room = (window.toSeconds() + 1) * plan.count(PER_SECOND);
      toChild.write((startMs + " " + firstCounted + " " + room + "\n").getBytes(UTF_8));
      toChild.flush();
      for (long burst = 0; burst < bursts; burst++) {
        Instant due = Instant.ofEpochMilli(startMs + burst * OddsEnvelopes.BURST_MS);
        while (Instant.now().isBefore(due)) {
          LockSupport.parkNanos(Duration.between(Instant.now(), due).toNanos());
        }
        for (int slot : envelopes.change(burst)) {
          send(producer, slot);
          sent++;
        }
        renewStatus(producer);
      }
      // A reader that is further behind than this has not kept up, and misses changes.
      Thread.sleep(1_000);
    }
    return sent;
  }

  private void note(String line, long sent) {
    double[] figures = Arrays.stream(line.split(" ")).mapToDouble(Double::parseDouble).toArray();
    if (figures[0] != (double) sent || figures[1] != 0) {
      throw new InvalidRun(
          "Of %d changes it was told of %.0f, and of %.0f withdrawals."
              .formatted(sent, figures[0], figures[1]));
    }
    results.add(label(reader) + ".p50Ms", run, figures[2]);
    results.add(label(reader) + ".p99Ms", run, figures[3]);
    results.add(label(reader) + ".heapMiB", run, figures[4]);
    Double plainMs = results.byRun(label(Reader.PLAIN) + ".p50Ms").get(run);
    if (reader != Reader.PLAIN && plainMs != null) {
      results.add(label(reader) + ".addedMs", run, figures[2] - plainMs);
    }
  }

  /** Returns the rest of the line. */
  private String awaitLine(Child child, String start, KafkaProducer<byte[], byte[]> producer)
      throws IOException, InterruptedException {
    Deadline deadline = Deadline.after(PATIENCE);
    while (true) {
      boolean alive = child.process().isAlive();
      String printed = Files.readString(child.output());
      Optional<String> line = printed.lines().filter(each -> each.startsWith(start)).findAny();
      if (line.isPresent() && printed.endsWith("\n")) {
        return line.get().substring(start.length());
      }
      if (!alive) {
        child.requireAlive();
      }
      deadline.require("the word " + start.strip());
      renewStatus(producer);
      Thread.sleep(50);
    }
  }

  private void send(KafkaProducer<byte[], byte[]> producer, int slot) {
    var unused =
        producer.send(
            Sinks.record(
                new Outgoing(
                    topic,
                    envelopes.key(slot),
                    envelopes.envelope(slot),
                    STAMP,
                    System.currentTimeMillis())),
            (stored, failure) -> {
              if (failure == null) {
                ends.set(stored.partition(), stored.offset() + 1);
              }
            });
  }

  private void renewStatus(KafkaProducer<byte[], byte[]> producer) {
    long nowMs = System.currentTimeMillis();
    if (nowMs - statusAtMs >= STATUS_MS) {
      statusAtMs = nowMs;
      String status =
          """
          {"provider":"sharpapi","state":"live","asOf":%d,"validUntil":%d,"endOffsets":%s}\
          """
              .formatted(nowMs - STATUS_MS, nowMs + 5 * STATUS_MS, ends);
      var unused =
          producer.send(
              new ProducerRecord<>(topics.status(), topic.getBytes(UTF_8), status.getBytes(UTF_8)));
    }
  }

  private String name() {
    return label(reader).replace('.', '-') + "-" + run;
  }
}
