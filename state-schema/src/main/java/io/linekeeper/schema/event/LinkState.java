package io.linekeeper.schema.event;

/** The state of a connection, as the source sees it. */
public enum LinkState {
  /** Not connected; retrying. */
  DOWN,
  /** Reading back, or taking a snapshot or a replay: it cannot act on repair requests yet. */
  SETTLING,
  /** Connected, but quiet for longer than is usual for it. It still takes repair requests. */
  SILENT,
  /** Every frame received has been passed on, and every known loss reported. */
  UP,
  /** Refused by the provider, and tried again only slowly; or displaced, and not at all. */
  HALTED,
  /** A newer submission has claimed the topic, and this job will write no more to it. */
  SUPERSEDED,
  /** The topic has left the configuration. */
  RETIRED
}
