package io.linekeeper.local.probe;

import io.linekeeper.connectors.api.Feed;
import io.linekeeper.job.config.ConfigFile;
import io.linekeeper.job.config.JobConfig;
import io.linekeeper.local.recording.RecordingReader;
import io.linekeeper.local.recording.RecordingWriter;
import io.linekeeper.simulator.Fault;
import io.linekeeper.simulator.SimulatedProvider;
import io.linekeeper.simulator.SimulatorOptions;
import io.linekeeper.simulator.server.SimulatorServer;
import io.linekeeper.simulator.sharpapi.SharpApiFault;
import io.linekeeper.simulator.sportradar.SportradarFault;
import io.linekeeper.simulator.unabated.UnabatedFault;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** One probe of a simulated provider, with default settings and for the default time. */
final class Trial {
  static final String KEY = "marker+key/0123456789abcdef";
  static final long START_MS = Instant.parse("2026-11-04T01:00:00Z").toEpochMilli();
  static final long FOR_MS = 120_000;

  /** Each way to a provider, and the fault by which that provider ignores a resume. */
  enum Route {
    SHARPAPI_WEBSOCKET(
        "sharpapi", "odds", "websocket-url: 'ws://localhost:1'", SharpApiFault.OTHER_INSTANCE),
    SHARPAPI_SSE("sharpapi", "odds", "transport: sse", SharpApiFault.RESUME_DISABLED),
    UNABATED("unabated", "lines", "leagues: [nba]", UnabatedFault.LOST_CURSOR),
    SPORTRADAR(
        "sportradar",
        "events",
        "league: nba, access-level: production",
        SportradarFault.SESSION_FORGOTTEN);

    final String provider;
    final String channel;
    final String settings;

    @SuppressWarnings("ImmutableEnumChecker") // Each is an enum's constant.
    final Fault ignoredResume;

    Route(String provider, String channel, String settings, Fault ignoredResume) {
      this.provider = provider;
      this.channel = channel;
      this.settings = settings;
      this.ignoredResume = ignoredResume;
    }
  }

  final SimulatedProvider provider;
  final SimulatedNetwork network;
  final List<String> progress = new ArrayList<>();
  final JobConfig config;
  Feed feed;
  Probe probe;

  private final long startMs;

  Trial(Route route) {
    this(route, "", simulate(route, 1_000), START_MS);
  }

  Trial(Route route, String settings, SimulatedProvider provider, long startMs) {
    this.provider = provider;
    this.startMs = startMs;
    network = new SimulatedNetwork(provider, startMs);
    config =
        ConfigFile.parse(
            "feeds: {nba: {provider: %s, api-key: '${env:UNSET}', base-url: 'http://localhost:1', allow-plain-http: true, %s%s}}"
                .formatted(route.provider, route.settings, settings));
    feed = config.feeds().get(0);
  }

  static SimulatedProvider simulate(Route route, long restLagMs) {
    return SimulatorServer.everyProvider(
            SimulatorOptions.tiny(7).withRestLagMs(restLagMs), START_MS)
        .stream()
        .filter(one -> one.name().equals(route.provider))
        .findAny()
        .orElseThrow();
  }

  /** Injects the fault once, after this much of the probe's time. */
  Trial with(Fault fault, long afterMs) {
    network.onChange =
        nowMs -> {
          if (nowMs >= startMs + afterMs) {
            network.onChange = later -> {};
            provider.inject(fault, nowMs);
          }
        };
    return this;
  }

  Report run() throws InterruptedException {
    return run(FOR_MS);
  }

  Report run(long forMs) throws InterruptedException {
    probe =
        new Probe(config, feed, new Probe.Plan(startMs, forMs, KEY), network, null, progress::add);
    return probe.run();
  }

  Report record(Path file) throws InterruptedException {
    Probe.Plan plan = new Probe.Plan(startMs, FOR_MS, KEY);
    try (RecordingWriter recording = new RecordingWriter(file, plan.mask())) {
      probe = new Probe(config, feed, plan, network, recording, progress::add);
      return probe.run();
    }
  }

  Report read(Path file) throws InterruptedException {
    try (RecordingReader recording = RecordingReader.open(file)) {
      return new Probe(
              config,
              feed,
              Probe.Plan.of(recording),
              new RecordedNetwork(recording, feed),
              null,
              line -> {})
          .run();
    }
  }
}
