package io.linekeeper.connectors.source.connection;

import io.linekeeper.connectors.api.Connection;
import io.linekeeper.connectors.api.Frame;
import io.linekeeper.connectors.api.GapReason;
import io.linekeeper.connectors.api.Link;
import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.Session;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.schema.event.LinkState;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one session connected: starts attempts, watches them, ends them, and says how things stand.
 */
final class Attempts implements Dialer.Listener {
  private static final Logger LOG = LoggerFactory.getLogger(Attempts.class);

  private static final long LONGEST_REPLAY_MS = 24 * 3_600_000;

  /** How the connection stands. */
  record Standing(LinkState link, @Nullable String reason, @Nullable String detail) {}

  private static final Standing SILENT =
      new Standing(
          LinkState.SILENT,
          "silent",
          "The stream is open, but has been quiet for longer than it usually is.");

  private static final Standing BEHIND =
      new Standing(
          LinkState.SILENT,
          "behind",
          "The stream's changes arrive more than 10 s after the provider made them.");

  private enum Phase {
    WAITING,
    DIALING,
    OPEN,
    ESTABLISHED,
    STOPPED
  }

  private final Parts parts;
  private final Connection connection;
  private final Dialer dialer;
  private final Cursors cursors;
  private final Link link;
  private final Scans scans;
  private final Backoff backoff;
  private final Overloads overloads;

  private final Map<String, Long> topicScopes;
  private Session session;
  private Phase phase = Phase.WAITING;
  private Standing down = new Standing(LinkState.DOWN, "connecting", "Connecting to the provider.");
  private String apiKey = "";
  private List<String> staleBooks = List.of();
  private long retryAtMs;

  private long lastFrameAtMs;
  private boolean echo;

  Attempts(Parts parts, Connection connection, Cursors cursors, Map<String, Long> topicScopes) {
    this.parts = parts;
    this.connection = connection;
    this.cursors = cursors;
    this.topicScopes = topicScopes;
    this.backoff = new Backoff(parts.environment().random());
    this.overloads = new Overloads(parts.environment().random());
    this.dialer = new Dialer(parts, this);
    this.link = new SessionLink(parts, this, dialer, cursors);
    this.scans = new Scans(parts, link);
    this.session = newSession();
  }

  Standing standing(String channel) {
    long nowMs = parts.time().now();
    String shortage =
        dialer.waitsForBudget() || scans.waitsForBudget()
            ? parts.environment().budget().shortage(nowMs)
            : null;
    if (isUp(channel)) {
      if (parts.outlet().rhythm().isSilent(nowMs)) {
        return SILENT;
      }
      return parts.outlet().delay().isBehind(nowMs)
          ? BEHIND
          : new Standing(LinkState.UP, shortage == null ? null : "budget", shortage);
    }
    if (isOpen()) {
      return new Standing(
          LinkState.SETTLING,
          "loading",
          "Connected; waiting for the provider's snapshot or replay to end.");
    }
    return shortage == null ? down : new Standing(LinkState.DOWN, "budget", shortage);
  }

  boolean isUp(String channel) {
    return isEstablished() && !parts.outlet().inSnapshot(channel);
  }

  /**
   * How old a row that has yet to come can be, REST's lag apart. While a replay may be under way,
   * or may follow a reconnect, that is any age at which a provider still honours a cursor.
   */
  long oldestAwaitedMs() {
    long nowMs = parts.time().now();
    boolean current =
        isUp()
            && !parts.outlet().inReplay()
            && nowMs - openedAtMs() > parts.settings().idleTimeout().toMillis();
    return current ? Math.min(scans.earliestBeginMs(), lastFrameAtMs) : nowMs - LONGEST_REPLAY_MS;
  }

  void tick() {
    long nowMs = parts.time().now();
    // Waiting for the queue keeps memory bounded through any outage, and puts read-back first.
    if (phase == Phase.WAITING && nowMs >= retryAtMs && parts.outbox().isDrained()) {
      connect();
    }
    if (phase != Phase.STOPPED) {
      run(
          () -> {
            dialer.advance();
            watchForSilence(nowMs);
            session.onTick();
            if (isEstablished() && parts.outlet().rhythm().isPingDue(nowMs)) {
              session.onQuiet();
            }
            if (isEstablished()) {
              scans.advance(session);
            }
          });
    }
  }

