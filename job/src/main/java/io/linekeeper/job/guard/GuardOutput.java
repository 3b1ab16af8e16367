package io.linekeeper.job.guard;

import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.connectors.source.connection.Counters;
import io.linekeeper.schema.event.Event;
import io.linekeeper.schema.message.Outgoing;

/** Where the guard's records and reports go. */
public interface GuardOutput {
  /** A record for a data topic or for rejects. */
  void publish(Outgoing record);

  /** An event for the supervisor. */
  void report(Event event);

  Counters counters(TopicId topic);
}
