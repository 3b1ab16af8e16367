package io.linekeeper.simulator.sportradar;

import io.linekeeper.simulator.Fault;

/** What Sportradar can do to a client, beyond the faults of any transport. */
public enum SportradarFault implements Fault {
  /** Streams are cut and rows change; a resume then opens a new session, with no error. */
  SESSION_FORGOTTEN(Kind.RECOVERABLE),
  /** Streams are cut and rows change; a resume is honoured, but its replay stops short. */
  CAPPED_REPLAY(Kind.RECOVERABLE),
  /** Sessions are forgotten, and a whole game is played before anybody can reconnect. */
  GAME_DURING_OUTAGE(Kind.RECOVERABLE),
  /** Streams are cut, and the next redirect's token is refused. */
  STALE_TOKEN(Kind.RECOVERABLE),
  /** A play is corrected, and then its strictly older version is sent again. */
  OLDER_VERSION(Kind.RECOVERABLE),
  /**
   * Sessions are forgotten, and a closed game is corrected. If none is closed, one closes first.
   */
  CLOSED_GAME_CORRECTED(Kind.RECOVERABLE),
  /** A play is corrected, with a time ten years ahead. Its later versions have the right time. */
  STAMPED_AHEAD(Kind.MISLEADING),
  /** A play is corrected, with a time 30 seconds behind its last version. */
  BACKDATED_CORRECTION(Kind.MISLEADING),
  /** Until calm, one game's pages fail. */
  GAME_DOWN(Kind.LASTING),
  /** The next request is throttled in the older way: with a 403. */
  OVER_QPS(Kind.RECOVERABLE),
  /** Streams are cut, and a CDN answers the next request with a 403 of its own. */
  PROXY_REFUSAL(Kind.RECOVERABLE),
  /** Every request gets a 429 for the month's quota until the provider is calmed. */
  QUOTA_EXCEEDED(Kind.HALTING),
  /** Streams are cut, and every request gets a plain 403 until the provider is calmed. */
  NOT_AUTHORIZED(Kind.HALTING);

  private final Kind kind;

  SportradarFault(Kind kind) {
    this.kind = kind;
  }

  @Override
  public Kind kind() {
    return kind;
  }
}
