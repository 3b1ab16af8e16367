package io.linekeeper.job.contract;

import static io.linekeeper.job.contract.SharpApiScript.row;
import static io.linekeeper.job.contract.SportradarScript.TODAY;
import static io.linekeeper.job.contract.SportradarScript.game;
import static io.linekeeper.job.contract.SportradarScript.play;
import static io.linekeeper.job.contract.UnabatedScript.BOARD;
import static io.linekeeper.job.contract.UnabatedScript.boardOf;
import static io.linekeeper.job.contract.UnabatedScript.line;
import static io.linekeeper.job.contract.UnabatedScript.linked;
import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.schema.message.Status.State;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Races between a stream, its replay and REST, each of which could take a key backward. */
class RaceTest {
  private static final String OLD = "'modifiedOn':'2027-01-14T22:00:10Z'";

  @Test
  void anUpdateFromBeforeASweepDoesNotBringTheRowBack() {
    UnabatedScript api = swept();

    api.send(line(1, 6, OLD));
    api.rig.awaitLive("lines");

    assertThat(api.rig.topics().history("lines", "1")).hasSize(2).endsWith(Json.MISSING);
  }

  @Test
  void aRowThatSuchAnUpdateDidBringBackComesWithTheNextScan() {
    UnabatedScript api = swept();
    api.board(line(1, 6, OLD)).send(line(1, 6, OLD));
    assertThat(api.status().state()).isEqualTo(State.SYNCING);

    api.rig.awaitLive("lines");

    assertThat(api.rows()).containsOnlyKeys("1");
  }

  @Test
  void anUpdateFromAfterASweepBringsTheRowBackAtOnce() {
    UnabatedScript api = swept();

    api.send(line(1, 6, "'modifiedOn':'" + Instant.ofEpochMilli(api.rig.nowMs()) + "'"));

    assertThat(api.rows()).containsOnlyKeys("1");
  }

  @Test
  void aMarkOutlivesAnOutageAfterWhichAReplayMayCome() {
    UnabatedScript api = swept();
    api.on("/sse", wire -> wire.reply(503, "")).stream().drop();
    api.rig.advance(Duration.ofMinutes(10));

    api.on("/sse", wire -> wire.accept()).send(line(1, 6, OLD));
    api.rig.awaitLive("lines");

    assertThat(api.rig.topics().history("lines", "1")).hasSize(2).endsWith(Json.MISSING);
  }

  @Test
  void aLoadDoesNotUndoChangesWithItsOwnVersionThatCameDuringIt() {
    UnabatedScript api = new UnabatedScript().stallBoard().start();
    api.send(line(1, 5, "'statusId':1"));
    api.send(line(1, 5, "'statusId':2"));

    UnabatedScript.reply(api.rig.request(BOARD), boardOf(line(1, 5, "'statusId':1")));

    assertThat(api.rig.topics().history("lines", "1"))
        .extracting(row -> row.get("statusId").longOr(0))
        .containsExactly(1L, 2L, 2L);
  }

  @Test
  void aReplayThatTheNetworkDelaysShieldsNothingFromTheConfirmingScan() {
    UnabatedScript api = new UnabatedScript().live(linked(1, 5, "-4.5"));
    api.send(line(1, 6, ""));
    api.stream().drop();
    api.stream();
    api.rig.advance(Duration.ofSeconds(5));

    api.send(line(2, 6, OLD));
    api.rig.awaitLive("lines");

    assertThat(api.rows()).containsOnlyKeys("1");
  }

  @Test
  void aLoadThatStartsLateSweepsWhatCameBeforeIt() {
    UnabatedScript api = new UnabatedScript("rest-lag: 2s").live();
    api.rig.stall(true);
    api.gap();
    api.send(line(1, 6, OLD));
    api.rig.advance(Duration.ofSeconds(5));

    api.rig.stall(false);
    api.rig.awaitLive("lines");

    assertThat(api.rows()).isEmpty();
  }

