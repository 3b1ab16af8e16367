package io.linekeeper.local.board;

import io.linekeeper.connectors.api.json.Json;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * The names that one feed's other topics give to the ids in its prices. They are looked up for each
 * view, so they may arrive before the prices or after.
 */
final class Names {
  static final String TEAMS = "teams";
  static final String PLAYERS = "players";
  static final String SOURCES = "sources";
  private static final String EVENTS = "events";
  private static final Set<String> CHANNELS = Set.of(TEAMS, PLAYERS, SOURCES, EVENTS);

  private final Map<String, Map<String, String>> byChannel =
      Map.of(TEAMS, new HashMap<>(), PLAYERS, new HashMap<>(), SOURCES, new HashMap<>());
  private final Map<String, Game> events = new HashMap<>();

  static boolean comeFrom(String channel) {
    return CHANNELS.contains(channel);
  }

  /** Takes a row of any channel; a missing one is a removal. */
  void apply(String channel, String key, Json row) {
    Map<String, String> names = byChannel.get(channel);
    if (names != null) {
      String person =
          Name.join(" ", row.get("firstName").textOr(""), row.get("lastName").textOr(""));
      String name = row.get("name").textOr(person);
      names.compute(key, (id, old) -> name.isEmpty() ? null : name);
    } else if (channel.equals(EVENTS)) {
      events.compute(
          key, (id, old) -> row.get("eventId").hasValue() ? UnabatedPrices.event(id, row) : null);
    }
  }

  Game complete(Game fromPrices) {
    Game event = events.get(fromPrices.id());
    return event == null ? fromPrices : event.or(fromPrices);
  }

  String of(Name name) {
    String text =
        byChannel.getOrDefault(name.channel(), Map.of()).getOrDefault(name.id(), name.text());
    if (!text.isEmpty() || name.id().isEmpty()) {
      return text;
    }
    return switch (name.channel()) {
      case TEAMS -> "Team " + name.id();
      case PLAYERS -> "Player " + name.id();
      default -> "Book " + name.id();
    };
  }

  String title(Game game) {
    if (!game.away().isEmpty() && !game.home().isEmpty()) {
      return of(game.away()) + " at " + of(game.home());
    }
    if (!game.title().isEmpty()) {
      return game.title();
    }
    return game.id().isEmpty() ? "No event" : "Event " + game.id();
  }

  String selection(Game game, Line line) {
    String side =
        switch (line.side()) {
          case AWAY -> of(game.away().or(Name.of("Away")));
          case HOME -> of(game.home().or(Name.of("Home")));
          case DRAW -> "Draw";
          case OVER -> "Over";
          case UNDER -> "Under";
          case OTHER -> "";
        };
    return Name.join(" · ", of(line.subject()), side);
  }
}
