package io.linekeeper.connectors.api.json;

/** Input from a provider that is not what its protocol allows, or is past one of our limits. */
public class UnreadableException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public UnreadableException(String message) {
    super(message);
  }
}
