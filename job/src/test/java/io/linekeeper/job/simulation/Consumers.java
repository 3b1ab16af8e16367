package io.linekeeper.job.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.linekeeper.connectors.api.Connection;
import io.linekeeper.connectors.api.Feed;
import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.job.config.JobConfig;
import io.linekeeper.job.rig.MemoryJob;
import io.linekeeper.job.rig.MemoryTopics;
import io.linekeeper.schema.message.Outgoing;
import io.linekeeper.schema.message.Status;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Reads what the job has written, and shows each topic's share to its {@link Promises}. */
final class Consumers {
  /** One data topic, under its name in Kafka, and how far it has been read. */
  static final class Topic {
    final String name;
    final Promises promises;
    private int offset;

    private Topic(String name, Promises promises) {
      this.name = name;
      this.promises = promises;
    }
  }

  private final Map<TopicId, Topic> byId = new LinkedHashMap<>();
  private final List<Topic> all = new ArrayList<>();
  private final MemoryTopics topics;
  private final Clock clock;
  private int statusOffset;

  Consumers(JobConfig config, List<Network> networks, MemoryTopics topics, Clock clock) {
    this.topics = topics;
    this.clock = clock;
    for (int i = 0; i < networks.size(); i++) {
      Network network = networks.get(i);
      Feed feed = config.feeds().get(i);
      for (Connection connection : feed.connections()) {
        for (String channel : connection.channels()) {
          Promises promises =
              new Promises(network.feed, channel, network.hearing(connection.name()));
          network.witness.add(promises);
          all.add(new Topic(MemoryJob.qualify(config, feed.name(), channel), promises));
          byId.put(new TopicId(feed.name(), channel), all.get(all.size() - 1));
        }
      }
      network.witness.watchProvider(clock.nowMs());
    }
  }

  List<Topic> topics() {
    return all;
  }

  void forEach(Consumer<Promises> action) {
    for (Topic topic : all) {
      action.accept(topic.promises);
    }
  }

  void poll() {
    for (Topic topic : all) {
      List<Outgoing> records = topics.records(topic.name);
      while (topic.offset < records.size()) {
        Outgoing record = records.get(topic.offset++);
        clock.note(() -> "record " + describe(record));
        topic.promises.onRecord(record);
      }
    }
    while (statusOffset < topics.statuses().size()) {
      Status status = topics.statuses().get(statusOffset++);
      clock.note(() -> status);
      byId.get(status.topic()).promises.onStatus(status, clock.nowMs());
    }
  }

  void makeAgain(Topic topic) {
    topics.makeAgain(topic.name);
    topic.offset = 0;
    topic.promises.onLoss(List.of());
  }

  /** An unclean election takes the topic's last records. */
  void truncate(Topic topic, int lost) {
    topics.truncate(topic.name, topic.offset - lost);
    topic.offset = topics.records(topic.name).size();
    topic.promises.onLoss(topics.records(topic.name));
  }

  /**
   * Someone else writes the key.
   *
   * @param value null for a removal
   * @param whileRunning a job that starts after the record reads it back, and so has no excuse
   */
  void overwrite(Topic topic, byte[] key, byte[] value, boolean whileRunning) {
    poll();
    Outgoing record = new Outgoing(topic.name, key, value, null, clock.nowMs());
    clock.note(() -> "foreign record " + describe(record));
    topics.append(record);
    topic.offset++;
    Oracle oracle = topic.promises.oracle;
    KeyHistory history = oracle.replace(new String(key, UTF_8), Promises.envelope(record));
    if (whileRunning) {
      oracle.excuses.onOverwritten(history);
    }
  }

  private static String describe(Outgoing record) {
    String value = record.value() == null ? "removed" : new String(record.value(), UTF_8);
    return record.topic() + " " + new String(record.key(), UTF_8) + " " + value;
  }
}
