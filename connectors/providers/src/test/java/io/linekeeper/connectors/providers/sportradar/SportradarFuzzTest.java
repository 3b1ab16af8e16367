package io.linekeeper.connectors.providers.sportradar;

import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.Change;
import io.linekeeper.connectors.api.Connection;
import io.linekeeper.connectors.api.DriftRules;
import io.linekeeper.connectors.api.FeedSettings;
import io.linekeeper.connectors.api.Frame;
import io.linekeeper.connectors.api.RepairRequest;
import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.RowRules;
import io.linekeeper.connectors.api.Scan;
import io.linekeeper.connectors.api.ScanRules;
import io.linekeeper.connectors.api.Scope;
import io.linekeeper.connectors.api.Secret;
import io.linekeeper.connectors.api.Session;
import io.linekeeper.connectors.api.SessionContext;
import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.JsonInput;
import io.linekeeper.connectors.api.json.UnreadableException;
import io.linekeeper.connectors.providers.Recorder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Throws damaged messages and pages at every channel of every league. */
class SportradarFuzzTest {
  private static final long NOW_MS = 1_799_964_000_000L;
  private static final String PLAYER =
      "{'id':'p','statistics':{'hitting':{'h':1},'total':{'goals':1}},'passing':{'yards':1}}";
  private static final String TEAM =
      "{'id':'t','probable_pitcher':{'id':'p'},'statistics':{'goals':1},'players':["
          + PLAYER
          + "],"
          + "'passing':{'totals':{'yards':1},'players':[{'id':'p','yards':1}]}}";
  private static final String PLAY =
      "{'id':'e','type':'pitch','updated':'2027-01-14T21:30:00Z','sequence':1,'period':{'id':'q'}}";
  private static final String GAME =
      "'id':'g','status':'inprogress','scheduled':'2027-01-14T21:00:00Z','end_date':'2027-01-15','home':"
          + TEAM;
  private static final Json MESSAGE =
      json(
          "{'payload':{'game':{%s},'event':%s,'pulse':%2$s,'player':%s,'round':{'number':1}},"
                  .formatted(GAME, PLAY, PLAYER)
              + "'metadata':{'operation':'update','match':'sd:match:g','strength':'total'}}");

  /** Every kind of page in one, so that a scan gets to its end. */
  private static final Json PAGE =
      json(
          ("{%s,'year':2026,'type':'REG','week':{'sequence':2,'games':[{%1$s}]},'deleted_games':[{'id':'x'}],"
                  + "'statistics':{'home':%s},'deleted_events':[{'event':{'id':'d'}}],'leaderboard':[%s],"
                  + "'periods':[{'id':'q','pbp':[{'type':'drive','events':[%s]},%4$s]}],"
                  + "'innings':[{'number':1,'halfs':[{'half':'T','events':[{'at_bat':{'id':'b','events':[%4$s]}}]}]}],"
                  + "'rounds':[{'number':1}],'round':{'players':[%3$s]}}")
              .formatted(GAME, TEAM, PLAYER, PLAY));

  private static final List<Json> ODD =
      json("[null,true,0,-1,1e999,9223372036854775807,'','..','a/b c','delete','closed','scheduled',"
              + "'+99999999-01-01T00:00:00Z','-99999999-01-01',[],[[]],[null],{},{'id':{}}]")
          .elements();

  private final RandomGenerator random = new SplittableRandom(20270114);
  private final List<Change> changes = new ArrayList<>();
  private final SessionContext context = recorder(SessionContext.class);

  @ParameterizedTest
  @EnumSource(SportradarLeague.class)
  void damagedInputIsReadOrRefusedAsUnreadable(SportradarLeague league) {
    SportradarFeed feed = feed(league);
    for (Connection connection : feed.connections()) {
      int rows = 0;
      for (int round = 0; round < 60; round++) {
        Session session = connection.start(context);
        session.connect(null);
        session.onOpen();
        for (int frame = 0; frame < 5; frame++) {
          refusable(() -> session.onFrame(Frame.of(damaged(MESSAGE).slice())));
        }
        scan(session, connection.name(), Scope.WHOLE);
        scan(session, connection.name(), "g");
        session.onTick();
        applyRules(feed.rules(connection.name()));
        rows += changes.size();
        changes.clear();
      }
      assertThat(rows).as("rows that survived on " + connection.name()).isGreaterThan(60);
    }
  }

  private void scan(Session session, String channel, String scope) {
    Scan scan =
        session.repair(
            new RepairRequest(
                new TopicId("feed", channel),
                scope,
                "id",
                RepairRequest.Purpose.REPAIR,
                List.of(),
                0,
                NOW_MS));
    if (scan != null) {
      scan.ended(refusable(() -> readPages(scan)), context);
    }
  }

  private void readPages(Scan scan) throws IOException {
    for (int page = 0; scan.next(context) != null; page++) {
      assertThat(page).as("pages in one scan").isLessThan(100);
      InputStream body = new ByteArrayInputStream(damaged(PAGE).slice().toArray());
      Reply reply = new Reply(random.nextInt(20) == 0 ? 404 : 200, Map.of(), body);
      scan.read(reply, recorder(Scan.Output.class));
    }
  }

  private void applyRules(RowRules rules) {
    Json held = Json.MISSING;
    for (Change change : changes) {
      Json row = Json.trusted(change.body());
      rules.version(row);
      if (row.isObject()) {
        ScanRules.of(rules).sweepable(row);
        DriftRules.of(rules).isStreamed(held, row);
        ScanRules.of(rules).restates(held, row);
        for (Json result :
            List.of(
                rules.merge(held, row),
                ScanRules.of(rules).reload(held, row),
                ScanRules.of(rules).supplement(row, row))) {
          assertThat(JsonInput.parse(result.slice()).isObject()).isTrue();
        }
        held = row;
      }
    }
  }

  private Json damaged(Json value) {
    if (random.nextInt(25) == 0) {
      return ODD.get(random.nextInt(ODD.size()));
    }
    if (value.isArray()) {
      return Json.array(value.elements().stream().map(this::damaged).toList());
    }
    Json result = value;
    for (Map.Entry<String, Json> field : value.fields().entrySet()) {
      result =
          result.with(
              field.getKey(), random.nextInt(40) == 0 ? Json.MISSING : damaged(field.getValue()));
    }
    return result;
  }

  private interface Step {
    void run() throws IOException;
  }

  private static boolean refusable(Step step) {
    try {
      step.run();
      return true;
    } catch (UnreadableException | IOException expected) {
      return false;
    }
  }

  /** The driver's side of the seam, which keeps the changes and ignores every other command. */
  private <T> T recorder(Class<T> type) {
    return Recorder.of(
        type,
        () -> NOW_MS,
        (name, args) -> {
          if (name.equals("put")) {
            changes.add((Change) args.get(args.size() - 1));
          }
        });
  }

  private static SportradarFeed feed(SportradarLeague league) {
    URI url = URI.create("http://127.0.0.1:1");
    Duration zero = Duration.ZERO;
    return new SportradarFeed(
        new FeedSettings(
            "feed",
            new Secret(false, "KEY"),
            url,
            false,
            Map.of(),
            zero,
            zero,
            zero,
            60,
            FeedSettings.UNLIMITED),
        new SportradarEndpoints(url, league, "trial", "pga", league.restVersion, "en", null),
        league.channels().stream().map(PushChannel::of).toList(),
        new PushFilters(Map.of("players", List.of("sd:player:p"))),
        Duration.ofDays(7).toMillis(),
        true);
  }

  private static Json json(String text) {
    return JsonInput.parse(text.replace('\'', '"'));
  }
}
