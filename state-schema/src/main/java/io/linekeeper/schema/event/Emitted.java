package io.linekeeper.schema.event;

/**
 * An event as the source emits it and the journal keeps it.
 *
 * @param run when this start of the connection began, which orders its starts
 * @param position counts the run's journaled events from 1; zero for one that the source does not
 *     journal
 */
public record Emitted(String connection, long run, long position, Event event) {

  public boolean journaled() {
    return position > 0;
  }
}
