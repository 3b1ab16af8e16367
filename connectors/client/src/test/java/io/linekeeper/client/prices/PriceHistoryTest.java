package io.linekeeper.client.prices;

import static io.linekeeper.client.prices.FedPrices.EVENTS;
import static io.linekeeper.client.prices.FedPrices.LINES;
import static io.linekeeper.client.prices.FedPrices.ODDS;
import static io.linekeeper.client.prices.FedPrices.TEAMS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Prices are kept up change by change, and must not depend on the way that the rows came. */
class PriceHistoryTest {
  private static final List<String> NAMES =
      List.of("Chicago Bears", "Carolina Panthers", "NY Jets", "Nobody");
  private static final List<String> STARTS =
      List.of("2026-09-13T17:00:00Z", "2026-09-13T21:00:00Z", "2026-09-14T17:00:00Z");

  @Property(tries = 200)
  void afterAnyHistoryTheListenersHoldWhatANewReaderWould(@ForAll long seed) {
    Random random = new Random(seed);
    FedPrices followed = new FedPrices().withEventAndTeams();
    Map<String, Consumer<FedPrices>> last = new HashMap<>();
    for (int step = 0; step < 80; step++) {
      String topic = pick(random, List.of(ODDS, ODDS, LINES, LINES, EVENTS, TEAMS));
      String key = Integer.toString(5 + random.nextInt(4));
      boolean isStatus = random.nextInt(10) == 0;
      Consumer<FedPrices> change = isStatus ? status(random, topic) : change(random, topic, key);
      change.accept(followed);
      last.put(isStatus ? topic : topic + key, change);
    }

    FedPrices fresh = new FedPrices().withEventAndTeams();
    last.values().forEach(change -> change.accept(fresh));

    assertThat(Set.copyOf(followed.all())).isEqualTo(Set.copyOf(fresh.all()));
    assertThat(followed.unmapped()).isEqualTo(fresh.unmapped());
    assertThat(followed.shown.prices.values())
        .containsExactlyInAnyOrderElementsOf(
            fresh.all().stream()
                .filter(
                    held -> fresh.filter.table.standing(held, fresh.nowMs) == Standing.ACTIONABLE)
                .map(HeldPrice::price)
                .toList());
    assertThat(followed.best.prices.values())
        .containsExactlyInAnyOrderElementsOf(
            BestPrices.of(followed.shown.prices.values()).values());
  }

  private static Consumer<FedPrices> status(Random random, String topic) {
    String state =
        pick(random, List.of("", "", "'state':'down'", "'state':'syncing','freshSince':2"));
    return fed -> fed.status(topic, state);
  }

  private static Consumer<FedPrices> change(Random random, String topic, String key) {
    if (random.nextInt(5) == 0) {
      return fed -> fed.remove(topic, key);
    }
    String envelope =
        "'provenAt':%d,'offerable':%s".formatted(1 + random.nextInt(2), random.nextInt(5) > 0);
    String start = pick(random, STARTS);
    String name = pick(random, NAMES);
    String book = pick(random, List.of("fanduel", "circa", "kalshi"));
    int event = 7 + random.nextInt(2);
    int points = random.nextInt(3);
    int odds = 100 + random.nextInt(4);
    return switch (topic) {
      case ODDS ->
          fed ->
              fed.odds(
                  key,
                  envelope,
                  "'sportsbook':'%s','event_id':'e%d','event_start_time':'%s','line':%d,'odds_american':%d"
                      .formatted(book, event, start, points, odds));
      case LINES ->
          fed ->
              fed.line(
                  key,
                  envelope,
                  "'points':%d,'price':%d,'alternateLines':[{'points':1,'price':102,'statusId':1}]"
                      .formatted(points, odds),
                  "'eventId':" + event);
      case EVENTS -> fed -> fed.event(key, envelope, "'eventStart':'" + start + "'");
      default -> fed -> fed.put(topic, key, envelope, "'name':'" + name + "'");
    };
  }

  private static String pick(Random random, List<String> values) {
    return values.get(random.nextInt(values.size()));
  }
}
