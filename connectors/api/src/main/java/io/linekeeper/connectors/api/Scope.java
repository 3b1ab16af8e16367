package io.linekeeper.connectors.api;

/**
 * A part of a topic that is proven as one.
 *
 * @param name {@link #WHOLE} in a topic that has no parts. Beside other scopes, that name stands
 *     for the list of them, where it takes a scan to know that the list is complete.
 * @param lagMs how far a scan of it may trail the stream
 * @param auditIntervalMs zero for no audits
 * @param active its rows are changing, so it is scanned first, and at once after a gap
 * @param metered its requests come out of a monthly quota, so only a scan that can prove it is made
 */
public record Scope(
    String name, long lagMs, long auditIntervalMs, boolean active, boolean metered) {
  /** The name of the scope that stands for every row of a topic. */
  public static final String WHOLE = "";
}
