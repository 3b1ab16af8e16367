package io.linekeeper.job.simulation;

import io.linekeeper.job.config.ConfigFile;
import io.linekeeper.job.config.JobConfig;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;

/** What a seed runs: one job of one to three feeds. */
record Scenario(Timing timing, List<SimulatedFeed> feeds) {
  /** A run with the default periods takes several times as many steps, so it is rare. */
  private static final int SEEDS_PER_DEFAULT = 32;

  private static final int KINDS_OF_FEED = 6;
  private static final int MAX_CONFIGS = 20_000;
  private static final Map<String, JobConfig> CONFIGS = new ConcurrentHashMap<>();

  static Scenario of(long seed, RandomGenerator random, long nowMs) {
    boolean shortened = random.nextInt(SEEDS_PER_DEFAULT) > 0;
    Timing timing = new Timing(shortened, !shortened || random.nextInt(3) > 0);
    int count = random.nextInt(10) > 0 ? 1 : 2 + random.nextInt(4) / 3;
    List<SimulatedFeed> feeds = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      String name = "feed" + i;
      feeds.add(
          switch (i == 0 ? Math.floorMod(seed, KINDS_OF_FEED) : random.nextInt(KINDS_OF_FEED)) {
            case 0 -> new SimulatedSharpApiFeed(name, "websocket", timing, random, nowMs);
            case 1 -> new SimulatedSharpApiFeed(name, "sse", timing, random, nowMs);
            case 2, 3 -> new SimulatedUnabatedFeed(name, timing, random, nowMs);
            default -> new SimulatedSportradarFeed(name, timing, random, nowMs);
          });
    }
    return new Scenario(timing, feeds);
  }

  JobConfig config() {
    StringBuilder yaml = new StringBuilder();
    if (timing.shortened()) {
      yaml.append("flink:\n  execution.checkpointing.interval: " + timing.checkpointMs() + " ms\n");
    }
    yaml.append("feeds:\n");
    for (SimulatedFeed feed : feeds) {
      String key = "api-key: ${env:KEY_OF_" + feed.name + "}\nallow-plain-http: true\n";
      yaml.append("  " + feed.name + ":\n" + (key + feed.timingYaml() + feed.yaml()).indent(4));
    }
    if (CONFIGS.size() > MAX_CONFIGS) {
      CONFIGS.clear();
    }
    return CONFIGS.computeIfAbsent(yaml.toString(), ConfigFile::parse);
  }

  @Override
  public String toString() {
    return timing
        + feeds.stream()
            .map(
                feed ->
                    "; " + feed.yaml().replaceAll("(.*-url|requests).*\n", "").replace("\n", ", "))
            .collect(Collectors.joining());
  }
}
