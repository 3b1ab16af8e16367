package io.linekeeper.connectors.source.connection;

import io.linekeeper.connectors.api.Change;
import io.linekeeper.connectors.api.Origin;
import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.schema.event.Event;
import java.util.function.LongFunction;

/** Passes a checksum of each key's last record to the guard, while the connection runs. */
public final class TopicCheck {
  private final Parts parts;
  private final TopicId topic;
  private final long durableAtMs;
  private final Staging staging;
  private final int drops;

  TopicCheck(Parts parts, TopicId topic, long durableAtMs) {
    this.parts = parts;
    this.topic = topic;
    this.durableAtMs = durableAtMs;
    this.staging = new Staging(topic);
    this.drops = parts.outbox().drops();
    parts.outbox().addUnjournaled(new Event.Check(topic, parts.time().now(), durableAtMs, false));
  }

  /** Takes one {@code CHECKSUM} for each key. It may wait for Flink. */
  public void put(Change change) {
    staging.add(change);
    if (staging.isFull()) {
      flush();
      parts.outbox().awaitRoom();
    }
  }

  /** Reports a record that someone else wrote. */
  public void reject(String detail, Slice record) {
    ReadBack.reject(parts, topic, detail, record);
  }

  /** Returns false if an overflow has dropped part of the check, which must then be made again. */
  public boolean end() {
    flush();
    return add(atMs -> new Event.Check(topic, atMs, durableAtMs, true));
  }

  private void flush() {
    add(atMs -> staging.drain(Origin.READ_BACK, atMs));
  }

  private boolean add(LongFunction<Event> atTime) {
    synchronized (parts.lock()) {
      Event event = atTime.apply(parts.time().now());
      boolean whole = drops == parts.outbox().drops();
      if (whole) {
        parts.outbox().addUnjournaled(event);
      }
      return whole;
    }
  }
}
