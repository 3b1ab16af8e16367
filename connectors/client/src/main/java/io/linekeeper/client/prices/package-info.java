/**
 * Every provider's prices in one record. {@link io.linekeeper.client.prices.TrustedPrices} gives
 * those that may be acted on now, and a {@link io.linekeeper.client.prices.PriceMapping} adds a
 * provider.
 */
package io.linekeeper.client.prices;
