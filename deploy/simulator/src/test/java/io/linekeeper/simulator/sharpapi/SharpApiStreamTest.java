package io.linekeeper.simulator.sharpapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.databind.JsonNode;
import io.linekeeper.simulator.Fault;
import io.linekeeper.simulator.Json;
import io.linekeeper.simulator.SimulatorOptions;
import io.linekeeper.simulator.TransportFault;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SharpApiStreamTest {
  private static final String SOCKET = "ws://sharp/?channels=";
  private static final String SSE = "http://sharp/api/v1/stream?channel=";
  private static final String KEYED = "odds,ev,arbitrage,middles,low_hold,gamestate";

  private long nowMs = 1_799_964_000_000L;
  private SharpApi sharp = new SharpApi(SimulatorOptions.tiny(1), nowMs);

  @ParameterizedTest
  @ValueSource(strings = {SOCKET + KEYED, SOCKET + "odds", SSE + KEYED, SSE + "odds"})
  void aClientThatKeepsTheRulesHoldsTheTrueTableThroughEveryAnnouncedFault(String url) {
    List<Fault> faults =
        sharp.faults(Fault.Kind.RECOVERABLE).stream()
            .filter(fault -> !fault.needsTimeout())
            .toList();
    for (int seed = 0; seed < 10; seed++) {
      sharp = new SharpApi(SimulatorOptions.tiny(seed), nowMs);
      Random random = new Random(seed);
      Mirror mirror = connected(url);
      for (int step = 0; step < 300; step++) {
        if (step % 5 == 0) {
          sharp.inject(faults.get(random.nextInt(faults.size())), nowMs);
        }
        if (step % 50 == 0) {
          sharp.calm();
        }
        sharp.step(nowMs += 200);
        sharp.advance(nowMs);
        while (mirror.needsConnection()) {
          mirror.connect(sharp, nowMs);
        }
        for (String channel : url.substring(url.indexOf('=') + 1).split(",", -1)) {
          assertThat(sharp.differences(channel, mirror.table(channel)))
              .as("seed %d", seed)
              .isEmpty();
        }
      }
    }
  }

  @Test
  void oneSeedAlwaysGivesTheSameBytes() {
    assertThat(transcript(5)).isEqualTo(transcript(5)).isNotEqualTo(transcript(6));
  }

  @Test
  void aLongRunSendsEveryKindOfChange() {
    Mirror mirror = connected(SOCKET);
    steps(5_000);

    assertThat(mirror.messages)
        .extracting(Mirror.Message::type)
        .contains(
            "odds:update",
            "odds:locked",
            "odds:removed",
            "ev:detected",
            "ev:expired",
            "arb:detected",
            "arb:expired",
            "middles:detected",
            "middles:expired",
            "low_hold:detected",
            "low_hold:expired",
            "gamestate:update",
            "gamestate:final",
            "gamestate:removed",
            "closing_line:captured");
  }

  @Test
  void aRowsContentNamesOneVersionEvenWhenTheClockStandsStill() {
    for (int i = 0; i < 2_000; i++) {
      sharp.step(nowMs);
    }
    for (String channel : KEYED.split(",", -1)) {
      sharp
          .table(channel)
          .forEach((key, row) -> assertThat(sharp.versionsOf(channel, key, row)).hasSize(1));
    }
  }

  @Test
  void sseSendsOnlyTheChangedFieldsAndWebSocketTheWholeRow() {
    sharp.allowStreamsPerKey(2);
    Mirror sse = connected(SSE + "odds");
    Mirror socket = connected(SOCKET + "odds");
    String key = sharp.create("odds", nowMs);
    sharp.update("odds", key, Json.object().put("max_bet", 5), nowMs);

    assertThat(sse.last("odds:update").at("/odds/0").fieldNames())
        .toIterable()
        .containsExactly("id", "max_bet", "timestamp");
    assertThat(socket.last("odds:update").at("/data/0").toString())
        .isEqualTo(sharp.table("odds").get(key).toString());
  }

  @ParameterizedTest
  @CsvSource({
    "DROPPED_FRAMES,true,resume,",
    "GAP_DETECTED,true,resume,",
    "COLLAPSED_REPLAY,true,resume,",
    "ABANDONED_REPLAY,true,full_resync,gap_too_large",
    "RESTART,false,full_resync,process_restarted",
    "CURSOR_TOO_OLD,false,full_resync,seq_too_old",
    "OTHER_INSTANCE,false,full_resync,foreign_seq",
    "GAP_TOO_LARGE,false,full_resync,gap_too_large",
    "RESUME_DISABLED,false,full_resync,disabled",
    "UNKNOWN_FALLBACK_REASON,false,full_resync,shard_rebalanced"
  })
  void eachFaultDecidesTheNextResume(
      SharpApiFault fault, boolean resumed, String mode, String reason) {
    Mirror next = new Mirror(SOCKET + "odds");
    next.cursor = connected(SOCKET + "odds").cursor;
    sharp.inject(fault, nowMs);
    next.connect(sharp, nowMs);

    JsonNode complete = next.last("snapshot:complete");
    assertThat(next.last("connected").path("resumed").asBoolean()).isEqualTo(resumed);
    assertThat(complete.path("mode").asText()).isEqualTo(mode);
    assertThat(complete.path("fallback_reason").textValue()).isEqualTo(reason);
    assertThat(complete.path("gap_detected").asBoolean())
        .isEqualTo(fault == SharpApiFault.GAP_DETECTED);
  }

  @ParameterizedTest
  @CsvSource({
    "odds&league=nfl,0,filter_changed",
    "all,0,channel_unsupported",
    "odds,120001,seq_too_old",
    "odds,120000,"
  })
  void anSseCursorServesOnlyItsOwnScopeForTwoMinutes(String scope, long awayMs, String reason) {
    Mirror first = connected(SSE + "odds");
    sharp.step("odds", nowMs);
    sharp.inject(TransportFault.DROPPED_CONNECTION, nowMs);
    sharp.step("odds", nowMs);
    Mirror next = new Mirror(SSE + scope);
    next.cursor = first.cursor;
    next.connect(sharp, nowMs + awayMs);

    assertThat(next.last("connected").path("fallback_reason").textValue()).isEqualTo(reason);
  }

  @ParameterizedTest
  @CsvSource({
    "BAD_KEY,4001 authentication failed,HTTP 401",
    "ENTITLEMENT_LOST,4003 entitlements changed,HTTP 403",
    "NO_STREAM_SLOTS,4029 too many streams,HTTP 429",
    "OUTAGE,1012 service restart,HTTP 503",
    "ENTITLEMENTS_CHANGED,4003 entitlements changed,",
    "SLOW_CONSUMER,1008 sustained backpressure — reconnect,",
    "DISPLACED,4001 displaced by newer session,"
  })
  void eachCloseHasItsCodeAndItsAnswerToTheNextConnection(
      SharpApiFault fault, String close, String next) {
    Mirror mirror = connected(SOCKET + "odds");
    sharp.inject(fault, nowMs);
    assertThat(mirror.ending).isEqualTo(close);

    assertThat(connected(SOCKET + "odds").ending).isEqualTo(next);
    sharp.calm();
    assertThat(connected(SOCKET + "odds").ending).isNull();
  }

  @Test
  void aSilentLossLeavesAWrongRowAndNoSign() {
    Mirror mirror = connected(SSE + "odds");
    sharp.inject(TransportFault.SILENT_LOSS, nowMs);
    String key = sharp.create("odds", nowMs);

    assertThat(mirror.needsConnection()).isFalse();
    assertThat(sharp.differences("odds", mirror.table("odds")))
        .singleElement()
        .asString()
        .startsWith(key)
        .endsWith("but is absent");
  }

  @Test
  void aCutFrameShowsItsIdButNeverEnds() {
    Mirror mirror = connected(SSE + "odds");
    mirror.transcript.setLength(0);
    sharp.inject(TransportFault.CUT_FRAME, nowMs);
    sharp.create("odds", nowMs);

    assertThat(mirror.transcript).contains("\nid: ").endsWith("\"book\":\"fanduel\"");
    assertThat(mirror.ending).isEqualTo("dropped");
  }

  @Test
  void aCutSnapshotEndsAfterItsFirstChunk() {
    sharp.inject(SharpApiFault.CUT_SNAPSHOT, nowMs);
    Mirror mirror = connected(SSE + "odds");

    assertThat(mirror.messages)
        .extracting(Mirror.Message::type)
        .containsExactly("connected", "snapshot");
    assertThat(mirror.ending).isEqualTo("dropped");
  }

  @Test
  void heartbeatsMoveOnUntilTheSubscriptionFreezes() {
    Mirror mirror = connected(SOCKET + "odds");
    String first = nextHeartbeat(mirror);
    String second = nextHeartbeat(mirror);
    sharp.inject(SharpApiFault.FROZEN_SUBSCRIPTION, nowMs);
    steps(20);

    assertThat(nextHeartbeat(mirror)).isEqualTo(second).isNotEqualTo(first);
    assertThat(mirror.messages).extracting(Mirror.Message::type).doesNotContain("odds:update");
  }

  @Test
  void aMutedSocketAnswersPingsAndNothingElse() {
    Mirror mirror = connected(SOCKET + "odds");
    mirror.messages.clear();
    sharp.inject(TransportFault.PONGS_ONLY, nowMs);
    steps(20);
    sharp.advance(nowMs + 60_000);
    mirror.server.onText("{\"type\":\"ping\"}", nowMs);

    assertThat(mirror.messages).extracting(Mirror.Message::type).containsExactly("pong");
  }

  @Test
  void sequenceNumbersCanStepBackAcrossBooks() {
    Mirror mirror = connected(SOCKET + "odds");
    mirror.messages.clear();
    sharp.inject(SharpApiFault.SEQUENCE_STEPS_BACK, nowMs);

    List<Long> shown =
        mirror.messages.stream().map(message -> message.body().path("seq").asLong()).toList();
    assertThat(shown)
        .isNotEqualTo(shown.stream().sorted().toList())
        .allMatch(seq -> seq > 1L << 53);
  }

  @Test
  void aClientMayResyncOnceInTenSeconds() {
    Mirror mirror = connected(SOCKET + "odds");
    String resync = "{\"type\":\"resync\",\"channels\":[\"odds\"]}";
    sharp.inject(SharpApiFault.DROPPED_FRAMES, nowMs);
    assertThat(sharp.differences("odds", mirror.table("odds"))).isNotEmpty();

    mirror.server.onText(resync, nowMs);
    mirror.server.onText(resync, nowMs + 4_000);

    assertThat(sharp.differences("odds", mirror.table("odds"))).isEmpty();
    assertThat(mirror.last("error").path("retry_after_ms").asLong()).isEqualTo(6_000);
  }

  @Test
  void rowsEnterAndLeaveAFilterAsTheirPricesMove() {
    Map<String, String> filters = Map.of("sportsbook", "fanduel", "min_odds", "-110");
    Mirror mirror = connected(SOCKET + "odds&sportsbook=fanduel&min_odds=-110");
    steps(500);

    assertThat(mirror.table("odds")).isNotEmpty().hasSizeLessThan(12);
    assertThat(sharp.differences("odds", sharp.table("odds", filters), mirror.table("odds")))
        .isEmpty();
  }

  private String transcript(long seed) {
    sharp = new SharpApi(SimulatorOptions.tiny(seed), nowMs);
    Mirror mirror = connected(SOCKET);
    for (int i = 0; i < 200; i++) {
      sharp.step(nowMs + i);
    }
    return mirror.transcript.toString();
  }

  @ParameterizedTest
  @ValueSource(strings = {SOCKET + "odds", SSE + "odds"})
  void renamedUpdatesStillCarryTheirRows(String url) {
    Mirror mirror = connected(url);
    sharp.inject(TransportFault.RENAMED_UPDATES, nowMs);
    sharp.inject(TransportFault.RENAMED_IDS, nowMs);
    String key = sharp.create("odds", nowMs);

    assertThat(mirror.last("odds:changed").findPath("uid").asText()).isEqualTo(key);
    assertThat(mirror.transcript).doesNotContain("odds:update");
  }

  @ParameterizedTest
  @EnumSource(names = {"NAN_ROW", "DEEP_ROW"})
  void anUnreadableRowSpoilsDeltasSnapshotsAndPagesUntilCalm(SharpApiFault fault) {
    String page = "http://sharp/api/v1/odds?limit=200";
    Mirror mirror = connected(SSE + "odds");
    sharp.inject(fault, nowMs);
    assertThat(sharp.unreadableKeys()).hasSize(1);
    assertThat(mirror.needsConnection()).isTrue();
    assertThat(connected(SOCKET + "odds").needsConnection()).isTrue();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Json.parse(connected(page).response.body()));

    sharp.calm();
    assertThat(connected(SOCKET + "odds").needsConnection()).isFalse();
    assertThat(Json.parse(connected(page).response.body()).get("data")).hasSize(24);
  }

  @ParameterizedTest
  @EnumSource(names = {"DELTA_AFTER_GARBAGE", "DELTA_AFTER_SILENT_LOSS"})
  void aDeltaAfterALostFrameMakesARowThatWasNeverOffered(SharpApiFault fault) {
    Mirror mirror = connected(SSE + "odds");
    sharp.inject(fault, nowMs);

    String key = mirror.last("odds:update").at("/odds/0/id").asText();
    assertThat(sharp.versionsOf("odds", key, mirror.table("odds").get(key))).isEmpty();
    assertThat(mirror.needsConnection()).isEqualTo(fault == SharpApiFault.DELTA_AFTER_GARBAGE);
  }

  @Test
  void aTimestampCanBeYearsAheadOrHalfAMinuteBack() {
    Mirror mirror = connected(SSE + "odds");
    sharp.inject(SharpApiFault.STAMPED_AHEAD, nowMs);
    assertThat(mirror.last("odds:update").at("/odds/0/timestamp").asText()).startsWith("2037-");

    sharp.inject(SharpApiFault.BACKDATED_SUSPENSION, nowMs);
    assertThat(mirror.last("odds:locked").at("/odds/0/timestamp").asText())
        .isEqualTo(Instant.ofEpochMilli(nowMs - 30_000).toString());
  }

  private String nextHeartbeat(Mirror mirror) {
    sharp.advance(nowMs += 30_000);
    return mirror.last("heartbeat").path("global_seq").asText();
  }

  private Mirror connected(String url) {
    Mirror mirror = new Mirror(url);
    mirror.connect(sharp, nowMs);
    return mirror;
  }

  private void steps(int count) {
    for (int i = 0; i < count; i++) {
      sharp.step(nowMs += 10);
    }
  }
}