  /** Starts over with no cursor, whatever stopped the feed. */
  void resync() {
    end("resync", "Reconnecting at a user's request.");
    down = new Standing(LinkState.DOWN, "resync", "Reconnecting at a user's request.");
    phase = Phase.WAITING;
    backoff.reset();
    retryAtMs = parts.time().now() + backoff.nextDelayMs();
    cursors.forget();
    parts.outlet().expectFullLoad();
    parts.outlet().gapEverywhere(GapReason.RESYNC, "Reloading at a user's request.");
    session = newSession();
  }

  /** Leaves a stream that loses changes, and does not resume it. A later stream is left alone. */
  void leaveStream(long blamedAtMs) {
    if (openedAtMs() <= blamedAtMs) {
      end("drift", "An audit found changes that the stream never delivered. Reconnecting.");
      cursors.forget();
    }
  }

  void end(String reason, String detail) {
    if (isActive()) {
      hangUp(new Standing(LinkState.DOWN, reason, parts.redactor().line(detail)));
      phase = Phase.WAITING;
      retryAtMs = parts.time().now() + backoff.nextDelayMs();
      parts.environment().tally().add("reconnects", reason);
    }
  }

  void stop(LinkState state, String reason, String detail) {
    hangUp(new Standing(state, reason, parts.redactor().line(detail)));
    phase = Phase.STOPPED;
  }

  void dial(Runnable exchange) {
    if (isActive()) {
      streamEnded();
      exchange.run();
    }
  }

  void acknowledged() {
    backoff.reset();
  }

  void established() {
    if (isOpen()) {
      phase = Phase.ESTABLISHED;
    }
  }

  void echo() {
    echo = true;
  }

  String apiKey() {
    return apiKey;
  }

  Scans scans() {
    return scans;
  }

  long lastFrameAtMs() {
    return lastFrameAtMs;
  }

  List<String> staleBooks() {
    return staleBooks;
  }

  void staleBooks(List<String> books) {
    staleBooks = books;
  }

  @Override
  public void onAnswer(Runnable sessionCallback) {
    run(sessionCallback);
  }

  @Override
  public void onOpen() {
    phase = Phase.OPEN;
    parts.outlet().streamOpened();
    run(session::onOpen);
  }

  @Override
  public void onRefused(Reply reply) {
    session.onRefused(reply);
    if (dialer.isIdle()) {
      end(
          "refused",
          "The provider answered HTTP " + reply.status() + " instead of opening the stream.");
    }
  }

  @Override
  public void onComment() {
    parts.outlet().rhythm().heard(parts.time().now());
    noteFrame();
    run(session::onComment);
  }

  @Override
  public void onFrame(Frame frame) {
    echo = false;
    parts.outlet().rhythm().heard(parts.time().now());
    parts.environment().tally().add("frames", "");
    try {
      session.onFrame(frame);
    } catch (RuntimeException e) {
      parts.outlet().discardStaged();
      rejectFrame(parts.redactor().cause(e), frame.data());
    }
    settle();
    // After the frame's changes have their time, so that a status as of this frame covers them.
    if (echo) {
      parts.outlet().rhythm().pong();
    } else {
      noteFrame();
    }
  }

  @Override
  public void onUnreadable(String cause, Slice sample) {
    rejectFrame(cause, sample);
    settle();
  }

  @Override
  public void onClose(int code, String reason) {
    boolean wasOpen = isOpen();
    run(
        () -> {
          if (wasOpen) {
            session.onClose(code, reason);
          }
          if (dialer.isIdle()) {
            end(
                wasOpen ? "closed" : "unreachable",
                (wasOpen ? "The stream ended" : "The provider cannot be reached")
                    + (code == 1006 ? "" : " with code " + code)
                    + (reason.isEmpty() ? "." : ": " + reason));
          }
        });
  }

  private void connect() {
    phase = Phase.DIALING;
    try {
      apiKey = parts.environment().key().read();
    } catch (IOException e) {
      end("no-key", parts.redactor().cause(e));
      return;
    }
    parts.redactor().conceal(apiKey);
    run(() -> session.connect(cursors.forAttempt(apiKey)));
  }

