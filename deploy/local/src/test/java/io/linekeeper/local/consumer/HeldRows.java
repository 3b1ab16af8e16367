package io.linekeeper.local.consumer;

import io.linekeeper.client.Listener;
import io.linekeeper.client.Row;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;

/** A listener that holds what it is told, and can stand still as a paused program would. */
final class HeldRows implements Listener<Row> {
  static final String PAUSE = "pause";

  final Map<String, Row> rows = new ConcurrentHashMap<>();

  /** The keys at the end of each batch. */
  final List<Set<String>> history = new CopyOnWriteArrayList<>();

  /** The row with the key {@link #PAUSE} waits for this. */
  final Semaphore resume = new Semaphore(0);

  @Override
  public void onChange(Row before, Row after) {
    if (after == null) {
      rows.remove(before.key());
      return;
    }
    rows.put(after.key(), after);
    if (after.key().equals(PAUSE)) {
      resume.acquireUninterruptibly();
      resume.release();
    }
  }

  @Override
  public void onBatchEnd() {
    history.add(Set.copyOf(rows.keySet()));
  }
}
