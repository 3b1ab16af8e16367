package io.linekeeper.job.supervisor;

import io.linekeeper.connectors.api.GapReason;
import io.linekeeper.connectors.api.RepairRequest;
import io.linekeeper.connectors.api.RepairRequest.Purpose;
import io.linekeeper.connectors.api.Scope;
import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.connectors.source.connection.ConnectionDriver;
import io.linekeeper.schema.event.Event;
import io.linekeeper.schema.state.ScopeState;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Tracks one scope's gaps and audits, to say whether its rows can be trusted and which scan it
 * needs next. It has one request in flight at most, which is repeated until it has an outcome.
 */
final class ScopeProof {
  /** The wait after an outcome. It doubles with each request, as {@link #request} describes. */
  private static final long FIRST_BACKOFF_MS = 250;

  /** The wait for an outcome, which doubles likewise. A repeat costs no provider request. */
  private static final long FIRST_REPEAT_MS = 2_500;

  private static final long LONGEST_WAIT_MS = 60_000;

  /** One scope that keeps failing must not drain a monthly quota. */
  private static final long LONGEST_METERED_WAIT_MS = 30 * 60_000;

  private static final long CALM_MS = 10_000;

  /** Gaps that never stop must not put off the scan that repairs the earlier ones. */
  private static final long CONFIRM_ANYWAY_MS = 45_000;

  /** The least time that an audit gets to finish, however short its interval. */
  private static final long AUDIT_GRACE_MS = 10_000;

  /** Discards that never stop bring early audits further and further apart. */
  private static final long FIRST_EARLY_PAUSE_MS = 30_000;

  private static final long LONGEST_EARLY_PAUSE_MS = 30 * 60_000;
  private static final long NEVER = Long.MAX_VALUE;

  final ScopeState state;
  private Scope listing;
  private @Nullable RepairRequest request;
  private @Nullable String failure;
  private long askedAt;
  private int attempts;
  private int repeats;
  private long gapOpenedAt;

  /** The lag of a scan of this gap that trailed by more than the listing says. */
  private long longerLagMs;

  /** When it was last compared with the provider, if only in part, or was first listed. */
  private long comparedAt;

  /** When the audit that has not yet succeeded could first be asked for; zero for none. */
  private long overdueAt;

  private long consideredAt;

  /** The interval at that time. A longer one in a later listing excuses no audit that is owed. */
  private long overdueIntervalMs;

  private long earlyAuditAt;
  private long earlyPauseMs = FIRST_EARLY_PAUSE_MS;
  private long earlyAllowedAt;

  /** The last sign of trouble that an audit has to know of. */
  private long suspectedAt;

  /** A row from before this time may be wrong, until the repair is in Kafka; zero once it is. */
  private long freshSince;

  private long gapClosedAt;

  /** When the last trouble ended; never, while there is trouble. */
  private long settledAt = NEVER;

  ScopeProof(Scope listing, ScopeState state, long now) {
    this.listing = listing;
    this.state = state;
    this.comparedAt = state.scannedAt == 0 ? now : state.scannedAt;
    this.gapOpenedAt = now;
    this.consideredAt = now;
    this.freshSince = state.hasGap() ? state.gapUntil + 1 : 0;
  }

  Scope listing() {
    return listing;
  }

  long comparedAt() {
    return comparedAt;
  }

  void relist(Scope next) {
    listing = next;
  }

  /**
   * A new scope starts with the trust of {@link Scope#WHOLE}, which stands for the list of scopes.
   */
  void inherit(ScopeProof list) {
    settledAt = list.settledAt;
    freshSince = Math.max(freshSince, list.freshSince);
    gapClosedAt = list.gapClosedAt;
    if (list.suspectedAt != 0) {
      // What was discarded before it was listed may have been about it.
      auditEarly(list.suspectedAt);
    }
  }

  /** Returns whether this opens a gap. */
  boolean gap(Event.Gap gap, long now) {
    if (gap.until() < state.provenBefore()) {
      // A slow shard found it before a scan that has since repaired it.
      return false;
    }
    boolean opens = !state.hasGap();
    gapOpenedAt = opens ? now : gapOpenedAt;
    addGap(state, gap);
    if (state.gapUntil >= freshSince) {
      // Each change of freshSince costs a status, so in a burst of gaps it runs a little ahead.
      boolean burst = state.gapUntil - freshSince < ConnectionDriver.TICK_MS;
      freshSince = state.gapUntil + (burst ? ConnectionDriver.TICK_MS : 1);
    }
    return opens;
  }

