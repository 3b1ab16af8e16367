package io.linekeeper.job.contract;

import static io.linekeeper.job.contract.SharpApiScript.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.GapReason;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.job.rig.ConsumersRule;
import io.linekeeper.job.rig.MemoryJob;
import io.linekeeper.job.rig.Rig;
import io.linekeeper.job.supervisor.Supervisor;
import io.linekeeper.schema.message.Outgoing;
import io.linekeeper.schema.message.Status.State;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * What the guard holds, for any provider: rows that Kafka cannot take, others' records, and marks.
 */
class HeldRowsTest {
  private static final String HUGE =
      "{'id':'a','sportsbook':'fanduel','note':'" + "x".repeat(1_000_000) + "'}";

  private final SharpApiScript api = new SharpApiScript("sse");
  private final Rig rig = api.rig;

  @Test
  void anOversizedRowIsRejectedAndWithdrawnUntilItFits() {
    api.load(row("a", 100)).update("a:101", HUGE).update("a:102", HUGE);
    api.pass(30);

    assertThat(api.history("a")).containsExactly(100, 0);
    assertThat(rig.topics().rejects()).hasSize(1);
    assertThat(api.status().state()).isEqualTo(State.SYNCING);
    assertThat(api.status().detail()).contains("The row a ");
    assertThat(rig.topics().repairs()).isEmpty();

    api.update("a:103", "{'id':'a','odds_american':103,'note':''}").awaitLive("odds");
    assertThat(api.history("a")).containsExactly(100, 0, 103);
  }

  @Test
  void anOversizedRowThatLeftDuringACrashDoesNotKeepTheTopicSyncing() {
    api.load(row("b", 100)).update("a:101", HUGE);
    rig.checkpoint();
    rig.crash(Duration.ZERO);

    assertThat(api.load(row("b", 100)).prices()).containsOnlyKeys("b");
  }

  @Test
  void anOversizedRowThatLeftBeforeACrashDoesNotComeBack() {
    api.load(row("a", 100)).update("a:101", HUGE).send("odds:removed", "{'ids':['a']}");
    rig.checkpoint();
    rig.crash(Duration.ZERO);

    api.greet("'resumed':true").complete("{'mode':'resume'}").awaitLive("odds");

    assertThat(api.prices()).isEmpty();
  }

  @Test
  void aForeignRecordIsWithdrawnAndTheTrueRowComesBack() {
    api.load(row("a", 100));
    rig.checkpoint();
    rig.topics().append(foreign("odds", "a"));
    rig.topics().append(foreign("odds", "stranger"));

    rig.crash(Duration.ZERO);
    api.greet("'resumed':true").complete("{'mode':'resume'}");

    assertThat(api.prices()).isEmpty();
    assertThat(rig.topics().repairs().get(0).reasons()).contains(GapReason.READ_BACK);
    assertThat(api.reload(row("a", 100)).prices()).containsOnlyKeys("a");
  }

  @Test
  void aWithdrawnKeyIsRepairedEvenIfACrashLosesItsGap() {
    api.load(row("a", 100));
    rig.checkpoint();
    rig.topics().append(foreign("odds", "a"));
    rig.crash(Duration.ZERO);

    rig.crash(Duration.ZERO);
    api.greet("'resumed':true").complete("{'mode':'resume'}");

    assertThat(api.reload(row("a", 100)).prices()).containsOnlyKeys("a");
  }

  @Test
  void aForeignRecordDoesNotStopAChannelThatNothingCanRepair() {
    SportradarScript nba = new SportradarScript("channels: clock");
    nba.rig.topics().append(foreign("clock", "g"));
    nba.rig.crash(Duration.ZERO);

    nba.connectUntilLive("clock");

    assertThat(nba.rows("clock")).isEmpty();
  }

  @Test
  void aCheckOfTheTopicMendsWhatSomeoneElseWroteOrRemovedWhileTheJobRan() {
    api.load(row("a", 100), row("b", 100), row("c", 100));
    Map<String, Json> right = rig.topics().envelopes("odds");
    rig.topics().append(foreign("odds", "a"));
    rig.topics().append(new Outgoing("odds", "b".getBytes(UTF_8), null, null, Rig.START_MS));
    rig.topics().append(foreign("odds", "stranger"));
    int records = rig.topics().records("odds").size();

    rig.job().check();
    rig.advance(Duration.ofMillis(250));

    assertThat(rig.topics().envelopes("odds")).isEqualTo(right);
    assertThat(rig.topics().records("odds")).hasSize(records + 3);
    assertThat(ConsumersRule.trusts(api.status(), "", right.get("c").get("provenAt").longOr(0)))
        .isFalse();
    api.awaitLive("odds");
  }

  @Test
  void aRemovalThatIsRepeatedHidesNoForeignRecordFromACheck() {
    api.load(row("a", 100), row("b", 100)).send("odds:removed", "{'ids':['a']}");
    api.pass(1);
    rig.topics().append(foreign("odds", "a"));
    api.send("odds:removed", "{'ids':['a']}");

    rig.job().check();
    rig.advance(Duration.ofMillis(250));

    assertThat(rig.topics().envelopes("odds")).containsOnlyKeys("b");
  }

  @Test
  void aCheckOfAnIntactTopicWritesNothingAndCostsNoTrustEvenAfterReadBack() {
    api.load(row("a", 100), row("b", 100)).update("a:101", "{'id':'a','odds_american':101}");
    api.send("odds:removed", "{'ids':['b']}");
    rig.restore(MemoryJob.Checkpoint.NONE, Duration.ofSeconds(1));
    api.load(row("a", 101), row("c", 100));
    int records = rig.topics().records("odds").size();
    int statuses = rig.topics().statuses().size();

    rig.job().check();
    api.pass(3);

    assertThat(rig.topics().records("odds")).hasSize(records);
    assertThat(rig.topics().statuses().stream().skip(statuses))
        .isNotEmpty()
        .allMatch(status -> status.state() == State.LIVE);
  }

  @Test
  void marksExpire() {
    api.load(row("a", 100), row("b", 100)).send("odds:removed", "{'ids':['a']}");
    api.pass(45);
    assertThat(rig.job().storedKeys()).isEqualTo(2);

    api.pass(60);
    assertThat(rig.job().storedKeys()).isEqualTo(1);
  }

  @Test
  void aRowThatArrivesAfterATickIsLaterThanIt() {
    api.load(row("a", 100));
    rig.advance(Duration.ofSeconds(1));
    api.update("a:101", row("a", 101));
    rig.checkpoint();
    rig.advance(Duration.ofMillis(250));

    long tickAt = api.status().validUntil() - Supervisor.VALID_INTERVALS * 2_000;
    assertThat(api.envelope("odds", "a").get("receivedAt").longOr(0)).isEqualTo(tickAt + 1);
    assertThat(api.status().asOf()).isLessThan(tickAt);
  }

  private static Outgoing foreign(String channel, String key) {
    return new Outgoing(
        channel, key.getBytes(UTF_8), "{\"row\":{}}".getBytes(UTF_8), null, Rig.START_MS);
  }
}
