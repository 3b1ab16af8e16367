package io.linekeeper.job.contract;

import static io.linekeeper.job.contract.UnabatedScript.LAG;
import static io.linekeeper.job.contract.UnabatedScript.line;
import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.Change;
import io.linekeeper.connectors.api.Feed;
import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.job.config.ConfigFile;
import io.linekeeper.job.guard.GuardedTopic;
import io.linekeeper.job.guard.KeyTracer;
import io.linekeeper.schema.event.Emitted;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What the journal of a real connection tells of the line 1. */
class KeyTracerTest {
  private static final TopicId TOPIC = new TopicId("feed", "lines");

  private final UnabatedScript unabated = new UnabatedScript();
  private final List<Emitted> journal = new ArrayList<>();

  @Test
  void eachChangeOfTheKeyGetsTheGuardsOwnVerdict() {
    start(priced(1, 5, 100), priced(2, 5, 200));
    unabated.send(priced(1, 6, 106), priced(2, 4, 204));
    unabated.send(priced(1, 7, 107), priced(1, 4, 104), priced(1, 8, 108));
    unabated.send(priced(1, 8, 108));

    assertThat(unabated.price(1)).isEqualTo(108);
    assertThat(trace(journal))
        .endsWith("PUBLISHED", "FOLDED", "REFUSED older-version", "PUBLISHED", "UNCHANGED");
  }

  @Test
  void aScanThatLacksTheKeyRemovesIt() {
    start(priced(1, 5, 100), priced(2, 5, 200));
    unabated.board(priced(2, 6, 206)).rig.advance(LAG.multipliedBy(3));

    assertThat(unabated.rows()).doesNotContainKey("1");
    assertThat(trace(journal)).endsWith("REMOVED");
  }

  @Test
  void noVerdictIsCertainUntilTheJournalHasARowThatNothingEarlierCouldOverrule() {
    start(priced(1, 9, 109));
    journal.clear();
    // The job refuses these two, for a version that the journal no longer has.
    unabated.send(line(1, 4, "'price':104"));
    unabated.send(line(1, 5, "'price':105"));
    assertThat(unabated.price(1)).isEqualTo(109);
    unabated.rig.advance(Duration.ofSeconds(6));
    unabated.board(priced(1, 10, 110)).rig.advance(LAG.multipliedBy(3));
    unabated.send(line(1, 3, "'price':103"));

    assertThat(trace(journal))
        .startsWith("JOURNAL_START", "UNKNOWN?", "PUBLISHED?")
        .endsWith("REFUSED older-version");
  }

  @Test
  void aHoleMakesTheVerdictsUncertainAgain() {
    start(priced(1, 5, 100));
    unabated.send(priced(1, 9, 109));
    journal.remove(journal.size() - 1);
    unabated.send(line(1, 6, "'price':106"));

    assertThat(unabated.price(1)).isEqualTo(109);
    assertThat(trace(journal)).endsWith("HOLE", "PUBLISHED?");
  }

  @Test
  void aRestartThatReadsTheKeyBackLeavesItsVerdictsCertain() {
    start(priced(1, 5, 100));
    unabated.send(priced(1, 9, 109));
    journal.remove(journal.size() - 1);

    unabated.rig.crash(Duration.ofSeconds(1));

    assertThat(trace(journal)).endsWith("RESTART", "READ_BACK");
  }

  private void start(String... lines) {
    unabated.rig.readJournal(journal::add);
    unabated.live(lines);
  }

  private String priced(long id, long sequence, int price) {
    Instant now = Instant.ofEpochMilli(unabated.rig.nowMs());
    return line(id, sequence, "'modifiedOn':'" + now + "','deepLink':'L','price':" + price);
  }

  /** Leaves out the pages that only repeat the row. A question mark stands for uncertainty. */
  private static List<String> trace(List<Emitted> journal) {
    Feed feed =
        ConfigFile.parse(
                "feeds: {feed: {provider: unabated, api-key: '${env:KEY}', leagues: [nba]}}")
            .feeds()
            .get(0);
    List<String> told = new ArrayList<>();
    KeyTracer tracer =
        new KeyTracer(
            GuardedTopic.of(feed, TOPIC, "lines", "rejects"),
            "1",
            new KeyTracer.Listener() {
              @Override
              public void step(KeyTracer.Step step) {
                if (step.change() == null || step.change().kind() != Change.Kind.SAME) {
                  told.add(
                      step.verdict()
                          + (step.refusal() == null ? "" : " " + step.refusal())
                          + (step.certain() ? "" : "?"));
                }
              }

              @Override
              public void interrupted(long atMs, KeyTracer.Break why) {
                told.add(why.name());
              }
            });
    journal.forEach(tracer::accept);
    return told;
  }
}
