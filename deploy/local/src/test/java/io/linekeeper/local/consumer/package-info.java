/**
 * The client, the SQL source and the commands that use them, against a Kafka and a job that fail.
 */
package io.linekeeper.local.consumer;
