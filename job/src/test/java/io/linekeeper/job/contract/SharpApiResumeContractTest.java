package io.linekeeper.job.contract;

import static io.linekeeper.job.contract.SharpApiScript.json;
import static io.linekeeper.job.contract.SharpApiScript.list;
import static io.linekeeper.job.contract.SharpApiScript.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.schema.message.Status.State;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SharpApiResumeContractTest {

  @Test
  void sseResumesFromTheLastEventId() {
    SharpApiScript api = new SharpApiScript("sse").load(row("1", 110));
    api.update("9be4:900", row("1", 111)).update("9be4:800", row("1", 112)).pass(5);

    api.rig.crash(Duration.ofSeconds(1));
    assertThat(api.nextCursor()).isEqualTo("9be4:800");
    api.greet("'resumed':true")
        .update("9be4:950", "{'id':'1','odds_american':113}")
        .complete("{'mode':'resume'}")
        .awaitLive("odds");
    api.stream.drop();

    assertThat(api.prices()).isEqualTo(Map.of("1", 113));
    assertThat(api.nextCursor()).isEqualTo("9be4:950");
  }

  @Test
  void webSocketResumesOnlyFromSafeCursors() {
    SharpApiScript api = new SharpApiScript("websocket").greet("'filter_hash':'f1'");
    api.chunk(row("1", 110)).complete("{}").update("500", row("1", 111)).pass(5);

    api.rig.crash(Duration.ofSeconds(1));
    assertThat(api.rig.stream().query()).isEqualTo("channels=odds&from_seq=100&filter_hash=f1");
    api.greet("'resumed':true").complete("{'mode':'resume','last_seq':'9007199254740993'}");
    api.update("9007199254740999", row("1", 112)).awaitLive("odds").stream.drop();

    assertThat(api.nextCursor()).isEqualTo("9007199254740993");
  }

  @OnBothTransports
  void replayPublishesOnlyItsNetChange(String transport) {
    SharpApiScript api = new SharpApiScript(transport).load(row("1", 110), row("2", 120));
    api.update("101", row("1", 111)).update("102", row("1", 112));

    api.resume()
        .update("101", row("1", 111))
        .update("102", row("1", 112))
        .update("103", row("1", 113));
    api.send("odds:removed", "{'ids':['2'],'replay':true}");
    assertThat(api.prices()).isEqualTo(Map.of("1", 112, "2", 120));
    api.complete("{'mode':'resume','gap_detected':false}").awaitLive("odds");

    assertThat(api.history("1")).containsExactly(110, 111, 112, 113);
    assertThat(api.prices()).containsOnlyKeys("1");
    assertThat(api.rig.topics().repairs()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          websocket | [odds, ev] | {'enabled':true,'resumable_channels':['odds','opportunities']} | 100
          websocket | [odds, ev] | {'enabled':true,'resumable_channels':['odds']}                 |
          websocket | odds       | {'enabled':false,'resumable_channels':['odds']}                |
          sse       | odds       | {'enabled':true,'resumable_channels':['odds']}                 | 101
          sse       | odds       | {'enabled':false}                                              |
          sse       | [odds, ev] | {'enabled':true}                                               |
          """)
  void resumeDescriptorIsObeyed(
      String transport, String channels, String descriptor, String cursor) {
    SharpApiScript api =
        new SharpApiScript(transport, "channels: " + channels).greet("'resume':" + descriptor);

    api.complete("{}").update("101", row("1", 110)).stream.drop();

    assertThat(api.nextCursor()).isEqualTo(cursor);
  }

  @OnBothTransports
  void anyFallbackReasonLeadsToASnapshot(String transport) {
    SharpApiScript api = new SharpApiScript(transport).load(row("0", 110));

    for (String reason : List.of("seq_too_old", "foreign_seq", "not_invented_yet")) {
      api.stream.drop();
      api.greet("'resumed':false,'fallback_reason':'" + reason + "'").chunk(row(reason, 110));
      api.complete("{'mode':'full_resync'}").awaitLive("odds");

      assertThat(api.prices()).containsOnlyKeys(reason);
    }
  }

  @OnBothTransports
  void abandonedReplayIsDropped(String transport) {
    SharpApiScript api = new SharpApiScript(transport).load(row("1", 110), row("2", 120));

    api.resume()
        .update("90", row("1", 90))
        .chunk(row("1", 111))
        .complete("{'mode':'full_resync'}")
        .awaitLive("odds");
    assertThat(api.prices()).isEqualTo(Map.of("1", 111));

    api.update("101")
        .resume()
        .update("90", row("1", 90))
        .complete("{'mode':'full_resync'}")
        .awaitLive("odds");
    assertThat(api.history("1")).containsExactly(110, 111, 0);
  }

  @OnBothTransports
  void halfASnapshotLeavesNoCursor(String transport) {
    SharpApiScript api = new SharpApiScript(transport).load(row("1", 110), row("2", 120));
    api.stream.drop();

    api.greet("'resumed':false").chunk(row("1", 111)).update("101", row("1", 112)).stream.drop();

    assertThat(api.nextCursor()).isNull();
    assertThat(api.prices()).containsOnlyKeys("1", "2");
  }

  @OnBothTransports
  void resumeThatWasNotAskedForIsNotBelieved(String transport) {
    SharpApiScript api = new SharpApiScript(transport).greet("'resumed':true");

    assertThat(api.status().reason()).isEqualTo("protocol");
    assertThat(api.stream.isOpen()).isFalse();
  }

  @Test
  void partialReplayIsRepairedFromRest() {
    SharpApiScript api =
        new SharpApiScript("websocket", "channels: [odds, ev]").load(row("1", 110));
    api.update("101", row("1", 111)).update("102", row("1", 112));
    String page =
        json("{'data':" + list(row("1", 113, "22:00:05")) + ",'pagination':{'has_more':false}}");

    api.resume()
        .update("101", row("1", 111))
        .complete("{'mode':'resume','last_seq':'101','gap_detected':true}");
    api.oddsRequest().reply(200, page);
    assertThat(api.awaitResync(1)).isEqualTo(json("{'type':'resync','channels':['ev']}"));
    api.send("resync:started", "{'channels':['ev']}").complete("{}").awaitLive("ev");
    api.pass(5);
    assertThat(api.status().state()).as("REST may still trail the gap").isEqualTo(State.SYNCING);
    api.oddsRequest().reply(200, page);
    api.awaitLive("odds");

    assertThat(api.history("1")).containsExactly(110, 111, 112, 113);
    assertThat(api.resyncs()).hasSize(1);
    api.stream.drop();
    assertThat(api.nextCursor()).isNull();
  }
}
