package io.linekeeper.job.supervisor;

import io.linekeeper.schema.message.Status.State;
import org.jspecify.annotations.Nullable;

/** A state, and why it is not {@code live}. */
record StateWithReason(State state, @Nullable String reason, @Nullable String detail) {
  static StateWithReason syncing(String reason, String detail) {
    return new StateWithReason(State.SYNCING, reason, detail);
  }
}
