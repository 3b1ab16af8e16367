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

  /** By key in doubt, when it was last found twice. */
  private final Map<String, Long> foundAtMs = new HashMap<>();

  /** The keys in doubt for which a snapshot has come or was asked for. Another would be no news. */
  private final Set<String> putToSnapshot = new HashSet<>();

  SharedIdDetector(ScanRules scanRules, ShardReporter reporter) {
    this.scanRules = scanRules;
    this.reporter = reporter;
  }

  /**
   * Call it before the change is applied.
   *
   * @param scan the open scan that the change is part of, if any
   */
  void inspect(RowEdit edit, Change change, Event.Rows event, Event.@Nullable Begin scan) {
    // All of a replay's frames come as one event.
    boolean repeated =
        scan == null ? edit.accepted && !event.replay() : edit.row.seenAt == scan.at();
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
      if (foundAtMs.put(change.key(), Math.max(event.at(), scan == null ? 0 : scan.at())) == null) {
        reporter.sharedId(change.key(), earlier, row);
      }
      edit.sharesId = true;
      edit.accepted |= !edit.body.isMissing();
    } else if (scan != null && strangers.size() < MAX_REMEMBERED) {
      strangers.put(change.key(), new PageRow(scan.at(), Json.trusted(change.body().copy())));
    }
  }

  /** Forgets the pages of the scans that have ended. */
  void scanBegan(Event.Begin scan, Collection<Event.Begin> open) {
    strangers.values().removeIf(row -> open.stream().noneMatch(one -> one.at() == row.scanAt()));
  }

  /**
   * Weighs a key in doubt that a complete scan has listed. Only a snapshot ends the doubt, since a
   * page may list each id once whatever it covers.
   */
  void settle(RowEdit edit, Event.Begin scan) {
    String key = edit.entry.key;
    boolean once = foundAtMs.getOrDefault(key, Long.MIN_VALUE) < scan.at();
    if (scan.kind() != ScanKind.SNAPSHOT) {
      if (once && putToSnapshot.add(key)) {
        reporter.keysDiffer(scan.scope(), key);
      }
    } else if (once) {
      edit.sharesId = false;
      edit.accepted = true;
    } else {
      putToSnapshot.add(key);
    }
  }

  /** The key is not in doubt, or no longer. */
  void forget(String key) {
    if (!foundAtMs.isEmpty() || !putToSnapshot.isEmpty()) {
      foundAtMs.remove(key);
      putToSnapshot.remove(key);
    }
  }
}
