package io.linekeeper.job.contract;

import static io.linekeeper.job.contract.SharpApiScript.json;
import static io.linekeeper.job.contract.SharpApiScript.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.job.kafka.StatusRecord;
import io.linekeeper.job.rig.Rig;
import io.linekeeper.job.rig.Wire;
import io.linekeeper.schema.message.Status;
import io.linekeeper.schema.message.Status.State;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** How a halt ends, which is the engine's business and the same for every provider. */
class HaltTest {
  private static final String REFUSAL = json("{'error':{'code':'tier_restricted'}}");

  @Test
  void haltIsTriedAgainEverMoreSlowlyAndStaysAHalt() {
    SharpApiScript api = new SharpApiScript("sse");
    api.rig.serve(wire -> wire.reply(403, REFUSAL));

    api.rig.advance(Duration.ofMinutes(40), Duration.ofSeconds(5));

    assertThat(minutesBetween(api.rig.wires())).containsExactly(1L, 2L, 4L, 8L, 10L, 10L);
    assertThat(sinceTheHalt(api)).allMatch(status -> status.state() == State.HALTED);
  }

  @Test
  void renewedPlanNeedsNoPersonAndBringsASnapshot() {
    SharpApiScript api = new SharpApiScript("websocket").load(row("1", 110));
    api.stream.drop();
    api.rig.stream().reply(403, REFUSAL);

    assertThat(api.nextCursor()).isNull();
    api.greet("").chunk(row("2", 120)).pass(1);
    assertThat(api.status().state()).isEqualTo(State.HALTED);
    assertThat(api.status().detail()).contains("tier_restricted").endsWith("Trying again now.");

    api.complete("{}").awaitLive("odds");
    assertThat(api.rows("odds")).containsOnlyKeys("2");
  }

  @Test
  void tryThatMeetsAProxyStaysAHalt() {
    SharpApiScript api = new SharpApiScript("sse");
    api.rig.stream().reply(403, REFUSAL);
    api.rig.stream().reply(502, "<html>Bad gateway</html>");
    api.rig.stream().reply(403, REFUSAL);

    assertThat(sinceTheHalt(api)).allMatch(status -> status.state() == State.HALTED);
    api.load(row("1", 110));
  }

  @Test
  void tryReadsTheKeyAnew() {
    SharpApiScript api = new SharpApiScript("sse");
    api.rig.stream().reply(401, json("{'error':{'code':'expired_api_key'}}"));

    api.rig.rotateKey("next-key");

    assertThat(api.rig.stream().header("X-API-Key")).isEqualTo("next-key");
  }

  @Test
  void failoversKeepTheTimeThatTheStatusGave() {
    SharpApiScript api = new SharpApiScript("sse");
    api.rig.stream().reply(403, REFUSAL);
    api.rig.stream().reply(403, REFUSAL);
    String detail = api.status().detail();
    assertThat(detail).endsWith("The next try is at 2027-01-14T22:03:00Z, or at a resync.");
    assertThat(api.status().nextTryAt() - Rig.START_MS).isBetween(180_000L, 180_999L);

    for (int i = 0; i < 3; i++) {
      api.rig.crash(Duration.ofSeconds(10));
      api.rig.advance(Duration.ofSeconds(25));
      assertThat(api.status().detail()).isEqualTo(detail);
    }

    assertThat(api.rig.stream().atMs() - Rig.START_MS).isBetween(180_000L, 181_000L);
  }

  @Test
  void failoverTakesTheNextTryFromItsFieldWhateverTheDetailSays() {
    SharpApiScript api = new SharpApiScript("sse");
    api.rig.stream().reply(403, REFUSAL);
    Json reworded =
        new StatusRecord(api.status(), List.of(), "owner")
            .toJson()
            .with("detail", Json.of("In other words."))
            .with("nextTryAt", Json.of(Rig.START_MS + 300_000));
    api.rig.topics().statuses().add(StatusRecord.parse(reworded.slice().toArray()).status());

    api.rig.crash(Duration.ofSeconds(10));

    assertThat(api.rig.stream().atMs() - Rig.START_MS).isBetween(300_000L, 301_000L);
  }

  @Test
  void failoverDuringATryLeadsToAnother() {
    SharpApiScript api = new SharpApiScript("sse");
    api.rig.stream().reply(403, REFUSAL);
    api.rig.stream();

    api.rig.crash(Duration.ofSeconds(10));
    api.rig.advance(Duration.ofSeconds(5));

    assertThat(api.status().detail()).contains("The next try").doesNotContain("Trying again");
    api.load(row("1", 110));
  }

  @Test
  void displacementIsNotTriedAgainEvenAfterAFailover() {
    SharpApiScript api = new SharpApiScript("websocket").load(row("1", 110));
    api.stream.close(4001, "displaced by newer session");

    api.rig.crash(Duration.ofSeconds(10));
    api.rig.advance(Duration.ofHours(2), Duration.ofMinutes(1));

    assertThat(api.rig.wires()).hasSize(1);
    assertThat(api.status().reason()).isEqualTo("displaced");
    assertThat(api.status().detail()).contains("resync").doesNotContain("next try");
  }

  @Test
  void triesTakeATenthOfAMonthlyQuota() {
    SharpApiScript api = new SharpApiScript("sse", "requests-per-month: 1000");
    api.rig.serve(wire -> wire.reply(403, REFUSAL));

    api.rig.advance(Duration.ofHours(24), Duration.ofMinutes(1));

    List<Long> waits = minutesBetween(api.rig.wires());
    assertThat(waits).hasSize(11).isSorted();
    assertThat(waits.subList(9, 11)).allMatch(minutes -> minutes / 6 == 72, "7.2 hours");
  }

  @Test
  void haltLongAfterTheLastStartsAtTheFirstWait() {
    SharpApiScript api = new SharpApiScript("sse");
    api.rig.stream().reply(403, REFUSAL);
    api.load(row("1", 110)).pass(660);
    api.stream.drop();

    api.rig.stream().reply(403, REFUSAL);
    api.rig.stream();

    assertThat(minutesBetween(api.rig.wires())).endsWith(1L);
  }

  private static List<Status> sinceTheHalt(SharpApiScript api) {
    return api.rig.topics().statuses().stream()
        .dropWhile(status -> status.state() != State.HALTED)
        .toList();
  }

  private static List<Long> minutesBetween(List<Wire> tries) {
    return IntStream.range(1, tries.size())
        .mapToObj(i -> (tries.get(i).atMs() - tries.get(i - 1).atMs()) / 60_000)
        .toList();
  }
}
