package io.linekeeper.job.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.linekeeper.simulator.Json;
import io.linekeeper.simulator.sharpapi.SharpApi;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.random.RandomGenerator;

/** A feed of SharpAPI, on either transport. */
final class SimulatedSharpApiFeed extends SimulatedFeed {
  private static final long LAG_MS = 20_000;

  private final SharpApi provider;
  private final String transport;
  private final List<String> channels;

  SimulatedSharpApiFeed(
      String name, String transport, Timing timing, RandomGenerator random, long nowMs) {
    super(name, timing, random);
    this.transport = transport;
    provider = new SharpApi(options(LAG_MS), nowMs);
    channels = new ArrayList<>(List.of("odds"));
    if (random.nextInt(5) == 0) {
      channels.add(pick(provider.channels().subList(1, provider.channels().size())));
    } else if (random.nextInt(30) == 0) {
      channels.addAll(provider.channels().subList(1, provider.channels().size()));
    }
    if (transport.equals("sse")) {
      channels.remove("closing_line");
    }
  }

  @Override
  SharpApi provider() {
    return provider;
  }

  @Override
  List<String> channels() {
    return channels;
  }

  @Override
  String yaml() {
    return wideBudget()
        + "provider: sharpapi\nbase-url: http://localhost:1\nwebsocket-url: ws://localhost:1\n"
        + "transport: %s\nchannels: %s".formatted(transport, channels);
  }

  @Override
  long lagMs(String scope) {
    return timing.choose(Timing.SHORT_LAG_MS, LAG_MS);
  }

  @Override
  long auditMs(String channel, String scope) {
    return timing.choose(Timing.SHORT_AUDIT_MS, 30 * MINUTE_MS);
  }

  @Override
  long longestQuietMs() {
    return timing.choose(Timing.SHORT_IDLE_MS, 35_000);
  }

  /** A price's timestamp is no version, and moves although nothing else does. */
  @Override
  boolean isAsGood(String channel, JsonNode truth, JsonNode shown) {
    if (!channel.equals("odds")) {
      return super.isAsGood(channel, truth, shown);
    }
    for (Map.Entry<String, JsonNode> field : truth.properties()) {
      if (!field.getKey().equals("timestamp")
          && !Json.same(field.getValue(), shown.path(field.getKey()))) {
        return false;
      }
    }
    return truth.size() == shown.size();
  }

  @Override
  boolean outranks(JsonNode row, JsonNode other) {
    return Stamps.isLater(row.path("timestamp").asText(), other.path("timestamp").asText());
  }

  @Override
  boolean showsDrift(String channel) {
    return channel.equals("odds");
  }

  @Override
  void change(long nowMs) {
    provider.step(pick(channels), nowMs);
  }

  /** With no audits, only a change shows that a row can be read again. */
  @Override
  void calm(long nowMs) {
    Set<String> unreadable = new TreeSet<>(provider.unreadableKeys());
    provider.calm();
    if (!isAudited()) {
      unreadable.retainAll(provider.table("odds").keySet());
      unreadable.forEach(key -> touch("odds", key, nowMs));
    }
  }

  @Override
  void touch(String channel, String key, long nowMs) {
    ObjectNode fields = Json.object().put("volume", nowMs);
    if (channel.equals("odds")) {
      // Only a new price on an open row shows that prices flow.
      fields.put("is_active", true).put("odds_american", 1_000 + nowMs % 9_000);
    }
    provider.update(channel, key, fields, nowMs);
  }
}
