/**
 * The Unabated provider: one SSE subscription for a feed, loaded and repaired from REST. Start at
 * {@code UnabatedSession} for the stream, and at {@code LineRules} for how rows are merged.
 */
package io.linekeeper.connectors.providers.unabated;
