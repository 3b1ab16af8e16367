/**
 * Unabated: one SSE subscription per feed, loaded and repaired from REST boards that trail it, with
 * the vendor's merge rules for lines, their alternates and their deep links.
 */
package io.linekeeper.connectors.providers.unabated;
