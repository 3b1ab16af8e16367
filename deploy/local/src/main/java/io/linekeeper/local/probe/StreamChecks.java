package io.linekeeper.local.probe;

import io.linekeeper.connectors.api.Assumptions;
import io.linekeeper.connectors.api.Connection;
import io.linekeeper.connectors.api.Frame;
import io.linekeeper.connectors.api.LinkReason;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.UnreadableException;
import io.linekeeper.schema.event.Event;
import io.linekeeper.schema.event.LinkState;
import java.util.List;
import java.util.Objects;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Judges one connection by its frames and its states, and decides when its stream is cut.
 *
 * <p>Unless the provider declares its own sign of a resume, the cut comes just before an update,
 * which the session never sees. So there is always something that a resume has to bring, whatever
 * the provider's clock says and however short the outage.
 */
final class StreamChecks {
  /** How long the cut waits for an update, and how long a resumed stream has to repeat it. */
  private static final long PATIENCE_MS = 5_000;

  /** Enough for a few attempts, and a load. */
  private static final long RECONNECT_MS = 30_000;

  private final Connection connection;
  private final Findings findings;
  private final LongSupplier clockMs;
  private final long cutAtMs;

  private Event.@Nullable Tick lastTick;
  private String lastTrouble = "";

  /** Whether the stream has been ready since the start, or else since the cut. */
  private boolean wasUp;

  private @Nullable String offeredCursor;

  /** Zero until the stream has been cut. */
  private long cutMadeAtMs;

  // Of the stream that is open. The times are zero while there is none.
  private long heardAtMs;
  private boolean hadUpdate;
  private boolean savedCursor;
  private String frameType = "";

  /** The identity of the frame that the cut has lost, until it has come again. */
  private @Nullable String lost;

  private long resumedAtMs;

  StreamChecks(Connection connection, Findings findings, LongSupplier clockMs, long cutAtMs) {
    this.connection = connection;
    this.findings = findings;
    this.clockMs = clockMs;
    this.cutAtMs = cutAtMs;
  }

  String name() {
    return connection.name();
  }

  boolean isIn(LinkState link) {
    return lastTick != null && lastTick.link() == link;
  }

  void onConnect(@Nullable String cursor) {
    offeredCursor = cursor;
    savedCursor = false;
    lost = cursor == null && resumedAtMs == 0 ? null : lost;
  }

  void onOpen() {
    heardAtMs = clockMs.getAsLong();
    hadUpdate = false;
    resumedAtMs = lost != null && resumedAtMs == 0 ? heardAtMs : resumedAtMs;
  }

  void onHeard() {
    long quietMs = clockMs.getAsLong() - heardAtMs;
    findings
        .of(Check.HEARTBEAT)
        .count(quietMs <= connection.longestQuietMs(), () -> describeQuiet(quietMs));
    heardAtMs += quietMs;
  }

  void onEnded() {
    if (heardAtMs != 0 && clockMs.getAsLong() - heardAtMs > connection.longestQuietMs()) {
      onHeard();
    }
    heardAtMs = 0;
  }

  /** Takes each frame. Returns whether the stream is to be cut in its place. */
  boolean cutsBefore(Frame frame) {
    onHeard();
    Json data = parse(frame);
    frameType = findings.declared.frameType(frame, data);
    findings.frame(frameType, data, offeredCursor != null);
    String identity =
        findings.declaresResume() || (cutMadeAtMs != 0 && lost == null) ? null : identity(frame);
    if (lost != null && lost.equals(identity)) {
      findings
          .of(Check.RESUME)
          .held(() -> name() + ": the frame that the cut lost came again: " + lost);
      lost = null;
    }
    // Before its first update, a stream may have no cursor to go back to.
    boolean due = identity != null && hadUpdate && isCutDue(0);
    hadUpdate |= identity != null;
    if (due) {
      noteCut();
      lost = identity;
    }
    return due;
  }

  /** Whether the stream is to be cut although no update has come. */
  boolean cutsNow() {
    boolean due = isCutDue(findings.declaresResume() ? 0 : PATIENCE_MS);
    if (due) {
      noteCut();
    }
    return due;
  }

  void onSkipped() {
    findings.unknownFrame(frameType);
  }

  void onNotice(String message) {
    findings.notice(message);
  }

  /** Returns whether this is the stream's first cursor, which is where a session's id would be. */
  boolean onCursor(String cursor) {
    boolean first = !savedCursor;
    savedCursor = true;
    if (first && offeredCursor != null) {
      findings.test(
          Assumptions.Subject.CURSORS,
          "",
          Json.array(List.of(Json.of(offeredCursor), Json.of(cursor))));
    }
    return first;
  }

  /** Takes the ticks of the connection's first channel. Returns a change of state, or null. */
  @Nullable String onTick(Event.Tick tick) {
    Event.Tick before = lastTick;
    lastTick = tick;
    if (before != null
        && before.link() == tick.link()
        && Objects.equals(before.reason(), tick.reason())) {
      return null;
    }
    String state =
        name() + ": " + Objects.requireNonNullElse(tick.detail(), "The stream is ready.");
    if (tick.link() == LinkState.UP) {
      wasUp = true;
      findings.of(Check.CONNECT).held(() -> state);
      findings.of(Check.PROTOCOL).held(() -> state);
    } else if (tick.link() == LinkState.HALTED) {
      findings.of(Check.CONNECT).broken(1, () -> state);
    } else if (tick.link() == LinkState.DOWN && !LinkReason.isRoutine(tick.reason())) {
      findings.of(Check.PROTOCOL).broken(1, () -> state);
    }
    lastTrouble = state;
    return state;
  }

  /** Judges what has not happened by the end. */
  void finish() {
    onEnded();
    boolean hadTime = cutMadeAtMs == 0 || clockMs.getAsLong() - cutMadeAtMs >= RECONNECT_MS;
    if (!wasUp && hadTime && !isIn(LinkState.HALTED)) {
      findings.of(Check.CONNECT).broken(1, () -> lastTrouble);
    }
    if (lost != null && resumedAtMs != 0 && clockMs.getAsLong() - resumedAtMs >= PATIENCE_MS) {
      findings
          .of(Check.RESUME)
          .broken(1, () -> name() + ": the frame that the cut lost never came again: " + lost);
    }
  }

  private void noteCut() {
    cutMadeAtMs = clockMs.getAsLong();
    wasUp = false;
  }

  private boolean isCutDue(long afterMs) {
    return cutMadeAtMs == 0
        && heardAtMs != 0
        && isIn(LinkState.UP)
        && clockMs.getAsLong() >= cutAtMs + afterMs;
  }

  private String describeQuiet(long quietMs) {
    return "%s: quiet for %d ms, of %d allowed."
        .formatted(name(), quietMs, connection.longestQuietMs());
  }

  /** What is the same when a resume sends the frame again; null if none would send it. */
  private static @Nullable String identity(Frame frame) {
    if (frame.id() != null || !frame.event().isEmpty()) {
      return frame.id() == null ? null : frame.event() + " " + frame.id();
    }
    return frame.carriesRows() ? frame.data().toString() : null;
  }

  private static Json parse(Frame frame) {
    try {
      return frame.json();
    } catch (UnreadableException e) {
      return Json.MISSING;
    }
  }
}
