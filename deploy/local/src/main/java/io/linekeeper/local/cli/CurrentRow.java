package io.linekeeper.local.cli;

import io.linekeeper.connectors.api.Scope;
import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.JsonInput;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.connectors.api.json.UnreadableException;
import io.linekeeper.job.config.JobConfig;
import io.linekeeper.job.kafka.StatusRecord;
import io.linekeeper.job.kafka.TopicReader;
import io.linekeeper.job.kafka.Topics;
import io.linekeeper.schema.message.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * One key as a consumer finds it now.
 *
 * @param envelope missing if the topic has no row for the key
 * @param status down if it has expired
 */
record CurrentRow(String topic, String key, Json envelope, Status status, long nowMs) {
  private static final Duration POLL = Duration.ofMillis(100);

  /** Reads the topic to its end, and on to the newest status's end offsets, until that expires. */
  static CurrentRow read(JobConfig config, TopicId topic, String key) {
    String name = new Topics(config.kafka()).data(topic);
    AtomicReference<Json> last = new AtomicReference<>(Json.MISSING);
    Consumer<ConsumerRecord<byte[], byte[]>> keep =
        record -> {
          if (TopicReader.key(record).equals(key)) {
            last.set(envelopeOf(record));
          }
        };
    try (TopicReader reader = new TopicReader(config.kafka(), List.of(name))) {
      // The long read comes first, so that the status is fresh when it is judged.
      reader.readToEnd(keep);
      Statuses statuses = Statuses.read(config);
      reader.readToEnd(keep);
      while (true) {
        long nowMs = System.currentTimeMillis();
        StatusRecord status = statuses.at(topic, nowMs);
        if (status.isReachedBy(reader.positions(name))) {
          return new CurrentRow(
              name, key, Objects.requireNonNull(last.get()), status.status(), nowMs);
        }
        reader.poll(POLL).forEach(keep);
      }
    }
  }

  void print(Terminal terminal) {
    terminal.label("Topic", topic);
    terminal.label("Key", key);
    terminal.label("Row", envelope.isMissing() ? "none" : envelope);
    terminal.label("Status", (status.state().word() + "  " + Statuses.why(status)).strip());
    terminal.label("Trusted", trust());
    if (!envelope.get("offerable").isMissing()) {
      terminal.label("Offerable", offer());
    }
  }

  private String trust() {
    boolean live = status.state() == Status.State.LIVE;
    if (envelope.isMissing()) {
      return live
          ? "yes: the topic is live, so the provider has no such row"
          : "no: the topic is not live, so the row may be missing";
    }
    if (!envelope.get("row").isObject()) {
      return "no: someone else wrote this record";
    }
    String scope = envelope.get("scope").textOr(Scope.WHOLE);
    if (!status.trusts(scope, envelope.get("provenAt").longOr(0))) {
      return status.givesTrust()
          ? "no: its scope is not proven, and the stream has not given it whole since the last gap"
          : "no: the status trusts no row";
    }
    if (live) {
      return "yes: the topic is live";
    }
    return status.proof().liveScopes().contains(scope)
        ? "yes: its scope " + scope + " is proven"
        : "yes: the stream gave it whole, and nothing has been lost since";
  }

  private String offer() {
    long expiresAtMs = envelope.get("expiresAt").longOr(Long.MAX_VALUE);
    if (envelope.get("doubt").isString()) {
      return "no: it is in doubt (" + envelope.get("doubt").textOr("") + ")";
    }
    if (!envelope.get("offerable").toString().equals("true")) {
      return "no: it is suspended, or has no price that can be read";
    }
    if (expiresAtMs <= nowMs) {
      return "no: it expired at " + Instant.ofEpochMilli(expiresAtMs);
    }
    return status.staleBooks().isEmpty() ? "yes" : "only if its book is not stale";
  }

  private static Json envelopeOf(ConsumerRecord<byte[], byte[]> record) {
    try {
      return record.value() == null ? Json.MISSING : JsonInput.parse(Slice.of(record.value()));
    } catch (UnreadableException e) {
      return Json.of("a record that is not JSON");
    }
  }
}
