package io.linekeeper.local.board;

import io.linekeeper.connectors.api.Feed;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.JsonInput;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.connectors.api.json.UnreadableException;
import io.linekeeper.job.config.JobConfig;
import io.linekeeper.job.kafka.StatusRecord;
import io.linekeeper.job.kafka.TopicReader;
import io.linekeeper.job.kafka.Topics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * What one reading of the topics has shown. The follower writes it; the server's threads view it.
 */
final class Screen {
  private final Topics topics;
  private final Map<String, Watch> watches = new LinkedHashMap<>();
  private final Plays plays = new Plays();
  private final Notices repairs = new Notices();
  private final Notices rejects = new Notices();

  Screen(JobConfig config) {
    topics = new Topics(config.kafka());
    for (Feed feed : config.feeds()) {
      Names names = new Names();
      feed.topics().forEach(id -> watches.put(topics.data(id), new Watch(id, names)));
    }
  }

  List<String> dataTopics() {
    return List.copyOf(watches.keySet());
  }

  boolean needsRows(String topic) {
    Watch watch = watches.get(topic);
    return watch != null && watch.needsRows();
  }

  void apply(ConsumerRecord<byte[], byte[]> record) {
    String topic = record.topic();
    Watch watch = watches.get(topic);
    if (watch != null) {
      addRow(watch, record, watch.needsRows() ? json(record) : Json.MISSING);
    } else if (topic.equals(topics.status())) {
      addStatus(record);
    } else {
      addNotice(record);
    }
  }

  /** Takes the positions, by partition, up to which the topic's records have been applied. */
  synchronized void readUpTo(String topic, List<Long> positions) {
    Objects.requireNonNull(watches.get(topic)).trust.readUpTo(positions);
  }

  synchronized View view(Query query, String problem, long nowMs) {
    return new View(
        nowMs,
        View.WINDOW_MS,
        problem,
        watches.values().stream().map(watch -> watch.view(nowMs)).toList(),
        grid(query, nowMs),
        plays.view(),
        repairs.view(),
        rejects.view());
  }

  private View.@Nullable Grid grid(Query query, long nowMs) {
    List<Watch> priced = watches.values().stream().filter(watch -> watch.prices != null).toList();
    if (priced.isEmpty()) {
      return null;
    }
    List<String> names = priced.stream().map(watch -> watch.id.toString()).toList();
    Watch chosen = priced.get(Math.max(0, names.indexOf(query.topic())));
    return new GridPage(Objects.requireNonNull(chosen.prices), chosen.names, query, nowMs)
        .view(chosen.id.toString(), names);
  }

  private synchronized void addRow(
      Watch watch, ConsumerRecord<byte[], byte[]> record, Json envelope) {
    String key = TopicReader.key(record);
    watch.rates.count(record.timestamp());
    watch.names.apply(watch.id.channel(), key, envelope.get("row"));
    if (watch.prices != null) {
      watch.prices.apply(key, envelope);
    } else if (watch.id.channel().equals(Plays.CHANNEL)) {
      plays.apply(watch.id.toString(), key, envelope);
    }
  }

  private synchronized void addStatus(ConsumerRecord<byte[], byte[]> record) {
    Watch watch = watches.get(TopicReader.key(record));
    StatusRecord status = StatusRecord.parse(record.value());
    if (watch != null && status != null) {
      watch.add(status, record.timestamp());
    }
  }

  private synchronized void addNotice(ConsumerRecord<byte[], byte[]> record) {
    if (record.topic().equals(topics.repairs())) {
      repairs.addRepair(json(record), record.timestamp());
    } else {
      rejects.addReject(json(record), record.timestamp());
    }
  }

  /** Someone else's record counts as a removal, which is how the job will answer it. */
  private static Json json(ConsumerRecord<byte[], byte[]> record) {
    try {
      return record.value() == null ? Json.MISSING : JsonInput.parse(Slice.of(record.value()));
    } catch (UnreadableException e) {
      return Json.MISSING;
    }
  }
}
