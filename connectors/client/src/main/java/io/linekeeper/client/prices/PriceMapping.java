package io.linekeeper.client.prices;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns one provider's rows into prices. To add one, name a public class in a jar's {@code
 * META-INF/services/io.linekeeper.client.prices.PriceMapping}.
 *
 * <p>One instance serves every thread, so it keeps no state. A call that throws costs the prices of
 * that row alone, and is counted as {@link Unmapped#ROW}.
 */
public interface PriceMapping {
  /** Returns the provider's name, as a status gives it. */
  String provider();

  /** Returns the channel whose rows are prices. */
  String priceChannel();

  /**
   * Returns the other channels that prices use, each with what a price lacks without it, such as
   * {@code players} with {@code "players' names"}.
   */
  default Map<String, String> lookupChannels() {
    return Map.of();
  }

  /**
   * Returns what prices use of a lookup channel's row. They are mapped again only when this
   * changes, so leave out scores and clocks.
   */
  default JsonNode keep(String channel, JsonNode row) {
    return row;
  }

  /**
   * Returns the game that a row is about, or null if it is about none. This is asked of lookup
   * channels' rows too, so that a doubleheader is seen while only one of its games has prices.
   */
  @Nullable Fixture fixture(MappingInput input);

  /** Returns the prices of a row of the price channel. */
  List<PriceBuilder> prices(MappingInput input);
}
