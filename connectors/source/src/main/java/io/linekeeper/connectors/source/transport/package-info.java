/** The only socket code: HTTP, SSE and WebSocket through a client library, and their framing. */
package io.linekeeper.connectors.source.transport;
