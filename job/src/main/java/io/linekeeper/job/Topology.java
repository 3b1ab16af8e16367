package io.linekeeper.job;

import io.linekeeper.connectors.source.FeedSource;
import io.linekeeper.job.config.FlinkOptions;
import io.linekeeper.job.config.JobConfig;
import io.linekeeper.job.config.KafkaSettings;
import io.linekeeper.job.guard.Router;
import io.linekeeper.job.kafka.JournalRecords;
import io.linekeeper.job.kafka.KafkaJournal;
import io.linekeeper.job.kafka.ReplayOffsets;
import io.linekeeper.job.kafka.ReplayTopics;
import io.linekeeper.job.kafka.Sinks;
import io.linekeeper.job.kafka.StatusSink;
import io.linekeeper.job.kafka.SubmissionIds;
import io.linekeeper.job.kafka.SubtaskKafkaClients;
import io.linekeeper.job.kafka.TopicAdmin;
import io.linekeeper.job.kafka.Topics;
import io.linekeeper.job.operator.GuardOperator;
import io.linekeeper.job.operator.SupervisorOperator;
import io.linekeeper.job.state.CheckedRocksDb;
import io.linekeeper.job.state.Savepoints;
import io.linekeeper.schema.event.Emitted;
import io.linekeeper.schema.event.ShardEvent;
import io.linekeeper.schema.format.FormatType;
import io.linekeeper.schema.format.StreamFormats;
import io.linekeeper.schema.message.Outgoing;
import io.linekeeper.schema.message.Status;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;

/** The job's graph. The uids are what savepoints are matched by, and never change. */
public final class Topology {
  private Topology() {}

  /** The options for the job's environment: our defaults, the user's, and those that are fixed. */
  public static Configuration flinkOptions(JobConfig config) {
    return FlinkOptions.of(config)
        .set(StateBackendOptions.STATE_BACKEND, CheckedRocksDb.class.getName());
  }

  /**
   * Creates or checks the topics, which fails sooner than the job would, and builds the job.
   *
   * @param owner the submission's id
   * @param ended an earlier submission whose process has gone, so that the job need not wait for
   *     its statuses to expire
   */
  public static void build(
      StreamExecutionEnvironment env, JobConfig config, String owner, @Nullable String ended) {
    try (TopicAdmin admin = new TopicAdmin(config.kafka())) {
      admin.ensure(new Topics(config.kafka()).specs(config.feeds()));
    }
    wire(env, config, owner, ended);
  }

  /** Builds the job without contacting Kafka: the source creates and checks the topics. */
  public static void wire(StreamExecutionEnvironment env, JobConfig config) {
    wire(env, config, SubmissionIds.next());
  }

  /** The same, for the submission with this id. */
  public static void wire(StreamExecutionEnvironment env, JobConfig config, String owner) {
    wire(env, config, owner, null);
  }

  private static void wire(
      StreamExecutionEnvironment env, JobConfig config, String owner, @Nullable String ended) {
    KafkaSettings kafka = config.kafka();
    Topics topics = new Topics(kafka);

    DataStream<Emitted> emitted =
        source(
            env,
            FeedSource.live(config.feeds(), () -> new SubtaskKafkaClients(config, owner, ended)));
    if (!kafka.journalRetention().isZero()) {
      emitted
          .flatMap(new JournalRecords(topics.journal()), new FormatType<>(StreamFormats.OUTGOING))
          .uid("journal-records")
          .name("Journal records")
          .sinkTo(Sinks.atLeastOnce(kafka, List.of(topics.journal())))
          .uid("journal-sink")
          .name("Journal");
    }

    SingleOutputStreamOperator<Outgoing> rows = guard(emitted, config);
    Sinks.addData(rows, config, owner);

    SingleOutputStreamOperator<Status> statuses =
        rows.getSideOutput(GuardOperator.REPORTS)
            .keyBy(event -> event.topic().toString(), Types.STRING)
            .transform(
                "Supervisor",
                new FormatType<>(StreamFormats.STATUS),
                new SupervisorOperator(config))
            .uid("supervisor");
    statuses.sinkTo(new StatusSink(config, owner)).uid("status-sink").name("Status");
    statuses
        .getSideOutput(SupervisorOperator.REQUESTS)
        .sinkTo(Sinks.atLeastOnce(kafka, List.of(topics.repairs())))
        .uid("repairs-sink")
        .name("Repairs");
  }

  /**
   * Builds a replay of the savepoint that the environment's options name. Its sink has a uid of its
   * own, because a restored exactly-once sink would abort the running job's transactions.
   *
   * @param untilMs {@link Long#MAX_VALUE} for the journal's end
   */
  public static void buildReplay(
      StreamExecutionEnvironment env, JobConfig config, String toPrefix, long untilMs) {
    Savepoints.require(env.getConfiguration().get(StateRecoveryOptions.SAVEPOINT_PATH), untilMs);
    JobConfig target = config.withKafka(config.kafka().withTopicPrefix(toPrefix));
    Map<String, Integer> partitionCounts = ReplayTopics.prepare(config, target);
    env.configure(FlinkOptions.forReplay());
    env.getCheckpointConfig().disableCheckpointing();
    // With several guards, a partition would mix rows of different times, and have no end that
    // stands for one moment.
    env.setParallelism(1);

    DataStream<Emitted> emitted =
        source(env, FeedSource.replay(config.feeds(), new KafkaJournal(config.kafka()), untilMs));
    guard(emitted, target)
        .map(
            new ReplayOffsets(target.kafka(), partitionCounts, untilMs),
            new FormatType<>(StreamFormats.OUTGOING))
        .uid("replay-offsets")
        .name("End offsets")
        .sinkTo(ReplayTopics.sink(target))
        .uid("replay-sink")
        .name("Replayed topics");
  }

  private static DataStream<Emitted> source(StreamExecutionEnvironment env, FeedSource source) {
    return env.fromSource(
            source,
            WatermarkStrategy.noWatermarks(),
            "Feeds",
            new FormatType<>(StreamFormats.EMITTED))
        .uid("feed-source");
  }

  private static SingleOutputStreamOperator<Outgoing> guard(
      DataStream<Emitted> emitted, JobConfig config) {
    return emitted
        .flatMap(new Router(), new FormatType<>(StreamFormats.SHARD_EVENT))
        .uid("router")
        .name("Router")
        .keyBy(ShardEvent::stateKey, Types.STRING)
        .transform("Guard", new FormatType<>(StreamFormats.OUTGOING), new GuardOperator(config))
        .uid("guard");
  }
}
