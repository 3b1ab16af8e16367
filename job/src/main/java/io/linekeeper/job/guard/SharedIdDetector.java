package io.linekeeper.job.guard;

import io.linekeeper.connectors.api.Change;
import io.linekeeper.connectors.api.ScanRules;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.schema.event.Event;
import io.linekeeper.schema.event.ScanKind;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the keys that the provider has given to two different things. A topic has room for one of
 * them, so both are reported, and the row is in doubt until it is removed or a snapshot has it
 * once.
 *
 * <p>Only one scan or one frame shows that both exist at once: between two, a thing may just have
 * been renamed. A key's first row in a snapshot or a frame is compared with nothing.
 */
final class SharedIdDetector {
  /** Bounds the memory, should a provider rename everything. */
  private static final int MAX_REMEMBERED = 20_000;

  private record PageRow(long scanAt, Json row) {}

  private final ScanRules scanRules;
  private final ShardReporter reporter;

  /** By key, a page's row that is of another thing than the held one, which it may not replace. */
  private final Map<String, PageRow> strangers = new HashMap<>();

  private final Set<String> foundSinceSnapshotBegan = new HashSet<>();

  SharedIdDetector(ScanRules scanRules, ShardReporter reporter) {
    this.scanRules = scanRules;
    this.reporter = reporter;
  }

  /**
   * Call it before the change is applied.
   *
   * @param scan the open scan that the change is part of, if any
   */
  void inspect(RowEdit edit, Change change, Event.@Nullable Begin scan) {
    boolean repeated = scan == null ? edit.accepted : edit.row.seenAt == scan.at();
    boolean paged = scan != null && scan.kind() != ScanKind.SNAPSHOT;
    if (!(repeated || paged) || !change.kind().hasRow()) {
      return;
    }
    Json row = Json.trusted(change.body());
    PageRow stranger = paged && repeated ? strangers.get(change.key()) : null;
    boolean remembered = stranger != null && scan != null && stranger.scanAt() == scan.at();
    Json earlier = stranger != null && remembered ? stranger.row() : edit.body;
    if (earlier.isMissing() || !scanRules.areDifferentThings(earlier, row)) {
      return;
    }
    if (repeated) {
      if (scan != null || !edit.sharesId) {
        reporter.sharedId(change.key(), earlier, row);
      }
      foundSinceSnapshotBegan.add(change.key());
      edit.sharesId = true;
      edit.accepted |= !edit.body.isMissing();
    } else if (scan != null && strangers.size() < MAX_REMEMBERED) {
      strangers.put(change.key(), new PageRow(scan.at(), Json.trusted(change.body().copy())));
    }
  }

  /** Forgets the pages of the scans that have ended. */
  void scanBegan(Event.Begin scan, Collection<Event.Begin> open) {
    strangers.values().removeIf(row -> open.stream().noneMatch(one -> one.at() == row.scanAt()));
    if (scan.kind() == ScanKind.SNAPSHOT) {
      foundSinceSnapshotBegan.clear();
    }
  }

  /** Whether the snapshot that has just ended had the key twice. */
  boolean isStillShared(String key) {
    return foundSinceSnapshotBegan.contains(key);
  }
}
