package io.linekeeper.schema.state;

import io.linekeeper.connectors.api.Origin;
import io.linekeeper.connectors.api.Scope;
import io.linekeeper.connectors.api.Version;
import io.linekeeper.connectors.api.json.Slice;
import org.jspecify.annotations.Nullable;

/**
 * All that the guard knows of one key: a row, or the delete mark that a removed row leaves so that
 * a late update cannot bring it back. Mutable, because the hot path changes it in place.
 */
public final class HeldRow {

  /** What the data topic holds for the key. The code is what is stored. */
  public enum Standing {
    /** The body. */
    PUBLISHED('P'),
    /** Nothing: the row waits for something that the feed requires, or for a repair. */
    WITHHELD('W'),
    /** Nothing: the row is too large for Kafka. */
    OVERSIZED('O'),
    /** Nothing: the provider's row cannot be read. */
    UNREADABLE('U'),
    /** Nothing: the provider said that it is gone. */
    REMOVED('R'),
    /** Nothing: a complete scan lacked it, or it was never there. */
    ABSENT('A');

    public final char code;

    Standing(char code) {
      this.code = code;
    }

    public static Standing of(char code) {
      for (Standing standing : values()) {
        if (standing.code == code) {
          return standing;
        }
      }
      throw new IllegalArgumentException("Unknown standing: " + code);
    }
  }

  public static final long[] NO_FIELD_TIMES = {};

  public Standing standing = Standing.ABSENT;
  public String scope = Scope.WHOLE;

  /** Null for a delete mark, and for a withdrawn row of which read-back found only the removal. */
  public byte @Nullable [] body;

  /** What was published, where that is less than the body. */
  public byte @Nullable [] shown;

  public byte[] context = Slice.EMPTY.array();
  public Version version = Version.NONE;
  public Origin origin = Origin.STREAM;

  /** When the body arrived. */
  public long receivedAt;

  /** When the stream last updated the key. REST data from before then does not overrule it. */
  public long touchedAt;

  /** When the held version came. */
  public long versionAt;

  /**
   * The body lacks nothing from before this time, whatever the stream has lost; zero if unknown.
   */
  public long wholeAt;

  /**
   * When partial updates last set each field. Empty if all count as set at {@link #touchedAt}. The
   * array is replaced, and never changed.
   */
  public long[] fieldTimes = NO_FIELD_TIMES;

  /** The envelope's {@code provenAt}; zero for none. */
  public long provenAt;

  /**
   * A frame that was sent before this time may be older than the row, which came from a page or
   * from read-back. Zero once the stream has caught up.
   */
  public long aheadUntil;

  /** False while the envelope lacks the row's {@code scope}, as one of format 1 does. */
  public boolean scopeShown;

  /** The envelope's {@code doubt}. */
  public @Nullable Doubt shownDoubt;

  public @Nullable PendingUpdates pending;

  /** When the last scan that had the key began. */
  public long seenAt;

  /** Identifies the REST-only fields that the row still lacks; zero for none. */
  public int lack;

  /** How many scans have failed to supply them. */
  public int lackScans;

  public @Nullable Doubt doubt() {
    return pending == null ? null : pending.doubt();
  }

  /** When the stream last sent an update of the key, whether or not it was applied. */
  public long heardAt() {
    return pending == null ? touchedAt : Math.max(touchedAt, pending.lastAtMs());
  }

  public boolean isMark() {
    return standing == Standing.REMOVED || standing == Standing.ABSENT;
  }
}
