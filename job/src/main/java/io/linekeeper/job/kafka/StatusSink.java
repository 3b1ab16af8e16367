package io.linekeeper.job.kafka;

import io.linekeeper.job.config.KafkaSettings;
import io.linekeeper.schema.TopicId;
import io.linekeeper.schema.message.Status;
import io.linekeeper.schema.state.SavedOffsets;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.IsolationLevel;
import org.jspecify.annotations.Nullable;

/**
 * Writes statuses, outside any transaction. A {@code live} one first gets its topic's end offsets,
 * and is dropped if a partition does not answer, so that the one before it expires. All others go
 * out at once, and overtake any {@code live} one that is still waiting.
 */
public record StatusSink(KafkaSettings kafka, String owner) implements Sink<Status> {
  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(2);

  @Override
  public SinkWriter<Status> createWriter(WriterInitContext context) {
    return new Writer(new Topics(kafka), owner, context.getMailboxExecutor());
  }

  /** Belongs to the task's thread; lookups come back to it through the mailbox. */
  private static final class Writer implements SinkWriter<Status> {
    private record Numbered(long number, Status status) {}

    private final Topics topics;
    private final String owner;
    private final MailboxExecutor mailbox;
    private final TopicAdmin admin;
    private final KafkaProducer<byte[], byte[]> producer;
    private final Map<TopicId, Numbered> sent = new HashMap<>();

    /**
     * The newest status of each topic that has a lookup under way. A lookup for every status would
     * queue up behind a slow broker until all of them timed out.
     */
    private final Map<TopicId, Numbered> awaitingOffsets = new HashMap<>();

    private final Map<TopicId, SavedOffsets> firstEnds = new HashMap<>();
    private volatile @Nullable Exception sendFailure;
    private volatile boolean closed;
    private long written;

    Writer(Topics topics, String owner, MailboxExecutor mailbox) {
      this.topics = topics;
      this.owner = owner;
      this.mailbox = mailbox;
      this.admin = new TopicAdmin(topics.kafka());
      this.producer = Sinks.producer(topics.kafka());
    }

    @Override
    public void write(Status status, Context context) throws IOException {
      throwIfFailed();
      Numbered next = new Numbered(++written, status);
      boolean live = status.givesTrust();
      if (!live) {
        send(next.number(), status, List.of());
      }
      // The first lookup comes before any row, so that a topic replaced during a load is noticed.
      if ((live || !firstEnds.containsKey(status.topic()))
          && awaitingOffsets.put(status.topic(), next) == null) {
        lookUp(next);
      }
    }

    @Override
    public void flush(boolean endOfInput) throws IOException {
      // A retired status is written only once, so the checkpoint that forgets its topic must cover
      // it.
      producer.flush();
      throwIfFailed();
    }

    /** Says that the job has gone, rather than leave consumers to wait for expiry. */
    @Override
    public void close() {
      QuietWriter.close(this::sayGoodbye);
    }

    private void sayGoodbye() {
      closed = true;
      admin.close();
      boolean interrupted = Thread.interrupted();
      try {
        long now = System.currentTimeMillis();
        for (Numbered last : List.copyOf(sent.values())) {
          Status was = last.status();
          // A halt must survive a failover, and it is read from here.
          if (sendFailure == null
              && was.state() != Status.State.HALTED
              && !new StatusRecord(was, List.of(), owner).letsGo()) {
            send(
                ++written,
                Status.down(
                    was.topic(),
                    was.provider(),
                    StatusRecord.STOPPED,
                    "The job has stopped or is restarting.",
                    now,
                    now + was.validUntil() - was.asOf()),
                List.of());
          }
        }
      } finally {
        producer.close(CLOSE_TIMEOUT);
        if (interrupted) {
          Thread.currentThread().interrupt();
        }
      }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback takes both outcomes.
    private void lookUp(Numbered waiting) {
      admin
          .end(topics.data(waiting.status().topic()), IsolationLevel.READ_UNCOMMITTED)
          .whenComplete(
              (end, failure) -> {
                if (!closed) {
                  mailbox.execute(() -> lookedUp(waiting, end, failure), "take end offsets");
                }
              });
    }

    private void lookedUp(
        Numbered waiting, @Nullable SavedOffsets end, @Nullable Throwable failure) {
      Status status = waiting.status();
      SavedOffsets first = firstEnds.computeIfAbsent(status.topic(), unused -> end);
      if (first != null && status.givesTrust()) {
        TopicException replaced =
            TopicAdmin.replaced(topics.data(status.topic()), first, end, failure);
        if (replaced != null) {
          throw replaced;
        }
        if (end != null) {
          send(waiting.number(), status, end.offsets());
        }
      }
      if (!awaitingOffsets.remove(status.topic(), waiting)) {
        lookUp(Objects.requireNonNull(awaitingOffsets.get(status.topic())));
      }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback takes the failure.
    private void send(long number, Status status, List<Long> endOffsets) {
      Numbered last = sent.get(status.topic());
      if (last == null || last.number() < number) {
        sent.put(status.topic(), new Numbered(number, status));
        producer.send(
            new StatusRecord(status, endOffsets, owner).toRecord(topics),
            (metadata, failure) -> {
              if (failure != null) {
                sendFailure = failure;
              }
            });
      }
    }

    private void throwIfFailed() throws IOException {
      Exception failure = sendFailure;
      if (failure != null) {
        throw new IOException(
            "A status could not be written.", TopicException.of(topics.kafka(), failure));
      }
    }
  }
}
