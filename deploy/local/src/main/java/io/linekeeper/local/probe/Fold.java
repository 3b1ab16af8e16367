package io.linekeeper.local.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.linekeeper.connectors.api.Feed;
import io.linekeeper.connectors.api.RepairRequest;
import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.connectors.source.connection.Counters;
import io.linekeeper.job.config.JobConfig;
import io.linekeeper.job.guard.GuardOutput;
import io.linekeeper.job.guard.GuardedTopic;
import io.linekeeper.job.guard.HeapStorage;
import io.linekeeper.job.guard.Router;
import io.linekeeper.job.guard.RowGuard;
import io.linekeeper.job.guard.ShardStorage;
import io.linekeeper.job.supervisor.SupervisedTopic;
import io.linekeeper.job.supervisor.Supervisor;
import io.linekeeper.schema.event.Event;
import io.linekeeper.schema.message.Outgoing;
import io.linekeeper.schema.message.Status;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * The job's guard and supervisors for one feed, with each channel's checks in place of its topic.
 */
final class Fold implements GuardOutput, Supervisor.Output {
  private static final long CACHE_BYTES = 64 << 20;

  /** No channel has this name, so rejects are not taken for rows. */
  private static final String REJECTS = "";

  /** The supervisors' requests, for the connections to take. */
  final Deque<RepairRequest> requests = new ArrayDeque<>();

  private final Map<String, RowChecks> checksByChannel = new HashMap<>();
  private final Map<TopicId, Supervisor> supervisors = new HashMap<>();
  private final Map<String, ShardStorage> shards = new HashMap<>();
  private final Router router = new Router();
  private final RowGuard guard;
  private long checkpoints;

  Fold(JobConfig config, Feed feed, Findings findings) {
    for (TopicId topic : feed.topics()) {
      checksByChannel.put(topic.channel(), new RowChecks(feed, topic.channel(), findings));
      supervisors.put(
          topic,
          new Supervisor(
              topic, SupervisedTopic.of(config, topic), new TreeMap<>(), counters(topic), this));
    }
    guard =
        new RowGuard(
            topic -> GuardedTopic.of(feed, topic, topic.channel(), REJECTS),
            key -> shards.computeIfAbsent(key, unused -> new HeapStorage()),
            CACHE_BYTES,
            this);
  }

  RowChecks checks(String channel) {
    return Objects.requireNonNull(checksByChannel.get(channel));
  }

  void accept(Event event) {
    checks(event.topic().channel()).onEvent(event);
    router.route(event, guard::accept);
  }

  /** A supervisor trusts only what a checkpoint covers. */
  void checkpoint() {
    guard.beforeCheckpoint(++checkpoints, false);
    guard.checkpointComplete(checkpoints);
  }

  Report.Topic describe(TopicId topic) {
    Status status = Objects.requireNonNull(supervisors.get(topic)).status();
    return new Report.Topic(
        topic.channel(),
        checks(topic.channel()).table().size(),
        (status == null ? Status.State.DOWN : status.state()).word(),
        status == null ? "" : Objects.requireNonNullElse(status.reason(), ""));
  }

  @Override
  public void publish(Outgoing record) {
    if (!record.topic().equals(REJECTS)) {
      byte[] envelope = record.value();
      Json row = envelope == null ? Json.MISSING : Json.trusted(Slice.of(envelope)).get("row");
      checks(record.topic()).onFolded(new String(record.key(), UTF_8), row);
    }
  }

  @Override
  public void report(Event event) {
    if (event instanceof Event.Evidence evidence
        && evidence.kind() == Event.Evidence.Kind.CORRECTED) {
      checks(event.topic().channel()).onCorrected(evidence);
    }
    Objects.requireNonNull(supervisors.get(event.topic())).accept(event);
  }

  @Override
  public Counters counters(TopicId topic) {
    return (metric, reason) -> {};
  }

  @Override
  public void status(Status status) {
    // Only the last one is reported, and the supervisor keeps that.
  }

  @Override
  public void request(RepairRequest request) {
    requests.add(request);
  }
}
