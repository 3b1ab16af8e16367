package io.linekeeper.connectors.api;

/** A provider. */
public interface Provider {
  /** What a feed's {@code provider} key says. */
  String name();

  /** Reads one feed's keys, the shared ones through {@link FeedSettings#read}. */
  Feed configure(String feedName, Options options);
}
