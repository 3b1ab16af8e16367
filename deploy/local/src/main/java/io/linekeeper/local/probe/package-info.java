/**
 * Tries one feed against its provider, or against a recording, with the job's own engine, guard and
 * supervisor but no Kafka or Flink, and grades what we assume of the provider.
 */
package io.linekeeper.local.probe;
