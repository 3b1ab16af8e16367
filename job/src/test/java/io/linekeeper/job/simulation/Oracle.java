package io.linekeeper.job.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import io.linekeeper.connectors.api.Scope;
import io.linekeeper.job.simulation.Broken.Promise;
import io.linekeeper.schema.message.Status;
import io.linekeeper.schema.message.Status.State;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Follows one data topic as a consumer does, and places each record in its key's true history. */
final class Oracle {
  /** A provider's clock may be this far from ours, so a page that is no older shows nothing. */
  private static final long CLOCK_MARGIN_MS = 6_000;

  /** After this long, a row that is lower on a page is taken for a correction that was lost. */
  private static final long TELLING_MS = 14 * 60_000;

  /** The status hears of a withdrawn row with the next tick. */
  private static final long TICK_MS = 300;

  /** A version that the stream gave this run of the job. */
  private record Streamed(KeyHistory key, int step, long atMs) {}

  final Excuses excuses;
  private final SimulatedFeed feed;
  private final String channel;
  private final Map<String, KeyHistory> keys = new LinkedHashMap<>();

  /** The keys whose last record is not their present row. Only these can break a promise. */
  private final Set<KeyHistory> unsettled = new LinkedHashSet<>();

  private final List<Streamed> streamed = new ArrayList<>();

  /** Whether this run of the job has loaded every scope, and so has pages to compare. */
  private boolean hasBeenLive;

  Oracle(SimulatedFeed feed, String channel) {
    this.feed = feed;
    this.channel = channel;
    this.excuses = new Excuses(feed, channel);
  }

  /** From that time on, the truth is the table of the feed's present provider, and no other. */
  void adoptProvider(long nowMs) {
    keys.values().forEach(key -> onChange(key.key, null, nowMs));
    feed.provider()
        .table(channel)
        .keySet()
        .forEach(
            key ->
                feed.provider()
                    .history(channel, key)
                    .forEach(version -> onChange(key, version.row(), version.atMs())));
  }

  /** The provider has changed the key. The row is null for a removal. */
  KeyHistory onChange(String name, JsonNode row, long atMs) {
    KeyHistory key =
        keys.computeIfAbsent(
            name, unused -> new KeyHistory(name, feed.scopeOf(channel, name, row)));
    key.steps.add(new KeyHistory.Step(atMs, row));
    if (isAsGood(row, key.shownRow())) {
      key.reach = key.last();
    }
    file(key);
    return key;
  }

  /** A frame about these keys, which the provider sent at that time, was lost or disguised. */
  void onWithheld(Excuses.Cause cause, List<String> names, long sentAtMs, long nowMs) {
    for (String name : names) {
      KeyHistory key = keys.get(name);
      int last = key.stepAt(sentAtMs);
      int first = key.stepAt(sentAtMs - 1) + 1;
      // Only SharpAPI's replay stands in for a scan, so only there can a replayed frame be missed.
      if (first > last && feed instanceof SimulatedSharpApiFeed) {
        first = key.floor + 1;
      }
      if (first <= last) {
        excuses.lose(key, cause, first, last, nowMs);
      }
    }
    // A slate that has just become empty has no row to show that it is data.
    if (cause == Excuses.Cause.DISGUISED && !(channel.equals("gamestate") && isEmptyAt(sentAtMs))) {
      excuses.onDisguisedFrame(nowMs);
    }
  }

  private boolean isEmptyAt(long atMs) {
    return keys.values().stream().allMatch(key -> key.trueRow(key.stepAt(atMs)) == null);
  }

