package io.linekeeper.simulator.unabated;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.linekeeper.simulator.Json;
import io.linekeeper.simulator.Slate;
import io.linekeeper.simulator.TrueTable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;

/** The truth about everything but prices: events, teams, players and sources. */
final class Fixtures {
  /** One of the slate's games as one league has it. The away side has index 0. */
  record Fixture(Slate.Game game, int leagueId, long eventId, List<Long> teamIds, long personId) {}

  private static final List<String> FIRST_NAMES = List.of("Ada", "Noé", "Imre", "Tomás", "Kai");
  private static final List<String> LAST_NAMES = List.of("Quill", "Brandão", "Okoro", "Vance");
  private static final List<String> POSITIONS = List.of("G", "F", "C");
  private static final long HALF_HOUR_MS = 1_800_000;
  private static final long DELAY_MS = 300_000;

  private final Map<Integer, List<Fixture>> byLeague = new HashMap<>();
  private final Versions versions = new Versions();
  private final Function<String, TrueTable> truth;
  private final Consumer<Update> stream;
  private final Slate slate;
  private final Random random;
  private final long seededAtMs;
  private long nextId = 140_000;

  Fixtures(
      Function<String, TrueTable> truth,
      Consumer<Update> stream,
      Slate slate,
      Random random,
      long seededAtMs) {
    this.truth = truth;
    this.stream = stream;
    this.slate = slate;
    this.random = random;
    this.seededAtMs = seededAtMs;
    slate.books().forEach(book -> seed("sources", source(book.id(), book.name())));
  }

  /** The league's games, which are made up when somebody first asks for them. */
  List<Fixture> of(int leagueId) {
    return byLeague.computeIfAbsent(
        leagueId, id -> slate.games().stream().map(game -> seed(game, id)).toList());
  }

  String create(String channel, int leagueId, long nowMs) {
    Fixture like = of(leagueId).get(0);
    long id = nextId++;
    ObjectNode row =
        switch (channel) {
          case "events" -> event(new Fixture(like.game(), leagueId, id, like.teamIds(), 0));
          case "sources" -> source(id, "Book " + id);
          case "teams" -> team(id, leagueId, "Expansion " + id);
          default -> player(id, leagueId, like.teamIds().get(0));
        };
    commit(channel, Long.toString(id), row, Json.object(), nowMs);
    return Long.toString(id);
  }

  void update(String channel, String key, ObjectNode fields, long nowMs) {
    commit(channel, key, truth.apply(channel).require(key).deepCopy(), fields, nowMs);
  }

  /** Moves a score in a game in play, or the start of one that is not. */
  void changeEvent(long nowMs) {
    changeAny(
        "events",
        event -> {
          if (event.path("statusId").asInt() == 2) {
            ObjectNode side = (ObjectNode) event.path("eventTeams").path(random.nextInt(2));
            side.put("score", side.path("score").asInt() + 1 + random.nextInt(3));
            event.put("gameClock", random.nextInt(12) + ":" + (10 + random.nextInt(50)));
          } else {
            // It stays in its half hour, and so on the date that the other providers give it.
            long startMs = Instant.parse(event.path("eventStart").asText()).toEpochMilli();
            long pastMs = startMs % HALF_HOUR_MS;
            long movedMs = startMs - pastMs + (pastMs + DELAY_MS) % HALF_HOUR_MS;
            event.put("eventStart", Versions.timestamp(movedMs));
          }
        },
        nowMs);
  }

  void changeSource(long nowMs) {
    changeAny("sources", row -> row.put("statusId", row.path("statusId").asInt() % 3 + 1), nowMs);
  }

  void changeRoster(long nowMs) {
    changeAny("teams", row -> row.put("abbreviation", "T" + random.nextInt(100)), nowMs);
    changeAny("players", row -> row.put("position", pick(POSITIONS)), nowMs);
  }

  /** The channel's rows at that time; a source belongs to every league. */
  ArrayNode list(String channel, int leagueId, long atMs) {
    List<JsonNode> rows = new ArrayList<>();
    for (JsonNode row : truth.apply(channel).rowsAt(atMs).values()) {
      if (row.path("leagueId").asInt(leagueId) == leagueId) {
        rows.add(Spelling.withoutNulls(row));
      }
    }
    return Json.array(rows);
  }

