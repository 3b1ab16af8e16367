package io.linekeeper.local.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.linekeeper.connectors.api.Change;
import io.linekeeper.connectors.api.Feed;
import io.linekeeper.connectors.api.GapReason;
import io.linekeeper.connectors.api.Origin;
import io.linekeeper.connectors.api.RepairRequest;
import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.job.config.JobConfig;
import io.linekeeper.job.supervisor.SupervisedTopic;
import io.linekeeper.job.supervisor.Supervisor;
import io.linekeeper.schema.event.Batch;
import io.linekeeper.schema.event.Event;
import io.linekeeper.schema.message.Outgoing;
import io.linekeeper.schema.message.Status;
import io.linekeeper.schema.state.Doubt;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * The job's guard and supervisors for one feed, with maps for its topics. They get nothing of the
 * probe's own comparisons, so they hold and ask for what a job would, and a job that is played the
 * recording does the same. A second guard gets everything, and the checks judge by that one.
 */
final class Fold implements Supervisor.Output {
  /** The supervisors' requests, for the connections to take. */
  final Deque<RepairRequest> requests = new ArrayDeque<>();

  private final Map<String, RowChecks> checksByChannel = new HashMap<>();
  private final Map<String, Map<String, Json>> tables = new HashMap<>();
  private final Map<TopicId, Supervisor> supervisors = new HashMap<>();

  /** The rows that only a comparison has passed on in full, so that the job's guard lacks them. */
  private final Map<TopicId, Map<String, Change>> onlyCompared = new HashMap<>();

  private final Findings findings;
  private final MemoryGuard jobGuard;
  private final MemoryGuard checkedGuard;

  Fold(JobConfig config, Feed feed, Findings findings) {
    this.findings = findings;
    for (TopicId topic : feed.topics()) {
      checksByChannel.put(topic.channel(), new RowChecks(feed, topic.channel(), findings));
      supervisors.put(
          topic,
          new Supervisor(
              topic,
              SupervisedTopic.of(config, topic),
              new TreeMap<>(),
              (metric, reason) -> {},
              this));
    }
    jobGuard = new MemoryGuard(feed, this::onPublished, this::supervise);
    checkedGuard = new MemoryGuard(feed, this::onCheckedRecord, this::onCheckedReport);
  }

  RowChecks checks(String channel) {
    return Objects.requireNonNull(checksByChannel.get(channel));
  }

  /** The channel's rows as the job would have published them, by key. */
  Map<String, Json> table(String channel) {
    return tables.computeIfAbsent(channel, unused -> new TreeMap<>());
  }

  /**
   * @param compared it comes of the reply to one of the probe's own comparisons
   */
  void accept(Event event, boolean compared) {
    checks(event.topic().channel()).onEvent(event);
    checkedGuard.accept(event);
    if (event instanceof Event.Rows page && page.origin() == Origin.REPAIR) {
      acceptPage(page, compared);
    } else if (!compared || !isOfScan(event)) {
      jobGuard.accept(event);
    }
  }

  /** A supervisor trusts only what a checkpoint covers. */
  void checkpoint() {
    jobGuard.checkpoint();
  }

  Report.Topic describe(TopicId topic) {
    Status status = Objects.requireNonNull(supervisors.get(topic)).status();
    return new Report.Topic(
        topic.channel(),
        table(topic.channel()).size(),
        (status == null ? Status.State.DOWN : status.state()).word(),
        status == null ? "" : Objects.requireNonNullElse(status.reason(), ""));
  }

  @Override
  public void status(Status status) {
    // Only the last one is reported, and the supervisor keeps that.
  }

  @Override
  public void request(RepairRequest request) {
    requests.add(request);
  }

  /** The engine cuts a row down to its key once any scan has passed it on. */
  private void acceptPage(Event.Rows page, boolean compared) {
    Map<String, Change> unseen = onlyCompared.computeIfAbsent(page.topic(), any -> new HashMap<>());
    Batch.Packer whole = new Batch.Packer();
    for (Batch batch : page.batches()) {
      batch.forEach(
          change -> {
            boolean same = change.kind() == Change.Kind.SAME;
            if (!compared) {
              Change row = unseen.remove(change.key());
              whole.add(same && row != null ? row : change);
            } else if (!same) {
              unseen.put(change.key(), change);
            }
          });
    }
    jobGuard.accept(page.withBatches(whole.drain()));
  }

  private static boolean isOfScan(Event event) {
    return event instanceof Event.Begin
        || event instanceof Event.End
        || event instanceof Event.Outcome;
  }

  private void onPublished(Outgoing record) {
    if (!record.topic().equals(MemoryGuard.REJECTS)) {
      Json row = valueOf(record).get("row");
      table(record.topic()).compute(keyOf(record), (key, old) -> row.isMissing() ? null : row);
    }
  }

  private void onCheckedRecord(Outgoing record) {
    Json value = valueOf(record);
    if (!record.topic().equals(MemoryGuard.REJECTS)) {
      checks(record.topic()).onFolded(keyOf(record), value.get("row"));
    } else if (Doubt.SHARED_ID.word.equals(value.get("reason").text())) {
      findings.notice(value.get("detail").textOr(""));
    }
  }

  private void onCheckedReport(Event event) {
    if (event instanceof Event.Evidence evidence
        && evidence.kind() == Event.Evidence.Kind.CORRECTED) {
      checks(event.topic().channel()).onCorrected(evidence);
    } else if (event instanceof Event.Gap gap && gap.reason() == GapReason.KEYS_DIFFER) {
      // Only the snapshot that this brings shows whether the stream has lost a row.
      supervise(gap);
    }
  }

  private void supervise(Event event) {
    Objects.requireNonNull(supervisors.get(event.topic())).accept(event);
  }

  private static String keyOf(Outgoing record) {
    return new String(record.key(), UTF_8);
  }

  private static Json valueOf(Outgoing record) {
    byte[] value = record.value();
    return value == null ? Json.MISSING : Json.trusted(Slice.of(value));
  }
}
