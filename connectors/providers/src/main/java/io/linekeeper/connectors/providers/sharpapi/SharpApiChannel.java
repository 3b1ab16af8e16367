package io.linekeeper.connectors.providers.sharpapi;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** What SharpAPI streams. Each is one topic, with its own space of keys. */
enum SharpApiChannel {
  ODDS("id", "odds", ""),
  EV("id", "opportunities", "ev_percentage"),
  ARBITRAGE("id", "opportunities", "profit_percent"),
  MIDDLES("id", "opportunities", "middle_size"),
  LOW_HOLD("id", "opportunities", "hold_percentage"),
  GAMESTATE("event_id", "gamestate", "primary_book"),
  CLOSING_LINE("event_id", "closing_line", "");

  static final List<String> IDS = Arrays.stream(values()).map(channel -> channel.id).toList();

  /** The name in the configuration, in the topic and on a WebSocket. */
  final String id = name().toLowerCase(Locale.ROOT);

  final String keyField;

  /** The coarser name that SSE and a greeting's {@code resumable_channels} use. */
  final String family;

  /** A field that only this channel's rows have; empty for none. */
  final String ownField;

  SharpApiChannel(String keyField, String family, String ownField) {
    this.keyField = keyField;
    this.family = family;
    this.ownField = ownField;
  }

  static SharpApiChannel of(String id) {
    return valueOf(id.toUpperCase(Locale.ROOT));
  }

  boolean isOpportunity() {
    return family.equals(EV.family);
  }

  /** Closing lines are only ever announced, so nothing can reload them. */
  boolean hasSnapshot() {
    return this != CLOSING_LINE;
  }
}
