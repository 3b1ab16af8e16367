package io.linekeeper.connectors.api;

/** How a stream is opened and cut into frames. */
public enum Framing {
  /** Server-sent events. */
  SSE,
  /** WebSocket messages. */
  WEBSOCKET,
  /** Top-level JSON objects in an HTTP body, with or without line ends between them. */
  JSON_VALUES
}
