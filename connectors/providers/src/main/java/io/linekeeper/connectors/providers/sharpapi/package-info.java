/**
 * SharpAPI: prices, edges and game state from one WebSocket or SSE stream. Its rows have no
 * version, so the stream's own order and its snapshots are what prove a table.
 */
package io.linekeeper.connectors.providers.sharpapi;
