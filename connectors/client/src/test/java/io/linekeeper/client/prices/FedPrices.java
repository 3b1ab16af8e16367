package io.linekeeper.client.prices;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.client.GivenTrust;
import io.linekeeper.client.Listener;
import io.linekeeper.client.Row;
import io.linekeeper.client.Trust;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A view of prices that a test feeds, on its own clock. JSON is written with single quotes, and a
 * field that a test adds replaces the usual one.
 */
final class FedPrices {
  static final String ODDS = "p.sharp.odds";
  static final String LINES = "p.una.lines";
  static final String EVENTS = "p.una.events";
  static final String TEAMS = "p.una.teams";
  static final String PLAYERS = "p.una.players";
  static final String SOURCES = "p.una.sources";
  static final List<String> ALL = List.of(ODDS, LINES, EVENTS, TEAMS, PLAYERS, SOURCES);
  static final String GAME = "nfl:2026-09-13:chi@car";

  private static final String SHARP_ROW =
      "'sportsbook':'fanduel','event_id':'e1','sport':'football','league':'nfl',"
          + "'away_team':'Chicago Bears','home_team':'Carolina Panthers',"
          + "'event_start_time':'2026-09-13T17:00:00Z','market_type':'point_spread',"
          + "'selection_type':'away','line':-2.5,'odds_american':-110,'is_live':false,"
          + "'is_main_line':true,'is_alternate_line':false";
  private static final String LINE = "'marketSourceId':2,'points':-2.5,'price':-110,'statusId':1";
  private static final String MARKET = "'eventId':7,'betTypeId':2,'periodTypeId':1,'sideIndex':0";
  private static final String EVENT =
      "'leagueId':1,'eventStart':'2026-09-13T17:00:00Z','name':'Bears Chicago CHI',"
          + "'eventTeams':[{'teamId':6,'sideIndex':0},{'teamId':5,'sideIndex':1}]";

  /** What a listener holds, checked against each change's {@code before}. */
  static final class Held implements Listener<Price> {
    final Map<String, Price> prices = new HashMap<>();
    final List<String> changes = new ArrayList<>();

    @Override
    public void onChange(Price before, Price after) {
      Price either = after == null ? before : after;
      String key = either.feed() + "/" + either.key();
      assertThat(after == null ? prices.remove(key) : prices.put(key, after)).isEqualTo(before);
      changes.add((after == null ? "-" : "+") + either.key());
    }
  }

  final Held shown = new Held();
  final Held best = new Held();
  final PriceFilter filter;
  long nowMs = ms("2026-09-10T00:00:00Z");

  FedPrices() {
    this(ALL, BookOverrides.NONE);
  }

  /** Every topic begins as live. */
  FedPrices(List<String> topics, BookOverrides books) {
    BestPrices picker = new BestPrices(best);
    Listener<Price> both =
        new Listener<>() {
          @Override
          public void onChange(Price before, Price after) {
            shown.onChange(before, after);
            picker.onChange(before, after);
          }

          @Override
          public void onBatchEnd() {
            picker.onBatchEnd();
          }
        };
    filter = new PriceFilter(topics, books, both, () -> nowMs);
    topics.forEach(topic -> status(topic, ""));
  }

  static long ms(String time) {
    return Instant.parse(time).toEpochMilli();
  }

  static Row row(String topic, String key, String envelope, String row) {
    String json = object("'key':'" + key + "','offerable':true", envelope, "'row':" + object(row));
    return requireNonNull(Row.parse(topic, key, json.replace('\'', '"').getBytes(UTF_8)));
  }

  static Trust trust(String topic, String fields, long nowMs) {
    String usual =
        "'provider':'%s','state':'live','validUntil':%d"
            .formatted(topic.contains(".una.") ? "unabated" : "sharpapi", nowMs + 86_400_000);
    return GivenTrust.by(topic, object(usual, fields).replace('\'', '"'), nowMs);
  }

  void status(String topic, String fields) {
    filter.onTrust(trust(topic, fields, nowMs));
    pass(0);
  }

  void pass(long ms) {
    nowMs += ms;
    filter.onTime(nowMs);
  }

  void put(String topic, String key, String envelope, String row) {
    filter.onRecord(topic, key, row(topic, key, envelope, row), nowMs);
    pass(0);
  }

  void remove(String topic, String key) {
    filter.onRecord(topic, key, null, nowMs);
    pass(0);
  }

  /** The Bears -2.5 at FanDuel, for -110. */
  Price odds(String key, String fields) {
    return odds(key, "", fields);
  }

  Price odds(String key, String envelope, String fields) {
    put(ODDS, key, envelope, join(SHARP_ROW, fields));
    return price(key);
  }

  /** The same bet at Unabated, on its event 7. */
  Price line(String key, String fields, String market) {
    return line(key, "", fields, market);
  }

  Price line(String key, String envelope, String fields, String market) {
    put(
        LINES,
        key,
        join("'scope':'nfl/straight'", envelope),
        join(LINE, fields, "'market':" + object(MARKET, market)));
    return price(key);
  }

  void event(String key, String envelope, String fields) {
    put(EVENTS, key, join("'scope':'nfl'", envelope), join(EVENT, fields));
  }

  FedPrices withEventAndTeams() {
    event("7", "", "");
    put(TEAMS, "6", "", "'name':'Chicago Bears','abbreviation':'CHI'");
    put(TEAMS, "5", "", "'name':'Carolina Panthers','abbreviation':'CAR'");
    return this;
  }

  List<HeldPrice> all() {
    return ALL.stream().flatMap(topic -> filter.table.all(topic).stream()).toList();
  }

  List<String> keys() {
    return all().stream().map(held -> held.price().key()).sorted().toList();
  }

  /** Null if the table has none. */
  Price price(String key) {
    return all().stream()
        .map(HeldPrice::price)
        .filter(price -> price.key().equals(key))
        .findAny()
        .orElse(null);
  }

  Standing standing(String key) {
    HeldPrice held =
        all().stream().filter(each -> each.price().key().equals(key)).findAny().orElseThrow();
    return filter.table.standing(held, nowMs);
  }

  List<String> bestKeys() {
    return best.prices.values().stream().map(Price::key).sorted().toList();
  }

  Map<Unmapped, Integer> unmapped() {
    return filter.table.unmapped();
  }

  private static String object(String... fields) {
    return "{" + join(fields) + "}";
  }

  private static String join(String... fields) {
    return String.join(",", Stream.of(fields).filter(each -> !each.isEmpty()).toList());
  }
}
