package io.linekeeper.job.contract;

import static io.linekeeper.job.contract.UnabatedScript.FAILURE;
import static io.linekeeper.job.contract.UnabatedScript.json;
import static io.linekeeper.job.contract.UnabatedScript.line;
import static io.linekeeper.job.contract.UnabatedScript.linked;
import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.schema.message.Status;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The channels beside lines. */
class UnabatedChannelsTest {

  private static void send(UnabatedScript unabated, String type, String name, String row) {
    unabated.event(type, "e", "{'data':{'%sUpdate':{'leagueId':3,'%<s':%s}}}".formatted(name, row));
  }

  @Test
  void eventsMergeByIdAndRefuseAnOlderTime() {
    String event = "{'eventId':%d,'statusId':%d,'modifiedOn':'2027-01-14T22:00:0%<dZ'}";
    UnabatedScript unabated =
        new UnabatedScript("channels: events", "filters: {eventIds: 50}")
            .list("/event/nba/upcoming", "{'eventId':50,'name':'Owls'},{'eventId':51}")
            .start();
    unabated.rig.awaitLive("events");
    for (String row :
        List.of(event.formatted(50, 2), event.formatted(50, 1), event.formatted(51, 2))) {
      send(unabated, "event_update", "event", row);
    }

    assertThat(unabated.rig.topics().rows("events"))
        .isEqualTo(
            Map.of("50", json("{'eventId':50,'name':'Owls'}").merge(json(event.formatted(50, 2)))));
  }

  @Test
  void failingEventListDoesNotHoldUpLines() {
    UnabatedScript unabated =
        new UnabatedScript("channels: [lines, events]")
            .page("/event/nba/upcoming", FAILURE)
            .live(linked(1, 5, "1"));

    assertThat(unabated.rows()).containsOnlyKeys("1");
    assertThat(unabated.rig.state("events")).isEqualTo(Status.State.SYNCING);
  }

  @Test
  void marketsComeFromTheStreamAndFromBoards() {
    UnabatedScript unabated = new UnabatedScript("channels: markets").board(line(1, 5, "")).start();
    unabated.rig.awaitLive("markets");
    Json streamed =
        unabated.rig.topics().rows("markets").get("101").merge(json("{'id':102,'seasonId':7}"));
    send(unabated, "market_update", "market", streamed.toString());
    send(unabated, "market_update", "market", "{'id':103,'marketTypeId':2}");
    assertThat(unabated.rig.topics().rows("markets")).containsOnlyKeys("101", "102");

    unabated.board(line(2, 5, "")).rig.advance(Duration.ofMinutes(11));

    assertThat(streamed.get("eventId")).isEqualTo(Json.of(50));
    assertThat(unabated.rig.topics().rows("markets")).containsOnlyKeys("102");
    assertThat(unabated.rig.topics().history("markets", "102")).containsExactly(streamed);
  }

  @Test
  void sourceStaysWhileAnyBoardListsIt() {
    UnabatedScript unabated =
        new UnabatedScript("channels: sources", "leagues: [nba, nfl]")
            .list("/market/nba/straight/sources", "{'id':1},{'id':2}")
            .list("/market/nfl/straight/sources", "{'id':2},{'id':3}")
            .start();
    unabated.rig.awaitLive("sources");
    unabated.page("/market/nfl/straight/sources", FAILURE).rig.advance(Duration.ofMinutes(11));
    assertThat(unabated.rig.topics().rows("sources")).containsOnlyKeys("1", "2", "3");

    unabated.list("/market/nfl/straight/sources", "").rig.advance(Duration.ofMinutes(11));

    assertThat(unabated.rig.topics().rows("sources")).containsOnlyKeys("1", "2");
    assertThat(unabated.rig.topics().history("sources", "2")).hasSize(1);
  }

  @Test
  void sourcesStatusSuspendsNoLine() {
    UnabatedScript unabated =
        new UnabatedScript("channels: [lines, sources]")
            .list("/market/nba/straight/sources", "{'id':2,'name':'Book'}")
            .live(linked(1, 5, "1"));
    send(unabated, "market_source_update", "marketSource", "{'id':2,'statusId':3}");

    assertThat(unabated.rig.topics().rows("sources").get("2"))
        .isEqualTo(json("{'id':2,'name':'Book','statusId':3}"));
    assertThat(unabated.rig.topics().envelopes("lines").get("1").get("offerable").isTrue())
        .isTrue();
  }

  @Test
  void teamsAndPlayersFollowRestAtEachAudit() {
    UnabatedScript unabated =
        new UnabatedScript("channels: [teams, players]")
            .list("/team/nba", "{'id':71,'name':'Owls'}")
            .list("/player/nba", "{'id':8},null")
            .start();
    unabated.rig.awaitLive("players");
    unabated.list("/player/nba", "{'id':9}").rig.advance(Duration.ofMinutes(11));

    assertThat(unabated.subscription().get("eventTypes"))
        .isEqualTo(json("['market_source_update']"));
    assertThat(unabated.rig.topics().rows("teams")).containsOnlyKeys("71");
    assertThat(unabated.rig.topics().rows("players")).containsOnlyKeys("9");
  }
}
