package io.linekeeper.connectors.api;

import io.linekeeper.connectors.api.json.Json;

/** For {@link RowRules} whose scans need more than a plain comparison of rows. */
public interface ScanRules {
  /** The channel's own, or else the defaults. */
  static ScanRules of(RowRules rules) {
    return rules instanceof ScanRules own ? own : new ScanRules() {};
  }

  /** The row after a scanned row has won. */
  default Json reload(Json held, Json scanned) {
    return held.sameValue(scanned) ? held : scanned;
  }

  /** The row after a scanned row has lost. It may still supply what only REST has. */
  default Json supplement(Json held, Json scanned) {
    return held;
  }

  /** Whether a scanned row only says in other fields what the held one does. */
  default boolean restates(Json held, Json scanned) {
    return false;
  }

  /**
   * Whether two rows with one key are of different things, and not two versions of one. It is asked
   * where one scan or one frame has a key twice. The key is then in doubt until it is removed, or a
   * snapshot has it once.
   */
  default boolean areDifferentThings(Json one, Json other) {
    return false;
  }

  /** False for a row that REST never lists, whose absence from a scan means nothing. */
  default boolean sweepable(Json row) {
    return true;
  }

  /** What the row belongs to, for a scan that covers only some of a scope. */
  default String part(Json row) {
    return "";
  }

  /**
   * A hash of what the row lacks and a scan could supply; zero for nothing. Only a few scans are
   * spent on each distinct value.
   */
  default int lack(Json row) {
    return 0;
  }
}
