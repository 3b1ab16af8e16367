package io.linekeeper.job.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.linekeeper.connectors.api.Scope;
import io.linekeeper.simulator.Json;
import io.linekeeper.simulator.SimulatorOptions;
import io.linekeeper.simulator.unabated.Board;
import io.linekeeper.simulator.unabated.ServerSnapshot;
import io.linekeeper.simulator.unabated.Unabated;
import io.linekeeper.simulator.unabated.UnabatedFault;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;

/** A feed of Unabated, of one board or several. */
final class SimulatedUnabatedFeed extends SimulatedFeed {
  private static final long LAG_MS = 45_000;
  private static final long PROPS_LAG_MS = 330_000;
  private static final Map<Integer, String> LEAGUES = Map.of(1, "nfl", 3, "nba");

  private final Unabated provider;
  private final List<String> leagues;
  private final List<String> marketTypes;
  private final List<String> channels;
  private final ServerSnapshot snapshot;

  SimulatedUnabatedFeed(String name, Timing timing, RandomGenerator random, long nowMs) {
    super(name, timing, random);
    leagues = random.nextInt(6) == 0 ? List.of("nba", "nfl") : List.of("nba");
    marketTypes = random.nextInt(3) == 0 ? List.of("straight", "props") : List.of("straight");
    List<Board> boards = new ArrayList<>();
    leagues.forEach(league -> marketTypes.forEach(type -> boards.add(Board.of(league, type))));
    SimulatorOptions options = options(LAG_MS);
    provider =
        new Unabated(
            boards.size() > 1 ? options.withSize(1, options.books()) : options, boards, nowMs);
    channels = new ArrayList<>(List.of("lines"));
    if (random.nextInt(4) == 0) {
      channels.add(pick(provider.channels().subList(1, provider.channels().size())));
    } else if (random.nextInt(30) == 0) {
      channels.addAll(provider.channels().subList(1, provider.channels().size()));
    }
    snapshot = random.nextInt(4) > 0 ? ServerSnapshot.OFF : pick(List.of(ServerSnapshot.values()));
    provider.serverSnapshot(snapshot);
  }

  @Override
  Unabated provider() {
    return provider;
  }

  @Override
  List<String> channels() {
    return channels;
  }

  @Override
  String yaml() {
    return wideBudget()
        + "provider: unabated\nbase-url: http://localhost:1\n"
        + "leagues: %s\nmarket-types: %s\nserver-snapshot: %s\nchannels: %s"
            .formatted(leagues, marketTypes, snapshot != ServerSnapshot.OFF, channels);
  }

  @Override
  long lagMs(String scope) {
    return timing.choose(Timing.SHORT_LAG_MS, scope.endsWith("/props") ? PROPS_LAG_MS : LAG_MS);
  }

  @Override
  long auditMs(String channel, String scope) {
    boolean eachRebuild = List.of("lines", "markets", "events").contains(channel);
    return timing.choose(Timing.SHORT_AUDIT_MS, eachRebuild ? lagMs(scope) : 10 * MINUTE_MS);
  }

  @Override
  long longestQuietMs() {
    return timing.choose(Timing.SHORT_IDLE_MS, 25_000);
  }

  /** No page has a market's version. */
  @Override
  boolean isAsGood(String channel, JsonNode truth, JsonNode shown) {
    return super.isAsGood(
        channel,
        truth,
        channel.equals("markets")
            ? shown.<ObjectNode>deepCopy().without(List.of("sequenceNumber", "modifiedOn"))
            : shown);
  }

  @Override
  String scopeOf(String channel, String key, JsonNode row) {
    return switch (channel) {
      case "lines" -> boardOf(row.get("market"));
      case "markets" -> boardOf(row);
      case "events" -> LEAGUES.get(row.get("leagueId").asInt());
      default -> Scope.WHOLE;
    };
  }

  @Override
  boolean isUnannounced(String channel, JsonNode row) {
    return row == null || channel.equals("teams") || channel.equals("players");
  }

  @Override
  boolean isVisiblyOlder(String channel, JsonNode row, JsonNode later) {
    return (channel.equals("lines") || channel.equals("events"))
        && Stamps.isLater(later.path("modifiedOn").asText(), row.path("modifiedOn").asText())
        && row.path("sequenceNumber").asLong() <= later.path("sequenceNumber").asLong();
  }

  @Override
  boolean outranks(JsonNode row, JsonNode other) {
    long sequence = row.path("sequenceNumber").asLong();
    return sequence > other.path("sequenceNumber").asLong()
        && !Stamps.isYearsAhead(row.path("modifiedOn").asText())
        && !Stamps.isLater(other.path("modifiedOn").asText(), row.path("modifiedOn").asText());
  }

  @Override
  boolean showsDrift(String channel) {
    return channel.equals("lines");
  }

  /** Without audits, a client can know of a removal only by having been away. */
  @Override
  void change(long nowMs) {
    if (provider.openStreams() == 0 && random.nextInt(6) == 0) {
      provider.inject(UnabatedFault.LINE_DROPS_OFF, nowMs);
    } else {
      provider.step(nowMs);
    }
  }

  @Override
  void touch(String channel, String key, long nowMs) {
    ObjectNode fields = Json.object();
    provider.update(
        channel,
        key,
        channel.equals("lines") ? fields.put("liquidity", nowMs % 100_000) : fields,
        nowMs);
  }

  private String boardOf(JsonNode market) {
    JsonNode event = provider.history("events", market.get("eventId").asText()).get(0).row();
    return LEAGUES.get(event.get("leagueId").asInt())
        + (market.get("marketTypeId").asInt() == 1 ? "/straight" : "/props");
  }
}
