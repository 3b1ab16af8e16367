package io.linekeeper.client;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which rows one status trusts: the consumer's rule, but for time and offsets. */
record TrustGrounds(boolean live, Set<String> scopes, long freshSince) {
  static final TrustGrounds NONE = new TrustGrounds(false, Set.of(), 0);
  private static final TrustGrounds LIVE = new TrustGrounds(true, Set.of(), 0);

  static TrustGrounds of(TopicStatus status) {
    return switch (status.state()) {
      case "live" -> LIVE;
      case "syncing" ->
          new TrustGrounds(false, Set.copyOf(status.liveScopes()), status.freshSince());
      default -> NONE;
    };
  }

  boolean covers(Row row) {
    return isComplete(row.scope()) || (freshSince > 0 && row.provenAt() >= freshSince);
  }

  /** Whether no row is missing from a scope, or from the whole topic for null. */
  boolean isComplete(@Nullable String scope) {
    return live || (scope != null && scopes.contains(scope));
  }
}