  static void addGap(ScopeState state, Event.Gap gap) {
    boolean keepsDetail = state.hasGap() && gap.reason() != GapReason.FORBIDDEN;
    state.gapDetail = keepsDetail ? state.gapDetail : gap.detail();
    state.gapReasons.add(gap.reason());
    state.gapUntil = Math.max(state.gapUntil, gap.until());
    state.urgentAt = Math.max(state.urgentAt, gap.urgent() ? gap.at() : 0);
  }

  /** Asks for an audit that knows of the given time, sooner than the regular one. */
  void auditEarly(long at) {
    suspectedAt = Math.max(suspectedAt, at);
    if (earlyAuditAt == 0) {
      boolean calm = at > earlyAllowedAt + LONGEST_EARLY_PAUSE_MS;
      earlyAuditAt = Math.max(at + listing.lagMs() + 1, earlyAllowedAt);
      earlyPauseMs =
          calm ? FIRST_EARLY_PAUSE_MS : Math.min(2 * earlyPauseMs, LONGEST_EARLY_PAUSE_MS);
      earlyAllowedAt = earlyAuditAt + earlyPauseMs;
    }
  }

  /** Asks for an audit at the given time at the latest. */
  void auditBy(long at) {
    earlyAuditAt = earlyAuditAt == 0 ? at : Math.min(earlyAuditAt, at);
  }

  /**
   * Returns false for the answer to an earlier request, which may not prove what has been found
   * since.
   */
  boolean outcome(Event.Outcome outcome, long now) {
    RepairRequest asked = request;
    boolean unasked =
        outcome.requestId().equals(Event.Outcome.UNCHANGED)
            ? state.gapReasons.stream().allMatch(GapReason::sparesHeldRows)
            : outcome.requestId().isEmpty();
    if (!unasked && (asked == null || !asked.id().equals(outcome.requestId()))) {
      return false;
    }
    request = null;
    askedAt = outcome.at();
    failure = outcome.failure();
    // The session chose its kind of scan by the reasons that the request gave.
    if (failure == null
        && (unasked || asked == null || asked.reasons().containsAll(state.gapReasons))) {
      succeeded(outcome, now);
    }
    return true;
  }

  void cancelRequest() {
    request = null;
  }

  /** Whether its last scan failed. */
  boolean isFailing() {
    return failure != null;
  }

  boolean isWaiting() {
    return request != null;
  }

  /**
   * The request to send now, or null.
   *
   * <p>Say that a scope keeps answering 500. Its requests go out 0.5, 1, 2, 4 s and so on after
   * each failure, up to a minute; on a monthly quota 2, 16, 128 s, up to half an hour. A request
   * that gets no outcome at all is sent again under its id after 5, 10, 20 s. A success with no gap
   * open, or ten seconds in which nothing is due, starts the count afresh.
   */
  @Nullable RepairRequest request(TopicId topic, long now, Supplier<String> ids) {
    long pausedSince = listing.active() ? consideredAt : now;
    consideredAt = now;
    Purpose purpose = due(now);
    if (purpose == null) {
      attempts = !state.hasGap() && now - askedAt > CALM_MS ? 0 : attempts;
      return null;
    }
    RepairRequest last = request;
    List<GapReason> reasons = List.copyOf(state.gapReasons);
    boolean repeat = last != null && last.reasons().containsAll(reasons);
    long longestMs = listing.metered() ? LONGEST_METERED_WAIT_MS : LONGEST_WAIT_MS;
    // A regular audit is spaced by its interval, and waits no longer for gaps that are over.
    attempts = !state.hasGap() && failure == null && isAuditDue(now) ? 0 : attempts;
    int doublings = listing.metered() && failure != null ? 3 * attempts : attempts;
    long waitMs =
        repeat
            ? doubled(FIRST_REPEAT_MS, repeats + 1, LONGEST_WAIT_MS)
            : last != null ? 0 : doubled(FIRST_BACKOFF_MS, doublings, longestMs);
    if (now - askedAt < waitMs) {
      return null;
    }
    attempts += repeat ? 0 : 1;
    repeats = repeat ? repeats + 1 : 0;
    askedAt = now;
    if (overdueAt == 0 && isAuditDue(now)) {
      // Proof also expires while the job stands still.
      overdueAt = Math.max(pausedSince, comparedAt + listing.auditIntervalMs());
      overdueIntervalMs = listing.auditIntervalMs();
    }
    request =
        new RepairRequest(
            topic,
            listing.name(),
            last != null && repeat ? last.id() : ids.get(),
            purpose,
            reasons,
            state.intactAt,
            now);
    return request;
  }

