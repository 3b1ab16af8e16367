package io.linekeeper.connectors.api;

import io.linekeeper.connectors.api.json.Json;
import org.jspecify.annotations.Nullable;

/**
 * How one channel's rows are ordered and combined. The guard applies the version order and decides
 * who wins; these methods say what winning means. They are pure, and never throw on an object.
 */
public interface RowRules {

  /** The version of a row, an update or a removal's body. */
  default Version version(Json row) {
    return Version.NONE;
  }

  /**
   * The row after a {@code MERGE} or {@code PATCH} that the version order accepted. Returning the
   * held row publishes nothing.
   *
   * @param held {@link Json#MISSING} if there is none
   */
  default Json merge(Json held, Json update) {
    return held.isMissing() ? update : held.merge(update);
  }

  /**
   * Whether a {@code MERGE} leaves nothing of the held row that an earlier, lost update could have
   * changed.
   */
  default boolean isWhole(Json held, Json update) {
    return false;
  }

  /**
   * Whether a part of the other row with a version of its own is behind that part of the held one.
   */
  default boolean hasOlderPart(Json held, Json other) {
    return false;
  }

  /**
   * Whether a working stream would have told of this difference, which a scan has found.
   *
   * @param held {@link Json#MISSING} if there was no row
   */
  default boolean isStreamed(Json held, Json scanned) {
    return false;
  }

  /** Whether a page's row only says in other fields what the held one does, and so is not ahead. */
  default boolean restates(Json held, Json scanned) {
    return false;
  }

  /** False for an update that does not show that prices arrive, such as a bare suspension. */
  default boolean showsFlow(Json update) {
    return true;
  }

  /** What the row belongs to, for a scan that covers only some of a scope. */
  default String part(Json row) {
    return "";
  }

  /**
   * For rows with no true version: whether the other is older by some weaker sign. It is asked only
   * where one of the two came from a page or a snapshot.
   */
  default boolean isStale(Json held, Json other) {
    return false;
  }

  /**
   * When the provider says that it made a streamed update; {@link Version#ABSENT} if it does not.
   */
  default long madeAtMs(Json update) {
    return version(update).modifiedMs();
  }

  /** The row after a REST row has won. */
  default Json reload(Json held, Json scanned) {
    return held.sameValue(scanned) ? held : scanned;
  }

  /** The row after a REST row has lost. It may still supply what only REST has. */
  default Json supplement(Json held, Json scanned) {
    return held;
  }

  /** False for a row that REST never lists, whose absence from a scan means nothing. */
  default boolean sweepable(Json row) {
    return true;
  }

  /** True if only a strictly newer row undoes a removal, for as long as its scope is retained. */
  default boolean removalsAreFinal() {
    return false;
  }

  /** True if rows are facts to append: a key may have many, and none replaces another. */
  default boolean appendOnly() {
    return false;
  }

  /**
   * Identifies what the row lacks that a scan of its scope could supply, such as the links for
   * certain points; zero for nothing. Only a few scans are spent on each distinct value.
   */
  default int lack(Json row) {
    return 0;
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
