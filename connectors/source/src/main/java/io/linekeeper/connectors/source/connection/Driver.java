package io.linekeeper.connectors.source.connection;

import io.linekeeper.connectors.api.Connection;
import io.linekeeper.connectors.api.Feed;
import io.linekeeper.connectors.api.RepairRequest;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.schema.event.Event;
import io.linekeeper.schema.event.LinkState;
import io.linekeeper.schema.state.SavedOffsets;
import io.linekeeper.schema.state.Split;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One provider connection, from read-back on. Its owner reads each topic back, starts it, and then
 * ticks it; events come out of its {@link Outbox}. Any thread may call it.
 */
public final class Driver implements AutoCloseable {
  /** How often the time is sent downstream when nothing else changes. */
  public static final long TICK_MS = 250;

  private static final Attempts.Standing READING_BACK =
      new Attempts.Standing(
          LinkState.SETTLING, "read-back", "Reading the topic back before connecting.");

  private final Parts parts;
  private final Feed feed;
  private final Connection connection;
  private final Cursors cursors;
  private final boolean sameFilters;
  private final Map<String, Long> topicScopes = new TreeMap<>();
  private Attempts.Standing beforeStart = READING_BACK;
  private @Nullable Attempts attempts;
  private List<Attempts.Standing> announced = List.of();
  private boolean superseded;
  private long tickedAtMs;

  public Driver(Feed feed, Connection connection, Split restored, Environment environment) {
    this.parts = Parts.of(feed, connection, restored, environment);
    this.feed = feed;
    this.connection = connection;
    this.cursors = new Cursors(parts, restored);
    environment.budget().restore(restored.requestsByDay());
    String fingerprint = parts.outlet().fingerprint();
    this.sameFilters = restored.fingerprint().equals(fingerprint);
    if (restored.run() == 0) {
      parts.outbox().addChange(split -> split.fingerprint = fingerprint);
    } else if (!sameFilters) {
      parts.outlet().expectFullLoad();
    }
  }

  public Outbox outbox() {
    return parts.outbox();
  }

  /**
   * Begins one channel's read-back.
   *
   * @param from the topic's id, and the offsets that it is read from: none for its beginning
   * @param continuous whether the topic still holds all that the restored split had emitted. If
   *     not, its cursor stands for rows that are not there.
   */
  public ReadBack readBack(String channel, SavedOffsets from, boolean continuous) {
    synchronized (parts.lock()) {
      if (!continuous) {
        cursors.forget();
        if (parts.outbox().snapshot().run() != 0) {
          parts.outlet().expectFullLoad();
        }
      }
      parts.outbox().addChange(split -> split.offsets.put(channel, from));
      return new ReadBack(
          parts,
          parts.outlet().topic(channel),
          !from.offsets().isEmpty(),
          sameFilters,
          topicScopes);
    }
  }

  /** Lets the driver connect, once every channel has been read back. */
  public void start() {
    synchronized (parts.lock()) {
      attempts = new Attempts(parts, connection, cursors, topicScopes);
      if (beforeStart.link() == LinkState.HALTED) {
        attempts.stop(
            LinkState.HALTED,
            String.valueOf(beforeStart.reason()),
            String.valueOf(beforeStart.detail()));
      }
    }
  }

  /** Stays disconnected until a resync, as before the failover. Call it before read-back. */
  public void halt(String reason, String detail) {
    synchronized (parts.lock()) {
      beforeStart = new Attempts.Standing(LinkState.HALTED, reason, detail);
    }
  }

  /** Disconnects for good, because a newer submission has claimed the topics. */
  public void supersede() {
    whenStarted(
        started -> {
          started.stop(
              LinkState.SUPERSEDED,
              "handover",
              "A newer submission has taken over this topic. Cancel the older job.");
          superseded = true;
        });
  }

  public void resync() {
    whenStarted(Attempts::resync);
  }

  /** Takes a request from the supervisor, which repeats any that goes unanswered. */
  public void repair(RepairRequest request) {
    whenStarted(
        started -> {
          String channel = request.topic().channel();
          if (connection.channels().contains(channel) && started.isUp(channel)) {
            if (request.purpose() == RepairRequest.Purpose.RECONNECT) {
              started.leaveStream(request.requestedAt());
            } else {
              started.scans().request(request);
            }
            started.tick();
          }
        });
  }

  /**
   * Begins to compare one channel's topic with the held rows. A channel has one check at a time.
   *
   * @param durableAtMs all that was received before this time was in the topic before it was read
   */
  public TopicCheck check(String channel, long durableAtMs) {
    synchronized (parts.lock()) {
      return new TopicCheck(parts, parts.outlet().topic(channel), durableAtMs);
    }
  }

  /** Reports something that was meant for this feed and could not be read. */
  public void reject(String reason, String detail, Slice input) {
    whenStarted(
        started -> parts.outlet().reject(connection.channels().get(0), reason, detail, input));
  }

  /**
   * Offers offsets as a later start of read-back. They are saved at the next anchor, by when the
   * guard has written behind everything before this one.
   *
   * @param end the topic's end offsets, taken after read-back and before this call
   */
  public void anchor(String channel, SavedOffsets end) {
    whenStarted(
        started -> {
          long marksBefore = started.oldestAwaitedMs() - feed.longestLagMs();
          parts
              .outbox()
              .add(
                  new Event.Anchor(parts.outlet().topic(channel), parts.time().next(), marksBefore),
                  split -> {
                    SavedOffsets previous = split.anchored.put(channel, end);
                    if (previous != null) {
                      split.offsets.put(channel, previous);
                    }
                  });
        });
  }

  /** Call at least every {@link #TICK_MS}. */
  public void tick() {
    synchronized (parts.lock()) {
      if (attempts != null) {
        attempts.tick();
      }
      List<Attempts.Standing> standings =
          connection.channels().stream().map(this::standingOf).toList();
      boolean due = parts.time().now() - tickedAtMs >= TICK_MS;
      if ((due || !standings.equals(announced)) && parts.outbox().hasRoomForTicks()) {
        announced = standings;
        tickedAtMs = parts.time().cut();
        for (int i = 0; i < standings.size(); i++) {
          parts.outbox().addUnjournaled(tickOf(connection.channels().get(i), standings.get(i)));
        }
      }
    }
  }

  public long lastFrameAtMs() {
    synchronized (parts.lock()) {
      return attempts == null ? 0 : attempts.lastFrameAtMs();
    }
  }

  @Override
  public void close() {
    whenStarted(started -> started.stop(LinkState.DOWN, "stopped", "The job is stopping."));
    parts.outbox().close();
  }

  private Attempts.Standing standingOf(String channel) {
    return attempts == null ? beforeStart : attempts.standing(channel);
  }

  private Event.Tick tickOf(String channel, Attempts.Standing standing) {
    return new Event.Tick(
        parts.outlet().topic(channel),
        tickedAtMs,
        standing.link(),
        standing.reason(),
        standing.detail(),
        lastFrameAtMs(),
        parts.outlet().lastUpdateAtMs(channel),
        attempts == null ? List.of() : attempts.staleBooks());
  }

  private void whenStarted(Consumer<Attempts> action) {
    synchronized (parts.lock()) {
      if (attempts != null && !superseded) {
        action.accept(attempts);
      }
    }
  }
}
