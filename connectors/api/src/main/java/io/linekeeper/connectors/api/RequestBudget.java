package io.linekeeper.connectors.api;

/** The requests that the feed's API key may still make. */
public interface RequestBudget {
  /** Sends no request with this key before the given time. Retry-After is obeyed already. */
  void pauseUntil(long epochMs);

  /** How many requests it would allow within the given time. */
  long affordable(long withinMs);

  /**
   * How many requests can go to scopes that are not active, and leave half of a monthly quota
   * alone.
   */
  long spare();
}
