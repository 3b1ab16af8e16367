package io.linekeeper.job.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.json.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Finds the values of a page or a message that are not in their owner's row. It knows whose a value
 * is by where it stands, and shares no code with the provider's readers.
 */
final class SportradarLosses {
  /** Levels that group values and say nothing themselves, and so need not be kept. */
  private static final Pattern GROUPING = Pattern.compile("/(totals|(players|also)/\\d+)(?=/)");

  private static final Set<String> LABELS =
      Set.of("id", "name", "jersey", "position", "reference", "sr_id");

  private final String gameId;
  private final Map<String, Set<String>> held = new HashMap<>();
  private final List<String> lost = new ArrayList<>();
  private int checked;

  private SportradarLosses(String gameId, Map<String, Json> rows) {
    this.gameId = gameId;
    rows.forEach(
        (key, row) ->
            held.computeIfAbsent(
                    key.replaceFirst(":(hitting|pitching|fielding)$", ""), any -> new HashSet<>())
                .addAll(values(row, "")));
  }

  static void assertPageIsInRows(String channel, Json page, Map<String, Json> rows) {
    Json game = page.get("game").or(page);
    SportradarLosses losses = new SportradarLosses(game.get("id").textOr(""), rows);
    switch (channel) {
      case "events" -> losses.plays(game.get("periods").or(game.get("innings")), false);
      case "statistics" -> {
        for (String side : List.of("home", "away")) {
          Json team = game.get("statistics").or(game).get(side);
          losses.totals(team, "", ":team:" + team.get("id").textOr(""));
        }
      }
      case "leaderboards" -> {
        losses.expect("", game.without("leaderboard"), "/tournament");
        losses.expect("", game.get("leaderboard"), "/leaderboard");
      }
      default -> losses.expect("", game, "/game");
    }
    losses.assertNone();
  }

  /** All of the payload but its parents is about the one object that has this name. */
  static void assertMessageIsInRow(Json payload, String name, Json row) {
    SportradarLosses losses = new SportradarLosses("", Map.of("", row));
    losses.expect("", payload.get(name), "");
    losses.expect(
        "", payload.without(name).without("game").without("tournament").without("round"), "");
    losses.assertNone();
  }

  private void assertNone() {
    assertThat(checked).as("values checked").isPositive();
    assertThat(lost).as("values that reached no row").isEmpty();
  }

  private void plays(Json node, boolean inList) {
    node.elements().forEach(item -> plays(item, inList));
    boolean isPlay =
        inList && node.get("id").hasValue() && !node.get("type").textOr("").equals("drive");
    if (isPlay) {
      expect(":" + node.get("id").textOr(""), node.without("events"), "");
    }
    node.fields()
        .forEach(
            (name, value) -> {
              boolean lists = name.equals("events") || name.equals("pbp");
              if (lists || name.equals("halfs") || (inList && !node.get("id").hasValue())) {
                plays(value, lists || inList);
              }
            });
  }

  private void totals(Json node, String path, String team) {
    node.fields()
        .forEach(
            (name, value) -> {
              if (name.equals("players")) {
                value.elements().forEach(player -> player(player, path, team));
              } else if (value.isObject()) {
                totals(value, path + "/" + name, team);
              } else {
                expect(team, value, path + "/" + name);
              }
            });
  }

  /** Football lists a player under each category, whose name the player's labels need not keep. */
  private void player(Json player, String category, String team) {
    String own = ":player:" + player.get("id").textOr("");
    boolean mayHaveRow =
        player.get("id").hasValue() && (!category.isEmpty() || player.get("statistics").isObject());
    player
        .fields()
        .forEach(
            (name, value) ->
                expect(
                    mayHaveRow ? own : team,
                    value,
                    (mayHaveRow && LABELS.contains(name) ? "" : category) + "/" + name));
  }

  private void expect(String keyEnd, Json value, String path) {
    for (String one : values(value, path)) {
      checked++;
      if (!held.getOrDefault(gameId + keyEnd, Set.of()).contains(one)) {
        lost.add(keyEnd + " " + one);
      }
    }
  }

  /** Each text, number and flag, after its path. */
  private static List<String> values(Json node, String path) {
    List<String> all = new ArrayList<>();
    node.fields().forEach((name, value) -> all.addAll(values(value, path + "/" + name)));
    List<Json> items = node.elements();
    for (int i = 0; i < items.size(); i++) {
      all.addAll(values(items.get(i), path + "/" + i));
    }
    if (node.hasValue() && !node.isObject() && !node.isArray()) {
      all.add(GROUPING.matcher(path).replaceAll("") + "=" + node);
    }
    return all;
  }
}
