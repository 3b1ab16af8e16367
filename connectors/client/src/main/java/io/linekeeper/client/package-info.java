/**
 * Reads Linekeeper's topics by the consumer's rule. {@link io.linekeeper.client.TrustedRows} gives
 * the rows that are trusted now; the other types are its parts, for views of your own.
 */
package io.linekeeper.client;
