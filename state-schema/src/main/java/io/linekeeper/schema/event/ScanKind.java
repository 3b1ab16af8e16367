package io.linekeeper.schema.event;

/** What a scan is, and so what the guard lets it do. */
public enum ScanKind {
  /** A snapshot in the stream's own order: it replaces rows, and removes those that it lacks. */
  SNAPSHOT,
  /** A REST read: it adds, updates and removes, but yields to what the stream said since. */
  REST,
  /** The same, where what the stream has said may yet show the pages to trail it. */
  REST_CHECKED,
  /** A REST read of doubtful coverage: it corrects held rows, and a differing key is a gap. */
  REST_CORRECTING,
  /** The whole data topic: what it lacks is forgotten. */
  READ_BACK,
  /** The data topic from saved offsets: what it lacks is unchanged. */
  READ_BACK_TAIL;

  /** Whether it is a REST read that may add and remove rows. */
  public boolean isFullRest() {
    return this == REST || this == REST_CHECKED;
  }

  public boolean readsBack() {
    return this == READ_BACK || this == READ_BACK_TAIL;
  }
}
