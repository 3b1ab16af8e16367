package io.linekeeper.connectors.source.transport;

import io.linekeeper.connectors.api.json.Slice;

/**
 * Cuts one HTTP body into frames, wherever its chunks happen to end, and does no I/O. Nothing marks
 * the body's end: a frame that is unfinished by then is never delivered.
 */
public sealed interface Framer permits SseFramer, JsonValueFramer {

  /** Tells the listener of all that this chunk completes. The chunk is not kept. */
  void feed(Slice chunk);
}
