package io.linekeeper.connectors.source.transport;

import io.linekeeper.connectors.api.Reply;

/** How a stream ended: the last thing that its listener hears. */
sealed interface Ending {
  /** WebSocket's code for a connection that ended with no close frame. */
  int ABNORMAL_CLOSURE = 1006;

  record Refused(Reply reply) implements Ending {}

  record Closed(int code, String reason) implements Ending {}

  static Closed abnormal(String reason) {
    return new Closed(ABNORMAL_CLOSURE, reason);
  }
}
