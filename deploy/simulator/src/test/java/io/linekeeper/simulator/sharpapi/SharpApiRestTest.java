package io.linekeeper.simulator.sharpapi;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.linekeeper.simulator.Json;
import io.linekeeper.simulator.Response;
import io.linekeeper.simulator.SimulatorOptions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SharpApiRestTest {
  private static final long START_MS = 1_799_964_000_000L;

  private final SharpApi sharp =
      new SharpApi(SimulatorOptions.tiny(1).withRestLagMs(15_000), START_MS);

  @Test
  void restTrailsTheStreamByAtMostTheLag() {
    Map<String, JsonNode> before = sharp.table("odds");
    for (int i = 0; i < 200; i++) {
      sharp.step(START_MS + 1);
    }

    assertThat(sharp.differences("odds", before)).isNotEmpty();
    assertThat(sharp.differences("odds", before, scan(START_MS + 14_999))).isEmpty();
    assertThat(sharp.differences("odds", scan(START_MS + 15_000))).isEmpty();
  }

  @Test
  void onlyARequestWithACursorCanFindItExpired() {
    sharp.inject(SharpApiFault.CURSOR_EXPIRED, START_MS);
    String cursor = body("", START_MS).at("/pagination/next_cursor").asText();

    assertThat(body("&cursor=" + cursor, START_MS).at("/error/code").asText())
        .isEqualTo("cursor_expired");
  }

  @Test
  void aFalseEmptyPageDiffersFromATrueOneOnlyInItsReason() {
    sharp.inject(SharpApiFault.FALSE_EMPTY_PAGE, START_MS);
    JsonNode warming = body("", START_MS);
    JsonNode empty = body("&league=nfl", START_MS);

    assertThat(warming.at("/meta/store/reason").asText()).isEqualTo("warming");
    assertThat(warming.toString().replace("warming", "no_match")).isEqualTo(empty.toString());
  }

  @Test
  void requestsBeyondTheAllowanceWaitForTheNextMinute() {
    sharp.allowRequestsPerMinute(1);

    assertThat(get("", START_MS).headers()).containsEntry("X-RateLimit-Remaining", "0");
    assertThat(get("", START_MS + 20_000).headers()).containsEntry("Retry-After", "40");
    assertThat(get("", START_MS + 60_000).status()).isEqualTo(200);
  }

  @Test
  void aListOfEventIdsNarrowsAPage() {
    List<String> events =
        scan(START_MS).values().stream()
            .map(row -> row.get("event_id").asText())
            .distinct()
            .toList();

    assertThat(body("&event_id=other," + events.get(1), START_MS).findValuesAsText("event_id"))
        .containsOnly(events.get(1));
  }

  private Map<String, JsonNode> scan(long nowMs) {
    Map<String, JsonNode> rows = new HashMap<>();
    for (String query = ""; query != null; ) {
      JsonNode page = body(query, nowMs);
      page.path("data").forEach(row -> assertThat(rows.put(row.path("id").asText(), row)).isNull());
      query =
          page.at("/pagination/has_more").asBoolean()
              ? "&cursor=" + page.at("/pagination/next_cursor").asText()
              : null;
    }
    return rows;
  }

  private JsonNode body(String query, long nowMs) {
    return Json.parse(get(query, nowMs).body());
  }

  private Response get(String query, long nowMs) {
    Mirror client = new Mirror("http://sharp/api/v1/odds?limit=5" + query);
    client.connect(sharp, nowMs);
    return client.response;
  }
}