  @Test
  void aBoardCompletesASparseUpdateThatCameBeforeIt() {
    UnabatedScript api = new UnabatedScript().live();
    api.board(linked(1, 5, "-4.5"))
        .send("{'marketLineId':1,'marketSourceId':2,'sequenceNumber':6,'price':-120}");

    api.rig.await("the rest of the line", () -> api.row(1).get("statusId").hasValue());

    assertThat(api.price(1)).isEqualTo(-120);
  }

  @Test
  void aCorrectionFromBeforeADeletionThatRestListedDoesNotUndoIt() {
    SportradarScript nba = new SportradarScript();
    nba.schedule(TODAY, game("g", "inprogress"));
    nba.playByPlay("g", "inprogress", play("e", 1, "rough"));
    nba.connect("session-one");
    nba.rig.await("the play", () -> !nba.rows("events").isEmpty());
    nba.page(
        "/games/g/pbp.json",
        SportradarScript.with(
            game("g", "inprogress"),
            "'periods':[{'number':1,'events':[]}],'deleted_events':[{'id':'e'}]"));
    nba.rig.awaitLive("events");

    nba.push("g", play("e", 2, "corrected"));

    assertThat(nba.descriptions("g:e")).containsExactly("rough", "removed");
  }

  @Test
  void aFrameThatAPageHasOvertakenDoesNotUndoIt() {
    SharpApiScript api = new SharpApiScript("sse", "audit-interval: 40s").load(row("a", 100));
    api.rig
        .request("/odds")
        .reply(
            200,
            SharpApiScript.json(
                "{'data':[" + row("a", 102, "22:00:39") + "],'pagination':{'has_more':false}}"));

    api.update("a:101", row("a", 101, "22:00:38"));

    assertThat(api.history("a")).doesNotContain(101).endsWith(102);
    assertThat(api.envelope("odds", "a").get("doubt").text()).isEqualTo("late-frame");
    api.update("a:102", row("a", 102, "22:00:39")).pass(30);
    assertThat(api.envelope("odds", "a").get("offerable").isTrue()).isTrue();
    assertThat(api.stream.isOpen()).as("the stream has caught up, so nothing is reloaded").isTrue();
  }

  @Test
  void aNewerRestRowDoesNotUndoARemovalThatHasNoVersion() {
    SportradarScript nba = new SportradarScript();
    nba.schedule(TODAY, game("g", "inprogress"));
    nba.playByPlay("g", "inprogress", play("e", 1, "rough"));
    nba.connect("session-one");
    nba.rig.await("the play", () -> !nba.rows("events").isEmpty());
    // By now no frame can be behind the first page, and the confirming one is still to come.
    nba.rig.advance(Duration.ofSeconds(7));
    nba.stream.message(SportradarScript.HEARTBEAT);
    nba.rig.advance(Duration.ofSeconds(1));
    nba.playByPlay("g", "inprogress", play("e", 2, "corrected"));

    nba.send(game("g", "inprogress"), "'event':{'id':'e'}", "'operation':'delete'");
    nba.rig.awaitLive("events");

    assertThat(nba.descriptions("g:e")).containsExactly("rough", "removed");
  }

  @Test
  void aRepeatOfAMessageThatWasUnreadableDoesNotTakeItsPlayBackward() {
    SportradarScript nba = new SportradarScript();
    nba.connectUntilLive("events");
    nba.stream.message("{\"payload\":");
    nba.push("g", play("e", 1, "assist"));
    nba.stream.drop();
    nba.playByPlay("g", "inprogress", play("e", 1, "assist"));

    nba.connect("session-one");
    Stream.of("rough", "assist").forEach(text -> nba.push("g", play("e", 1, text)));
    nba.rig.awaitLive("events");

    assertThat(nba.descriptions("g:e")).containsExactly("assist");
  }

  /** A live topic from which a scan has just removed the line 1. */
  private static UnabatedScript swept() {
    UnabatedScript api =
        new UnabatedScript("audit-interval: 1min").live(linked(1, 5, "-4.5")).board();
    api.rig.await("the sweep", () -> api.rows().isEmpty());
    api.rig.advance(Duration.ofSeconds(1));
    return api;
  }
}
