package io.linekeeper.connectors.providers.unabated;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.Change;
import io.linekeeper.connectors.api.Frame;
import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.Request;
import io.linekeeper.connectors.api.RowRules;
import io.linekeeper.connectors.api.Scan;
import io.linekeeper.connectors.api.ScanRules;
import io.linekeeper.connectors.api.Session;
import io.linekeeper.connectors.api.SessionContext;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.JsonInput;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.connectors.api.json.UnreadableException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Mutated input may be unreadable, but it throws nothing else and hangs nothing. */
@Timeout(60)
class UnabatedFuzzTest {
  private static final String QUOTE =
      "'marketId':4,'marketLineId':7,'marketSourceId':2,'points':-4.5,'price':-110,'statusId':1,"
          + "'sequenceNumber':5,'modifiedOn':'2026-11-03T01:12:10.731204Z','deepLink':'L'";
  private static final String LINE =
      "{QUOTE,'market':{'eventId':1},'alternateLines':[{QUOTE},{'marketLineId':8,'points':1}]}"
          .replace("QUOTE", QUOTE);
  private static final String LINES =
      "{'data':{'marketLineUpdate':{'leagueId':3,'marketTypeId':1,'marketLines':[LINE,LINE]}}}";
  private static final List<Map.Entry<String, String>> FRAMES =
      List.of(
          Map.entry("market_line_update", LINES),
          Map.entry("market_line_snapshot", LINES),
          Map.entry("market_line_snapshot_complete", "{'lineCount':2,'ready':true}"),
          Map.entry(
              "event_update", "{'data':{'eventUpdate':{'leagueId':3,'event':{'eventId':1}}}}"),
          Map.entry(
              "market_update", "{'data':{'marketUpdate':{'market':{'id':4,'marketTypeId':1}}}}"),
          Map.entry(
              "market_source_update", "{'data':{'marketSourceUpdate':{'marketSource':{'id':2}}}}"),
          Map.entry("gap", "{'droppedEvents':42}"));
  private static final String BOARD =
      "{'success':true,'data':{'odds':{'nba':{'periodTypes':{'game':{'pregame':GROUP,"
          + "'periodTypeId':1,'live':GROUP}}}}}}";
  private static final String GROUP =
      "{'g':{'eventId':1,'sides':{'s':{'sideIndex':1,'marketSourceLines':{'2':LINE}}}}}";
  private static final String LIST = "{'success':true,'data':[{'id':2,'eventId':1,'name':'NBA'}]}";
  private static final String CREATED = "{'success':true,'data':{'streamUrl':'/sse/s?token=t%20'}}";
  private static final List<String> ODD_VALUES =
      List.of(
          "null",
          "true",
          "0",
          "-1",
          "1.5",
          "9223372036854775808",
          "1e999999999",
          "''",
          "'a b\\r\\n%&#'",
          "'//'",
          "'mailto:x'",
          "'\\ud800'",
          "'+999999999-12-31T23:59Z'",
          "[]",
          "[null,1,[]]",
          "{}",
          "LINE");

  private final Random random = new Random(20261103);
  private final Set<String> calls = new HashSet<>();
  private final SessionContext context = Fixture.recorder(SessionContext.class, this::onCall);
  private String cursor;

  @Test
  void mutatedRepliesAndFramesAreAtWorstUnreadable() {
    Session session = new UnabatedSession(Fixture.feed(), context);
    for (int attempt = 0; attempt < 2_000; attempt++) {
      calls.remove("open");
      session.connect(random.nextBoolean() ? cursor : null);
      for (int i = 0; i < 10 && calls.contains("open"); i++) {
        Map.Entry<String, String> frame = pick(FRAMES);
        Slice data = Slice.of(damage(frame.getValue()));
        tolerate(() -> session.onFrame(new Frame(frame.getKey(), pick(ODD_VALUES), data)));
        session.onTick();
      }
      session.onRefused(reply(LIST));
    }

    assertThat(calls).contains("put", "reject", "gap", "reconnect", "halt", "unreadable");
  }

  @Test
  void mutatedPagesAreAtWorstUnreadable() {
    Scan.Output out = Fixture.recorder(Scan.Output.class, this::onCall);
    for (int attempt = 0; attempt < 10_000; attempt++) {
      UnabatedChannel channel = pick(List.of(UnabatedChannel.values()));
      Reply reply =
          reply(
              channel == UnabatedChannel.LINES || channel == UnabatedChannel.MARKETS
                  ? BOARD
                  : LIST);
      tolerate(() -> Fixture.scan(channel, reply.status(), reply.body(), out));
    }

    assertThat(calls).contains("put", "end", "unreadable");
  }

