package io.linekeeper.connectors.source.transport;

import io.linekeeper.connectors.api.Reply;

/** How a stream ended: the last thing that its listener hears. */
sealed interface StreamEnding {
  /** WebSocket's code for a connection that ended with no close frame. */
  int ABNORMAL_CLOSURE = 1006;

  record Refused(Reply reply) implements StreamEnding {}

  record Closed(int code, String reason) implements StreamEnding {}

  static Closed abnormal(String reason) {
    return new Closed(ABNORMAL_CLOSURE, reason);
  }
}
