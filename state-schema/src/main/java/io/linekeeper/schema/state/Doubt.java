package io.linekeeper.schema.state;

import java.util.Arrays;

/**
 * Why a held row may not be the provider's. The name is what is stored, and the word is published.
 */
public enum Doubt {
  /**
   * An update was newer by its sequence number and older by its time, or the reverse. Or one of its
   * parts was older.
   */
  VERSION_CONFLICT("version-conflict"),
  /** The stream sent a lower version after the held one. */
  OLDER_UPDATE("older-version"),
  /** A page that should have known the held version gave a lower one. */
  OLDER_PAGE("older-version"),
  /** A frame differs from the row that a page gave, and nothing shows which is newer. */
  LATE_FRAME("late-frame"),
  /** A partial update came on top of a row that a gap may have changed. */
  PARTIAL_UPDATE("partial-update"),
  /** The provider has given the key to two different things. No page settles that. */
  SHARED_ID("shared-id");

  public final String word;

  Doubt(String word) {
    this.word = word;
  }

  public static Doubt of(String word) {
    return Arrays.stream(values())
        .filter(known -> known.word.equals(word))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("Unknown doubt: " + word));
  }
}
