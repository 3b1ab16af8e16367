package io.linekeeper.simulator;

/** The faults that every provider can have. */
public enum TransportFault implements Fault {
  /** Every open stream is cut, with no goodbye. */
  DROPPED_CONNECTION(Kind.RECOVERABLE),
  /** Every open stream falls silent for good, but its socket stays open. */
  HALF_OPEN(Kind.RECOVERABLE),
  /** Every open stream still answers pings, but sends nothing else. */
  PONGS_ONLY(Kind.RECOVERABLE),
  /** Every open stream is cut, and the next three are accepted and cut at once. */
  ACCEPT_AND_HANG_UP(Kind.RECOVERABLE),
  /** The next live change arrives as broken JSON. */
  GARBAGE_FRAME(Kind.RECOVERABLE),
  /** The connection is cut just before the end of the next live change, after its SSE id. */
  CUT_FRAME(Kind.RECOVERABLE),
  /** The next live change is never sent. */
  SILENT_LOSS(Kind.SILENT),
  /** The next REST reply is a maintenance page with status 200. */
  HTML_200(Kind.RECOVERABLE),
  /** The next REST reply is cut halfway through its body. */
  CUT_BODY(Kind.RECOVERABLE),
  /** The next REST reply stops halfway through its body, and the socket stays open. */
  STALLED_BODY(Kind.RECOVERABLE),
  /** The next REST reply is a 429 with {@code Retry-After}. */
  RATE_LIMITED(Kind.RECOVERABLE),
  /** The next REST reply is a 500, 502 or 503. */
  SERVER_ERROR(Kind.RECOVERABLE),
  /** Every open stream delivers nothing for three to twelve seconds, and then all of it. */
  STALLED_STREAM(Kind.MISLEADING),
  /** Streams are cut and rows change; the next one opens, and delivers nothing for 12 seconds. */
  LATE_REPLAY(Kind.MISLEADING),
  /** The next REST reply comes a little at a time, over 150 seconds or until calm. */
  TRICKLING_PAGE(Kind.MISLEADING),
  /** Until calm, updates are sent as a type of frame that no client knows. */
  RENAMED_UPDATES(Kind.LASTING),
  /** Until calm, updates have their id under another name. */
  RENAMED_IDS(Kind.LASTING),
  /** Until calm, every stream sends its heartbeats or comments, and no change. */
  DEAD_STREAM(Kind.LASTING),
  /** Until calm, every REST page fails. Streams can still be opened. */
  REST_DOWN(Kind.LASTING),
  /** Until calm, every REST page shows one moment, which was already well past the REST lag. */
  STALE_CACHE(Kind.LASTING);

  private final Kind kind;

  TransportFault(Kind kind) {
    this.kind = kind;
  }

  @Override
  public Kind kind() {
    return kind;
  }

  @Override
  public boolean needsTimeout() {
    return this == HALF_OPEN || this == PONGS_ONLY || this == STALLED_BODY;
  }
}
