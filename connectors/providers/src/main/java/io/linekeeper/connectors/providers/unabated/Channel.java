package io.linekeeper.connectors.providers.unabated;

import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.UnreadableException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What Unabated offers, each with the field that keys its rows and the event that streams them. */
enum Channel {
  LINES("lines", "marketLineId", "market_line_update"),
  EVENTS("events", "eventId", "event_update"),
  MARKETS("markets", "id", "market_update"),
  SOURCES("sources", "id", "market_source_update"),
  TEAMS("teams", "id", null),
  PLAYERS("players", "id", null);

  static final List<String> WORDS = Arrays.stream(values()).map(channel -> channel.word).toList();

  final String word;
  final String keyField;

  /** Null for a channel that only REST has. */
  final @Nullable String eventType;

  Channel(String word, String keyField, @Nullable String eventType) {
    this.word = word;
    this.keyField = keyField;
    this.eventType = eventType;
  }

  static Channel named(String word) {
    return valueOf(word.toUpperCase(Locale.ROOT));
  }

  /** The key for this id, which is the same however the number is spelled. */
  String key(Json id) {
    long number = id.longOr(Long.MIN_VALUE);
    if (number == Long.MIN_VALUE) {
      throw new UnreadableException("a row in it has no whole number as its " + keyField);
    }
    return Long.toString(number);
  }
}
