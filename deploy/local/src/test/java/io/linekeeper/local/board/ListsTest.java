package io.linekeeper.local.board;

import static io.linekeeper.local.board.Literals.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.json.Json;
import org.junit.jupiter.api.Test;

class ListsTest {
  @Test
  void aCorrectionReplacesItsPlayAndADeleteRemovesIt() {
    Plays plays = new Plays();
    plays.apply("mlb.events", "g:1", play(1, "Strike"));
    plays.apply("mlb.events", "g:2", play(2, "Foul"));
    plays.apply("mlb.events", "g:1", play(3, "Ball"));
    assertThat(plays.view()).extracting(View.Play::text).containsExactly("Ball", "Foul");

    plays.apply("mlb.events", "g:1", Json.MISSING);

    assertThat(plays.view())
        .containsExactly(
            new View.Play(
                "mlb.events g:2", "mlb.events", 2, "Foul", "Owls at Foxes", "Top 3", "5–1"));
  }

  @Test
  void choresAndAuditsDoNotBuryRepairsOrAUsersRequest() {
    Notices repairs = new Notices();
    repairs.addRepair(json("{'feed':'nba'}"), 1);
    repairs.addRepair(
        json("{'feed':'nba','channel':'lines','purpose':'repair','reasons':['a','b']}"), 2);
    for (int atMs = 3; atMs < 2 * Latest.KEPT; atMs++) {
      repairs.addRepair(json("{'feed':'nba','channel':'lines','purpose':'chore'}"), atMs);
      repairs.addRepair(json("{'feed':'nba','channel':'lines','purpose':'audit'}"), atMs);
    }

    assertThat(repairs.view())
        .extracting(notice -> notice.subject() + " " + notice.what())
        .containsExactly(
            "nba.lines Audit", "nba.lines Chore", "nba.lines Repair: a, b", "nba Resync");
  }

  private static Json play(long receivedAt, String description) {
    String game = "{'away':{'name':'Owls','runs':5},'home':{'name':'Foxes','runs':1}}";
    return json(
        "{'receivedAt':%d,'game':%s,'row':{'description':'%s','inning':3,'inning_half':'T'}}"
            .formatted(receivedAt, game, description));
  }
}
