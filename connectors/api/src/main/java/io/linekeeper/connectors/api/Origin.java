package io.linekeeper.connectors.api;

/** Where a batch of rows came from. */
public enum Origin {
  SNAPSHOT,
  STREAM,
  REPAIR,
  READ_BACK
}
