package io.linekeeper.simulator.sharpapi;

import io.linekeeper.simulator.Fault;

/**
 * SharpAPI's own faults. One that "loses changes" makes random changes on every keyed channel while
 * no client hears them, so that there is always something to repair.
 */
public enum SharpApiFault implements Fault {
  /** Loses changes, then sends {@code resync_required}. */
  DROPPED_FRAMES,
  /** Loses changes, then closes with 1008, or on SSE with the error {@code backpressure}. */
  SLOW_CONSUMER,
  /** Closes with 1012 and loses changes. No earlier cursor works again. */
  RESTART,
  /** A restart after which the next three connections get a 503. */
  OUTAGE,
  /** A restart after which the next snapshot is cut after its first chunk. */
  CUT_SNAPSHOT,
  /** Cuts the streams and loses changes; the next connection gets a proxy's 403, in HTML. */
  PROXY_REFUSAL,
  /** The next REST page is a 429 that names its wait only in the body. */
  WAIT_IN_BODY,
  /** Closes with 1000. */
  CLEAN_CLOSE,
  /** Closes with a code that the provider does not document. */
  UNKNOWN_CLOSE_CODE,
  /** Closes with 4003, or on SSE with {@code tier_restricted}; reconnecting works. */
  ENTITLEMENTS_CHANGED,

  /**
   * Cuts the streams and loses changes; the next resume is half a replay and {@code gap_detected}.
   */
  GAP_DETECTED,
  /** The same, but the half replay is followed by a snapshot. */
  ABANDONED_REPLAY,
  /** The same, but the next WebSocket replay has only the last version of each odds row. */
  COLLAPSED_REPLAY,
  /** The same, but the next resume is refused with {@code seq_too_old}. */
  CURSOR_TOO_OLD,
  /** The same, with {@code foreign_seq}. */
  OTHER_INSTANCE,
  /** The same, with {@code gap_too_large}. */
  GAP_TOO_LARGE,
  /** The same, with a reason that the provider does not document. */
  UNKNOWN_FALLBACK_REASON,
  /** The same, and until calm the descriptor says that resume is off. */
  RESUME_DISABLED,

  /** Every open stream gets no more changes, only heartbeats whose sequence stands still. */
  FROZEN_SUBSCRIPTION,
  /** Until calm no other traffic moves the sequence, so it stands still between changes. */
  QUIET_SLATE,
  /** Until calm the last book's prices stand still, and the streams say so. */
  QUIET_BOOK,
  /** An event of a type that the provider does not document. */
  UNKNOWN_EVENT,
  /** An {@code upstream_error}, after which the stream goes on. */
  UPSTREAM_ERROR,
  /** Two books' changes, of which the second has the lower sequence number. */
  SEQUENCE_STEPS_BACK,
  /** Two versions of the same rows under one timestamp. */
  SAME_TIMESTAMP,

  /** The next REST request that has a cursor gets {@code cursor_expired}. */
  CURSOR_EXPIRED,
  /** The next REST page is empty because the store is {@code warming}. */
  FALSE_EMPTY_PAGE,

  /** A price moves, with a timestamp ten years ahead. Its later changes have the right time. */
  STAMPED_AHEAD(Kind.MISLEADING),
  /** A price is suspended, with a timestamp 30 seconds back. */
  BACKDATED_SUSPENSION(Kind.MISLEADING),
  /**
   * A change of a price's limit arrives as broken JSON, and a change of the price alone follows.
   */
  DELTA_AFTER_GARBAGE(Kind.MISLEADING),
  /** The same, but the first change is never sent. */
  DELTA_AFTER_SILENT_LOSS(Kind.SILENT),
  /** A price moves, and until calm it has a {@code NaN} in every snapshot, delta and page. */
  NAN_ROW(Kind.LASTING),
  /** The same, with a field nested over a thousand deep. */
  DEEP_ROW(Kind.LASTING),
  /** Another client takes the key's stream. */
  DISPLACED(Kind.HALTING),
  /** Closes with a 4001 that is no displacement; until calm every request gets a 401. */
  BAD_KEY(Kind.HALTING),
  /** Closes with 4003; until calm every request gets a 403. */
  ENTITLEMENT_LOST(Kind.HALTING),
  /** Closes with 4029; until calm every new stream gets a 429 {@code too_many_streams}. */
  NO_STREAM_SLOTS(Kind.HALTING);

  private final Kind kind;

  SharpApiFault() {
    this(Kind.RECOVERABLE);
  }

  SharpApiFault(Kind kind) {
    this.kind = kind;
  }

  @Override
  public Kind kind() {
    return kind;
  }

  @Override
  public boolean needsTimeout() {
    return this == FROZEN_SUBSCRIPTION;
  }
}
