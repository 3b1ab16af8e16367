package io.linekeeper.connectors.api;

import io.linekeeper.connectors.api.json.UnreadableException;

/** Fails a scan whose page is older than {@code rest-lag} allows. */
public final class TrailingPageException extends UnreadableException {
  private static final long serialVersionUID = 1L;

  public TrailingPageException(String message) {
    super(message);
  }
}
