package io.linekeeper.connectors.providers.sharpapi;

import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.JsonInput;
import org.junit.jupiter.api.Test;

class OddsRulesTest {
  private static final Json SUSPENDED =
      json("{'id':'1','sportsbook':'fanduel','odds_american':-110,'is_active':false}");

  private final OddsRules rules = new OddsRules();

  @Test
  void compactDeltaWithoutTheFlagLeavesASuspension() {
    Json merged = rules.merge(SUSPENDED, json("{'id':'1','odds_american':-120}"));

    assertThat(merged.get("odds_american").longOr(0)).isEqualTo(-120);
    assertThat(rules.offer(merged).offerable()).isFalse();
  }

  @Test
  void wholeRowWithoutTheFlagEndsASuspension() {
    Json whole = json("{'id':'1','sportsbook':'fanduel','odds_american':-120}");

    assertThat(rules.merge(SUSPENDED, whole)).isEqualTo(whole);
    assertThat(rules.offer(whole).offerable()).isTrue();
  }

  @Test
  void rowWithoutAPriceIsNotOfferable() {
    assertThat(rules.offer(json("{'is_active':true,'odds_american':null}")).offerable()).isFalse();
    assertThat(rules.offer(json("{'odds_decimal':1.91}")).offerable()).isTrue();
  }

  @Test
  void timestampsAreComparedAsTimesWhateverTheirDigits() {
    Json whole = json("{'timestamp':'2027-01-14T22:05:09Z'}");
    Json fraction = json("{'timestamp':'2027-01-14T22:05:09.41877206Z'}");

    assertThat(rules.isStale(fraction, whole)).isTrue();
    assertThat(rules.isStale(whole, fraction)).isFalse();
    assertThat(rules.isStale(whole, whole)).isFalse();
  }

  @Test
  void missingTimestampProvesNothing() {
    Json dated = json("{'timestamp':'2027-01-14T22:05:09Z'}");

    assertThat(rules.isStale(dated, Json.EMPTY_OBJECT)).isFalse();
    assertThat(rules.isStale(Json.EMPTY_OBJECT, dated)).isFalse();
  }

  @Test
  void restRowReplacesTheHeldOneOnlyIfMoreThanItsTimestampDiffers() {
    Json held = json("{'id':'1','line':4.50,'timestamp':'2027-01-14T22:05:09Z'}");
    Json same = json("{'timestamp':'2027-01-14T22:06:00Z','line':4.5,'id':'1'}");
    Json moved = same.with("line", Json.of(5));

    assertThat(rules.reload(held, same)).isSameAs(held);
    assertThat(rules.reload(held, moved)).isSameAs(moved);
    assertThat(rules.reload(Json.MISSING, moved)).isSameAs(moved);
  }

  private static Json json(String text) {
    return JsonInput.parse(text.replace('\'', '"'));
  }
}
