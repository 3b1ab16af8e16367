package io.linekeeper.simulator;

/** Something that a provider or its network can do wrong. Implemented by enums. */
public interface Fault {
  /** What a correct client can do about a fault. */
  enum Kind {
    /** A client can tell, from a frame, a close or a timeout, and recovers by itself. */
    RECOVERABLE,
    /** Data is lost with no sign of it; only an audit or a new snapshot finds out. */
    SILENT,
    /** Data comes late, in part or under a wrong version, so that REST has to settle it. */
    MISLEADING,
    /** It goes on until the provider is calmed, and a client can only withhold its trust. */
    LASTING,
    /** A client must halt: it is refused until the provider is calmed, or displaced. */
    HALTING
  }

  String name();

  Kind kind();

  /** Whether only a client's own timeout reveals it, so that its table is stale until then. */
  default boolean needsTimeout() {
    return false;
  }
}
