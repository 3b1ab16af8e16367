package io.linekeeper.simulator.unabated;

import io.linekeeper.simulator.Fault;

/** What Unabated can do to a client, beyond the faults of any transport. */
public enum UnabatedFault implements Fault {
  /** A few changes are dropped, and a {@code gap} frame says so. */
  GAP(Kind.RECOVERABLE),
  /** Streams are cut, rows change, and the server forgets every event id without saying so. */
  LOST_CURSOR(Kind.RECOVERABLE),
  /** Streams end, and their signed URLs answer 401 from now on. */
  SUBSCRIPTION_EXPIRED(Kind.RECOVERABLE),
  /** Streams are cut and rows change; the next stream gets a proxy's 403, in HTML. */
  PROXY_REFUSAL(Kind.RECOVERABLE),
  /** The next REST reply is a 200 with {@code success:false}. */
  SUCCESS_FALSE(Kind.RECOVERABLE),
  /** An event of a type that no client knows. */
  UNKNOWN_EVENT(Kind.RECOVERABLE),
  /** A line changes twice, and the newer update arrives first. */
  OUT_OF_ORDER(Kind.RECOVERABLE),
  /** A line changes; one of {@code sequenceNumber} and {@code modifiedOn} goes backward. */
  CLOCKS_DISAGREE(Kind.RECOVERABLE),
  /** A line is suspended or reopened, and keeps its version. */
  SAME_VERSION_STATUS(Kind.RECOVERABLE),
  /** A price moves, and the update leaves out every field that has never changed. */
  SPARSE_UPDATE(Kind.RECOVERABLE),
  /** A price moves, with both clocks ten years ahead. Its later changes have the right time. */
  STAMPED_AHEAD(Kind.MISLEADING),
  /** A line is suspended, with both clocks 30 seconds behind its last version. */
  BACKDATED_SUSPENSION(Kind.MISLEADING),
  /** A line loses its {@code modifiedOn} for good, and then counts its versions from 1. */
  SEQUENCE_RESTARTS(Kind.MISLEADING),
  /** An alternate is suspended, with no {@code modifiedOn} and a {@code sequenceNumber} of 1. */
  ALTERNATE_SEQUENCE_RESTARTS(Kind.MISLEADING),
  /** An alternate is suspended, with a later {@code modifiedOn} and a lower sequence number. */
  ALTERNATE_CLOCKS_DISAGREE(Kind.MISLEADING),
  /** A gap swallows a suspension. Until calm, the line gets a price-only update every 5 seconds. */
  SUSPENSION_LOST_IN_GAP(Kind.MISLEADING),
  /** The same, with no {@code gap} frame. */
  SUSPENSION_LOST_SILENTLY(Kind.SILENT),
  /** Until calm, one board's pages fail. */
  BOARD_DOWN(Kind.LASTING),
  /** A line leaves its board, for which the stream has no event. */
  LINE_DROPS_OFF(Kind.SILENT),
  /** A team and a player change, which only REST shows. */
  ROSTER_CHANGE(Kind.SILENT),
  /** Streams end, and every request gets 401 until the provider is calmed. */
  BAD_KEY(Kind.HALTING),
  /** Streams end, and every request gets 403 until the provider is calmed. */
  TIER_TOO_LOW(Kind.HALTING);

  private final Kind kind;

  UnabatedFault(Kind kind) {
    this.kind = kind;
  }

  @Override
  public Kind kind() {
    return kind;
  }
}
