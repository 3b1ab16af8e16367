package io.linekeeper.connectors.providers.unabated;

import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.UnreadableException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What Unabated offers, each with the field that keys its rows and the event that streams them. */
enum UnabatedChannel {
  LINES("marketLineId", "market_line_update", "marketLine"),
  EVENTS("eventId", "event_update", "event"),
  MARKETS("id", "market_update", "market"),
  SOURCES("id", "market_source_update", "marketSource"),
  TEAMS("id", null, ""),
  PLAYERS("id", null, "");

  static final List<String> WORDS = Arrays.stream(values()).map(channel -> channel.word).toList();

  private static final long NO_ID = Long.MIN_VALUE;

  final String word = name().toLowerCase(Locale.ROOT);
  final String keyField;

  /** Null for a channel that only REST has. */
  final @Nullable String eventType;

  /**
   * A frame holds its row at {@code data.<rowField>Update.<rowField>}, or lists its lines there.
   */
  final String rowField;

  UnabatedChannel(String keyField, @Nullable String eventType, String rowField) {
    this.keyField = keyField;
    this.eventType = eventType;
    this.rowField = rowField;
  }

  static UnabatedChannel named(String word) {
    return valueOf(word.toUpperCase(Locale.ROOT));
  }

  static boolean isId(Json id) {
    return id.longOr(NO_ID) != NO_ID;
  }

  /** The key for this id, which is the same however the number is spelled. */
  String key(Json id) {
    long number = id.longOr(NO_ID);
    if (number == NO_ID) {
      throw new UnreadableException("a row in it has no whole number as its " + keyField);
    }
    return Long.toString(number);
  }
}
