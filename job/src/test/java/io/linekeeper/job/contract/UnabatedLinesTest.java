package io.linekeeper.job.contract;

import static io.linekeeper.job.contract.UnabatedScript.BOARD;
import static io.linekeeper.job.contract.UnabatedScript.LAG;
import static io.linekeeper.job.contract.UnabatedScript.boardOf;
import static io.linekeeper.job.contract.UnabatedScript.line;
import static io.linekeeper.job.contract.UnabatedScript.linked;
import static io.linekeeper.job.contract.UnabatedScript.reply;
import static io.linekeeper.job.contract.UnabatedScript.update;
import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.job.rig.Rig;
import io.linekeeper.job.rig.Wire;
import io.linekeeper.schema.message.Status;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Versions, merges and deep links. */
class UnabatedLinesTest {

  private static String at(int second) {
    return "'modifiedOn':'2027-01-14T22:00:0" + second + "Z',";
  }

  @Test
  void lineWithoutAnIdIsIgnored() {
    UnabatedScript unabated = new UnabatedScript().live();
    unabated.send("{'price':1}", "{'marketLineId':null}", "null", line(19_550_012_345L, 5, ""));

    assertThat(unabated.rows()).containsOnlyKeys("19550012345");
    assertThat(unabated.status().state()).isEqualTo(Status.State.LIVE);
  }

  @Test
  void eitherClockRefusesAnOlderUpdate() {
    UnabatedScript unabated = new UnabatedScript().live(line(1, 5, at(5) + "'price':100"));
    Json held = unabated.row(1);
    unabated.send(line(1, 4, at(5) + "'alternateLines':[{'points':1}]"));
    unabated.send(line(1, 5, at(4) + "'price':104"));

    assertThat(unabated.rig.topics().history("lines", "1")).containsOnly(held);
  }

  @Test
  void equalOrMissingVersionStillApplies() {
    UnabatedScript unabated = new UnabatedScript().live(line(1, 5, ""));
    unabated.send(line(1, 5, "'liquidity':50"));
    unabated.send("{'marketLineId':1,'sequenceNumber':null,'price':105}");
    unabated.send(line(1, 4, "'price':104"));

    assertThat(unabated.row(1).get("liquidity")).isEqualTo(Json.of(50));
    assertThat(unabated.price(1)).isEqualTo(105);
  }

  @Test
  void disagreeingClocksAreSettledByTheBoard() {
    UnabatedScript unabated = new UnabatedScript().live(line(1, 5, at(5) + "'price':100"));
    String conflicting = line(1, 6, at(4) + "'price':106");
    unabated.send(conflicting);
    assertThat(unabated.price(1)).isEqualTo(100);
    assertThat(unabated.envelope(1).get("doubt").text()).isEqualTo("version-conflict");

    unabated.board(conflicting).rig.advance(LAG.multipliedBy(2));
    assertThat(unabated.isUsable(1)).isTrue();
    assertThat(unabated.price(1)).isEqualTo(106);
  }

  @Test
  void tenThousandFindingsCauseOneScan() {
    String[] held =
        IntStream.range(0, 10_000)
            .mapToObj(id -> line(id, 5, at(5) + "'deepLink':'L'"))
            .toArray(String[]::new);
    UnabatedScript unabated = new UnabatedScript().live(held);
    int before = unabated.requests(BOARD).size();
    unabated.send(
        IntStream.range(0, 10_000)
            .mapToObj(id -> line(id, 6, at(4) + "'price':1"))
            .toArray(String[]::new));
    unabated.rig.advance(LAG);

    assertThat(unabated.requests(BOARD)).hasSize(before + 1);
  }

  @ParameterizedTest
  @CsvSource({
    "liquidity:0, true",
    "statusId:2, false",
    "statusId:3, false",
    "disabled:true, false",
    "price:null, false"
  })
  void onlyAnAvailablePricedLineIsOfferable(String field, boolean offerable) {
    UnabatedScript unabated = new UnabatedScript().live();
    unabated.send(
        line(1, 5, "'freshnessExpiresAt':'2027-01-14T22:00:00Z','" + field.replace(":", "':")));
    Json envelope = unabated.rig.topics().envelopes("lines").get("1");

    assertThat(envelope.get("offerable")).isEqualTo(Json.of(offerable));
    assertThat(envelope.get("expiresAt")).isEqualTo(Json.of(Rig.START_MS));
  }

  @Test
  void boardThatAgreesWithTheStreamPublishesNothing() {
    UnabatedScript unabated = new UnabatedScript().live(linked(1, 5, "-4.5"));
    unabated.send(
        line(
            1,
            6,
            "'price':-120,'liquidity':null,'disabled':false,'alternateLines':[],'market':{'id':101,"
                + "'eventId':50,'marketTypeId':1,'betTypeId':2,'periodTypeId':1,'sideIndex':1,"
                + "'teamId':71,'personId':null,'live':false}"));
    unabated.board(line(1, 6, "'price':-120.0,'deepLink':'link-4.5'"));
    unabated.rig.advance(Duration.ofMinutes(25), Duration.ofSeconds(1));

    assertThat(unabated.requests(BOARD)).hasSizeGreaterThan(30);
    assertThat(unabated.rig.topics().history("lines", "1")).hasSize(2);
  }

