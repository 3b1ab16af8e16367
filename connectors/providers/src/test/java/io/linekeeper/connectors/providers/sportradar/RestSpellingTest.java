package io.linekeeper.connectors.providers.sportradar;

import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.Slice;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What only REST says of a row is no sign that Push has lost or trails anything. */
class RestSpellingTest {
  @Test
  void aPlayThatDiffersOnlyInItsReferencesIsNotAheadOfTheStream() {
    PlayRules rules = new PlayRules(SportradarSport.BASKETBALL, new PushFilters(Map.of()));
    Json pushed = json("{'id':'p','team':{'id':'t'},'statistics':[{'team':{'reference':'1'}}]}");

    Json respelled =
        json("{'id':'p','team':{'id':'t','reference':'1'},'statistics':[{'team':{}}]}");
    Json ofAnotherTeam = json("{'id':'p','team':{'id':'u'},'statistics':[{'team':{}}]}");

    assertThat(rules.reload(pushed, respelled)).isEqualTo(pushed);
    assertThat(rules.reload(pushed, ofAnotherTeam)).isEqualTo(ofAnotherTeam);
    assertThat(rules.reload(pushed, pushed.without("statistics"))).isNotEqualTo(pushed);
  }

  @Test
  void aTeamsScoreIsNotAmongTheTotalsThatPushOwes() {
    TotalsRules rules = new TotalsRules(PushChannel.STATISTICS);
    Json held = json("{'id':'t','runs':1,'statistics':{'hitting':{'ab':3}}}");

    assertThat(rules.isStreamed(held, held.with("runs", Json.of(2)))).isFalse();
    assertThat(
            rules.isStreamed(held, json("{'id':'t','runs':1,'statistics':{'hitting':{'ab':4}}}")))
        .isTrue();
  }

  private static Json json(String text) {
    return Json.trusted(Slice.of(text.replace('\'', '"')));
  }
}
