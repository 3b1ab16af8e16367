package io.linekeeper.simulator.unabated;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.linekeeper.simulator.Exchange;
import io.linekeeper.simulator.Fault;
import io.linekeeper.simulator.Json;
import io.linekeeper.simulator.Request;
import io.linekeeper.simulator.SimulatorOptions;
import io.linekeeper.simulator.TransportFault;
import io.linekeeper.simulator.sharpapi.SharpApi;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class UnabatedTest {
  private static final String BASE = "http://127.0.0.1";
  private static final Map<String, String> KEY = Map.of("X-Api-Key", "k");
  private static final Pattern EVENT = Pattern.compile("event: (.*)\n(?:id: (.*)\n)?data: (.*)\n");

  private record Event(String name, String id, JsonNode data) {}

  private long nowMs = 1_800_000_000_000L;
  private Unabated provider = new Unabated(SimulatorOptions.tiny(1), nowMs);

  @Test
  void restGivesEveryTrueTableWhateverHasHappened() {
    board("props");
    for (Fault fault : provider.faults()) {
      provider.inject(fault, nowMs);
      provider.calm();
      step(20);
    }
    provider.channels().forEach(channel -> provider.create(channel, nowMs));
    Map<String, JsonNode> lines = board("straight");
    lines.putAll(board("props"));
    Map<String, JsonNode> markets = new HashMap<>();
    for (JsonNode line : lines.values()) {
      ObjectNode market = line.get("market").deepCopy();
      markets.put(line.get("marketId").asText(), market.set("id", line.get("marketId")));
    }

    assertThat(lines).hasSizeGreaterThan(32);
    assertThat(provider.differences("lines", lines)).isEmpty();
    assertThat(provider.differences("markets", markets)).isEmpty();
    assertThat(provider.differences("events", list("/event/nba/upcoming", "eventId"))).isEmpty();
    assertThat(provider.differences("sources", list("/market/nba/props/sources", "id"))).isEmpty();
    assertThat(provider.differences("teams", list("/team/nba", "id"))).isEmpty();
    assertThat(provider.differences("players", list("/player/nba", "id"))).isEmpty();
  }

  @Test
  void aStartThatMovesKeepsTheTeamsAndHalfHourThatSharpApiGives() {
    var sharp = new SharpApi(SimulatorOptions.tiny(1), nowMs).table("odds").values();
    List<String> games = new ArrayList<>();
    for (JsonNode row : sharp) {
      String name = row.get("away_team").asText() + " @ " + row.get("home_team").asText();
      games.add(name + halfHour(row.get("event_start_time")));
    }
    Set<JsonNode> starts = new HashSet<>();

    for (int i = 0; i < 100; i++) {
      step(20);
      for (JsonNode event : list("/event/nba/upcoming", "eventId").values()) {
        starts.add(event.get("eventStart"));
        assertThat(event.get("name").asText() + halfHour(event.get("eventStart"))).isIn(games);
      }
    }

    assertThat(starts).hasSizeGreaterThan(4);
  }

  private static long halfHour(JsonNode time) {
    return Instant.parse(time.asText()).getEpochSecond() / 1_800;
  }

  @Test
  void theStreamKeepsABoardTrueAndSendsNoLinks() {
    Exchange stream = connect(subscribe("{}"), Map.of());
    Map<String, JsonNode> lines = board("straight");
    step(500);
    assertThat(provider.differences("lines", lines)).isNotEmpty();

    streamedLines(stream).forEach(line -> lines.put(line.get("marketLineId").asText(), line));

    assertThat(provider.differences("lines", lines)).isEmpty();
    assertThat(stream.text()).doesNotContain("deepLink");
  }

  @Test
  void aLinkMayBeAbsentButNeverForOtherPoints() {
    String key = provider.create("lines", nowMs);
    JsonNode oldLink = provider.table("lines").get(key).get("deepLink");
    provider.update("lines", key, Json.object().put("points", 1.5), nowMs);
    ObjectNode line = provider.table("lines").get(key).deepCopy();

    assertThat(provider.versionsOf("lines", key, line.without("deepLink"))).hasSize(1);
    assertThat(provider.versionsOf("lines", key, line.set("deepLink", oldLink))).isEmpty();
  }

  @Test
  void aBoardChangesOnlyWhenItIsRebuilt() {
    provider = new Unabated(SimulatorOptions.tiny(1).withRestLagMs(2_000), nowMs);
    Map<String, JsonNode> first = board("straight");
    step(50);
    assertThat(board("straight")).isEqualTo(first);
    nowMs += 2_000;
    assertThat(provider.differences("lines", board("straight"))).isEmpty();
  }

  @Test
  void aReconnectReplaysTheNewestEventsAndAForgottenCursorNone() {
    String url = subscribe("{}");
    Exchange first = connect(url, Map.of());
    step(10);
    Map<String, String> cursor = Map.of("Last-Event-ID", events(first).get(0).id());
    step(400);
    List<Event> all = events(first);

    assertThat(events(connect(url, cursor))).isEqualTo(all.subList(all.size() - 256, all.size()));
    assertThat(first.ended()).isTrue();
    provider.inject(UnabatedFault.LOST_CURSOR, nowMs);
    assertThat(events(connect(url, cursor))).isEmpty();
  }

  @Test
  void aGapFrameCountsTheEventsThatTheFilterWouldHaveAdmitted() {
    Exchange stream = connect(subscribe("{}"), Map.of());
    provider.inject(UnabatedFault.GAP, nowMs);
    assertThat(events(stream).get(0))
        .isEqualTo(new Event("gap", null, Json.object().put("droppedEvents", 3)));
  }

  @Test
  void filtersNarrowTheStream() {
    Exchange stream = connect(subscribe("{\"marketSourceIds\":[2],\"betTypeIds\":[3]}"), Map.of());
    step(200);
    assertThat(streamedLines(stream))
        .isNotEmpty()
        .allMatch(line -> line.get("marketSourceId").asInt() == 2)
        .allMatch(line -> line.at("/market/betTypeId").asInt() == 3);
  }

  @Test
  void aSparseUpdateLeavesOutWhatNeverChanged() {
    Exchange stream = connect(subscribe("{}"), Map.of());
    provider.inject(UnabatedFault.SPARSE_UPDATE, nowMs);
    JsonNode line = streamedLines(stream).get(0);
    assertThat(line.fieldNames())
        .toIterable()
        .contains("marketLineId", "price", "sequenceNumber")
        .doesNotContain("market", "points", "statusId");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"{\"league\":1}", "{\"eventTypes\":[\"gap\"]}", "{\"leagueIds\":[\"3\"]}", "["})
  void aBadSubscriptionIsRefused(String body) {
    assertThat(post(body).status()).isEqualTo(400);
  }

  @Test
  void aSubscriptionLastsOneDay() {
    String url = subscribe("{}");
    Exchange stream = connect(url, Map.of());
    provider.advance(nowMs + 15_000);
    assertThat(stream.text()).endsWith(": keepalive\n\n");
    assertThat(connect(url + "x", Map.of()).status()).isEqualTo(400);

    nowMs += Duration.ofDays(1).toMillis();
    provider.advance(nowMs);

    assertThat(stream.ended()).isTrue();
    assertThat(connect(url, Map.of()).status()).isEqualTo(401);
  }

  @ParameterizedTest
  @CsvSource({
    "OFF,0,",
    "ON,600,true",
    "NOT_READY,300,false",
    "COMPLETION_ONLY,0,true",
    "NEVER_COMPLETES,600,"
  })
  void theServerSnapshotFollowsItsMode(ServerSnapshot mode, int lineCount, Boolean ready) {
    provider = new Unabated(SimulatorOptions.tiny(1).withSize(10, 10), nowMs);
    provider.serverSnapshot(mode);
    Exchange stream = connect(subscribe("{\"includeSnapshot\":true}"), Map.of());

    assertThat(streamedLines(stream)).hasSize(lineCount);
    assertThat(events(stream))
        .allMatch(event -> event.id() == null && event.data().findPath("marketLines").size() <= 500)
        .filteredOn(event -> event.name().equals("market_line_snapshot_complete"))
        .map(event -> event.data().get("ready").asBoolean())
        .isEqualTo(ready == null ? List.of() : List.of(ready));
  }

  @Test
  void theHugeBoardIsOverFortyMegabytes() {
    provider = new Unabated(Unabated.withHugeBoard(SimulatorOptions.tiny(1)), nowMs);
    assertThat(get("/market/nba/straight/odds").text().length()).isBetween(40 << 20, 48 << 20);
  }

  @Test
  void renamedUpdatesAndIdsLastUntilCalm() {
    Exchange stream = connect(subscribe("{}"), Map.of());
    provider.inject(TransportFault.RENAMED_UPDATES, nowMs);
    provider.inject(TransportFault.RENAMED_IDS, nowMs);
    step(20);
    assertThat(events(stream)).isNotEmpty().allMatch(event -> event.name().endsWith("_v2"));
    assertThat(stream.text()).contains("\"uid\":").doesNotContain("marketLineId");

    provider.calm();
    step(20);
    assertThat(stream.text()).contains("event: market_line_update\n", "marketLineId");
  }

  @Test
  void aDeadStreamSendsOnlyCommentsOnEveryConnection() {
    String url = subscribe("{}");
    Exchange first = connect(url, Map.of());
    step(1);
    Map<String, String> cursor = Map.of("Last-Event-ID", events(first).get(0).id());
    provider.inject(TransportFault.DEAD_STREAM, nowMs);
    step(20);
    Exchange second = connect(url, cursor);
    step(20);
    provider.advance(nowMs + 15_000);

    assertThat(events(second)).isEmpty();
    assertThat(second.text()).endsWith(": keepalive\n\n");
  }

  @Test
  void aStalledStreamIsOvertakenByABoardAndThenDeliversEverything() {
    Exchange stream = connect(subscribe("{}"), Map.of());
    Map<String, JsonNode> lines = board("straight");
    provider.inject(TransportFault.STALLED_STREAM, nowMs);
    step(20);
    provider.advance(nowMs + 2_000);
    assertThat(events(stream)).isEmpty();
    assertThat(board("straight")).isNotEqualTo(lines);

    provider.advance(nowMs + 12_000);
    streamedLines(stream).forEach(line -> lines.put(line.get("marketLineId").asText(), line));
    assertThat(provider.differences("lines", lines)).isEmpty();
  }

  @Test
  void aLateReplayComesTwelveSecondsAfterTheOpen() {
    String url = subscribe("{}");
    Exchange first = connect(url, Map.of());
    step(1);
    provider.inject(TransportFault.LATE_REPLAY, nowMs);
    Exchange second = connect(url, Map.of("Last-Event-ID", events(first).get(0).id()));

    provider.advance(nowMs + 11_999);
    assertThat(second.status()).isEqualTo(200);
    assertThat(second.text()).isEmpty();
    provider.advance(nowMs + 12_000);
    assertThat(events(second)).isNotEmpty();
  }

  @Test
  void aTricklingPageTakesMinutesAndIsWhole() {
    String whole = get("/market/nba/straight/odds").text();
    provider.inject(TransportFault.TRICKLING_PAGE, nowMs);
    Exchange page = get("/market/nba/straight/odds");

    provider.advance(nowMs + 130_000);
    assertThat(page.text()).isNotEmpty();
    assertThat(page.ended()).isFalse();
    provider.advance(nowMs + 150_000);
    assertThat(page.text()).isEqualTo(whole);
    assertThat(page.ended()).isTrue();
  }

  @Test
  void oneBoardOrAllOfRestFailsUntilCalm() {
    provider.inject(UnabatedFault.BOARD_DOWN, nowMs);
    assertThat(get("/market/nba/straight/odds").json().get("success").asBoolean()).isFalse();
    assertThat(board("props")).isNotEmpty();

    provider.inject(TransportFault.REST_DOWN, nowMs);
    assertThat(board("props")).isEmpty();
    assertThat(subscribe("{}")).isNotEmpty();
    provider.calm();
    assertThat(board("straight")).isNotEmpty();
  }

  @Test
  void aStaleCacheServesAnOlderBoardThanWasServedBefore() {
    Map<String, JsonNode> first = board("straight");
    step(50);
    assertThat(board("straight")).isNotEqualTo(first);
    provider.inject(TransportFault.STALE_CACHE, nowMs);
    nowMs += 60_000;
    assertThat(board("straight")).isEqualTo(first);
  }

  @ParameterizedTest
  @EnumSource(names = {"STAMPED_AHEAD", "BACKDATED_SUSPENSION", "SEQUENCE_RESTARTS"})
  void aLinesCurrentVersionCanBeLowerThanAnEarlierOne(UnabatedFault fault) {
    Exchange stream = connect(subscribe("{}"), Map.of());
    provider.inject(fault, nowMs);
    String key = streamedLines(stream).get(0).get("marketLineId").asText();
    if (fault == UnabatedFault.STAMPED_AHEAD) {
      provider.update("lines", key, Json.object().put("statusId", 2), ++nowMs);
    }

    JsonNode current = board("straight").get(key);
    assertThat(current.get("statusId").asInt()).isEqualTo(2);
    assertThat(current.has("modifiedOn")).isEqualTo(fault != UnabatedFault.SEQUENCE_RESTARTS);
    assertThat(provider.history("lines", key))
        .anyMatch(older -> sequence(older.row()) >= sequence(current) + 30_000);
  }

  @ParameterizedTest
  @EnumSource(names = {"ALTERNATE_SEQUENCE_RESTARTS", "ALTERNATE_CLOCKS_DISAGREE"})
  void anAlternateIsSuspendedUnderALowerSequenceNumber(UnabatedFault fault) {
    Exchange stream = connect(subscribe("{}"), Map.of());
    Map<String, JsonNode> before = board("straight");
    provider.inject(fault, nowMs);

    JsonNode line = streamedLines(stream).get(0);
    JsonNode held = before.get(line.get("marketLineId").asText());
    JsonNode alternate = line.at("/alternateLines/0");
    assertThat(sequence(line)).isGreaterThan(sequence(held));
    assertThat(sequence(alternate)).isLessThan(sequence(held.at("/alternateLines/0")));
    assertThat(alternate.get("statusId").asInt()).isEqualTo(2);
    assertThat(alternate.hasNonNull("modifiedOn"))
        .isEqualTo(fault == UnabatedFault.ALTERNATE_CLOCKS_DISAGREE);
  }

  @ParameterizedTest
  @EnumSource(names = {"SUSPENSION_LOST_IN_GAP", "SUSPENSION_LOST_SILENTLY"})
  void onlyPricesFollowALostSuspension(UnabatedFault fault) {
    Exchange stream = connect(subscribe("{}"), Map.of());
    provider.inject(fault, nowMs);
    for (int second = 0; second < 15; second++) {
      provider.advance(nowMs += 1_000);
    }

    List<JsonNode> updates = streamedLines(stream);
    assertThat(updates).hasSize(3).allMatch(line -> line.has("price") && !line.has("statusId"));
    String key = updates.get(0).get("marketLineId").asText();
    assertThat(board("straight").get(key).get("statusId").asInt()).isEqualTo(2);
    assertThat(stream.text().contains("event: gap"))
        .isEqualTo(fault == UnabatedFault.SUSPENSION_LOST_IN_GAP);
  }

  private static long sequence(JsonNode line) {
    return line.get("sequenceNumber").asLong();
  }

  private void step(int changes) {
    for (int i = 0; i < changes; i++) {
      provider.step(++nowMs);
    }
  }

  private Exchange get(String path) {
    return Exchange.of(provider, Request.of("GET", BASE + path, KEY, ""), nowMs);
  }

  private Exchange post(String body) {
    return Exchange.of(provider, Request.of("POST", BASE + "/subscriptions", KEY, body), nowMs);
  }

  private String subscribe(String body) {
    return post(body).json().at("/data/streamUrl").asText();
  }

  private Exchange connect(String url, Map<String, String> headers) {
    return Exchange.of(provider, Request.of("GET", BASE + url, headers, ""), nowMs);
  }

  private Map<String, JsonNode> list(String path, String idField) {
    Map<String, JsonNode> rows = new HashMap<>();
    get(path).json().get("data").forEach(row -> rows.put(row.get(idField).asText(), row));
    return rows;
  }

  private Map<String, JsonNode> board(String type) {
    Map<String, JsonNode> lines = new HashMap<>();
    for (JsonNode period : get("/market/nba/" + type + "/odds").json().findPath("periodTypes")) {
      for (JsonNode group : period.findParents("sides")) {
        for (JsonNode side : group.get("sides")) {
          ObjectNode market = side.<ObjectNode>deepCopy().without("marketSourceLines");
          market.put("marketTypeId", type.equals("props") ? 3 : 1).set("live", group.get("isLive"));
          market.set("periodTypeId", period.get("periodTypeId"));
          market.setAll(group.<ObjectNode>deepCopy().retain("eventId", "betTypeId"));
          for (JsonNode line : side.get("marketSourceLines")) {
            lines.put(line.get("marketLineId").asText(), ((ObjectNode) line).set("market", market));
          }
        }
      }
    }
    return lines;
  }

  private static List<Event> events(Exchange stream) {
    List<Event> events = new ArrayList<>();
    for (Matcher event = EVENT.matcher(stream.text()); event.find(); ) {
      events.add(new Event(event.group(1), event.group(2), Json.parse(event.group(3))));
    }
    return events;
  }

  private static List<JsonNode> streamedLines(Exchange stream) {
    List<JsonNode> lines = new ArrayList<>();
    events(stream).forEach(event -> event.data().findPath("marketLines").forEach(lines::add));
    return lines;
  }
}
