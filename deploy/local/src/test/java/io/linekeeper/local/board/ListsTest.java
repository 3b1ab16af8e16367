package io.linekeeper.local.board;

import static io.linekeeper.local.board.Literals.json;
import static io.linekeeper.local.board.Literals.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.client.Row;
import java.util.List;
import org.junit.jupiter.api.Test;

class ListsTest {
  private final Notices notices = new Notices();

  @Test
  void aCorrectionReplacesItsPlayAndADeleteRemovesIt() {
    Plays plays = new Plays();
    plays.apply("mlb.events", "g:1", play("g:1", 1, "Strike"));
    plays.apply("mlb.events", "g:2", play("g:2", 2, "Foul"));
    plays.apply("mlb.events", "g:1", play("g:1", 3, "Ball"));
    assertThat(plays.view(row -> true)).extracting(View.Play::text).containsExactly("Ball", "Foul");

    plays.apply("mlb.events", "g:1", null);

    assertThat(plays.view(row -> true))
        .containsExactly(
            new View.Play("mlb.events g:2", 2, "Foul", "Owls at Foxes", "Top 3", "5–1", true));
  }

  @Test
  void choresAuditsAndRepeatsDoNotBuryRepairsOrAUsersRequest() {
    notices.addRepair("1", json("{'feed':'nba'}"), 1);
    for (int atMs = 2; atMs < 2 * Latest.KEPT; atMs++) {
      request(atMs, "'id':'same','purpose':'confirm','reasons':['a','b']");
      request(atMs, "'id':'c%d','purpose':'chore'".formatted(atMs));
      request(atMs, "'id':'a%d','purpose':'audit'".formatted(atMs));
      request(atMs, "'id':'b%d','purpose':'confirm'".formatted(atMs));
    }

    assertThat(notices.repairs(List.of(), 0).items())
        .extracting(notice -> notice.subject() + " " + notice.what())
        .containsExactly(
            "nba.lines Confirm",
            "nba.lines Audit",
            "nba.lines Chore",
            "nba.lines Confirm: a, b",
            "nba Resync");
  }

  @Test
  void aRecordThatIsReadAgainIsListedOnce() {
    for (int reading = 0; reading < 2; reading++) {
      notices.addRepair("1", json("{'feed':'nba'}"), 1);
      notices.addReject("1", json("{'reason':'unreadable'}"), 1);
    }

    assertThat(notices.repairs(List.of(), 0).items()).hasSize(1);
    assertThat(notices.rejects().items()).hasSize(1);
  }

  @Test
  void anEmptyListMeansNoneOnlyWhileItsTopicIsReadToTheEnd() {
    assertThat(notices.rejects().whyEmpty()).isEqualTo("Reading…");
    notices.onEnd();
    assertThat(notices.rejects().whyEmpty()).isEqualTo("Nothing has been rejected.");
    notices.onFailure("Kafka is away.");
    assertThat(notices.rejects().whyEmpty()).startsWith("Not known");
  }

  private void request(long atMs, String fields) {
    notices.addRepair(atMs + fields, json("{'feed':'nba','channel':'lines'," + fields + "}"), atMs);
  }

  private static Row play(String key, long receivedAt, String description) {
    String game = "{'away':{'name':'Owls','runs':5},'home':{'name':'Foxes','runs':1}}";
    return row(
        "mlb.events",
        key,
        "'receivedAt':%d,'game':%s,'row':{'description':'%s','inning':3,'inning_half':'T'}"
            .formatted(receivedAt, game, description));
  }
}
