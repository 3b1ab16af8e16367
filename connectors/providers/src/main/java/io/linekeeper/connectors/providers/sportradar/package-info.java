/**
 * Sportradar's Push feeds for the US leagues and golf: one connection per channel, resumed by its
 * session id, and repaired game by game from the REST API.
 */
package io.linekeeper.connectors.providers.sportradar;