  /**
   * Why its rows cannot be trusted, or null.
   *
   * @param obstacle what the connection says is in the way of any scan
   */
  @Nullable StateWithReason trouble(long now, @Nullable String obstacle) {
    boolean overdue =
        overdueAt != 0
            && now - overdueAt
                > (failure != null
                    ? overdueIntervalMs
                    : Math.max(overdueIntervalMs, AUDIT_GRACE_MS));
    if (!state.hasGap() && !overdue) {
      return null;
    }
    String of = listing.name().isEmpty() ? "" : " of " + listing.name();
    String hindrance =
        obstacle != null
            ? " " + obstacle
            : failure != null ? " The last scan" + of + " failed: " + failure : "";
    return state.hasGap()
        ? StateWithReason.syncing(leadingReason().word(), state.gapDetail + hindrance)
        : StateWithReason.syncing(
            "audit-overdue", "No audit" + of + " has succeeded for two intervals." + hindrance);
  }

  /** Whether it has been free of trouble since before a tick that a checkpoint covers. */
  boolean settle(boolean troubled, long now, long durable) {
    settledAt = troubled ? NEVER : Math.min(settledAt, now);
    freshSince = !state.hasGap() && durable >= gapClosedAt ? 0 : freshSince;
    return durable >= settledAt;
  }

  /**
   * A row that the stream has given whole from this time on is right, whatever this scope's gaps.
   */
  long freshSince() {
    return freshSince;
  }

  /** The same for its audits: with none, a removal that is never announced would never be found. */
  long auditedSince(long now) {
    long intervalMs = overdueAt != 0 ? overdueIntervalMs : listing.auditIntervalMs();
    long since = now - 2 * intervalMs;
    return intervalMs > 0 && comparedAt < since ? since : 0;
  }

  /** The first, unless the provider has since refused the scope, which explains the rest. */
  private GapReason leadingReason() {
    return state.gapReasons.contains(GapReason.FORBIDDEN)
        ? GapReason.FORBIDDEN
        : state.gapReasons.iterator().next();
  }

  private void succeeded(Event.Outcome outcome, long now) {
    long asOf = outcome.beganAt() - outcome.lagMs();
    attempts = state.hasGap() ? attempts : 0;
    if (auditedSince(now) != 0) {
      // What a late audit corrects is not yet in Kafka.
      freshSince = Math.max(freshSince, auditedSince(now));
      gapClosedAt = now;
    }
    comparedAt = Math.max(comparedAt, outcome.beganAt());
    overdueAt = 0;
    state.choreAt = state.choreAt < outcome.beganAt() ? 0 : state.choreAt;
    if (earlyAuditAt != 0
        && (outcome.beganAt() >= earlyAuditAt || (suspectedAt != 0 && suspectedAt < asOf))) {
      earlyAuditAt = 0;
      if (suspectedAt >= asOf) {
        auditEarly(suspectedAt);
      } else {
        suspectedAt = 0;
      }
    }
    if (outcome.partial()) {
      return;
    }
    state.urgentAt = state.urgentAt < outcome.beganAt() ? 0 : state.urgentAt;
    if (asOf > state.provenBefore() || state.scannedAt == 0) {
      state.scannedAt = outcome.beganAt();
      state.lagMs = outcome.lagMs();
    }
    longerLagMs = outcome.lagMs() > listing.lagMs() ? outcome.lagMs() : 0;
    if (state.hasGap() && outcome.repairs(state.gapUntil)) {
      state.gapReasons.clear();
      state.gapDetail = "";
      state.urgentAt = 0;
      gapClosedAt = now;
    }
  }

  private @Nullable Purpose due(long now) {
    long lagMs = Math.max(listing.lagMs(), longerLagMs);
    if (state.hasGap()) {
      if (now
          > Math.min(
              state.gapUntil + lagMs,
              Math.max(comparedAt, gapOpenedAt) + 2 * lagMs + CONFIRM_ANYWAY_MS)) {
        return Purpose.CONFIRM;
      }
      boolean worthFreshness = !listing.metered() && (listing.active() || state.scannedAt == 0);
      return state.urgentAt != 0 && worthFreshness ? Purpose.REPAIR : null;
    }
    if (isAuditDue(now) || (earlyAuditAt != 0 && now >= earlyAuditAt)) {
      return Purpose.AUDIT;
    }
    // A second scan within the lag would read the same data.
    return state.choreAt != 0 && now >= comparedAt + lagMs ? Purpose.CHORE : null;
  }

  private boolean isAuditDue(long now) {
    return overdueAt != 0
        || (listing.auditIntervalMs() > 0 && now >= comparedAt + listing.auditIntervalMs());
  }

  private static long doubled(long firstMs, int times, long longestMs) {
    return times == 0 ? 0 : Math.min(firstMs << Math.min(times, 20), longestMs);
  }
}
