package io.linekeeper.connectors.source.connection;

import static io.linekeeper.connectors.api.Change.MAX_KEY_CHARS;

import io.linekeeper.connectors.api.Change;
import io.linekeeper.connectors.api.Origin;
import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.UnreadableException;
import io.linekeeper.schema.event.Batch;
import io.linekeeper.schema.event.Event;

/** Collects one topic's changes until they leave as a {@link Event.Rows}. */
final class BatchBuilder {

  /**
   * Small enough to stream a large page through little memory, large enough to amortize a batch.
   */
  private static final int BATCH_BYTES = 256 * 1024;

  private final TopicId topic;
  private final Batch.Packer packer = new Batch.Packer();

  BatchBuilder(TopicId topic) {
    this.topic = topic;
  }

  /** Refuses a change that no provider may make. */
  static void check(Change change) {
    if (change.key().isEmpty()
        || change.key().length() > MAX_KEY_CHARS
        || change.scope().length() > MAX_KEY_CHARS) {
      throw new UnreadableException(
          "a row's id is empty or longer than " + MAX_KEY_CHARS + " characters");
    }
    if (change.kind().isReserved()) {
      throw new IllegalArgumentException("Only the engine makes a " + change.kind() + " change.");
    }
    if (change.kind().hasRow() && !Json.trusted(change.body()).isObject()) {
      throw new UnreadableException("a row is not a JSON object");
    }
  }

  void add(Change change) {
    packer.add(change);
  }

  void add(Event.Rows rows) {
    rows.batches().forEach(packer::add);
  }

  boolean isEmpty() {
    return packer.bytes() == 0;
  }

  boolean isFull() {
    return packer.bytes() >= BATCH_BYTES;
  }

  Event.Rows drain(Origin origin, long at) {
    return drain(origin, at, false, at);
  }

  Event.Rows drain(Origin origin, long at, boolean replay, long madeAfter) {
    return new Event.Rows(topic, at, origin, replay, madeAfter, packer.drain());
  }
}
