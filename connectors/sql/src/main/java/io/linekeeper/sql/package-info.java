/**
 * The client as a Flink SQL source, {@code 'connector' = 'linekeeper'}. The client decides what is
 * trusted, and this package turns that into a changelog that outlasts a failover.
 */
package io.linekeeper.sql;