  private void changeAny(String channel, Consumer<ObjectNode> change, long nowMs) {
    TrueTable table = truth.apply(channel);
    if (table.size() > 0) {
      String key = table.randomKey(random);
      ObjectNode row = table.require(key).deepCopy();
      change.accept(row);
      commit(channel, key, row, Json.object(), nowMs);
    }
  }

  private void commit(String channel, String key, ObjectNode row, ObjectNode fields, long nowMs) {
    row.put("modifiedOn", Versions.timestamp(versions.next(key, nowMs))).setAll(fields);
    truth.apply(channel).put(key, row, nowMs);
    if (channel.equals("events")) {
      int leagueId = row.path("leagueId").asInt();
      ObjectNode streamed =
          row.deepCopy().set("eventTeams", Spelling.nameless(row.path("eventTeams")));
      stream.accept(new Update(Update.Type.EVENT, leagueId, Json.object(), List.of(streamed)));
    } else if (channel.equals("sources")) {
      ObjectNode streamed = row.deepCopy().without("disabledMarketTypeIds");
      stream.accept(new Update(Update.Type.SOURCE, 0, Json.object(), List.of(streamed)));
    }
  }

  private Fixture seed(Slate.Game game, int leagueId) {
    Fixture fixture =
        new Fixture(game, leagueId, nextId, List.of(nextId + 1, nextId + 2), nextId + 3);
    nextId += 4;
    seed("events", event(fixture));
    seed("teams", team(fixture.teamIds().get(0), leagueId, game.away()));
    seed("teams", team(fixture.teamIds().get(1), leagueId, game.home()));
    seed("players", player(fixture.personId(), leagueId, fixture.teamIds().get(1)));
    return fixture;
  }

  private void seed(String channel, ObjectNode row) {
    String key = row.path(channel.equals("events") ? "eventId" : "id").asText();
    truth.apply(channel).seed(key, row.put("modifiedOn", Versions.timestamp(seededAtMs)));
  }

  private static ObjectNode event(Fixture fixture) {
    Slate.Game game = fixture.game();
    ObjectNode event =
        Json.object()
            .put("eventId", fixture.eventId())
            .put("leagueId", fixture.leagueId())
            .put("name", game.away() + " @ " + game.home())
            .put("statusId", game.live() ? 2 : 1)
            .put("statusName", game.live() ? "Live" : "Pregame")
            .put("eventStart", Versions.timestamp(game.startMs()))
            .put("gameClock", game.live() ? "12:00" : null);
    ArrayNode teams = event.putArray("eventTeams");
    for (int side = 0; side < 2; side++) {
      teams
          .addObject()
          .put("teamId", fixture.teamIds().get(side))
          .put("sideIndex", side)
          .put("score", 0)
          .put("rotationNumber", 501 + 2 * game.index() + side)
          .put("name", side == 0 ? game.away() : game.home());
    }
    return event;
  }

  private static ObjectNode source(long id, String name) {
    ObjectNode source = Json.object().put("id", id).put("name", name).put("isActive", true);
    source.put("statusId", 1).put("propsStatusId", 1).put("futuresStatusId", 1).putNull("logoUrl");
    source.putArray("disabledMarketTypeIds");
    return source;
  }

  private static ObjectNode team(long id, int leagueId, String name) {
    ObjectNode team = Json.object().put("id", id).put("leagueId", leagueId).put("name", name);
    return team.put("abbreviation", name.replaceAll("[^A-Z]", ""));
  }

  private ObjectNode player(long id, int leagueId, long teamId) {
    return Json.object()
        .put("id", id)
        .put("leagueId", leagueId)
        .put("teamId", teamId)
        .put("firstName", pick(FIRST_NAMES))
        .put("lastName", pick(LAST_NAMES))
        .put("position", pick(POSITIONS));
  }

  private String pick(List<String> values) {
    return values.get(random.nextInt(values.size()));
  }
}
