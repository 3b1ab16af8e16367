package io.linekeeper.connectors.api;

import java.util.Arrays;
import java.util.Locale;

/** Why something may be lost. The word is what is stored and published. */
public enum GapReason {
  CONNECT,
  RESYNC,
  PROVIDER_GAP,
  RESYNC_REQUIRED,
  GAP_DETECTED,
  SNAPSHOT_CUT,
  UNANNOUNCED_SNAPSHOT,
  OVERFLOW,
  UNREADABLE,
  UNKNOWN_KEY,
  VERSION_CONFLICT,
  KEYS_DIFFER,
  LATE_GAME,
  READ_BACK,
  DRIFT;

  /** The detail of a first load, and of any after a reconnect. */
  public static final String LOADING = "Loading what the provider sent before this connection.";

  public String word() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /**
   * Whether only changes on their way to us are in question, and not the rows that we hold. Then it
   * is proof enough that the provider has changed nothing.
   */
  public boolean sparesHeldRows() {
    return this == CONNECT || this == OVERFLOW || this == UNREADABLE || this == DRIFT;
  }

  /** A word that this release does not use is read as the reason that assumes least. */
  public static GapReason of(String word) {
    return Arrays.stream(values())
        .filter(known -> known.word().equals(word))
        .findAny()
        .orElse(RESYNC);
  }
}
