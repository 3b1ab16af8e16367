package io.linekeeper.job.kafka;

import io.linekeeper.job.config.KafkaSettings;
import io.linekeeper.schema.message.Outgoing;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.Committer.CommitRequest;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.StatefulSinkWriter;
import org.apache.flink.api.connector.sink2.SupportsCommitter;
import org.apache.flink.api.connector.sink2.SupportsWriterState;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.connector.kafka.sink.KafkaCommittable;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.sink.KafkaWriterState;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.connector.sink2.SupportsPostCommitTopology;
import org.apache.flink.streaming.api.datastream.DataStream;

/**
 * Flink's Kafka sink, under either delivery, with its writer wrapped in a {@link
 * QuietlyClosingWriter} and each commit in a {@link ReclassifyingCommitRequest}.
 */
record DataSink(KafkaSink<Outgoing> sink, KafkaSettings kafka)
    implements Sink<Outgoing>,
        SupportsWriterState<Outgoing, KafkaWriterState>,
        SupportsCommitter<KafkaCommittable>,
        SupportsPostCommitTopology<KafkaCommittable> {
  @Override
  public SinkWriter<Outgoing> createWriter(WriterInitContext context) {
    return restoreWriter(context, List.of());
  }

  @Override
  public StatefulSinkWriter<Outgoing, KafkaWriterState> restoreWriter(
      WriterInitContext context, Collection<KafkaWriterState> states) {
    if (!kafka.exactlyOnce()) {
      return new QuietlyClosingWriter(sink.restoreWriter(context, states));
    }
    // A writer that fails to start would leak its admin client, at every restart of an outage.
    try (TopicAdmin admin = new TopicAdmin(kafka)) {
      admin.missing(new Topics(kafka).specs(List.of()));
    }
    var writer = sink.restoreWriter(context, states);
    LeakedAdminClient.close(writer);
    return new QuietlyClosingWriter(writer);
  }

  @Override
  public SimpleVersionedSerializer<KafkaWriterState> getWriterStateSerializer() {
    return sink.getWriterStateSerializer();
  }

  @Override
  public Committer<KafkaCommittable> createCommitter(CommitterInitContext context) {
    Committer<KafkaCommittable> committer = sink.createCommitter(context);
    return new Committer<>() {
      @Override
      public void commit(Collection<CommitRequest<KafkaCommittable>> requests)
          throws IOException, InterruptedException {
        committer.commit(
            requests.stream()
                .<CommitRequest<KafkaCommittable>>map(ReclassifyingCommitRequest::new)
                .toList());
      }

      @Override
      public void close() {
        QuietlyClosingWriter.close(committer);
      }
    };
  }

  @Override
  public SimpleVersionedSerializer<KafkaCommittable> getCommittableSerializer() {
    return sink.getCommittableSerializer();
  }

  @Override
  public void addPostCommitTopology(DataStream<CommittableMessage<KafkaCommittable>> committables) {
    sink.addPostCommitTopology(committables);
  }
}
