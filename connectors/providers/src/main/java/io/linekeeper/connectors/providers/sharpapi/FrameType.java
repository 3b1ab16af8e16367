package io.linekeeper.connectors.providers.sharpapi;

import io.linekeeper.connectors.api.json.Json;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a frame's name means, on either transport. */
sealed interface FrameType {
  Map<String, FrameType> BY_NAME = table();

  /** A frame about the connection. */
  enum Control implements FrameType {
    CONNECTED,
    COMPLETE,
    RESYNC_REQUIRED,
    RESYNC_STARTED,
    HEARTBEAT,
    PONG,
    SOURCE_HEALTH,
    BOOK_STATUS,
    DISPLACED,
    ERROR,
    FILTER_WARNING,
    SUBSCRIPTION
  }

  /**
   * Part of a snapshot.
   *
   * @param channel null where the frame's own fields name the channels
   */
  record Chunk(@Nullable SharpApiChannel channel) implements FrameType {}

  /** A live or replayed change. */
  record Delta(SharpApiChannel channel, Verb verb) implements FrameType {}

  enum Verb {
    UPDATE,
    /** Odds that a book has suspended. */
    LOCK,
    /** One finished game, never the list of all games. */
    FINISH,
    REMOVE
  }

  /** The channel that a frame of an unknown type seems meant for, by its name or by its fields. */
  static SharpApiChannel guessChannel(String name, Json frame, SharpApiChannel otherwise) {
    for (Map.Entry<String, FrameType> known : BY_NAME.entrySet()) {
      String prefix = known.getKey().substring(0, known.getKey().indexOf(':') + 1);
      if (known.getValue() instanceof Delta delta && !prefix.isEmpty() && name.startsWith(prefix)) {
        return delta.channel();
      }
    }
    String text = frame.toString();
    return Stream.of(SharpApiChannel.values())
        .filter(
            channel -> !channel.ownField.isEmpty() && text.contains('"' + channel.ownField + '"'))
        .findFirst()
        .orElse(otherwise);
  }

  private static Map<String, FrameType> table() {
    Map<String, FrameType> types = new HashMap<>();
    types.put("connected", Control.CONNECTED);
    types.put("snapshot:complete", Control.COMPLETE);
    types.put("resync_required", Control.RESYNC_REQUIRED);
    types.put("resync:started", Control.RESYNC_STARTED);
    types.put("heartbeat", Control.HEARTBEAT);
    types.put("pong", Control.PONG);
    types.put("source_health", Control.SOURCE_HEALTH);
    types.put("book:status", Control.BOOK_STATUS);
    types.put("displaced", Control.DISPLACED);
    types.put("error", Control.ERROR);
    types.put("filter_warning", Control.FILTER_WARNING);
    types.put("subscribed", Control.SUBSCRIPTION);
    types.put("unsubscribed", Control.SUBSCRIPTION);

    types.put("snapshot", new Chunk(null));
    types.put("opportunities_snapshot", new Chunk(null));
    types.put("initial", new Chunk(SharpApiChannel.ODDS));
    types.put("gamestate:snapshot", new Chunk(SharpApiChannel.GAMESTATE));

    types.put("odds:update", new Delta(SharpApiChannel.ODDS, Verb.UPDATE));
    types.put("odds:locked", new Delta(SharpApiChannel.ODDS, Verb.LOCK));
    types.put("odds:removed", new Delta(SharpApiChannel.ODDS, Verb.REMOVE));
    types.put("ev:detected", new Delta(SharpApiChannel.EV, Verb.UPDATE));
    types.put("ev:expired", new Delta(SharpApiChannel.EV, Verb.REMOVE));
    types.put("arb:detected", new Delta(SharpApiChannel.ARBITRAGE, Verb.UPDATE));
    types.put("arb:expired", new Delta(SharpApiChannel.ARBITRAGE, Verb.REMOVE));
    types.put("middles:detected", new Delta(SharpApiChannel.MIDDLES, Verb.UPDATE));
    types.put("middles:expired", new Delta(SharpApiChannel.MIDDLES, Verb.REMOVE));
    types.put("low_hold:detected", new Delta(SharpApiChannel.LOW_HOLD, Verb.UPDATE));
    types.put("low_hold:expired", new Delta(SharpApiChannel.LOW_HOLD, Verb.REMOVE));
    types.put("gamestate:update", new Delta(SharpApiChannel.GAMESTATE, Verb.UPDATE));
    types.put("gamestate:final", new Delta(SharpApiChannel.GAMESTATE, Verb.FINISH));
    types.put("gamestate:removed", new Delta(SharpApiChannel.GAMESTATE, Verb.REMOVE));
    types.put("closing_line:captured", new Delta(SharpApiChannel.CLOSING_LINE, Verb.UPDATE));

    // SharpAPI's own SDKs also spell these names with an underscore.
    Map.copyOf(types).forEach((name, type) -> types.put(name.replace(':', '_'), type));
    return Map.copyOf(types);
  }
}
