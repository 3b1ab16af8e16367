package io.linekeeper.connectors.api;

/**
 * A source of feeds. {@link java.util.ServiceLoader} finds it, so its class is public, takes no
 * arguments, and is listed in {@code META-INF/services/io.linekeeper.connectors.api.Provider}.
 */
public interface Provider {
  /** What a feed's {@code provider} key says. */
  String name();

  /** Reads one feed's keys, the shared ones through {@link FeedSettings#read}. */
  Feed configure(String feedName, Options options);
}
