package io.linekeeper.local.probe;

import io.linekeeper.connectors.api.Connection;
import io.linekeeper.connectors.api.Feed;
import io.linekeeper.connectors.api.RepairRequest;
import io.linekeeper.connectors.api.Scope;
import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.source.connection.AccountBudget;
import io.linekeeper.connectors.source.connection.ConnectionDriver;
import io.linekeeper.connectors.source.connection.DriverEnvironment;
import io.linekeeper.connectors.source.connection.EventQueue;
import io.linekeeper.job.config.JobConfig;
import io.linekeeper.local.recording.Line;
import io.linekeeper.local.recording.Line.Kind;
import io.linekeeper.local.recording.RecordingReader;
import io.linekeeper.local.recording.RecordingWriter;
import io.linekeeper.local.recording.SecretMask;
import io.linekeeper.schema.event.Emitted;
import io.linekeeper.schema.event.Event;
import io.linekeeper.schema.event.LinkState;
import io.linekeeper.schema.state.SavedOffsets;
import io.linekeeper.schema.state.Split;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One run of a feed, on one thread. It loads as a job would, cuts each stream after a quarter of
 * its time, and audits the active scopes in its second half.
 *
 * <p>Its clock moves only with the network's lines and in fixed ticks, and its jitter is seeded by
 * its start. So the run depends on nothing but the lines, and a recording gives the same report.
 */
public final class Probe {
  private static final long TICK_MS = 50;
  private static final long PROGRESS_MS = 10_000;

  /** Uneven, because REST may be refreshed at a fixed period, and look fresh just after each. */
  private static final List<Integer> AUDIT_PERCENTS = List.of(50, 61, 83);

  /**
   * When a probe runs, and with what.
   *
   * @param mask knows the key already, and learns the other secrets
   */
  public record Plan(long startMs, long forMs, String apiKey, SecretMask mask) {
    public Plan(long startMs, long forMs, String apiKey) {
      this(startMs, forMs, apiKey, new SecretMask(apiKey));
    }

    /** The plan of the probe that made a recording. */
    public static Plan of(RecordingReader recording) {
      Line start = recording.start();
      return new Plan(start.atMs(), start.number("forMs"), SecretMask.KEY);
    }
  }

  private record Running(Connection connection, ConnectionDriver driver, StreamChecks checks) {}

  private final List<Running> connections = new ArrayList<>();
  private final Feed feed;
  private final Plan plan;
  private final Network network;
  private final @Nullable RecordingWriter recording;
  private final Consumer<String> progress;
  private final long checkpointMs;
  private final Findings findings;
  private final Fold fold;
  private final Tap tap;
  private long nowMs;
  private long checkpointAtMs;
  private long progressAtMs;

  private final Map<TopicId, Integer> auditsByTopic = new HashMap<>();

  public Probe(
      JobConfig config,
      Feed feed,
      Plan plan,
      Network network,
      @Nullable RecordingWriter recording,
      Consumer<String> progress) {
    this.feed = feed;
    this.plan = plan;
    this.network = network;
    this.recording = recording;
    this.progress = progress;
    checkpointMs = config.checkpointInterval().toMillis();
    findings = new Findings(feed);
    fold = new Fold(config, feed, findings);
    tap = new Tap(network, plan.mask(), () -> nowMs, this::record);

    nowMs = plan.startMs();
    progressAtMs = nowMs + PROGRESS_MS;
  }

  /** Runs until its time is up, the network ends it, or the provider has refused every stream. */
  public Report run() throws InterruptedException {
    record(
        Line.start(nowMs)
            .with("provider", feed.provider())
            .with("channels", channels(feed))
            .with("baseUrl", feed.settings().baseUrl().toString())
            .with("restLagMs", feed.longestLagMs())
            .with("forMs", plan.forMs()));
    AccountBudget budget = new AccountBudget(List.of(feed.settings()));
    feed.connections().forEach(connection -> connections.add(start(connection, budget)));
    long tickAtMs = nowMs + TICK_MS;
    while (true) {
      Line line = network.next(tickAtMs);
      nowMs = Math.max(nowMs, line == null ? tickAtMs : line.atMs());
      if (line != null && line.kind() == Kind.END) {
        break;
      } else if (line != null && line.kind() != Kind.LATE) {
        boolean compared = tap.isOfComparison(line);
        tap.hear(line);
        pump(compared);
        continue;
      } else if (line != null) {
        record(line);
        nowMs = Math.max(nowMs, line.number("until"));
      }
      if (isOver()) {
        break;
      }
      tick();
      tickAtMs = nowMs + TICK_MS;
    }
    record(Line.of(Kind.END, nowMs));
    connections.forEach(running -> running.checks().finish());
    return findings.report(
        feed, soFar(), feed.topics().stream().map(fold::describe).toList(), plan.mask());
  }

