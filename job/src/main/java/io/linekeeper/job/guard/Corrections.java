package io.linekeeper.job.guard;

import io.linekeeper.schema.event.Event;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * The rows that a scan has changed although no gap was open. A page can be ahead of the stream, so
 * a row counts against the stream only if no frame for it follows within a few seconds.
 */
final class Corrections {
  /** Bounds the memory. More would be no better evidence. */
  private static final int MAX_WAITING = 20_000;

  private record Correction(String key, Event.Begin scan, long at) {}

  private final Deque<Correction> waiting = new ArrayDeque<>();
  private final RowCache.Shard rows;
  private final Findings findings;

  Corrections(RowCache.Shard rows, Findings findings) {
    this.rows = rows;
    this.findings = findings;
  }

  void add(String key, Event.Begin scan, long at) {
    if (waiting.size() < MAX_WAITING) {
      waiting.add(new Correction(key, scan, at));
    }
  }

  /** The provider has owned up to a loss, which explains them. */
  void excuse() {
    waiting.clear();
  }

  /** A stream that has ended will deliver nothing more, and a silent one still may. */
  void tick(Event.Tick tick) {
    long dueBefore =
        switch (tick.link()) {
          case UP -> tick.at() - Event.Evidence.STREAM_DELAY_MS;
          case SILENT, SETTLING -> 0;
          default -> Long.MAX_VALUE;
        };
    while (!waiting.isEmpty() && waiting.element().at() <= dueBefore) {
      Correction correction = waiting.remove();
      if (rows.load(correction.key()).row.heardAt() < correction.at()) {
        findings.evidence(
            Event.Evidence.Kind.CORRECTED, correction.scan().scope(), correction.scan().at());
      }
    }
  }
}
