package io.linekeeper.local.board;

import com.fasterxml.jackson.databind.JsonNode;
import io.linekeeper.client.Row;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The latest Sportradar plays of all feeds. A correction replaces its play; a delete removes it.
 */
final class Plays {
  static final String CHANNEL = "events";

  /** The plays of a scan arrive together, and only their sequence orders them. */
  private static final Comparator<Play> OLDEST_FIRST =
      Comparator.comparingLong((Play play) -> play.row.receivedAt())
          .thenComparingLong(Play::sequence);

  private record Play(
      Row row, long sequence, String text, String game, String moment, String score) {
    View.Play view(boolean trusted) {
      String id = row.topic() + " " + row.key();
      return new View.Play(id, row.receivedAt(), text, game, moment, score, trusted);
    }
  }

  private final Latest<Play> latest = new Latest<>(OLDEST_FIRST);

  /** An envelope with no game is not a play, or no longer one. */
  void apply(String topic, String key, @Nullable Row record) {
    latest.removeIf(play -> play.row.key().equals(key) && play.row.topic().equals(topic));
    if (record == null) {
      return;
    }
    JsonNode envelope = record.envelope();
    JsonNode game = envelope.path("game");
    JsonNode row = envelope.path("row");
    if (game.isObject()) {
      String kind = first(row.path("event_type"), row.path("play_type"), row.path("type"));
      String description = first(row.path("description"));
      latest.add(
          new Play(
              record,
              row.path("sequence").asLong(),
              description.isEmpty() ? Words.of(kind) : description,
              Words.join(" at ", name(team(game, "away")), name(team(game, "home"))),
              moment(row),
              Words.join("–", score(row, game, "away"), score(row, game, "home"))));
    }
  }

  void clear(String topic) {
    latest.removeIf(play -> play.row.topic().equals(topic));
  }

  List<View.Play> view(Predicate<Row> trusted) {
    return latest.newestFirst().stream().map(play -> play.view(trusted.test(play.row))).toList();
  }

  /** Football puts the teams under a summary. */
  private static JsonNode team(JsonNode game, String side) {
    return game.path(side).isObject() ? game.path(side) : game.path("summary").path(side);
  }

  private static String name(JsonNode team) {
    return Words.join(" ", first(team.path("market")), first(team.path("name")));
  }

  private static String score(JsonNode row, JsonNode game, String side) {
    JsonNode team = team(game, side);
    return first(row.path(side + "_points"), team.path("runs"), team.path("points"));
  }

  private static String moment(JsonNode row) {
    if (row.hasNonNull("inning")) {
      String half = first(row.path("inning_half")).equals("T") ? "Top " : "Bottom ";
      return half + first(row.path("inning"));
    }
    String period = first(row.path("period").path("number"));
    return Words.join(" ", period.isEmpty() ? "" : "P" + period, first(row.path("clock")));
  }

  /** The first that is text or a number, or empty. */
  private static String first(JsonNode... values) {
    for (JsonNode value : values) {
      if (value.isTextual() || value.isNumber()) {
        return value.asText();
      }
    }
    return "";
  }
}
