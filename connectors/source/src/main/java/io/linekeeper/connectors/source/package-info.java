/** Flink's unified Source API over the driver: one split for each provider connection. */
package io.linekeeper.connectors.source;