  /** A page from a stale cache has arrived. It misleads only where no version shows its age. */
  void onStalePage(long cachedAtMs, long askedAtMs, long nowMs) {
    Set<String> telling = new HashSet<>();
    for (Streamed change : streamed) {
      KeyHistory key = change.key();
      JsonNode cached = key.trueRow(key.stepAt(cachedAtMs));
      if (cached != null
          && key.steps.get(change.step()).atMs() > cachedAtMs + CLOCK_MARGIN_MS
          && change.atMs() > askedAtMs - TELLING_MS
          && change.atMs() < askedAtMs - feed.lagMs(key.scope) - feed.timing.scanMs()
          && key.steps.subList(change.step(), key.steps.size()).stream()
              .allMatch(
                  step -> step.row() != null && feed.isVisiblyOlder(channel, cached, step.row()))) {
        telling.add(key.scope);
      }
    }
    for (KeyHistory key : keys.values()) {
      int first = key.stepAt(cachedAtMs) + 1;
      if (first <= key.last() && !telling.contains(key.scope)) {
        excuses.lose(key, Excuses.Cause.STALE_PAGE, first, key.last(), nowMs);
      }
    }
  }

  void onLive() {
    hasBeenLive = true;
  }

  void onRestart() {
    hasBeenLive = false;
    streamed.clear();
    excuses.onUsableFrame();
  }

  /**
   * Forward: the record stands for a true version, no older than the key's previous record did.
   *
   * @param envelope null for a removal
   */
  void follow(String name, JsonNode envelope, long receivedAtMs) {
    KeyHistory key = keys.get(name);
    if (key == null) {
      throw new Broken(Promise.FORWARD, channel + " " + name + " was never a key: " + envelope);
    }
    show(key, envelope, receivedAtMs);
    excuses.onRecord(key);

    if (key.isInDoubt()) {
      if (envelope.path("offerable").asBoolean()) {
        throw broken(Promise.HONEST, key, "is in doubt, and yet offerable");
      }
      return;
    }
    if (envelope == null && excuses.mayBeWithdrawn(key, receivedAtMs)) {
      return;
    }
    boolean paged = envelope != null && envelope.path("origin").asText().equals("repair");
    if (((key.reach < key.last() && excuses.mayBeMixed(key))
            || (paged && excuses.mayBeMixedByPage(key, receivedAtMs)))
        && !wasEverTrue(key)) {
      key.reach = KeyHistory.NOWHERE;
      return;
    }
    int step = firstStep(key, key.floor);
    if (step == KeyHistory.NOWHERE) {
      step = firstStep(key, Math.min(excuses.floor(key, receivedAtMs), misstampedFloor(key)));
    }
    if (step == KeyHistory.NOWHERE) {
      throw broken(
          Promise.FORWARD,
          key,
          (wasEverTrue(key) ? "went back to " : "was never ") + describe(envelope));
    }
    key.floor = step;
    if (hasBeenLive && envelope != null && envelope.path("provenAt").asLong() == receivedAtMs) {
      streamed.add(new Streamed(key, step, receivedAtMs));
    }
  }

  private boolean wasEverTrue(KeyHistory key) {
    return key.steps.stream()
        .anyMatch(step -> feed.provider().agree(channel, step.row(), key.shownRow()));
  }

  /**
   * Only versions order a frame against a page. Where the provider has stamped a change lower than
   * an earlier one, a job that meets the earlier one second cannot tell it from a real advance.
   */
  private int misstampedFloor(KeyHistory key) {
    JsonNode held = key.trueRow(key.floor);
    for (int step = key.floor - 1; step > 0 && held != null; step--) {
      JsonNode earlier = key.trueRow(step);
      if (earlier != null && isAsGood(earlier, key.shownRow()) && feed.outranks(earlier, held)) {
        return step;
      }
    }
    return key.floor;
  }

  /**
   * The key's last record is now this one, and not by the job's doing: someone else wrote it, or
   * Kafka lost the later ones. Nothing that the job had shown of the key still binds it.
   *
   * @param envelope null for a removal
   */
  KeyHistory replace(String name, JsonNode envelope) {
    KeyHistory key = keys.get(name);
    key.floor = 0;
    show(key, envelope, 0);
    return key;
  }

  List<String> keys() {
    return List.copyOf(keys.keySet());
  }

  /** The scopes that have rows now, each with the first of its keys that REST can give. */
  Map<String, String> firstKeyByScope() {
    Map<String, String> first = new LinkedHashMap<>();
    for (KeyHistory key : keys.values()) {
      JsonNode row = key.trueRow(key.last());
      if (row != null && !feed.isBeyondRest(channel, row)) {
        first.putIfAbsent(key.scope, key.key);
      }
    }
    return first;
  }

