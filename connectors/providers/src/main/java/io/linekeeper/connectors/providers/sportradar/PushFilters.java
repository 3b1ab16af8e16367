package io.linekeeper.connectors.providers.sportradar;

import io.linekeeper.connectors.api.FeedSettings;
import io.linekeeper.connectors.api.Options;
import io.linekeeper.connectors.api.json.Json;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The filter parameters. The provider applies them to the stream, but REST takes none, so they are
 * applied here to what a scan reads. {@code status} is left out of that: it tests the moment at
 * which a message is sent, and a game that ended during an outage must still be repaired.
 */
record PushFilters(Map<String, List<String>> byName) implements Serializable {
  private static final Map<String, String> ID_PREFIXES =
      Map.of(
          "match", "sd:match:",
          "team", "sd:team:",
          "player", "sd:player:",
          "players", "sd:player:",
          "tournament", "sd:tournament:");

  static PushFilters read(Options options, SportradarLeague league, List<PushChannel> channels) {
    Map<String, List<String>> written = options.lists("filters");
    Set<String> names = new TreeSet<>();
    channels.forEach(channel -> names.addAll(channel.filterNames(league.sport)));
    options.allowNames("filters", names);
    if (written.containsKey("event_category") && channels.contains(PushChannel.EVENTS)) {
      throw options.refuse(
          "filters",
          "Play-by-play does not give a play's event_category, so no repair could tell which plays"
              + " belong in the topic. Filter by event_type instead.");
    }
    Map<String, List<String>> byName = new TreeMap<>();
    written.forEach(
        (name, values) ->
            byName.put(
                name, FeedSettings.filterValues(values, one -> spelled(options, name, one))));
    if (byName.containsValue(List.<String>of())) {
      throw options.refuse("filters", "One of them has no value. Give it one, or remove it.");
    }
    return new PushFilters(byName);
  }

  /** An id without its prefix, as REST and the topics' keys have it. */
  static String bare(String id) {
    return id.startsWith("sd:") ? id.substring(id.lastIndexOf(':') + 1) : id;
  }

  PushFilters only(List<String> names) {
    Map<String, List<String>> kept = new TreeMap<>(byName);
    kept.keySet().retainAll(names);
    return new PushFilters(kept);
  }

  boolean allows(String name, String value) {
    return allowsAny(name, Stream.of(value));
  }

  boolean allowsGame(String id) {
    return allows("match", id) && allows("tournament", id);
  }

  /** Tests a schedule's entry or a game's own page, by whichever of these fields it has. */
  boolean allowsGame(Json game) {
    List<String> teams = List.of(teamId(game, "home"), teamId(game, "away"));
    return (teams.contains("") || allowsAny("team", teams.stream()))
        && allowsIfGiven("tournament_type", game.get("event_type"))
        && allowsIfGiven("scoring_system", game.get("scoring_system"));
  }

  boolean allowsPlay(SportradarSport sport, Json play) {
    boolean attributed = sport == SportradarSport.BASKETBALL || sport == SportradarSport.HOCKEY;
    return allowsAny(
            "event_type",
            Stream.of("event_type", "play_type", "type").map(name -> play.get(name).textOr("")))
        && allows("inning", play.get("inning").textOr(""))
        && allows("inning_half", play.get("inning_half").textOr(""))
        && allowsStrength(play.get("strength").textOr(""))
        && allows("zone", play.get("zone").textOr(""))
        && (!attributed || allows("team", play.get("attribution").get("id").textOr("")))
        && (!byName.containsKey("players") || allowsAny("players", idsIn(play)));
  }

  boolean allowsStrength(String strength) {
    List<String> wanted = byName.getOrDefault("strength", List.of());
    return wanted.isEmpty()
        || wanted.stream().anyMatch(one -> blockOf(one).equalsIgnoreCase(blockOf(strength)));
  }

  /** The block of the NHL's totals for a strength. Plays spell one of them otherwise. */
  static String blockOf(String strength) {
    return strength.equalsIgnoreCase("even") ? "evenstrength" : strength;
  }

  boolean allowsPlayer(String id) {
    return allows("player", id) && allows("players", id);
  }

  private static String teamId(Json game, String side) {
    return GameFields.team(game, side).get("id").textOr(game.get(side + "_team").textOr(""));
  }

  private boolean allowsIfGiven(String name, Json value) {
    return !value.hasValue() || allows(name, value.textOr(""));
  }

  private boolean allowsAny(String name, Stream<String> values) {
    List<String> wanted = byName.getOrDefault(name, List.of());
    return wanted.isEmpty()
        || values.anyMatch(
            value -> wanted.stream().anyMatch(one -> bare(one).equalsIgnoreCase(value)));
  }

  /** The provider counts everyone whom a play names, also those who are merely on court. */
  private static Stream<String> idsIn(Json value) {
    return Stream.concat(
        Stream.ofNullable(value.get("id").text()),
        Stream.concat(value.fields().values().stream(), value.elements().stream())
            .flatMap(PushFilters::idsIn));
  }

  private static String spelled(Options options, String name, String value) {
    String prefix = ID_PREFIXES.get(name);
    if (prefix == null) {
      return value;
    }
    String id = value.startsWith(prefix) ? value.substring(prefix.length()) : value;
    if (id.isEmpty() || id.contains(":")) {
      throw options.refuse(
          "filters", "Write each " + name + " as " + prefix + "<id>, or as the id alone.");
    }
    return prefix + id;
  }
}
