package io.linekeeper.connectors.api;

import io.linekeeper.connectors.api.json.Json;
import org.jspecify.annotations.Nullable;

/**
 * How one channel's rows are ordered and combined. With no method overridden, the last change to
 * arrive wins. The methods are pure. A row on which one throws is unreadable, and its frame or page
 * may be too. Rules that need to may also implement {@link ScanRules} and {@link DriftRules}.
 */
public interface RowRules {
  /** The version of a row, an update or a removal's body. */
  default Version version(Json row) {
    return Version.NONE;
  }

  /**
   * Whether a nested part of the other row has a version of its own, and is behind the held one.
   */
  default boolean hasOlderPart(Json held, Json other) {
    return false;
  }

  /**
   * For rows with no true version: whether the other is older by some weaker sign. It is asked only
   * where one of the two came from a page or a snapshot.
   */
  default boolean isStale(Json held, Json other) {
    return false;
  }

  /** When the provider says that it made a streamed update, or {@link Version#ABSENT}. */
  default long madeAtMs(Json update) {
    return version(update).modifiedMs();
  }

  /**
   * The row after a {@code MERGE} or {@code PATCH} whose version was accepted. Returning the held
   * row publishes nothing. An update names its fields as the row does.
   *
   * @param held {@link Json#MISSING} if there is none
   */
  default Json merge(Json held, Json update) {
    return held.isMissing() ? update : held.merge(update);
  }

  /** Whether a {@code MERGE} sets every field that an earlier, lost update could have changed. */
  default boolean isWhole(Json held, Json update) {
    return false;
  }

  /** True if every removal is announced, and only a strictly newer row undoes one. */
  default boolean removalsAreFinal() {
    return false;
  }

  /** True if rows are facts to append: a key may have many, and none replaces another. */
  default boolean appendOnly() {
    return false;
  }

  /** The row as consumers may see it, or {@link Json#MISSING} to withhold it. */
  default Json visible(Json row) {
    return row;
  }

  /** Whether the row's price can be taken; null on a channel without prices. */
  default @Nullable Offer offer(Json row) {
    return null;
  }

  /**
   * What the envelope says of a price.
   *
   * @param expiresAtMs zero if the provider sets no expiry
   */
  record Offer(boolean offerable, long expiresAtMs) {}
}
