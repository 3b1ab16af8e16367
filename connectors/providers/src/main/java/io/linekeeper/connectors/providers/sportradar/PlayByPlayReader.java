package io.linekeeper.connectors.providers.sportradar;

import io.linekeeper.connectors.api.json.Json;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Flattens a game's play-by-play into plays as Push sends them, each naming its parents. */
final class PlayByPlayReader {
  /** MLB's wrappers, with the types that Push gives what they hold. Any other keeps its name. */
  private static final Map<String, String> BASEBALL_TYPES =
      Map.of("at_bat", "atbat", "warming_up", "warmup", "lineup", "lineup");

  private final boolean baseball;
  private final BiConsumer<String, Json> onOddItem;
  private final List<Json> plays = new ArrayList<>();

  private PlayByPlayReader(SportradarSport sport, BiConsumer<String, Json> onOddItem) {
    this.baseball = sport == SportradarSport.BASEBALL;
    this.onOddItem = onOddItem;
  }

  /**
   * The plays, each of which has an id.
   *
   * @param onOddItem takes each item that cannot be read, after the cause
   */
  static List<Json> plays(SportradarSport sport, Json game, BiConsumer<String, Json> onOddItem) {
    PlayByPlayReader reader = new PlayByPlayReader(sport, onOddItem);
    if (reader.baseball) {
      GameFields.objects(game, "innings", onOddItem).forEach(reader::addInning);
    } else {
      GameFields.objects(game, "periods", onOddItem).forEach(reader::addPeriod);
    }
    return reader.plays;
  }

  /** The NHL wraps each entry in {@code event}. */
  static Set<String> deletedIds(Json game) {
    Set<String> ids = new LinkedHashSet<>();
    for (Json entry : game.get("deleted_events").elements()) {
      ids.add(GameRowFactory.idOf(entry.get("event").or(entry)));
    }
    ids.remove("");
    return ids;
  }

  private void addPeriod(Json period) {
    Json parents =
        Json.EMPTY_OBJECT.with(
            "period", GameFields.pick(period, "id", "number", "sequence", "type"));
    children(period, "pbp", "events").forEach(item -> addItem(item, parents));
  }

  private void addInning(Json inning) {
    for (Json half : children(inning, "halfs")) {
      Json parents =
          Json.EMPTY_OBJECT
              .with("inning", inning.get("number"))
              .with("inning_half", half.get("half"));
      children(half, "events").forEach(item -> addItem(item, parents));
    }
  }

  /** An item at any depth is a play, a drive, or a wrapper such as {@code {"lineup": {...}}}. */
  private void addItem(Json item, Json parents) {
    if (item.get("type").textOr("").equals("drive")) {
      // A drive's totals are left out, or each play would change all the drive's earlier ones.
      Json inDrive = parents.with("drive", GameFields.pick(item, "id", "sequence"));
      children(item, "events").forEach(play -> addItem(play, inDrive));
    } else if (isWrapper(item)) {
      Json beside = GameFields.where(item, (name, value) -> !value.isObject());
      GameFields.where(item, (name, value) -> value.isObject())
          .fields()
          .forEach((name, play) -> addPlay(GameFields.withDefaults(play, beside), name, parents));
    } else {
      addPlay(item, "", parents);
    }
  }

  /** A play that has lost its id still names teams and players, which must not pass for plays. */
  private static boolean isWrapper(Json item) {
    Map<String, Json> fields = item.fields();
    return !item.get("id").hasValue()
        && !item.get("type").hasValue()
        && fields.keySet().stream()
            .filter(name -> item.get(name).isObject())
            .anyMatch(name -> fields.size() == 1 || BASEBALL_TYPES.containsKey(name));
  }

  private void addPlay(Json play, String wrapper, Json parents) {
    boolean holdsPlays =
        baseball
            || play.get("events").elements().stream().anyMatch(one -> one.get("id").hasValue());
    Json own = holdsPlays ? play.without("events") : play;
    if (!GameRowFactory.idOf(own).isEmpty()) {
      Json type =
          baseball && !wrapper.isEmpty()
              ? Json.of(BASEBALL_TYPES.getOrDefault(wrapper, wrapper))
              : Json.MISSING;
      plays.add(GameFields.withDefaults(own, parents.with("type", type)));
    } else if (!own.fields().isEmpty()) {
      onOddItem.accept("a play has no id", own);
    }
    if (holdsPlays) {
      Json within = baseball ? parents.with("atbat_id", play.get("id")) : parents;
      GameFields.objects(play, "events", onOddItem).forEach(item -> addItem(item, within));
    }
  }

  /** A parent with none of these lists is empty, unless it has another, which may hold plays. */
  private List<Json> children(Json parent, String... names) {
    if (Stream.of(names).noneMatch(name -> parent.get(name).hasValue())
        && parent.fields().values().stream().anyMatch(value -> !value.elements().isEmpty())) {
      onOddItem.accept("a part of the game has no list named " + names[0], parent);
    }
    return Stream.of(names)
        .flatMap(name -> GameFields.objects(parent, name, onOddItem).stream())
        .toList();
  }
}
