package io.linekeeper.job.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;

/** One key: each version that it has truly had, and where among them its last record stands. */
final class KeyHistory {
  static final int NOWHERE = -1;

  /** A true row, or null while the key was absent. */
  record Step(long atMs, JsonNode row) {}

  final String key;
  final String scope;

  /** It begins with the key absent. */
  final List<Step> steps = new ArrayList<>(List.of(new Step(Long.MIN_VALUE, null)));

  /** The last record's envelope; null for a removal, or for no record. */
  JsonNode envelope;

  long receivedAtMs;

  /** The earliest step that the records so far can stand for, read in order. */
  int floor;

  /** The latest step that the last record can stand for; nowhere if it was never true. */
  int reach;

  KeyHistory(String key, String scope) {
    this.key = key;
    this.scope = scope;
  }

  int last() {
    return steps.size() - 1;
  }

  /** The step that was current at that time. */
  int stepAt(long atMs) {
    int step = last();
    while (steps.get(step).atMs() > atMs) {
      step--;
    }
    return step;
  }

  JsonNode trueRow(int step) {
    return steps.get(step).row();
  }

  JsonNode shownRow() {
    return envelope == null ? null : envelope.get("row");
  }

  boolean isInDoubt() {
    return envelope != null && envelope.hasNonNull("doubt");
  }

  boolean isSettled() {
    return reach == last() && !isInDoubt();
  }
}
