package io.linekeeper.connectors.api;

/** What a {@link Session} works with. It and its parts are good only during the engine's calls. */
public interface SessionContext {
  long nowMs();

  /** The key as it was read at the start of this attempt; empty for a feed that has none. */
  String apiKey();

  Wire wire();

  /** The table of one of the connection's channels. */
  Table table(String channel);

  Memory memory();

  Replay replay();

  RequestBudget budget();

  /** Has this text (a token, a session id) blanked out of all that is logged or published. */
  void conceal(String secret);

  /** Logs something that the provider said and that needs no action from us. */
  void notice(String message);

  /** Counts the current frame as one of a type that the session does not know. */
  void skipped();
}
