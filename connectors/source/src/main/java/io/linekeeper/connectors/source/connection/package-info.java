/**
 * Runs one connection of any provider, with no socket, thread or clock of its own. Start at {@code
 * ConnectionStateMachine}.
 */
package io.linekeeper.connectors.source.connection;
