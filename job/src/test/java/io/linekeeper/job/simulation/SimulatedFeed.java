package io.linekeeper.job.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import io.linekeeper.connectors.api.Scope;
import io.linekeeper.simulator.Fault;
import io.linekeeper.simulator.SimulatedProvider;
import io.linekeeper.simulator.SimulatorOptions;
import io.linekeeper.simulator.TransportFault;
import io.linekeeper.simulator.sportradar.SportradarFault;
import java.util.List;
import java.util.random.RandomGenerator;

/**
 * One feed of a run: its provider, its configuration, and what the manual says of its topics. None
 * of this is read from the product, so that a wrong default fails a check.
 */
abstract sealed class SimulatedFeed
    permits SimulatedSharpApiFeed, SimulatedSportradarFeed, SimulatedUnabatedFeed {
  static final long MINUTE_MS = 60_000;

  final String name;
  final Timing timing;
  final RandomGenerator random;

  SimulatedFeed(String name, Timing timing, RandomGenerator random) {
    this.name = name;
    this.timing = timing;
    this.random = random;
  }

  abstract SimulatedProvider provider();

  abstract List<String> channels();

  /** The feed's own keys in a configuration file. */
  abstract String yaml();

  /** How far the scope's pages may trail. */
  abstract long lagMs(String scope);

  /** The scope's audit interval, if the feed is {@link #isAudited audited}. */
  abstract long auditMs(String channel, String scope);

  /** The longest silence that can leave trust standing. */
  abstract long longestQuietMs();

  boolean isAudited() {
    return timing.audited();
  }

  /** Whether the shown row lacks nothing of the true one that a scan would correct. */
  boolean isAsGood(String channel, JsonNode truth, JsonNode shown) {
    return provider().agree(channel, truth, shown);
  }

  /** The scope of a true row. */
  String scopeOf(String channel, String key, JsonNode row) {
    return Scope.WHOLE;
  }

  /** Whether no frame ever tells of this change. The row is null for a removal. */
  boolean isUnannounced(String channel, JsonNode row) {
    return false;
  }

  /** Whether a page that has the first row shows, by its version, that it lacks the second. */
  boolean isVisiblyOlder(String channel, JsonNode row, JsonNode later) {
    return false;
  }

  /** Whether the first row has the higher version, and a time that could be right. */
  abstract boolean outranks(JsonNode row, JsonNode other);

  /** Whether an audit of the channel reads pages, which can show that the stream lost changes. */
  abstract boolean showsDrift(String channel);

  /** Whether REST can never give this row, so that only a stream which was sent it must have it. */
  boolean isBeyondRest(String channel, JsonNode row) {
    return false;
  }

  /** Makes one ordinary change. */
  void change(long nowMs) {
    provider().step(nowMs);
  }

  void calm(long nowMs) {
    provider().calm();
  }

  /** Gives the key a new version that a page would show. */
  abstract void touch(String channel, String key, long nowMs);

  /** The faults that this feed could recover from within a run. */
  List<Fault> possibleFaults() {
    return provider().faults().stream()
        .filter(fault -> isAudited() || !needsAudits(fault))
        // A spent quota is left alone for longer than a run lasts.
        .filter(fault -> fault != SportradarFault.QUOTA_EXCEEDED)
        .toList();
  }

  final SimulatorOptions options(long restLagMs) {
    long lagMs = timing.choose(Timing.SHORT_LAG_MS, restLagMs);
    return SimulatorOptions.tiny(random.nextLong())
        .withSize(2, 1 + random.nextInt(4) / 3)
        .withHeartbeatMs(timing.choose(Timing.SHORT_HEARTBEAT_MS, 0))
        .withRestLagMs(Math.min(lagMs, random.nextInt(4) * lagMs / 2));
  }

  /** The keys for the run's periods. */
  final String timingYaml() {
    return new Timing(timing.shortened(), isAudited()).yaml();
  }

  /** With several channels or scopes, frequent audits would use up the default budget. */
  final String wideBudget() {
    return timing.shortened() ? "requests-per-minute: 600000\n" : "";
  }

  final <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static boolean needsAudits(Fault fault) {
    return fault.kind() == Fault.Kind.SILENT
        || fault == TransportFault.DEAD_STREAM
        || fault == TransportFault.STALE_CACHE;
  }
}
