package io.linekeeper.local.board;

import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.JsonInput;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.connectors.api.json.UnreadableException;
import io.linekeeper.job.kafka.TopicException;
import io.linekeeper.job.kafka.TopicReader;
import io.linekeeper.job.kafka.Topics;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.errors.InterruptException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the ends of the repairs and rejects topics until it is interrupted. */
final class NoticeReader implements Runnable {
  private static final Logger LOG = LoggerFactory.getLogger(NoticeReader.class);
  private static final Duration POLL = Duration.ofMillis(100);
  private static final long RETRY_MS = 1_000;

  /** A poll does not notice a broker that is away, but a request for the topics' ends does. */
  private static final long CHECK_MS = 2_000;

  /** Many more than are shown, since most are chores. */
  private static final int RECENT_REPAIRS = 5_000;

  /** Under exactly-once, each reject can be followed by a transaction's marker. */
  private static final int RECENT_REJECTS = 2 * Latest.KEPT;

  private final Topics topics;
  private final Notices notices;

  NoticeReader(Topics topics, Notices notices) {
    this.topics = topics;
    this.notices = notices;
  }

  @Override
  public void run() {
    try {
      while (true) {
        try {
          follow();
        } catch (InterruptException e) {
          return;
        } catch (TopicException e) {
          notices.onFailure(String.valueOf(e.getMessage()));
        } catch (RuntimeException e) {
          LOG.error("The board failed to read the repairs and rejects", e);
          notices.onFailure("The board failed to read the repairs and rejects: " + e);
        }
        Thread.sleep(RETRY_MS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void follow() {
    try (var reader =
        new TopicReader(topics.kafka(), List.of(topics.repairs(), topics.rejects()))) {
      reader.seekToLast(topics.repairs(), RECENT_REPAIRS);
      reader.seekToLast(topics.rejects(), RECENT_REJECTS);
      while (true) {
        reader.readToEnd(this::apply);
        notices.onEnd();
        for (long ms = 0; ms < CHECK_MS; ms += POLL.toMillis()) {
          reader.poll(POLL).forEach(this::apply);
        }
      }
    }
  }

  private void apply(ConsumerRecord<byte[], byte[]> record) {
    // With its time, an offset also differs from the same one of a topic that was made again.
    String id = record.offset() + "-" + record.timestamp();
    if (record.topic().equals(topics.repairs())) {
      notices.addRepair(id, json(record), record.timestamp());
    } else {
      notices.addReject(id, json(record), record.timestamp());
    }
  }

  private static Json json(ConsumerRecord<byte[], byte[]> record) {
    try {
      return record.value() == null ? Json.MISSING : JsonInput.parse(Slice.of(record.value()));
    } catch (UnreadableException e) {
      return Json.MISSING;
    }
  }
}
