package io.linekeeper.connectors.providers.sharpapi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.Change;
import io.linekeeper.connectors.api.FeedSettings;
import io.linekeeper.connectors.api.Frame;
import io.linekeeper.connectors.api.Framing;
import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.Scan;
import io.linekeeper.connectors.api.Secret;
import io.linekeeper.connectors.api.SessionContext;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.JsonInput;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.connectors.api.json.UnreadableException;
import io.linekeeper.connectors.providers.Recorder;
import java.io.ByteArrayInputStream;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Mutated input may be unreadable, but it throws nothing else and hangs nothing. */
@Timeout(60)
class SharpApiFuzzTest {
  private static final String ROW =
      "{'id':'7','event_id':'e','sportsbook':'b','odds_american':-110,'is_live':true,"
          + "'is_active':false,'timestamp':'2027-01-14T22:05:09.41877206Z'}";
  private static final String RESUME =
      "'resume':{'enabled':true,'resumable_channels':"
          + "['odds','opportunities','gamestate']},'global_seq':'5','filter_hash':'f'";
  private static final List<Json> GREETINGS =
      parse(
          "{'type':'connected'," + RESUME + "}",
          "{'type':'connected','resumed':true,'channels':null," + RESUME + "}");
  private static final List<Json> FRAMES =
      parse(
          "{'type':'initial','source':'b','data':[ROW]}",
          "{'type':'snapshot','odds':[ROW],'ev':[ROW],'total':1}",
          "{'type':'gamestate:snapshot','data':[ROW]}",
          "{'type':'snapshot:complete','total_odds':1}",
          "{'type':'snapshot:complete','mode':'resume','last_seq':'9','gap_detected':false}",
          "{'type':'snapshot:complete','mode':'full_resync','fallback_reason':'x'}",
          "{'type':'odds:update','book':'b','odds':[ROW,{'id':'7','line':null}]}",
          "{'type':'odds:locked','data':[{'id':'7'}],'replay':true}",
          "{'type':'odds:removed','ids':['7']}",
          "{'type':'arb:detected','opportunities':[ROW]}",
          "{'type':'ev:expired','data':{'expired':['7']}}",
          "{'type':'gamestate:update','data':[ROW]}",
          "{'type':'closing_line:captured','global_seq':'8','data':[ROW]}",
          "{'type':'heartbeat','seq':8,'book_updated_ms':{'b':1},'source_health':{'b':'stale'}}",
          "{'type':'source_health','books':{'b':{'status':'stale'}}}",
          "{'type':'book:status','book':'b','state':'down'}",
          "{'type':'resync_required'}",
          "{'type':'odds:renamed','data':[ROW]}",
          "{'type':'resync:started','channels':['odds']}",
          "{'type':'error','code':'resync_rate_limited','retry_after_ms':9,'message':'m'}");
  private static final List<Json> PAGES =
      parse(
          "{'data':[ROW],'pagination':{'has_more':true,'next_cursor':'c'}}",
          "{'data':[ROW],'meta':{'store':{'reason':'no_match'},'pagination':{'has_more':false}}}",
          "{'error':{'code':'cursor_expired','message':'m','retryAfter':1,'retry_after':2}}");
  private static final List<Json> ODD_VALUES =
      parse(
          "null",
          "true",
          "false",
          "0",
          "-1",
          "9223372036854775807",
          "-9223372036854775808",
          "1e999999999",
          "''",
          "'a b\\r\\n%&#'",
          "'\\ud800'",
          "'+999999999-12-31T23:59Z'",
          "[]",
          "[null,1]",
          "{}",
          "ROW");

  private final Random random = new Random(20270114);
  private final Map<String, Integer> calls = new HashMap<>();
  private final SessionContext context = recorder(SessionContext.class);
  private long nowMs = 1_799_964_309_000L;

  @ParameterizedTest
  @EnumSource(names = {"SSE", "WEBSOCKET"})
  void mutatedFramesAreAtWorstUnreadable(Framing framing) {
    SharpApiSession session = new SharpApiSession(feed(framing), context);
    for (int attempt = 0; attempt < 2_000; attempt++) {
      session.connect(random.nextBoolean() ? "5 f" : null);
      for (int i = 0; i < 12; i++) {
        Json original = pick(i == 0 ? GREETINGS : FRAMES);
        Frame frame = new Frame(original.get("type").textOr(""), "a:1", Slice.of(damage(original)));
        tolerate(() -> session.onFrame(frame));
        nowMs += random.nextInt(30_000);
        session.onTick();
      }
      session.onRefused(reply());
    }

    assertThat(calls).containsKeys("put", "reject", "endSnapshot", "saveCursor", "unreadable");
  }

