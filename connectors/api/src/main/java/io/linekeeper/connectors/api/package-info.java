/**
 * What a provider is written against. Start at {@link io.linekeeper.connectors.api.Provider}. A
 * provider has no socket, thread or clock of its own: the engine calls it, and does what it asks.
 *
 * <p>Until release 1.0 this API may change in a minor release, with the steps in the changelog.
 */
package io.linekeeper.connectors.api;
