package io.linekeeper.job.rig;

import io.linekeeper.connectors.api.Framing;
import io.linekeeper.connectors.api.RepairRequest;
import io.linekeeper.connectors.api.Request;
import io.linekeeper.connectors.source.connection.ConnectionDriver;
import io.linekeeper.connectors.source.connection.DriverEnvironment;
import io.linekeeper.connectors.source.transport.Transport;
import io.linekeeper.job.config.ConfigFile;
import io.linekeeper.job.config.JobConfig;
import io.linekeeper.job.guard.Router;
import io.linekeeper.schema.event.Emitted;
import io.linekeeper.schema.event.Event;
import io.linekeeper.schema.message.Status;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;

/**
 * A {@link MemoryJob} on a fake clock, whose provider the test plays by hand.
 *
 * <pre>{@code
 * Rig rig = new Rig("provider: sharpapi", "transport: sse");
 * Wire stream = rig.stream().accept();
 * stream.event("connected", null, "{}").event("snapshot:complete", null, "{}");
 * rig.awaitLive("odds");
 * }</pre>
 *
 * <p>Whatever a {@link Wire} plays reaches the topics before it returns. Time passes only in the
 * methods that say so, and with it come ticks, checkpoints, anchors and repair requests.
 */
public final class Rig {
  public static final String API_KEY = "sk_test_rig_marker";

  /** 2027-01-14T22:00:00Z. */
  public static final long START_MS = 1_799_964_000_000L;

  private static final long ANCHOR_MS = 20_000;
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  private final MemoryTopics topics = new MemoryTopics();
  private final List<Wire> wires = new ArrayList<>();
  private final Deque<Wire> unanswered = new ArrayDeque<>();
  private final Deque<RepairRequest> requests = new ArrayDeque<>();
  private final RandomGenerator random = new SplittableRandom(1);
  private JobConfig config;
  private MemoryJob job;
  private MemoryJob.Checkpoint checkpoint = MemoryJob.Checkpoint.NONE;
  private Consumer<Wire> server = wire -> {};
  private Consumer<Emitted> journal = emitted -> {};
  private Runnable onStep = () -> {};
  private String apiKey = API_KEY;
  private long queueBytes = DriverEnvironment.QUEUE_BYTES;
  private long nowMs = START_MS;
  private long checkpointedAtMs = START_MS;
  private long anchoredAtMs = START_MS;
  private boolean stalled;
  private boolean settling;

  /** Takes the lines of one feed, named {@code feed}. Its key and a loopback URL are added. */
  public Rig(String... feedLines) {
    restart(feedLines);
  }

  public MemoryTopics topics() {
    return topics;
  }

  public MemoryJob job() {
    return job;
  }

  /** Shows the reader each event that is journaled from now on, across restarts. */
  public void readJournal(Consumer<Emitted> reader) {
    journal = reader;
  }

  /** The topics that a replay of these events writes, from a savepoint with no rows. */
  public MemoryTopics replay(List<Emitted> events) {
    MemoryTopics replayed = new MemoryTopics();
    Subtask guard = new Subtask(config, Map.of(), 64 << 20, replayed, (metric, reason) -> {});
    Router router = new Router();
    config
        .feeds()
        .get(0)
        .topics()
        .forEach(topic -> router.route(new Event.Republish(topic, START_MS - 1), guard::offer));
    events.forEach(emitted -> router.route(emitted.event(), guard::offer));
    guard.process(Integer.MAX_VALUE);
    guard.flush(Integer.MAX_VALUE);
    return replayed;
  }

  public long nowMs() {
    return nowMs;
  }

  /** Every request and stream so far, oldest first. */
  public List<Wire> wires() {
    return wires;
  }

  /**
   * Has each new request or stream shown to the server, which may answer it or leave it pending.
   */
  public void serve(Consumer<Wire> next) {
    server = next;
    wires.stream().filter(Wire::isPending).forEach(unanswered::add);
    settle();
  }

  /** Has the provider act each time that the clock moves, as it does to send heartbeats. */
  public void eachStep(Runnable action) {
    onStep = action;
  }

  /** Lets time pass until the job asks for a stream. */
  public Wire stream() {
    return pending("a stream", Wire::isStream);
  }

  /** Lets time pass until the job makes a request, stream or not, whose path has this text. */
  public Wire request(String inPath) {
    return pending("a request for " + inPath, wire -> wire.path().contains(inPath));
  }

  public Status.State state(String channel) {
    return topics.status(channel) == null ? null : topics.status(channel).state();
  }

  public void awaitLive(String channel) {
    await(channel + " to be live", () -> state(channel) == Status.State.LIVE);
  }

