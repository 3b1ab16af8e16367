package io.linekeeper.connectors.api;

import io.linekeeper.connectors.api.json.Json;

/**
 * For {@link RowRules} whose stream does not tell of every change. Without these, any row that an
 * audit corrects counts against the stream.
 */
public interface DriftRules {
  /** The channel's own, or else the defaults. */
  static DriftRules of(RowRules rules) {
    return rules instanceof DriftRules own ? own : (held, scanned) -> !held.sameValue(scanned);
  }

  /**
   * Whether a working stream would have told of this difference, which a scan has found.
   *
   * @param held {@link Json#MISSING} if there was no row
   */
  boolean isStreamed(Json held, Json scanned);

  /** False for an update that does not show that the stream works, such as a bare suspension. */
  default boolean showsFlow(Json update) {
    return true;
  }
}
