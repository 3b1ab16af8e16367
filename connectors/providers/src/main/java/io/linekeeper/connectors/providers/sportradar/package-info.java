/**
 * The Sportradar provider: one Push stream for each channel, repaired game by game from REST. Start
 * at {@code SportradarSession} for the stream, and at {@code SportradarRepairPlanner} for repairs.
 */
package io.linekeeper.connectors.providers.sportradar;
