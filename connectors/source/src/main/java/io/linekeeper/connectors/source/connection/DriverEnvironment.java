package io.linekeeper.connectors.source.connection;

import io.linekeeper.connectors.source.transport.Transport;
import java.io.IOException;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;

/**
 * What a driver takes from the world around it.
 *
 * @param clockMs epoch milliseconds
 * @param random for jitter
 * @param queueBytes how much may wait for Flink before the backlog is dropped
 * @param backPressure makes the calling thread wait for room in the queue. Like the clock, it is
 *     passed in so that one thread can simulate the whole job.
 */
public record DriverEnvironment(
    Transport transport,
    LongSupplier clockMs,
    RandomGenerator random,
    KeySource key,
    AccountBudget budget,
    Counters counters,
    long queueBytes,
    Consumer<EventQueue> backPressure) {

  /** About ten seconds of the busiest real feed, and four frames of the largest size. */
  public static final long QUEUE_BYTES = 64 << 20;

  /** Reads the feed's API key afresh. */
  public interface KeySource {
    String read() throws IOException;
  }
}
