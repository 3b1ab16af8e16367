package io.linekeeper.connectors.api;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A configured feed. It travels in the job graph, so it holds references to secrets, never one. */
public interface Feed extends Serializable {
  /** The name of its {@link Provider}. */
  String provider();

  FeedSettings settings();

  /** Each channel belongs to exactly one. */
  List<Connection> connections();

  RowRules rules(String channel);

  /** The longest {@link Scan#lagMs} of any of its scans. A removal is remembered that long. */
  long longestLagMs();

  /** A channel's scopes, unless its session lists them through {@link Table#scopes}. */
  default List<Scope> scopes(String channel) {
    return List.of(
        new Scope(Scope.WHOLE, longestLagMs(), settings().auditInterval().toMillis(), true, false));
  }

  /** For {@code check --online}: a cheap REST request that needs the key, if any; or null. */
  default @Nullable Request keyCheck(String apiKey, long nowMs) {
    return null;
  }

  /** How many connections the provider allows on this feed's key before one displaces another. */
  default int maxStreams() {
    return Integer.MAX_VALUE;
  }

  default String name() {
    return settings().name();
  }

  default List<TopicId> topics() {
    return connections().stream()
        .flatMap(connection -> connection.channels().stream())
        .map(channel -> new TopicId(name(), channel))
        .toList();
  }
}
