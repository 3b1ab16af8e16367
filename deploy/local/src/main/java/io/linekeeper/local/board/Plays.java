package io.linekeeper.local.board;

import io.linekeeper.connectors.api.json.Json;
import java.util.Comparator;
import java.util.List;

/**
 * The latest Sportradar plays of all feeds. A correction replaces its play; a delete removes it.
 */
final class Plays {
  static final String CHANNEL = "events";

  /** The plays of a scan arrive together, and only their sequence orders them. */
  private static final Comparator<Entry> OLDEST_FIRST =
      Comparator.comparingLong((Entry entry) -> entry.play.atMs())
          .thenComparingLong(Entry::sequence);

  private record Entry(View.Play play, long sequence) {}

  private final Latest<Entry> latest = new Latest<>(OLDEST_FIRST);

  /** An envelope with no game is not a play, or no longer one. */
  void apply(String topic, String key, Json envelope) {
    String id = topic + " " + key;
    latest.removeIf(entry -> entry.play.id().equals(id));
    Json game = envelope.get("game");
    if (!game.isObject()) {
      return;
    }
    Json row = envelope.get("row");
    String kind =
        row.get("event_type").textOr(row.get("play_type").textOr(row.get("type").textOr("")));
    View.Play play =
        new View.Play(
            id,
            topic,
            envelope.get("receivedAt").longOr(0),
            row.get("description").textOr(Name.inWords(kind)),
            Name.join(" at ", name(team(game, "away")), name(team(game, "home"))),
            moment(row),
            Name.join("–", score(row, game, "away"), score(row, game, "home")));
    latest.add(new Entry(play, row.get("sequence").longOr(0)));
  }

  List<View.Play> view() {
    return latest.newestFirst().stream().map(Entry::play).toList();
  }

  /** Football puts the teams under a summary. */
  private static Json team(Json game, String side) {
    return game.get(side).isObject() ? game.get(side) : game.get("summary").get(side);
  }

  private static String name(Json team) {
    return Name.join(" ", team.get("market").textOr(""), team.get("name").textOr(""));
  }

  private static String score(Json row, Json game, String side) {
    Json team = team(game, side);
    return row.get(side + "_points").textOr(team.get("runs").textOr(team.get("points").textOr("")));
  }

  private static String moment(Json row) {
    if (row.get("inning").hasValue()) {
      String half = row.get("inning_half").textOr("").equals("T") ? "Top " : "Bottom ";
      return half + row.get("inning").textOr("");
    }
    String period = row.get("period").get("number").textOr("");
    return Name.join(" ", period.isEmpty() ? "" : "P" + period, row.get("clock").textOr(""));
  }
}
