package io.linekeeper.schema.state;

import io.linekeeper.schema.event.Event;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** What a shard keeps beside its rows. */
public final class ShardState {
  /** The open scans by scope, the newest last. */
  public final Map<String, Event.Begin> scans = new LinkedHashMap<>();

  /** Whether the newest rows may be only in the data topic. A savepoint leaves none so. */
  public boolean behind;

  /**
   * By scope, the time before which the stream may have lost something; zero once that is repaired.
   */
  public final Map<String, Long> lostUntilMs = new TreeMap<>();

  /** By key, the rows that the provider has and that the topic cannot hold. */
  public final Map<String, Event.UnpublishableRow> unpublishable = new TreeMap<>();

  /** The keys in doubt, each with its scope. */
  public final Map<String, String> doubts = new TreeMap<>();

  /** Keys whose last record, as far as the open read-back has come, is someone else's. */
  public final Set<String> foreignKeys = new TreeSet<>();
}
