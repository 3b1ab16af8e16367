package io.linekeeper.job.supervisor;

import io.linekeeper.schema.message.Status.State;
import org.jspecify.annotations.Nullable;

/** A state, and why it is not {@code live}. */
record Verdict(State state, @Nullable String reason, @Nullable String detail) {
  static Verdict syncing(String reason, String detail) {
    return new Verdict(State.SYNCING, reason, detail);
  }
}
