package io.linekeeper.simulator;

import java.util.List;

/**
 * The size and temper of a simulated provider. A slate has six prices per game and book.
 *
 * @param restLagMs how far REST may trail the stream
 * @param heartbeatMs the time between heartbeats, or 0 for each provider's real interval
 * @param historyLimit how many changes each channel remembers, which must span the REST lag
 * @param teamNames home and away of the first games; the NBA's teams fill the rest
 */
public record SimulatorOptions(
    long seed,
    int games,
    int books,
    long restLagMs,
    long heartbeatMs,
    int historyLimit,
    List<String> teamNames) {

  public SimulatorOptions {
    if (games < 1 || books < 1 || historyLimit < 1 || restLagMs < 0 || heartbeatMs < 0) {
      throw new IllegalArgumentException(
          "A simulator needs at least one game, one book and one remembered change, and no negative time");
    }
    teamNames = List.copyOf(teamNames);
  }

  /** 24 prices, and REST with no lag. */
  public static SimulatorOptions tiny(long seed) {
    return new SimulatorOptions(seed, 2, 2, 0, 0, 100_000, List.of());
  }

  /** 240 prices, REST up to a second behind, and heartbeats every five seconds. */
  public static SimulatorOptions demo(long seed) {
    return new SimulatorOptions(seed, 8, 5, 1_000, 5_000, 2_000, List.of());
  }

  public SimulatorOptions withSize(int newGames, int newBooks) {
    return new SimulatorOptions(
        seed, newGames, newBooks, restLagMs, heartbeatMs, historyLimit, teamNames);
  }

  public SimulatorOptions withRestLagMs(long lagMs) {
    return new SimulatorOptions(seed, games, books, lagMs, heartbeatMs, historyLimit, teamNames);
  }

  public SimulatorOptions withHeartbeatMs(long intervalMs) {
    return new SimulatorOptions(seed, games, books, restLagMs, intervalMs, historyLimit, teamNames);
  }

  public SimulatorOptions withHistoryLimit(int limit) {
    return new SimulatorOptions(seed, games, books, restLagMs, heartbeatMs, limit, teamNames);
  }

  public SimulatorOptions withTeamNames(String... names) {
    return new SimulatorOptions(
        seed, games, books, restLagMs, heartbeatMs, historyLimit, List.of(names));
  }

  public long heartbeatMsOr(long providersOwnMs) {
    return heartbeatMs == 0 ? providersOwnMs : heartbeatMs;
  }
}
