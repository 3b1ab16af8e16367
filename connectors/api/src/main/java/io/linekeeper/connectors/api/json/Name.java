package io.linekeeper.connectors.api.json;

/** A field's name as it is looked for: its hash, and its usual spelling with the quotes. */
record Name(String text, int hash, byte[] quoted) {
  /**
   * Rules ask every row for the same few names. Threads may race here, since names never change.
   */
  private static final Name[] RECENT = new Name[2048];

  private static final int MAX_KEPT_CHARS = 64;

  static Name of(String text) {
    int slot = text.hashCode() & (RECENT.length - 1);
    Name name = RECENT[slot];
    if (name == null || !name.text.equals(text)) {
      name = new Name(text, hash(text), Json.of(text).slice().toArray());
      if (text.length() <= MAX_KEPT_CHARS) {
        RECENT[slot] = name;
      }
    }
    return name;
  }

  static int hash(String text) {
    int length = text.length();
    return length == 0
        ? 0
        : hash(length, text.charAt(0), text.charAt(length / 2), text.charAt(length - 1));
  }

  /** Tells nearly all of a row's names apart, at a fraction of the cost of hashing every letter. */
  static int hash(int length, int first, int middle, int last) {
    return length == 0 ? 0 : (length << 24) ^ (first << 16) ^ (middle << 8) ^ last;
  }
}
