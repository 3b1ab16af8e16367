package io.linekeeper.job.guard;

import io.linekeeper.connectors.api.Scope;
import io.linekeeper.schema.state.ShardState;
import java.util.Map;
import java.util.Set;

/** One shard's view of which scopes have a gap that no scan has yet repaired. */
final class OpenGaps {
  private final Map<String, Long> untilMs;

  OpenGaps(ShardState state) {
    this.untilMs = state.lostUntilMs;
  }

  /** The stream may have lost something of the scope up to this time; zero if it has not. */
  long untilMs(String scope) {
    Long own = untilMs.get(scope);
    return own != null ? own : untilMs.getOrDefault(Scope.WHOLE, 0L);
  }

  void listed(Set<String> scopes) {
    scopes.forEach(scope -> untilMs.put(scope, untilMs(scope)));
    untilMs.keySet().removeIf(scope -> !scope.equals(Scope.WHOLE) && !scopes.contains(scope));
  }

  void add(String scope, long lostUntilMs) {
    untilMs.put(scope, Math.max(untilMs(scope), lostUntilMs));
    if (scope.equals(Scope.WHOLE)) {
      untilMs.replaceAll((any, before) -> Math.max(before, lostUntilMs));
    }
  }

  void repaired(String scope, long beforeMs) {
    if (untilMs(scope) < beforeMs) {
      untilMs.put(scope, 0L);
    }
  }
}
