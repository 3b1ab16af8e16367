package io.linekeeper.connectors.api;

import io.linekeeper.connectors.api.json.Slice;

/**
 * One change to one key.
 *
 * @param scope the part of the topic that a scan covers at once, or {@link Scope#WHOLE}
 * @param body a JSON object from {@code Json.slice}, since it is not parsed again; may be empty for
 *     a removal
 * @param context a JSON object whose fields join the envelope beside the row, or empty
 */
public record Change(Kind kind, String key, String scope, Slice body, Slice context) {

  /** Real keys have under 100 characters. */
  public static final int MAX_KEY_CHARS = 1024;

  /** The key of an {@code UNREADABLE} row whose id cannot be read either. */
  public static final String NO_KEY = "(no id)";

  /** How the body applies. */
  public enum Kind {
    /** The body is the whole row. */
    REPLACE,
    /** The body is merged into the held row, and can stand alone if there is none. */
    MERGE,
    /** The body is merged into the held row. Without one, something was lost. */
    PATCH,
    /** The key is gone. The body, if any, gives the removal's version. */
    REMOVE,
    /** The provider has a row for the key, and it cannot be read. */
    UNREADABLE,
    /** Reserved: the row is as the last page gave it, and the stream has not touched it since. */
    SAME,
    /** Reserved: the body is a checksum of the key's last record. */
    CHECKSUM,
    /** Reserved: the body is the key's last record, as a serialized held row. */
    ADOPT,
    /** Reserved: someone else wrote this key's last record. */
    FOREIGN;

    /** Whether only the engine makes such changes. */
    public boolean isReserved() {
      return compareTo(UNREADABLE) > 0;
    }

    /** Whether the body is a provider's row, or part of one. */
    public boolean hasRow() {
      return this == REPLACE || this == MERGE || this == PATCH;
    }
  }

  /** A change in a topic that has no parts. */
  public static Change of(Kind kind, String key, Slice body) {
    return new Change(kind, key, Scope.WHOLE, body, Slice.EMPTY);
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
