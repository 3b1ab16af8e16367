/**
 * The SharpAPI provider: odds, opportunities and game state, with no versions, from one WebSocket
 * or SSE stream. Start at {@code SharpApiSession}, which has the table of the stream's phases.
 */
package io.linekeeper.connectors.providers.sharpapi;
