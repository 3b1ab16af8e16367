package io.linekeeper.job.operator;

import io.linekeeper.connectors.api.RepairRequest;
import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.connectors.source.MetricCounters;
import io.linekeeper.job.config.JobConfig;
import io.linekeeper.job.kafka.RepairRecords;
import io.linekeeper.job.kafka.Topics;
import io.linekeeper.job.supervisor.SupervisedTopic;
import io.linekeeper.job.supervisor.Supervisor;
import io.linekeeper.schema.event.Event;
import io.linekeeper.schema.event.LinkState;
import io.linekeeper.schema.format.FormatSerializer;
import io.linekeeper.schema.format.FormatType;
import io.linekeeper.schema.format.StateFormats;
import io.linekeeper.schema.format.StreamFormats;
import io.linekeeper.schema.message.Outgoing;
import io.linekeeper.schema.message.Status;
import io.linekeeper.schema.state.ScopeState;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;

/** Each topic's {@link Supervisor}, keyed by topic. Scopes go to state at each checkpoint. */
public final class SupervisorOperator extends AbstractStreamOperator<Status>
    implements OneInputStreamOperator<Event, Status> {
  private static final long serialVersionUID = 1L;

  /** Repair requests, on their way back to the source through Kafka. */
  public static final OutputTag<Outgoing> REQUESTS =
      new OutputTag<>("requests", new FormatType<>(StreamFormats.OUTGOING));

  private record Supervised(Supervisor supervisor, SortedMap<String, ScopeState> scopes) {}

  private final JobConfig job;
  private transient MapState<String, ScopeState> stored;
  private transient Map<TopicId, Supervised> topics;

  public SupervisorOperator(JobConfig job) {
    this.job = job;
  }

  @Override
  public void open() throws Exception {
    super.open();
    stored =
        getPartitionedState(
            new MapStateDescriptor<>(
                "scopes", StringSerializer.INSTANCE, new FormatSerializer<>(StateFormats.SCOPE)));
    topics = new HashMap<>();
  }

  @Override
  public void processElement(StreamRecord<Event> record) throws Exception {
    Event event = record.getValue();
    Supervised topic = topics.get(event.topic());
    if (topic == null) {
      topic = supervise(event.topic());
      topics.put(event.topic(), topic);
    }
    topic.supervisor().accept(event);
    if (event instanceof Event.Tick tick && tick.link() == LinkState.RETIRED) {
      topic.scopes().clear();
    }
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    for (Map.Entry<TopicId, Supervised> topic : topics.entrySet()) {
      setCurrentKey(topic.getKey().toString());
      store(topic.getValue().scopes());
    }
    super.snapshotState(context);
  }

  /** Writes only what differs, since any write makes the checkpoint flush a memtable. */
  private void store(SortedMap<String, ScopeState> scopes) throws Exception {
    Map<String, ScopeState> changed = new HashMap<>(scopes);
    for (Map.Entry<String, ScopeState> before : load().entrySet()) {
      ScopeState now = scopes.get(before.getKey());
      if (now == null) {
        stored.remove(before.getKey());
      } else if (Arrays.equals(
          StateFormats.SCOPE.toBytes(now), StateFormats.SCOPE.toBytes(before.getValue()))) {
        changed.remove(before.getKey());
      }
    }
    stored.putAll(changed);
  }

  private SortedMap<String, ScopeState> load() throws Exception {
    SortedMap<String, ScopeState> scopes = new TreeMap<>();
    stored.entries().forEach(entry -> scopes.put(entry.getKey(), entry.getValue()));
    return scopes;
  }

  private Supervised supervise(TopicId topic) throws Exception {
    SortedMap<String, ScopeState> scopes = load();
    MetricGroup metrics = MetricCounters.groupOf(getMetricGroup(), topic);
    Supervisor supervisor =
        new Supervisor(
            topic,
            SupervisedTopic.of(job, topic),
            scopes,
            new MetricCounters(metrics),
            new Outputs());
    StatusMetrics.register(metrics, supervisor);
    return new Supervised(supervisor, scopes);
  }

  private final class Outputs implements Supervisor.Output {
    @Override
    public void status(Status status) {
      output.collect(new StreamRecord<>(status));
    }

    @Override
    public void request(RepairRequest request) {
      output.collect(
          REQUESTS, new StreamRecord<>(RepairRecords.of(request, new Topics(job.kafka()))));
    }
  }
}
