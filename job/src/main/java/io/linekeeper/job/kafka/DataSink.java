package io.linekeeper.job.kafka;

import io.linekeeper.schema.message.Outgoing;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.StatefulSinkWriter;
import org.apache.flink.api.connector.sink2.SupportsCommitter;
import org.apache.flink.api.connector.sink2.SupportsWriterState;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.connector.kafka.sink.KafkaCommittable;
import org.apache.flink.connector.kafka.sink.KafkaWriterState;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.connector.sink2.SupportsPostCommitTopology;
import org.apache.flink.streaming.api.datastream.DataStream;

/**
 * The writer of Flink's Kafka sink, wrapped in a {@link QuietlyClosingWriter}. It has state under
 * either delivery, so that what the other one left is taken and dropped.
 */
class DataSink implements Sink<Outgoing>, SupportsWriterState<Outgoing, KafkaWriterState> {
  private static final long serialVersionUID = 1L;

  final Sinks.Recipe recipe;

  DataSink(Sinks.Recipe recipe) {
    this.recipe = recipe;
  }

  @Override
  public SinkWriter<Outgoing> createWriter(WriterInitContext context) {
    return restoreWriter(context, List.of());
  }

  @Override
  public StatefulSinkWriter<Outgoing, KafkaWriterState> restoreWriter(
      WriterInitContext context, Collection<KafkaWriterState> states) {
    // The lookup fails first in an outage, in which a transactional writer would leak its client.
    var writer = recipe.fittedToTopics().restoreWriter(context, states);
    if (recipe.transactionalIdPrefix() != null) {
      LeakedAdminClient.close(writer);
    }
    QuietlyClosingWriter quiet = new QuietlyClosingWriter(writer);
    return recipe.urgent()
        ? new BacklogBatcher<>(quiet, context.getProcessingTimeService())
        : quiet;
  }

  @Override
  public SimpleVersionedSerializer<KafkaWriterState> getWriterStateSerializer() {
    return recipe.sink().getWriterStateSerializer();
  }

  /** Adds the committer, with each commit wrapped in a {@link ReclassifyingCommitRequest}. */
  static final class Transactional extends DataSink
      implements SupportsCommitter<KafkaCommittable>, SupportsPostCommitTopology<KafkaCommittable> {
    private static final long serialVersionUID = 1L;

    Transactional(Sinks.Recipe recipe) {
      super(recipe);
    }

    @Override
    public Committer<KafkaCommittable> createCommitter(CommitterInitContext context) {
      Committer<KafkaCommittable> committer = recipe.sink().createCommitter(context);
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
      return recipe.sink().getCommittableSerializer();
    }

    @Override
    public void addPostCommitTopology(
        DataStream<CommittableMessage<KafkaCommittable>> committables) {
      recipe.sink().addPostCommitTopology(committables);
    }
  }
}
