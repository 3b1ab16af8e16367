package io.linekeeper.client.prices;

import com.fasterxml.jackson.databind.JsonNode;
import io.linekeeper.client.Row;
import org.jspecify.annotations.Nullable;

/**
 * A row that a {@link PriceMapping} is asked about, and the way to its feed's other rows. The row
 * is mapped again when one that it asked for comes, changes or goes. Change no node that this
 * gives.
 */
public interface MappingInput {
  /** Returns the row's channel. */
  String channel();

  /** Returns the row in its envelope. */
  Row row();

  /** Returns the provider's row; for a lookup channel, what {@link PriceMapping#keep} kept. */
  JsonNode json();

  /**
   * Returns what was kept of a lookup channel's row, or a missing node. The prices then rest on
   * that row, and are trusted only while it is.
   */
  JsonNode lookUp(String channel, @Nullable String key);

  /** Returns the same for use in {@link Price#names} alone, which costs the prices no trust. */
  JsonNode lookUpName(String channel, @Nullable String key);

  /** Returns the user's book for the provider's id, or else the one that the mapping has listed. */
  Book book(String id, Book listed);
}
