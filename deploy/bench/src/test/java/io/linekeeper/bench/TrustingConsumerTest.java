package io.linekeeper.bench;

import static io.linekeeper.bench.TrustingConsumer.IN_FLIGHT_MS;
import static io.linekeeper.bench.TrustingConsumer.OLDEST_MS;
import static io.linekeeper.bench.TrustingConsumer.PROMPT_MS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.linekeeper.simulator.Json;
import io.linekeeper.simulator.SimulatorOptions;
import io.linekeeper.simulator.sharpapi.SharpApi;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TrustingConsumerTest {
  private static final long START_MS = 1_800_000_000_000L;
  private static final String LIVE = "'state':'live'";
  private static final String FRESH = "'state':'syncing','freshSince':50";

  private final SharpApi provider = new SharpApi(SimulatorOptions.tiny(1), START_MS);
  private final TrustingConsumer consumer =
      new TrustingConsumer(new ProviderHistory(provider, "odds"), any -> "a");
  private final String key = provider.table("odds").keySet().iterator().next();
  private long nowMs = START_MS;
  private int price = 500;

  @BeforeEach
  void load() {
    provider
        .table("odds")
        .forEach((each, row) -> consumer.onRecord(each, envelope("'scope':'a'", row)));
    consumer.count(START_MS, Long.MAX_VALUE);
  }

  @Test
  void eachOfTheThreeGroundsMakesAChangeUsable() {
    assertThat(isUsable(LIVE, "")).isTrue();
    assertThat(isUsable("'state':'syncing','liveScopes':['a']", "'scope':'a'")).isTrue();
    assertThat(isUsable(FRESH, "'provenAt':50")).isTrue();
    assertThat(consumer.figures())
        .containsEntry("usable", 1.0)
        .containsEntry("usableUnderLive", 1 / 3.0);
  }

  @Test
  void nothingElseDoes() {
    String book = provider.table("odds").get(key).path("sportsbook").asText();

    assertThat(isUsable("'state':'syncing','liveScopes':['b']", "'scope':'a'")).isFalse();
    assertThat(isUsable(FRESH, "'provenAt':49")).isFalse();
    assertThat(isUsable(FRESH, "")).isFalse();
    assertThat(isUsable("'state':'syncing','freshSince':null", "'provenAt':50")).isFalse();
    assertThat(isUsable(LIVE, "'doubt':'late-frame'")).isFalse();
    assertThat(isUsable(LIVE + ",'staleBooks':['" + book + "']", "")).isFalse();
    assertThat(isUsable(LIVE + ",'validUntil':1", "")).isFalse();
    assertThat(isUsable(LIVE + ",'endOffsets':[2]", "")).isFalse();
  }

  @Test
  void aChangeThatIsLostOrLateOrRepeatedEarnsNothing() {
    change();
    JsonNode late = change();
    nowMs += PROMPT_MS + 1;
    publish(LIVE, "", late);
    JsonNode prompt = change();
    publish(LIVE, "", prompt);
    publish(LIVE, "", prompt);

    assertThat(consumer.figures())
        .containsEntry("changes", 3.0)
        .containsEntry("arrived", 2 / 3.0)
        .containsEntry("usable", 1 / 3.0);
  }

  @Test
  void aRemovalIsUsableOnlyWhereNoRowCanBeMissing() {
    for (String status : List.of(FRESH, "'state':'syncing','liveScopes':['a']")) {
      String removed = provider.table("odds").keySet().iterator().next();
      provider.remove("odds", removed, nowMs);
      consumer.onRecord(removed, MissingNode.getInstance());
      look(status);
    }

    assertThat(consumer.figures()).containsEntry("arrived", 1.0).containsEntry("usable", 0.5);
  }

  @Test
  void aTrustedRowThatLacksAnOldChangeEndsTheRun() {
    change();
    nowMs += IN_FLIGHT_MS - 1;
    look(LIVE);
    nowMs++;
    look(FRESH);

    assertWrong(() -> look(LIVE), key + " should be");
  }

  @Test
  void anOldAsOfExcusesItOnlyForAWhile() {
    change();
    nowMs += OLDEST_MS - 1;
    look(LIVE + ",'asOf':1");
    nowMs++;

    assertWrong(() -> look(LIVE + ",'asOf':1"), key + " should be");
  }

  @Test
  void aRowThatIsMissingFromAProvenScopeEndsTheRun() {
    String missing = provider.create("odds", nowMs);
    nowMs += IN_FLIGHT_MS;
    look(FRESH);

    assertWrong(() -> look("'state':'syncing','liveScopes':['a']"), missing + " should be");
  }

  @Test
  void aTrustedRowThatTheProviderHasRemovedEndsTheRun() {
    provider.remove("odds", key, nowMs);
    nowMs += IN_FLIGHT_MS;

    assertWrong(() -> look(LIVE), key + " should be absent");
  }

  @Test
  void aTrustedStepBackEndsTheRunAtOnce() {
    JsonNode older = change();
    publish(LIVE, "", change());

    assertWrong(() -> publish(LIVE, "", older), "went back");
  }

  private static void assertWrong(Runnable action, String fault) {
    assertThatThrownBy(action::run).isInstanceOf(InvalidRun.class).hasMessageContaining(fault);
  }

  private boolean isUsable(String status, String fields) {
    JsonNode row = change();
    double before = consumer.figures().get("usable");
    publish(status, fields, row);
    return consumer.figures().get("usable") > before;
  }

  private JsonNode change() {
    provider.update("odds", key, Json.object().put("odds_american", ++price), ++nowMs);
    return provider.table("odds").get(key);
  }

  private void publish(String status, String fields, JsonNode row) {
    consumer.onRecord(key, envelope(fields, row));
    look(status);
  }

  private void look(String fields) {
    consumer.onStatus(
        Json.object().put("asOf", nowMs).put("validUntil", nowMs).setAll(object(fields)));
    consumer.look(List.of(1L), nowMs);
  }

  private static JsonNode envelope(String fields, JsonNode row) {
    return object(fields).set("row", row);
  }

  private static ObjectNode object(String fields) {
    return (ObjectNode) Json.parse("{" + fields.replace('\'', '"') + "}");
  }
}
