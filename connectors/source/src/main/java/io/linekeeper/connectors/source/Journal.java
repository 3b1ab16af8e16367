package io.linekeeper.connectors.source;

import io.linekeeper.schema.event.Emitted;
import java.io.IOException;
import java.io.Serializable;

/** What the source has emitted, by connection. It travels in the job graph. */
public interface Journal extends Serializable {

  /** Takes events until it has had enough. */
  interface Reader {
    boolean wantsMoreAfter(Emitted emitted) throws InterruptedException;
  }

  /**
   * Reads a connection's events in order, from about the given time to the journal's present end.
   * Its statuses lie among them, each near the events of its time.
   */
  void read(String connection, long fromMs, Reader reader) throws IOException, InterruptedException;
}
