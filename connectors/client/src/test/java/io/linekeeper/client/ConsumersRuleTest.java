package io.linekeeper.client;

import static io.linekeeper.client.Reading.TOMBSTONE_MS;
import static io.linekeeper.client.Reading.TOPIC;
import static io.linekeeper.client.Reading.VALID_MS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.linekeeper.client.Trust.State;
import io.linekeeper.client.TrustedRows.Lapsed;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class ConsumersRuleTest {
  private static final String LIVE = "'state':'live'";
  private static final String ONLY_X = "'state':'syncing','liveScopes':['x']";

  private final Reading reading = new Reading();

  @Test
  void aSyncingTopicTrustsProvenScopesAndFreshRows() {
    reading.row("a", "'scope':'x',").row("b", "'scope':'y','provenAt':50,");
    reading.row("c", "'scope':'y','provenAt':49,").row("d", "");

    reading.status(ONLY_X + ",'freshSince':50", 0).lookUp().head();

    Trust trust = reading.filter.trust(TOPIC);
    assertThat(reading.keys()).containsExactly("a", "b");
    assertThat(trust.isComplete("x", reading.nowMs)).isTrue();
    assertThat(trust.isComplete("y", reading.nowMs)).isFalse();
    assertThat(trust.isComplete(null, reading.nowMs)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'state':'syncing','freshSince':null",
        "'state':'down','liveScopes':['x'],'freshSince':1",
        "'state':'halted'",
        "'state':'retired'",
        "'state':'of-a-later-release'",
        "'state':"
      })
  void anyOtherStatusEndsTrustAtOnce(String fields) {
    reading.row("a", "'scope':'x','provenAt':50,").live().status(fields, 5);

    assertThat(reading.keys()).isEmpty();
    assertThat(reading.lookUp().head().keys()).isEmpty();
  }

  @Test
  void aStatusThatWasDeletedTrustsNothing() {
    assertThat(reading.row("a", "").live().status(null).keys()).isEmpty();
    assertThat(reading.state()).isEqualTo(State.UNKNOWN);
  }

  @Test
  void trustNeedsTheOffsetsTheHeadAndALaterLookup() {
    reading.row("a", "").head().lookUp().status(LIVE, 1).head();
    assertThat(reading.keys()).as("short of the offsets").isEmpty();
    assertThat(reading.row("b", "").head().keys()).as("the topic may be new").isEmpty();
    assertThat(reading.lookUp().advance().keys()).containsExactly("a", "b");

    Reading other = new Reading().head().status(LIVE, 1).lookUp().row("a", "").advance();
    assertThat(other.keys()).as("a later record may stand for one that was skipped").isEmpty();
    assertThat(other.state()).isEqualTo(State.READING);
    assertThat(other.head().keys()).containsExactly("a");
  }

  @Test
  void offsetsForOtherPartitionsAreNeverReached() {
    reading.row("a", "").status(LIVE + ",'endOffsets':[0,0]", 0).lookUp().head();
    assertThat(reading.keys()).isEmpty();
    assertThat(reading.status(LIVE + ",'endOffsets':[]", 0).lookUp().head().keys()).isEmpty();
  }

  @Test
  void aStatusThatIsAheadOfItsRowsCanOnlyNarrowTheOneBefore() {
    reading.row("a", "'scope':'x',").row("b", "'scope':'y',").live().pass(2_000);

    assertThat(reading.status(LIVE, 1).keys()).containsExactly("a", "b");
    assertThat(reading.status(ONLY_X, 1).keys()).containsExactly("a");
    assertThat(reading.status(LIVE, 1).lookUp().head().keys()).containsExactly("a");
    assertThat(reading.state()).isEqualTo(State.SYNCING);
    assertThat(reading.row("c", "").head().keys()).containsExactly("a", "b", "c");
  }

  @Test
  void aReaderThatStaysBehindLosesTrustWithTheLastStatusThatItReached() {
    reading.row("a", "").live().pass(VALID_MS).status(LIVE, 1).lookUp().head();
    assertThat(reading.keys()).containsExactly("a");

    assertThat(reading.pass(1).keys()).isEmpty();
    assertThat(reading.state()).isEqualTo(State.READING);
    assertThat(reading.pass(VALID_MS).state()).isEqualTo(State.EXPIRED);
  }

  @ParameterizedTest
  @ValueSource(strings = {"'since':5", "'owner':'another'"})
  void aBreakThatCompactionHasHiddenStillEndsTrust(String field) {
    assertThat(reading.row("a", "").live().status(LIVE + "," + field, 1).keys()).isEmpty();
  }

  @Test
  void theViewNeedsNoTimerToKnowThatTrustHasRunOut() {
    reading.row("a", "").live().nowMs += VALID_MS + 1;

    assertThat(reading.filter.admitted(TOPIC)).isEmpty();
    assertThat(reading.filter.admitted(TOPIC, "a")).isNull();
  }

  @Test
  void aSlowListenerIsGivenNoRowAfterTrustHasRunOutAndAllOnceItIsRenewed() {
    reading.row("a", "").row("b", "").row("c", "");
    reading.duringChange = () -> reading.nowMs += VALID_MS / 2 + 1;
    reading.live();
    assertThat(reading.held).hasSize(2);

    reading.duringChange = () -> {};
    assertThat(reading.live().keys()).containsExactly("a", "b", "c");
  }

  @Test
  void aLossIsAnnouncedBeforeItsWithdrawalsAndAGainAfterItsRows() {
    reading.row("a", "").live().live().pass(VALID_MS + 1);

    assertThat(reading.told).endsWith("+a", "LIVE", "EXPIRED", "-a");
  }

  @Test
  void lapsedPricesAreWithdrawnUnlessTheyAreAskedFor() {
    for (Lapsed lapsed : Lapsed.values()) {
      Reading each = new Reading(lapsed, "id");
      each.row("a", "'expiresAt':" + (each.nowMs + 100) + ",").row("quiet", "").live().pass(99);
      assertThat(each.keys()).hasSize(2);

      each.pass(1).status(LIVE + ",'staleBooks':['quiet']", 1);
      assertThat(each.keys()).hasSize(lapsed == Lapsed.KEEP ? 2 : 0);
      assertThat(each.row("b", "").live().keys()).contains("quiet");
    }
  }

  @Test
  void aListenerThatThrowsIsStillToldOfEveryWithdrawal() {
    reading.row("a", "").row("b", "").live();
    reading.duringChange =
        () -> {
          throw new AssertionError("broken");
        };

    assertThat(reading.status("'state':'down'", 0).held).isEmpty();
    assertThatThrownBy(reading.filter::onTime).hasRootCauseMessage("broken");
  }

  @Test
  void onlyAReaderThatSkipsOffsetsAfterTheTombstonesTimeStartsOver() {
    reading.row("a", "").live().pass(TOMBSTONE_MS - 1).skip().row("b", "").live();
    assertThat(reading.topic.mustStartOver(reading.nowMs)).isFalse();

    reading.pass(10 * TOMBSTONE_MS).row("c", "").live();
    assertThat(reading.keys()).hasSize(3);

    reading.pass(TOMBSTONE_MS).skip().live();
    assertThat(reading.keys()).isEmpty();
    assertThat(reading.topic.mustStartOver(reading.nowMs)).isTrue();
  }

  @Test
  void aTopicThatWasMadeAgainIsNotTrustedByTheOldOnesStatus() {
    reading.topic.onStartOver(reading.topic.rows, reading.nowMs);
    reading.row("old", "").live();

    reading.topic.rows.start(new TopicIdentity("new", 1, TOMBSTONE_MS), reading.nowMs);
    reading.topic.onStartOver(reading.topic.rows, reading.nowMs);

    assertThat(reading.row("first", "").lookUp().head().keys()).isEmpty();
    assertThat(reading.state()).isEqualTo(State.READING);
    assertThat(reading.row("second", "").live().keys()).containsExactly("first", "second");
  }

  @Test
  void withNoTopicIdsAnyInterruptionStartsOver() {
    Reading old = new Reading(Lapsed.KEEP, "").row("a", "").live().pass(100).status(LIVE, 0);
    assertThat(old.topic.mustStartOver(old.nowMs)).isFalse();

    old.status("'state':'down'", 0).status(LIVE, 0);
    assertThat(old.topic.mustStartOver(old.nowMs)).isTrue();
  }

  @Test
  void aReaderThatKeepsUpHoldsExactlyWhatTheNewestStatusTrusts() {
    record Model(String scope, int provenAt, long expiresAt) {}
    for (int seed = 0; seed < 200; seed++) {
      Random random = new Random(seed);
      Reading each = new Reading();
      Map<String, Model> rows = new HashMap<>();
      String state = "down";
      int freshSince = 0;
      long validUntil = 0;
      for (int step = 0; step < 100; step++) {
        String key = "k" + random.nextInt(6);
        switch (random.nextInt(5)) {
          case 0 -> {
            state = List.of("live", "live", "syncing", "syncing", "down").get(random.nextInt(5));
            freshSince = random.nextInt(4);
            validUntil = each.nowMs + VALID_MS;
            String fields = "'state':'%s','liveScopes':['x'],'freshSince':%d";
            each.status(fields.formatted(state, freshSince), 0).lookUp().head();
          }
          case 1 -> each.pass(random.nextInt(6_000));
          case 2 -> {
            rows.remove(key);
            each.record(key, null);
          }
          default -> {
            String scope = random.nextBoolean() ? "x" : "y";
            Model row = new Model(scope, random.nextInt(4), each.nowMs + random.nextInt(20_000));
            rows.put(key, row);
            String fields = "'scope':'%s','provenAt':%d,'expiresAt':%d,";
            each.row(key, fields.formatted(scope, row.provenAt(), row.expiresAt()));
          }
        }
        Map<String, Model> trusted = new HashMap<>();
        for (var entry : rows.entrySet()) {
          Model row = entry.getValue();
          boolean fine =
              row.scope().equals("x") || (freshSince > 0 && row.provenAt() >= freshSince);
          if ((state.equals("live") || (state.equals("syncing") && fine))
              && each.nowMs <= validUntil
              && each.nowMs < row.expiresAt()) {
            trusted.put(entry.getKey(), row);
          }
        }
        assertThat(each.keys()).as("seed %d, step %d", seed, step).isEqualTo(trusted.keySet());
      }
    }
  }
}
