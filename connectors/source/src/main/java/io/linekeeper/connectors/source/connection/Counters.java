package io.linekeeper.connectors.source.connection;

/** Counts things for the metrics. */
public interface Counters {
  /** The reason is one of a few fixed words, never a provider's text; empty for none. */
  void add(String metric, String reason);
}
