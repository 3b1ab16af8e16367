package io.linekeeper.connectors.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.schema.event.Emitted;
import io.linekeeper.schema.event.Event;
import io.linekeeper.schema.message.Status;
import io.linekeeper.schema.message.Status.State;
import io.linekeeper.schema.state.Split;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Which statuses a replay gives. The savepoint is of the time 100, at position 5 of run 1. */
class JournalSplitRunnerTest {
  private static final TopicId TOPIC = new TopicId("f", "c");
  private static final Split SAVED =
      new Split("f", "s", List.of("c"), "", new byte[0], "", Map.of(), Map.of(), 1, 5, 100);
  private static final long END = Long.MAX_VALUE;

  @Test
  void theStatusInForceFollowsTheSavepointsRowsAndTakesItsTime() throws Exception {
    assertThat(
            replay(
                SAVED,
                END,
                status(70, State.SYNCING),
                status(80, State.LIVE),
                event(90, 1, 5),
                event(110, 1, 6)))
        .containsExactly("rows 100", "live 100", "event 110");
  }

  @Test
  void aLossOfTrustThatLiesBehindALaterEventStillCounts() throws Exception {
    assertThat(
            replay(
                SAVED,
                120,
                event(90, 1, 5),
                status(110, State.LIVE),
                event(125, 1, 6),
                status(119, State.DOWN),
                status(130, State.LIVE)))
        .containsExactly("rows 100", "live 110", "down 119");
  }

  @Test
  void aStatusFollowsEveryEventOfItsTime() throws Exception {
    assertThat(
            replay(
                SAVED,
                END,
                event(90, 1, 5),
                status(110, State.LIVE),
                event(110, 1, 6),
                event(111, 1, 7)))
        .containsExactly("rows 100", "event 110", "live 110", "event 111");
  }

  @Test
  void aHoleEndsTrustForGoodAtTheLastEventBeforeIt() throws Exception {
    assertThat(
            replay(
                SAVED,
                END,
                event(90, 1, 5),
                status(105, State.LIVE),
                event(110, 1, 6),
                status(115, State.LIVE),
                event(120, 1, 9),
                status(130, State.LIVE),
                event(140, 2, 1),
                status(150, State.LIVE)))
        .containsExactly("rows 100", "live 105", "event 110", "down 110", "event 140");
  }

  @Test
  void aRestartKeepsTrustOnlyIfTheJournalHasAllThatItsStateHolds() throws Exception {
    assertThat(acrossARestartFrom(1, 6)).endsWith("event 140", "live 150");
    assertThat(acrossARestartFrom(1, 7)).endsWith("down 110", "event 140");
    assertThat(acrossARestartFrom(2, 1)).endsWith("down 110", "event 140");
  }

  @Test
  void aFeedThatIsNewerThanTheSavepointIsTrustedOnlyFromItsFirstStart() throws Exception {
    Split fresh = Split.fresh("f", "s", List.of("c"));

    assertThat(replay(fresh, END, event(140, 2, 1), status(150, State.LIVE))).endsWith("live 150");
    assertThat(
            replay(
                fresh,
                END,
                event(120, 2, 8),
                status(125, State.LIVE),
                restored(130, 2, 8),
                event(140, 3, 1),
                status(150, State.LIVE)))
        .containsExactly("rows 0", "event 140");
  }

  private static List<String> acrossARestartFrom(long run, long position) throws Exception {
    return replay(
        SAVED,
        END,
        event(110, 1, 6),
        status(115, State.LIVE),
        restored(130, run, position),
        event(140, 3, 1),
        status(150, State.LIVE));
  }

  private static List<String> replay(Split split, long untilMs, Emitted... records)
      throws Exception {
    Journal journal =
        (connection, fromMs, reader) -> {
          for (Emitted record : records) {
            if (!reader.wantsMoreAfter(record)) {
              return;
            }
          }
        };
    List<String> seen = new ArrayList<>();
    try (JournalSplitRunner runner = new JournalSplitRunner(journal, split, untilMs, () -> {})) {
      while (!runner.isFinished()) {
        Emitted next = runner.poll();
        if (next == null) {
          Thread.onSpinWait();
        } else if (next.event() instanceof Event.Published published) {
          seen.add(published.status().state().word() + " " + published.at());
        } else {
          seen.add(
              (next.event() instanceof Event.Republish ? "rows " : "event ") + next.event().at());
        }
      }
    }
    return seen;
  }

  private static Emitted event(long atMs, long run, long position) {
    return new Emitted("f/s", run, position, new Event.Anchor(TOPIC, atMs, 0));
  }

  private static Emitted restored(long atMs, long run, long position) {
    return new Emitted("f/s", 0, 0, new Event.Restored(TOPIC, atMs, run, position));
  }

  private static Emitted status(long atMs, State state) {
    Status status =
        new Status(
            TOPIC,
            "p",
            state,
            null,
            null,
            0,
            atMs,
            atMs + 50,
            0,
            List.of(),
            Status.Proof.NONE,
            Status.Counts.NONE);
    return new Emitted("f/s", 0, 0, new Event.Published(TOPIC, atMs, status, "owner"));
  }
}
