package io.linekeeper.schema.state;

import io.linekeeper.connectors.api.GapReason;
import java.util.LinkedHashSet;
import java.util.Set;

/** What the supervisor keeps of one scope through a restart. Times are epoch milliseconds. */
public final class ScopeState {
  /** The reasons of the open gap, oldest first. Empty when there is none. */
  public final Set<GapReason> gapReasons = new LinkedHashSet<>();

  public String gapDetail = "";

  /** Only a scan that proves this time closes the gap. */
  public long gapUntil;

  /** When a scan was last called for at once; zero if one has begun since. */
  public long urgentAt;

  /** When the guard last asked for a scan without a gap; zero if a scan has begun since. */
  public long choreAt;

  /** When the last complete scan began; zero for never. */
  public long scannedAt;

  /** How far that scan may have trailed the stream. */
  public long lagMs;

  /** The last minute in which the stream was up and the scope had no gap; zero for never. */
  public long intactAt;

  /** How many audits in a row have found changes that the stream never delivered. */
  public int drifts;

  public boolean hasGap() {
    return !gapReasons.isEmpty();
  }

  /** Any loss before this time has been repaired. */
  public long provenBefore() {
    return scannedAt - lagMs;
  }
}
