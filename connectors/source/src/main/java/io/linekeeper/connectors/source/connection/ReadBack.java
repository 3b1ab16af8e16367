package io.linekeeper.connectors.source.connection;

import io.linekeeper.connectors.api.Change;
import io.linekeeper.connectors.api.Origin;
import io.linekeeper.connectors.api.Scope;
import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.schema.event.Event;
import io.linekeeper.schema.event.ScanKind;
import java.util.List;
import java.util.Map;

/** Passes one data topic's records to the guard, before the connection starts. */
public final class ReadBack {
  private final Parts parts;
  private final TopicId topic;
  private final Staging staging;
  private final boolean sameFilters;
  private final Map<String, Long> scopes;

  ReadBack(
      Parts parts, TopicId topic, boolean tail, boolean sameFilters, Map<String, Long> scopes) {
    this.sameFilters = sameFilters;
    this.parts = parts;
    this.topic = topic;
    this.staging = new Staging(topic);
    this.scopes = scopes;
    long at = parts.time().next();
    parts
        .outbox()
        .addUnjournaled(
            new Event.Begin(
                topic,
                at,
                Scope.WHOLE,
                tail ? ScanKind.READ_BACK_TAIL : ScanKind.READ_BACK,
                at,
                List.of()));
  }

  /** Takes an {@code ADOPT} or a {@code FOREIGN}. It may wait for Flink. */
  public void put(Change change, long recordTimeMs) {
    if (!change.scope().equals(Scope.WHOLE)) {
      scopes.merge(change.scope(), recordTimeMs, Math::max);
    }
    if (sameFilters) {
      synchronized (parts.lock()) {
        parts.outlet().published(topic, change, recordTimeMs);
      }
    }
    staging.add(change);
    if (staging.isFull()) {
      flush();
      parts.outbox().awaitRoom();
    }
  }

  /** Reports a record that someone else wrote. */
  public void reject(String detail, Slice record) {
    reject(parts, topic, detail, record);
  }

  static void reject(Parts parts, TopicId topic, String detail, Slice record) {
    synchronized (parts.lock()) {
      parts
          .outbox()
          .addUnjournaled(
              new Event.Reject(
                  topic,
                  parts.time().now(),
                  "foreign-record",
                  parts.redactor().line(detail),
                  parts.redactor().sample(record)));
    }
    parts.outbox().awaitRoom();
  }

  public void end() {
    flush();
    synchronized (parts.lock()) {
      parts
          .outbox()
          .addUnjournaled(new Event.End(topic, parts.time().next(), Scope.WHOLE, true, 0));
    }
  }

  private void flush() {
    synchronized (parts.lock()) {
      if (!staging.isEmpty()) {
        parts.outbox().addUnjournaled(staging.drain(Origin.READ_BACK, parts.time().now()));
      }
    }
  }
}
