package io.linekeeper.client.prices;

import static io.linekeeper.client.prices.FedPrices.ODDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class BestPricesTest {
  private final FedPrices fed = new FedPrices().withEventAndTeams();

  @Test
  void theHighestOddsAtAnyProviderAreBestAndTheOldBestLeavesFirst() {
    fed.odds("a", "'odds_american':-105");
    fed.line("1", "'price':-110", "");
    fed.line("1", "'price':101", "");
    fed.line("1", "'price':102", "");
    fed.line("1", "'offerable':false", "'price':102", "");

    assertThat(fed.best.changes).containsExactly("+a", "-a", "+1", "+1", "-1", "+a");
  }

  @Test
  void equalOddsGoToTheFirstFeedAndKeyInWhateverOrderTheyCame() {
    fed.odds("b", "");
    fed.odds("a", "");
    fed.line("1", "", "");

    assertThat(fed.bestKeys()).containsExactly("a");
  }

  @Test
  void aPregamePriceIsNotComparedWithOneInPlay() {
    fed.odds("live", "'is_live':true");
    fed.line("pregame", "'price':300", "");
    fed.odds("leftover", "'is_live':true,'is_stale_pregame_price':true,'odds_american':200");

    assertThat(fed.bestKeys()).containsExactly("live", "pregame");
  }

  @Test
  void aLossOfTrustPromotesNoRunnerUpThatLosesItToo() {
    for (int i = 0; i < 20; i++) {
      fed.odds("a" + i, "'odds_american':" + (200 - i));
    }
    fed.line("1", "", "");
    fed.best.changes.clear();

    fed.status(ODDS, "'state':'down'");

    assertThat(fed.best.changes).containsExactly("-a0", "+1");
  }

  @Test
  void aListenerThatThrowsIsStillToldOfEveryWithdrawal() {
    List<Price> prices = List.of(fed.odds("a", ""), fed.odds("b", "'line':1"));
    List<Price> withdrawn = new ArrayList<>();
    BestPrices best =
        new BestPrices(
            (before, after) -> {
              if (after == null) {
                withdrawn.add(before);
                throw new IllegalStateException("no quote to pull");
              }
            });
    prices.forEach(price -> best.onChange(null, price));
    best.onBatchEnd();
    prices.forEach(price -> best.onChange(price, null));

    assertThatThrownBy(best::onBatchEnd).hasMessage("no quote to pull");
    assertThat(withdrawn).isEqualTo(prices);
  }
}
