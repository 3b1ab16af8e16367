package io.linekeeper.schema.event;

import io.linekeeper.schema.Slice;
import io.linekeeper.schema.TopicId;

/**
 * One change to one key.
 *
 * @param scope the part of the topic that a scan covers at once (a board, a game), or {@link
 *     TopicId#WHOLE}
 * @param body a JSON object; may be empty for a removal
 * @param context a JSON object whose fields join the envelope beside the row, or empty
 */
public record Change(Kind kind, String key, String scope, Slice body, Slice context) {

  /** Real keys have under 100 characters. */
  public static final int MAX_KEY_CHARS = 1024;

  /** The key of an {@code UNREADABLE} row whose id cannot be read either. */
  public static final String NO_KEY = "(no id)";

  /** How the body applies. The code is what is stored. */
  public enum Kind {
    /** The body is the whole row. */
    REPLACE('R'),
    /** The body is merged into the held row, and can stand alone if there is none. */
    MERGE('M'),
    /** The body is merged into the held row. Without one, something was lost. */
    PATCH('P'),
    /** The key is gone. The body, if any, gives the removal's version. */
    REMOVE('D'),
    /** The provider has a row for the key, and it cannot be read. */
    UNREADABLE('U'),
    /** Pages only: the row is as the last page gave it, and the stream has not touched it since. */
    SAME('S'),
    /** A check of the topic only: the body is a checksum of the key's last record. */
    CHECKSUM('C'),
    /** Read-back only: the body is the key's last record, as a serialized held row. */
    ADOPT('A'),
    /** Read-back only: someone else wrote this key's last record. */
    FOREIGN('F');

    private static final Kind[] ALL = values();
    final byte code;

    Kind(char code) {
      this.code = (byte) code;
    }

    /** Whether the body is a provider's row, or part of one. */
    public boolean hasRow() {
      return this == REPLACE || this == MERGE || this == PATCH;
    }

    static Kind of(byte code) {
      for (Kind kind : ALL) {
        if (kind.code == code) {
          return kind;
        }
      }
      throw new IllegalArgumentException("Unknown kind of change: " + code);
    }
  }

  /** A change in a topic that has no parts. */
  public static Change of(Kind kind, String key, Slice body) {
    return new Change(kind, key, TopicId.WHOLE, body, Slice.EMPTY);
  }

  /** A key that is not fit to be one is taken for no key. */
  public static Change unreadable(String key, String scope) {
    boolean fit = !key.isEmpty() && key.length() <= MAX_KEY_CHARS;
    return new Change(Kind.UNREADABLE, fit ? key : NO_KEY, scope, Slice.EMPTY, Slice.EMPTY);
  }

  public static Change removal(String key) {
    return of(Kind.REMOVE, key, Slice.EMPTY);
  }
}
