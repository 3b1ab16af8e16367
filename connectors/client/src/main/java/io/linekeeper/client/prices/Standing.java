package io.linekeeper.client.prices;

/** Whether a price may be acted on, or else the first reason why not. */
public enum Standing {
  /** It may be acted on. */
  ACTIONABLE,
  /** Its row is not trusted, or an event, team or player that it rests on is not. */
  UNTRUSTED,
  /** Its book has gone quiet. */
  STALE_BOOK,
  /** Its expiry has passed. */
  EXPIRED,
  /** It is suspended or in doubt, or has no odds. */
  NOT_OFFERABLE
}