  @Test
  void mutatedPagesAreAtWorstUnreadable() {
    Scan.Output out = recorder(Scan.Output.class);
    SharpApiFeed feed = feed(Framing.SSE);
    SharpApiRepairPlanner planner =
        new SharpApiRepairPlanner(
            feed,
            context,
            new CursorTracker(feed, context, false),
            new OddsAuditRotation(""),
            new UnreadableRowTracker());
    for (int attempt = 0; attempt < 5_000; attempt++) {
      OddsScan scan = new OddsScan(feed, 5, List.of(), planner);
      tolerate(
          () -> {
            while (scan.next(context) != null) {
              scan.read(reply(), out);
            }
          });
    }

    assertThat(calls).containsKeys("put", "end", "pauseUntil", "unreadable");
  }

  @Test
  void rulesGiveAnObjectForAnyObjects() {
    OddsRules rules = new OddsRules();
    Json row = parse(ROW).get(0);
    for (int attempt = 0; attempt < 5_000; attempt++) {
      Json held = random.nextInt(8) == 0 ? Json.MISSING : mutateField(row);
      Json next = mutateField(mutateField(row));

      assertThat(JsonInput.parse(rules.merge(held, next).slice()).isObject()).isTrue();
      assertThat(rules.reload(held, next)).isIn(held, next);
      assertThat(rules.isStale(held, next) && rules.isStale(next, held)).isFalse();
      assertThat(rules.offer(next)).isNotNull();
    }
  }

  private Reply reply() {
    Map<String, String> headers =
        Map.of(
            "x-ratelimit-remaining", pick(ODD_VALUES).toString(),
            "x-ratelimit-reset", pick(ODD_VALUES).toString());
    int status = pick(List.of(200, 200, 200, 200, 400, 429, 503));
    return new Reply(status, headers, new ByteArrayInputStream(damage(pick(PAGES))));
  }

  private byte[] damage(Json json) {
    byte[] bytes = (random.nextBoolean() ? mutate(json) : json).toString().getBytes(UTF_8);
    if (random.nextInt(8) == 0) {
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(256);
    }
    return bytes;
  }

  private Json mutate(Json json) {
    if (random.nextInt(6) > 0 && !json.fields().isEmpty()) {
      return mutateField(json);
    }
    List<Json> elements = new ArrayList<>(json.elements());
    if (elements.isEmpty() || random.nextInt(6) == 0) {
      return pick(ODD_VALUES);
    }
    int at = random.nextInt(elements.size());
    elements.set(at, mutate(elements.get(at)));
    return Json.array(elements);
  }

  private Json mutateField(Json object) {
    String name = pick(List.copyOf(object.fields().keySet()));
    return object.with(name, random.nextInt(4) == 0 ? Json.MISSING : mutate(object.get(name)));
  }

  private void tolerate(Runnable step) {
    try {
      step.run();
    } catch (UnreadableException e) {
      calls.merge("unreadable", 1, Integer::sum);
    }
  }

  /** Counts calls, and checks that each row that is put is still a JSON object. */
  private <T> T recorder(Class<T> type) {
    return Recorder.of(
        type,
        () -> nowMs,
        (name, args) -> {
          calls.merge(name, 1, Integer::sum);
          if (name.equals("put")
              && args.get(args.size() - 1) instanceof Change change
              && change.kind().hasRow()) {
            assertThat(Json.trusted(change.body()).isObject()).isTrue();
          }
        });
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static List<Json> parse(String... texts) {
    return Stream.of(texts)
        .map(text -> JsonInput.parse(text.replace("ROW", ROW).replace('\'', '"')))
        .toList();
  }

  private static SharpApiFeed feed(Framing framing) {
    URI url = URI.create("http://127.0.0.1:1");
    Map<String, List<String>> filters = Map.of("league", List.of("nba"));
    Duration minute = Duration.ofMinutes(1);
    FeedSettings settings =
        new FeedSettings(
            "fuzz", new Secret(false, "KEY"), url, false, filters, minute, null, minute, 60, 60);
    List<SharpApiChannel> channels =
        Stream.of(SharpApiChannel.values())
            .filter(channel -> framing == Framing.WEBSOCKET || channel.hasSnapshot())
            .toList();
    return new SharpApiFeed(settings, framing, url, channels, filters, 1);
  }
}