  @Test
  void moneylineKeepsItsLink() {
    UnabatedScript unabated =
        new UnabatedScript()
            .live("{'marketLineId':1,'marketSourceId':2,'price':100,'deepLink':'L'}");
    unabated.send(line(1, 6, "'points':null"));

    assertThat(unabated.price(1)).isEqualTo(-110);
    assertThat(unabated.row(1).get("deepLink").text()).isEqualTo("L");
  }

  @Test
  void movedPointsDropTheLinkUntilItIsRefetched() {
    String ladder = "'points':%d,%s'alternateLines':[{'points':%d,%2$s'price':150}]";
    UnabatedScript unabated =
        new UnabatedScript().live(line(1, 5, ladder.formatted(1, "'deepLink':'old',", 11)));
    unabated.send(line(1, 6, ladder.formatted(2, "", 12)));
    assertThat(unabated.row(1).toString()).doesNotContain("deepLink");

    unabated.board(line(1, 6, ladder.formatted(2, "'deepLink':'new',", 12))).rig.advance(LAG);

    assertThat(unabated.row(1).get("deepLink").text()).isEqualTo("new");
    assertThat(unabated.row(1).get("alternateLines").toString()).contains("new");
    assertThat(unabated.wasLiveSince(unabated.rig.nowMs() - LAG.toMillis())).isTrue();
  }

  @Test
  void linkIsNotAttachedIfThePointsMovedDuringItsFetch() {
    UnabatedScript unabated = new UnabatedScript().live(linked(1, 5, "1"), linked(2, 5, "1"));
    unabated.stallBoard().send(line(1, 6, "'points':2"), line(2, 6, "'points':2"));
    Wire refetch = unabated.rig.request(BOARD);
    unabated.send(line(1, 7, "'points':3"), line(2, 7, "'points':2,'price':107"));
    reply(refetch, boardOf(linked(1, 6, "2"), linked(2, 6, "2")));

    assertThat(unabated.row(1).get("deepLink").text()).isNull();
    assertThat(unabated.row(2).get("deepLink").text()).isEqualTo("link2");
    assertThat(unabated.price(2)).isEqualTo(107);
  }

  @Test
  void requiredLinksWithdrawALineButNeverHoldBackASuspension() {
    UnabatedScript unabated =
        new UnabatedScript("deep-links: required").live(linked(1, 5, "1"), linked(2, 5, "1"));
    unabated.send(line(1, 6, "'points':2"), line(2, 6, "'points':2,'statusId':2"));
    assertThat(unabated.rows()).containsOnlyKeys("2");
    assertThat(unabated.row(2).get("statusId")).isEqualTo(Json.of(2));

    unabated.board(linked(1, 6, "2")).rig.advance(LAG);
    assertThat(unabated.row(1).get("deepLink").text()).isEqualTo("link2");
  }

  @Test
  void newLineGetsItsContextFromTheBoardAndIsNotAskedForForever() {
    UnabatedScript unabated = new UnabatedScript("audit-interval: off").live();
    int before = unabated.requests(BOARD).size();
    unabated.board(line(1, 5, "")).send(line(1, 5, ""));
    unabated.rig.advance(Duration.ofMinutes(30), Duration.ofSeconds(1));

    assertThat(unabated.row(1).get("market").get("eventId")).isEqualTo(Json.of(50));
    assertThat(unabated.requests(BOARD)).hasSizeBetween(before + 1, before + 4);
  }

  @ParameterizedTest
  @ValueSource(strings = {"optional", "required"})
  void anHourOfMovingPointsFetchesEachBoardAtMostOncePerRebuild(String links) {
    String props = "/market/nba/props/odds";
    UnabatedScript unabated =
        new UnabatedScript("market-types: [straight, props]", "deep-links: " + links)
            .page(props, boardOf())
            .live();
    long fromMs = unabated.rig.nowMs();
    Random random = new Random(3);
    for (int second = 0; second < 3_600; second++) {
      // The boards trail the stream, so they often hold a link for other points.
      String points = random.nextInt(3) + ".5";
      unabated.send(line(1, second, "'points':" + points));
      unabated.event(
          "market_line_update", "p", update(3, 3, line(2, second, "'points':" + points)));
      if (second % 30 == 0) {
        unabated.board(linked(1, second, points)).page(props, boardOf(linked(2, second, points)));
      }
      unabated.rig.advance(Duration.ofSeconds(1), Duration.ofSeconds(1));
    }

    assertThat(pausesMs(unabated.requests(BOARD), fromMs))
        .hasSizeGreaterThan(20)
        .allMatch(ms -> ms >= 40_000);
    assertThat(pausesMs(unabated.requests(props), fromMs))
        .hasSizeGreaterThan(4)
        .allMatch(ms -> ms >= 300_000);
    assertThat(unabated.rig.topics().history("lines", "1"))
        .filteredOn(row -> row.get("deepLink").hasValue())
        .isNotEmpty()
        .allMatch(row -> row.get("deepLink").textOr("").equals("link" + row.get("points")));
    assertThat(unabated.wasLiveSince(fromMs)).isTrue();
  }

  private static List<Long> pausesMs(List<Wire> fetches, long fromMs) {
    return IntStream.range(1, fetches.size())
        .filter(i -> fetches.get(i).atMs() > fromMs)
        .mapToObj(i -> fetches.get(i).atMs() - fetches.get(i - 1).atMs())
        .toList();
  }
}
