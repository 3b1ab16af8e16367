/**
 * The Flink operators that run the guard and the supervisor, and give them keyed state, metrics and
 * the names of Kafka's topics.
 */
package io.linekeeper.job.operator;
