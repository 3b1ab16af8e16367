package io.linekeeper.connectors.api;

/**
 * For a provider that sends old frames again when a stream resumes. Use {@link #hold} where they
 * may repeat what is published, and {@link #begin} where nothing vouches that none is missing.
 */
public interface Replay {
  /**
   * What comes now may be a replay, with a hole anywhere. It proves nothing, and keeps the gap
   * open. It ends by itself at a change whose time is later than the stream's opening.
   */
  void begin();

  boolean isOpen();

  void end();

  /**
   * Holds every change back, because they repeat old ones. They are dropped if the attempt ends, as
   * it does when they pass a size or a time limit.
   */
  void hold();

  /** Lets the held changes go as one batch, of which only the net change is published. */
  void release();

  /** Drops the held changes, and the cursor that stood for them. */
  void drop();
}
