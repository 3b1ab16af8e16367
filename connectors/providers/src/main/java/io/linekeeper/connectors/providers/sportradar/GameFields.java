package io.linekeeper.connectors.providers.sportradar;

import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.Salvage;
import io.linekeeper.connectors.api.json.Slice;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;

/** Picks fields out of the provider's objects. */
final class GameFields {
  private GameFields() {}

  /** Football keeps the teams under {@code summary}, and MLB's plays under {@code scoring}. */
  static Json team(Json game, String side) {
    return game.get(side).or(game.get("summary").get(side)).or(game.get("scoring").get(side));
  }

  /** What a Push message would say of the game: its own fields and its teams', without plays. */
  static Json asPushed(Json game) {
    Json teams = Json.EMPTY_OBJECT;
    for (String side : List.of("home", "away")) {
      Json team = team(game, side);
      teams = team.isObject() ? teams.with(side, scalars(team)) : teams;
    }
    Json own = scalars(game).without("_comment");
    return game.get("summary").isObject() ? own.with("summary", teams) : own.merge(teams);
  }

  /** The objects in one of the parent's lists. Whatever else stands there is handed over. */
  static List<Json> objects(Json parent, String name, BiConsumer<String, Json> onOddItem) {
    Json list = parent.get(name);
    if (list.hasValue() && !list.isArray()) {
      onOddItem.accept(name + " is not a list", list);
    }
    list.elements().stream()
        .filter(item -> !item.isObject())
        .forEach(item -> onOddItem.accept("an item of " + name + " is not an object", item));
    return list.elements().stream().filter(Json::isObject).toList();
  }

  /** The object without the fields that could not be read, at any depth. */
  static Json readable(Json object) {
    Json kept = object;
    for (Map.Entry<String, Json> field : object.fields().entrySet()) {
      Json value = field.getValue();
      if (Salvage.isMarked(value.toString())) {
        kept = kept.with(field.getKey(), value.isObject() ? readable(value) : Json.MISSING);
      }
    }
    return kept;
  }

  static Json scalars(Json object) {
    return where(object, (name, value) -> !value.isObject() && !value.isArray());
  }

  static Json pick(Json object, String... names) {
    return where(object, (name, value) -> List.of(names).contains(name));
  }

  static Json where(Json object, BiPredicate<String, Json> keep) {
    return Json.trusted(
        Slice.of(
            object.fields().entrySet().stream()
                .filter(field -> keep.test(field.getKey(), field.getValue()))
                .map(field -> Json.of(field.getKey()) + ":" + field.getValue())
                .collect(Collectors.joining(",", "{", "}"))));
  }

  /** The object, with those fields of the defaults that it lacks. */
  static Json withDefaults(Json object, Json defaults) {
    return object.merge(where(defaults, (name, value) -> object.get(name).isMissing()));
  }
}