  private void watchForSilence(long nowMs) {
    if (dialer.isIdle() || dialer.waitsForBudget() || dialer.isBackPressured()) {
      return;
    }
    long timeoutMs = parts.settings().idleTimeout().toMillis();
    long sinceMs = Math.max(dialer.listeningSinceMs(), openedAtMs());
    if (nowMs - Math.max(sinceMs, lastFrameAtMs) > timeoutMs) {
      end("idle", "Nothing came from the provider for " + timeoutMs + " ms.");
    } else if (!isUp() && nowMs - Math.max(sinceMs, parts.outlet().lastRowsAtMs()) > timeoutMs) {
      cursors.forget();
      end(
          "stalled",
          "The provider's snapshot or replay made no progress for " + timeoutMs + " ms.");
    }
  }

  private void rejectFrame(String cause, Slice data) {
    String detail = "A frame could not be read: " + cause;
    parts.outlet().reject(connection.channels().get(0), "unreadable", detail, data);
    parts.outlet().gapEverywhere(GapReason.UNREADABLE, detail);
    // A snapshot or a replay with a hole in it proves nothing, and releasing it could go backward.
    if (parts.outlet().inSnapshot() || parts.hold().isHolding()) {
      cursors.forget();
      end("unreadable", detail);
    }
  }

  /**
   * Runs a session's callback. Whatever a provider sends, it fails the attempt and never the job.
   */
  private void run(Runnable callback) {
    try {
      callback.run();
    } catch (RuntimeException e) {
      parts.outlet().discardStaged();
      end("bad-reply", "The provider's answer cannot be used: " + parts.redactor().cause(e));
    }
    settle();
  }

  private void settle() {
    parts.outlet().flush();
    String breach = parts.hold().breach(parts.time().now());
    if (breach != null) {
      overload(breach);
    } else if (isActive() && parts.outbox().overflowed()) {
      // Between attempts nothing more is coming, and the backlog may be the read-back.
      overload(
          "Flink fell more than "
              + (parts.environment().queueBytes() >> 20)
              + " MiB behind the provider.");
    } else if (parts.hold().hasHole()) {
      cursors.forget();
      end("unreadable", "An update in the provider's replay could not be used.");
    } else if (dialer.isIdle()) {
      end("refused", "The provider opened no stream.");
    }
  }

  /** Drops all that Flink has not taken, and goes on from there as after a crash. */
  private void overload(String cause) {
    Overloads.Response response = overloads.add(cause, parts.time().now());
    parts.hold().drop();
    end("overflow", response.detail());
    retryAtMs = Math.max(retryAtMs, response.retryAtMs());
    parts.outbox().dropBacklog();
    cursors.backlogDropped();
    parts.outlet().gapEverywhere(GapReason.OVERFLOW, response.detail());
    session = newSession();
  }

  private Session newSession() {
    Session.Past past =
        new Session.Past(cursors.memo(), topicScopes, parts.outlet().awaitsFullLoad());
    return parts.outlet().listScopesOf(() -> connection.start(link, past));
  }

  private void noteFrame() {
    lastFrameAtMs = parts.time().now();
    parts.outlet().rhythm().frame(lastFrameAtMs);
  }

  private long openedAtMs() {
    return parts.outlet().rhythm().openedAtMs();
  }

  private boolean isUp() {
    return isEstablished() && !parts.outlet().inSnapshot();
  }

  private boolean isEstablished() {
    return phase == Phase.ESTABLISHED && !parts.hold().isHolding();
  }

  private void hangUp(Standing next) {
    dialer.hangUp();
    streamEnded();
    session.onEnded();
    down = next;
    LOG.info(
        "Feed {} is {} ({}): {}",
        parts.settings().name(),
        next.link(),
        next.reason(),
        next.detail());
  }

  private void streamEnded() {
    scans.cancelAll();
    parts.outlet().streamEnded();
    cursors.replayDropped();
    staleBooks = List.of();
    phase = Phase.DIALING;
  }

  private boolean isOpen() {
    return phase == Phase.OPEN || phase == Phase.ESTABLISHED;
  }

  private boolean isActive() {
    return phase == Phase.DIALING || isOpen();
  }
}
