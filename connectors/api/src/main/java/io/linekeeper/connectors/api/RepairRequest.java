package io.linekeeper.connectors.api;

import java.util.List;

/**
 * The supervisor's request for a scan.
 *
 * @param id the same each time that an unanswered request is repeated
 * @param reasons those of all the findings that it answers
 * @param intactAt the scope is known to have lacked nothing at this time; zero if it never has
 */
public record RepairRequest(
    TopicId topic,
    String scope,
    String id,
    Purpose purpose,
    List<GapReason> reasons,
    long intactAt,
    long requestedAt) {

  /** Why the scan is wanted. */
  public enum Purpose {
    /** At once after a gap, for freshness. */
    REPAIR,
    /** Late enough to close a gap. */
    CONFIRM,
    /** For a missing field, or a row in doubt. */
    CHORE,
    /** To compare a healthy topic with the provider. */
    AUDIT,
    /** No scan: the stream has lost changes, and is to be opened afresh. */
    RECONNECT
  }
}
