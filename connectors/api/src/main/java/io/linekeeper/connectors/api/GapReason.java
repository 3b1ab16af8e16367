package io.linekeeper.connectors.api;

import java.util.Arrays;
import java.util.Locale;

/** Why something may be lost. The word is what is stored and published. */
public enum GapReason {
  /** A first load, or a reconnect. */
  CONNECT,
  /** A user asked for a reload. */
  RESYNC,
  /** The provider says that it dropped changes. */
  PROVIDER_GAP,
  /** The same, and only a snapshot brings them back. */
  RESYNC_REQUIRED,
  /** A replay had a hole. */
  GAP_DETECTED,
  SNAPSHOT_CUT,
  UNANNOUNCED_SNAPSHOT,
  /** The engine dropped its backlog. */
  OVERFLOW,
  UNREADABLE,
  /** A partial update came for a key with no row. */
  UNKNOWN_KEY,
  VERSION_CONFLICT,
  /** REST and the stream disagree on which rows exist. */
  KEYS_DIFFER,
  /** A scope appeared whose earlier rows are not in the topic. */
  LATE_GAME,
  READ_BACK,
  DRIFT,
  /**
   * The provider withholds the scope from this key. The status gives this reason before any other.
   * A channel that cannot be reloaded is down until it gets a row or a new stream.
   */
  FORBIDDEN;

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
