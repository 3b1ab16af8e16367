package io.linekeeper.connectors.source.connection;

import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.schema.state.Split;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The session's cursor and memo: the values for the next attempt, and their way into the split. */
final class Cursors {
  private final Parts parts;
  private byte[] stored;
  private @Nullable CursorSeal seal;
  private @Nullable String cursor;
  private String memo;

  /** The cursor from before a held replay, which stands again if the replay is dropped. */
  private @Nullable String beforeReplay;

  Cursors(Parts parts, Split restored) {
    this.parts = parts;
    this.stored = restored.sealedCursor();
    this.memo = restored.memo();
  }

  /** The cursor for an attempt with this key. A stored one that does not unseal is dropped. */
  @Nullable String forAttempt(String apiKey) {
    seal = new CursorSeal(apiKey, parts.outlet().fingerprint());
    if (stored.length > 0) {
      set(seal.unseal(stored));
    }
    return cursor;
  }

  void set(@Nullable String next) {
    if (next == null || seal == null || parts.outlet().inSnapshot()) {
      forget();
      return;
    }
    CursorSeal sealing = seal;
    stored = Slice.EMPTY.array();
    cursor = next;
    if (!parts.hold().isHolding()) {
      beforeReplay = next;
    }
    parts.outlet().flush();
    parts.hold().pass("cursor", split -> split.sealedCursor = () -> sealing.seal(next));
  }

  /** Forgetting is always safe, so it waits for no hold. */
  void forget() {
    if (cursor != null || stored.length > 0) {
      Consumer<RunningSplit> change = split -> split.sealedCursor = Slice.EMPTY::array;
      parts.outbox().addChange(change);
      parts.hold().pass("cursor", change);
    }
    stored = Slice.EMPTY.array();
    cursor = null;
    beforeReplay = null;
  }

  /** The backlog is gone, and with it perhaps an earlier forgetting. */
  void backlogDropped() {
    cursor = "";
    memo = parts.outbox().emittedMemo();
    forget();
  }

  void replayReleased() {
    beforeReplay = cursor;
  }

  void replayDropped() {
    cursor = beforeReplay;
  }

  /** The memo for a new session. It stands for every row that Flink has taken or will take. */
  String memo() {
    return memo;
  }

  void memo(String next) {
    memo = next;
    parts.outlet().flush();
    parts.hold().pass("memo", split -> split.memo = next);
  }
}