  @Test
  void rulesGiveAnObjectForAnyObjects() {
    for (RowRules rules : List.of(new LineRules(true), new MarketRules(), new EventRules())) {
      for (int attempt = 0; attempt < 5_000; attempt++) {
        Json held = mutateField(mutateField(parse(LINE)));
        Json next = mutateField(mutateField(parse(LINE)));
        Json heldOrNone = random.nextInt(8) == 0 ? Json.MISSING : held;
        for (Json row :
            List.of(
                rules.merge(heldOrNone, next),
                ScanRules.of(rules).reload(heldOrNone, next),
                ScanRules.of(rules).supplement(held, next))) {
          Json checked = JsonInput.parse(row.slice());

          assertThat(checked.isObject()).isTrue();
          assertThat(rules.version(row)).isEqualTo(rules.version(checked));
          assertThat(rules.offer(row)).isEqualTo(rules.offer(checked));
          assertThat(ScanRules.of(rules).lack(row)).isEqualTo(ScanRules.of(rules).lack(checked));
          assertThat(rules.visible(row)).isEqualTo(rules.visible(checked));
        }
      }
    }
  }

  @Test
  void aHugeReorderedLadderMergesInLinearTime() {
    List<Json> alternates = new ArrayList<>();
    for (int points = 0; points < 200_000; points++) {
      alternates.add(Json.EMPTY_OBJECT.with("points", Json.of(points)));
    }
    Json held = Json.EMPTY_OBJECT.with(AlternateLines.FIELD, Json.array(alternates));
    Collections.shuffle(alternates, random);
    Json update = Json.EMPTY_OBJECT.with(AlternateLines.FIELD, Json.array(alternates));

    assertThat(new LineRules(false).merge(held, update)).isEqualTo(update);
  }

  @SuppressWarnings("unchecked") // Wire.call takes a Consumer<Reply>.
  private void onCall(String name, List<Object> args) {
    calls.add(name);
    if (name.equals("put")) {
      assertThat(JsonInput.parse(((Change) args.get(args.size() - 1)).body()).isObject()).isTrue();
    } else if (name.equals("saveCursor")) {
      cursor = (String) args.get(0);
    } else if (name.equals("open")) {
      assertThat(args.get(0)).hasToString("http://127.0.0.1:1");
    } else if (name.equals("call")) {
      boolean creating = ((Request) args.get(0)).jsonBody() != null;
      ((Consumer<Reply>) args.get(1)).accept(reply(creating ? CREATED : LIST));
    }
  }

  private Reply reply(String body) {
    int status = random.nextInt(8) > 0 ? 200 : pick(List.of(302, 400, 401, 403, 404, 503));
    return new Reply(status, Map.of(), new ByteArrayInputStream(damage(body)));
  }

  private byte[] damage(String text) {
    byte[] bytes =
        (random.nextBoolean() ? mutate(parse(text)) : parse(text)).toString().getBytes(UTF_8);
    return switch (random.nextInt(10)) {
      case 0 -> Arrays.copyOf(bytes, random.nextInt(bytes.length));
      case 1 -> {
        bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(256);
        yield bytes;
      }
      default -> bytes;
    };
  }

  private Json mutate(Json json) {
    if (random.nextInt(10) > 0 && !json.fields().isEmpty()) {
      return mutateField(json);
    }
    List<Json> elements = json.elements();
    if (elements.isEmpty() || random.nextInt(6) == 0) {
      return parse(pick(ODD_VALUES));
    }
    int at = random.nextInt(elements.size());
    elements.set(at, mutate(elements.get(at)));
    return Json.array(elements);
  }

  private Json mutateField(Json object) {
    String name = pick(List.copyOf(object.fields().keySet()));
    return object.with(name, random.nextInt(12) == 0 ? Json.MISSING : mutate(object.get(name)));
  }

  private void tolerate(JsonTraversal.Step step) {
    try {
      step.run();
    } catch (UnreadableException | IOException e) {
      calls.add("unreadable");
    }
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static Json parse(String text) {
    return Fixture.json(text.replace("GROUP", GROUP).replace("LINE", LINE));
  }
}
