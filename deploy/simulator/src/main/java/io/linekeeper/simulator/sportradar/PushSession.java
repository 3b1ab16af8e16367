package io.linekeeper.simulator.sportradar;

import io.linekeeper.simulator.Frame;
import io.linekeeper.simulator.Json;
import io.linekeeper.simulator.Stream;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One {@code sessionId}: its connection, or what it has missed for want of one. */
final class PushSession {
  /** What a resume must repeat exactly. */
  record Terms(Route route, String channel, Map<String, String> filters) {}

  static final int MAX_REPEATS = 3;

  private static final long RESUME_WINDOW_MS = Duration.ofMinutes(10).toMillis();
  private static final int MAX_REPLAYED = 5_000;

  final String id;
  final Terms terms;

  private final Deque<Message> lastSent = new ArrayDeque<>();
  private final List<Message> missed = new ArrayList<>();
  private final Set<String> deliveredPushOnlyKeys = new HashSet<>();
  private @Nullable Stream stream;
  private long lastSentMs;
  private int replayCap = MAX_REPLAYED;

  PushSession(String id, Terms terms, long nowMs) {
    this.id = id;
    this.terms = terms;
    this.lastSentMs = nowMs;
  }

  /** Displaces any older connection, repeats a few messages, and replays what was missed. */
  void connect(Stream newStream, int repeats, long nowMs) {
    if (stream != null) {
      stream.close(0, "");
    }
    stream = newStream;
    deliveredPushOnlyKeys.clear();
    if (!newStream.isOpen()) {
      return;
    }
    lastSent.stream()
        .skip(Math.max(0, lastSent.size() - repeats))
        .forEach(message -> newStream.send(message.frame()));
    for (Message message : missed) {
      newStream.send(message.frame());
      remember(message);
    }
    missed.clear();
    replayCap = MAX_REPLAYED;
    lastSentMs = nowMs;
  }

  /** A session that has never been connected misses nothing: it begins with its first stream. */
  void offer(Message message, boolean intact, boolean dead, long nowMs) {
    if (stream == null
        || message.league() != terms.route().league()
        || !message.channel().equals(terms.channel())) {
      return;
    }
    deliveredPushOnlyKeys.remove(message.key());
    if (!message.passes(terms.filters())) {
      return;
    }
    if (stream.isOpen()) {
      stream.sendChange(message.frame());
      remember(message);
      lastSentMs = dead ? lastSentMs : nowMs;
      if (intact && !dead && message.pushOnly()) {
        deliveredPushOnlyKeys.add(message.key());
      }
    } else if (missed.size() < replayCap) {
      missed.add(message);
    }
  }

  /** Writes text to the connection as it stands. */
  void write(String text, long nowMs) {
    if (stream != null) {
      stream.sendRaw(text);
      lastSentMs = nowMs;
    }
  }

  /** A heartbeat goes out only while nothing else does. */
  void keepAlive(long nowMs, long heartbeatMs) {
    if (stream != null && stream.isOpen() && nowMs - lastSentMs >= heartbeatMs) {
      stream.send(
          Frame.of(Json.object().set("heartbeat", Json.object().put("interval", heartbeatMs))));
      lastSentMs = nowMs;
    }
  }

  void capNextReplay(int messages) {
    replayCap = messages;
  }

  boolean isConnected() {
    return stream != null && stream.isOpen();
  }

  long backlogBytes() {
    return stream == null ? 0 : stream.backlogBytes();
  }

  boolean hasLapsed(long nowMs) {
    return !isConnected() && nowMs - lastSentMs > RESUME_WINDOW_MS;
  }

  /** Whether the present connection was sent the latest message about this push-only row. */
  boolean delivered(String channel, String key) {
    return isConnected() && terms.channel().equals(channel) && deliveredPushOnlyKeys.contains(key);
  }

  private void remember(Message message) {
    lastSent.add(message);
    if (lastSent.size() > MAX_REPEATS) {
      lastSent.remove();
    }
  }
}
