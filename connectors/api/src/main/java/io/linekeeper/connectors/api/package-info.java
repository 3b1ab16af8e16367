/**
 * The seam between the shared driver and a provider. A dialect has no socket, thread, clock or
 * Flink type: frames, replies and the time go in; changes and commands come out.
 */
package io.linekeeper.connectors.api;