  /** True: each row that the status trusts has reached the version that it had at the horizon. */
  void requireTrue(Status status, long horizonMs, long atMs) {
    for (KeyHistory key : unsettled) {
      if (!isTrusted(key, status) || (key.isInDoubt() && key.envelope.has("offerable"))) {
        continue;
      }
      int due = key.stepAt(horizonMs);
      boolean wrong =
          key.reach < due && (key.reach != KeyHistory.NOWHERE || key.receivedAtMs <= atMs);
      if (wrong
          && !isBeyondRest(key, due)
          && !isWithdrawnSince(key, atMs)
          && !excuses.cover(key, due, status, atMs)) {
        throw broken(
            Promise.TRUE,
            key,
            "is %s at %d, but should be %s since %d, under %s"
                .formatted(
                    describe(key.envelope),
                    atMs,
                    describe(key.trueRow(due)),
                    key.steps.get(due).atMs(),
                    status));
      }
    }
  }

  /** How a key of these scopes differs from the provider's present row; null if none does. */
  Supplier<String> difference(Predicate<String> scopes) {
    for (KeyHistory key : unsettled) {
      if (scopes.test(key.scope) && !(isBeyondRest(key, key.last()) && providerExcuses(key))) {
        return () ->
            "%s %s is %s, but should be %s"
                .formatted(
                    channel, key.key, describe(key.envelope), describe(key.trueRow(key.last())));
      }
    }
    return null;
  }

  /** The consumer's rule. Only a whole topic or scope is trusted to lack no row. */
  private static boolean isTrusted(KeyHistory key, Status status) {
    String scope =
        key.envelope == null ? key.scope : key.envelope.path("scope").asText(Scope.WHOLE);
    long freshSince = status.proof().freshSince();
    return status.state() == State.LIVE
        || status.proof().liveScopes().contains(scope)
        || (key.envelope != null
            && freshSince != 0
            && key.envelope.path("provenAt").asLong() >= freshSince);
  }

  private boolean isWithdrawnSince(KeyHistory key, long atMs) {
    return key.envelope == null
        && key.receivedAtMs > atMs - TICK_MS
        && excuses.mayBeWithdrawn(key, key.receivedAtMs);
  }

  private void show(KeyHistory key, JsonNode envelope, long receivedAtMs) {
    key.envelope = envelope;
    key.receivedAtMs = receivedAtMs;
    key.reach = key.last();
    while (key.reach >= 0 && !isAsGood(key.trueRow(key.reach), key.shownRow())) {
      key.reach--;
    }
    file(key);
  }

  private void file(KeyHistory key) {
    if (key.isSettled()) {
      unsettled.remove(key);
    } else {
      unsettled.add(key);
    }
  }

  private int firstStep(KeyHistory key, int from) {
    for (int step = from; step <= key.reach; step++) {
      if (step == key.reach || isAsGood(key.trueRow(step), key.shownRow())) {
        return step;
      }
    }
    return KeyHistory.NOWHERE;
  }

  private boolean isAsGood(JsonNode truth, JsonNode shown) {
    return (truth == null || shown == null)
        ? (truth == null && shown == null)
        : feed.isAsGood(channel, truth, shown);
  }

  private boolean isBeyondRest(KeyHistory key, int step) {
    return key.trueRow(step) != null && feed.isBeyondRest(channel, key.trueRow(step));
  }

  /** The provider knows whether an open stream was sent the row. */
  private boolean providerExcuses(KeyHistory key) {
    Map<String, JsonNode> shown = key.envelope == null ? Map.of() : Map.of(key.key, key.shownRow());
    return feed.provider()
        .differences(channel, Map.of(key.key, key.trueRow(key.last())), shown)
        .isEmpty();
  }

  private Broken broken(Promise promise, KeyHistory key, String how) {
    return new Broken(promise, channel + " " + key.key + " " + how);
  }

  private static String describe(JsonNode row) {
    return row == null ? "absent" : row.toString();
  }
}