  /** The channel's rows as the job would have published them, by key. */
  public Map<String, Json> table(String channel) {
    return fold.table(channel);
  }

  static String channels(Feed feed) {
    return feed.topics().stream().map(TopicId::channel).sorted().collect(Collectors.joining(","));
  }

  private Running start(Connection connection, AccountBudget budget) {
    StreamChecks checks =
        new StreamChecks(connection, findings, () -> nowMs, plan.startMs() + plan.forMs() / 4);
    ConnectionDriver driver =
        new ConnectionDriver(
            feed,
            new ObservedConnection(connection, checks, plan.mask(), tap),
            Split.fresh(feed.name(), connection.name(), connection.channels()),
            new DriverEnvironment(
                tap.transport(checks),
                () -> nowMs,
                new Random(plan.startMs()),
                plan::apiKey,
                budget,
                (metric, reason) -> {},
                // The queue is emptied after each line, and one line may be a whole board.
                4L * Line.MAX_BODY_BYTES,
                queue -> {}));
    for (String channel : connection.channels()) {
      driver.readBack(channel, new SavedOffsets("", List.of(), List.of()), false).end();
    }
    driver.start();
    return new Running(connection, driver, checks);
  }

  private boolean isOver() {
    if (recording != null && recording.isFull()) {
      progress.accept("The recording is as large as it may be, so the probe ends early.");
      return true;
    }
    return nowMs >= plan.startMs() + plan.forMs()
        || connections.stream().allMatch(running -> running.checks().isIn(LinkState.HALTED));
  }

  private void tick() {
    tap.tick();
    connections.forEach(running -> running.driver().tick());
    feed.topics().forEach(this::auditIfDue);
    if (nowMs >= checkpointAtMs) {
      checkpointAtMs = nowMs + checkpointMs;
      fold.checkpoint();
    }
    pump(false);
    if (nowMs >= progressAtMs) {
      progressAtMs += PROGRESS_MS;
      Report.Run run = soFar();
      progress.accept(
          "%d of %d s: %d frames, %d requests."
              .formatted(run.seconds(), plan.forMs() / 1000, run.frames(), run.requests()));
    }
  }

  /** An audit that takes a snapshot, or spends a monthly quota, is made only once. */
  private void auditIfDue(TopicId topic) {
    int made = auditsByTopic.getOrDefault(topic, 0);
    Running running = connectionOf(topic);
    if (made == AUDIT_PERCENTS.size()
        || nowMs < plan.startMs() + plan.forMs() * AUDIT_PERCENTS.get(made) / 100
        || !running.checks().isIn(LinkState.UP)
        || !running.connection().repairable(topic.channel())) {
      return;
    }
    auditsByTopic.put(topic, made + 1);
    RowChecks rows = fold.checks(topic.channel());
    for (Scope scope : rows.scopes()) {
      if (scope.active() && (made == 0 || (rows.hasReadRest() && !scope.metered()))) {
        String id = ComparingScan.ID_PREFIX + made + " " + topic + " " + scope.name();
        fold.request(
            new RepairRequest(
                topic, scope.name(), id, RepairRequest.Purpose.AUDIT, List.of(), nowMs, nowMs));
      }
    }
  }

  /** Takes whether the events come from the reply to one of the probe's own comparisons. */
  private void pump(boolean compared) {
    for (Running running : connections) {
      EventQueue queue = running.driver().queue();
      for (Emitted emitted = queue.poll(); emitted != null; emitted = queue.poll()) {
        fold.accept(emitted.event(), compared);
        if (emitted.event() instanceof Event.Tick tick
            && tick.topic().channel().equals(running.connection().channels().get(0))) {
          String change = running.checks().onTick(tick);
          if (change != null) {
            progress.accept(plan.mask().apply(change));
          }
        }
      }
    }
    while (!fold.requests.isEmpty()) {
      RepairRequest request = fold.requests.remove();
      connectionOf(request.topic()).driver().repair(request);
    }
    if (recording != null) {
      recording.writeOld(nowMs);
    }
  }

  private Running connectionOf(TopicId topic) {
    return connections.stream()
        .filter(running -> running.connection().channels().contains(topic.channel()))
        .findAny()
        .orElseThrow();
  }

  private Report.Run soFar() {
    return new Report.Run(
        Instant.ofEpochMilli(plan.startMs()).toString(),
        (nowMs - plan.startMs()) / 1000,
        findings.frames(),
        tap.requests());
  }

  private void record(Line line) {
    if (recording != null) {
      recording.add(line);
    }
  }
}