  /** Lets time pass until the condition holds, and fails if it does not within ten minutes. */
  public void await(String what, BooleanSupplier condition) {
    long deadlineMs = nowMs + PATIENCE.toMillis();
    while (!condition.getAsBoolean()) {
      if (nowMs > deadlineMs) {
        throw new AssertionError(
            "Waited in vain for "
                + what
                + ". Statuses: "
                + config.feeds().get(0).topics().stream()
                    .map(topic -> topics.status(topic.channel()))
                    .toList());
      }
      step(ConnectionDriver.TICK_MS);
    }
  }

  public void advance(Duration duration) {
    advance(duration, Duration.ofMillis(ConnectionDriver.TICK_MS));
  }

  /** In coarser steps, for hours and days. */
  public void advance(Duration duration, Duration step) {
    for (long endMs = nowMs + duration.toMillis(); nowMs < endMs; ) {
      step(Math.min(step.toMillis(), endMs - nowMs));
    }
  }

  public MemoryJob.Checkpoint checkpoint() {
    checkpointedAtMs = nowMs;
    checkpoint = job.checkpoint();
    return checkpoint;
  }

  /** Kills the job, and after the outage starts it again from the last checkpoint. */
  public void crash(Duration outage) {
    restore(checkpoint, outage);
  }

  public void restore(MemoryJob.Checkpoint from, Duration outage) {
    job.kill();
    nowMs += outage.toMillis();
    checkpoint = from;
    start(true);
  }

  /** Starts again from the last checkpoint, with another configuration. */
  public void restart(String... feedLines) {
    String lines = String.join("\n", feedLines);
    String url = lines.contains("base-url") ? "" : "\nbase-url: http://127.0.0.1:1";
    String socketUrl =
        lines.contains("sharpapi") && !lines.contains("websocket-url")
            ? "\nwebsocket-url: ws://127.0.0.1:1"
            : "";
    config =
        ConfigFile.parse(
            "feeds:\n  feed:\n"
                + (lines + "\napi-key: ${env:RIG_KEY}" + url + socketUrl).indent(4));
    if (job != null) {
      job.kill();
    }
    start(false);
  }

  /** The key that is read from now on. */
  public void rotateKey(String next) {
    apiKey = next;
  }

  /** Takes effect at the next start. */
  public void limitQueue(long bytes) {
    queueBytes = bytes;
  }

  /** While stalled, Flink takes nothing from the source and completes no checkpoint. */
  public void stall(boolean stall) {
    stalled = stall;
    settle();
  }

  private void start(boolean failover) {
    requests.clear();
    checkpointedAtMs = nowMs;
    MemoryJob.World world =
        new MemoryJob.World(
            connection -> new Script(),
            () -> nowMs,
            random,
            () -> apiKey,
            requests::add,
            queueBytes,
            64 << 20,
            1);
    job = new MemoryJob(config, world, topics, checkpoint, failover);
    job.readJournal(emitted -> journal.accept(emitted));
    settle();
  }

  private Wire pending(String what, Predicate<Wire> test) {
    await(what, () -> wires.stream().anyMatch(test.and(Wire::isPending)));
    return wires.stream().filter(test.and(Wire::isPending)).findFirst().orElseThrow();
  }

  private void step(long ms) {
    nowMs += ms;
    onStep.run();
    if (nowMs - anchoredAtMs >= ANCHOR_MS) {
      anchoredAtMs = nowMs;
      job.anchor();
    }
    settle();
    if (!stalled && nowMs - checkpointedAtMs >= config.checkpointInterval().toMillis()) {
      checkpoint();
    }
  }

  private void settle() {
    if (settling) {
      return;
    }
    settling = true;
    try {
      boolean more;
      do {
        pump();
        job.tick();
        pump();
        more = !requests.isEmpty() || !unanswered.isEmpty();
        if (!requests.isEmpty()) {
          job.repair(requests.remove());
        } else if (more) {
          Optional.of(unanswered.remove()).filter(Wire::isPending).ifPresent(server);
        }
      } while (more);
    } finally {
      settling = false;
    }
  }

  private void pump() {
    if (!stalled) {
      job.pump();
    }
  }

  private final class Script implements Transport {
    @Override
    public Exchange call(Request request, Duration stallTimeout, ReplyListener listener) {
      return add(new Wire(request, nowMs, listener, null, Rig.this::settle));
    }

    @Override
    public Exchange open(Request request, Framing framing, StreamListener listener) {
      return add(new Wire(request, nowMs, null, listener, Rig.this::settle));
    }

    @Override
    public void close() {}

    private Wire add(Wire wire) {
      wires.add(wire);
      unanswered.add(wire);
      return wire;
    }
  }
}
