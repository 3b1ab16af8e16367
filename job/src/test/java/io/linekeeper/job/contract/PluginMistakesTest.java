package io.linekeeper.job.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.Change;
import io.linekeeper.connectors.api.Connection;
import io.linekeeper.connectors.api.Feed;
import io.linekeeper.connectors.api.FeedSettings;
import io.linekeeper.connectors.api.Frame;
import io.linekeeper.connectors.api.Framing;
import io.linekeeper.connectors.api.Options;
import io.linekeeper.connectors.api.Origin;
import io.linekeeper.connectors.api.Provider;
import io.linekeeper.connectors.api.RepairRequest;
import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.Request;
import io.linekeeper.connectors.api.RowRules;
import io.linekeeper.connectors.api.Scan;
import io.linekeeper.connectors.api.Scope;
import io.linekeeper.connectors.api.Session;
import io.linekeeper.connectors.api.SessionContext;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.job.rig.Rig;
import io.linekeeper.job.rig.Wire;
import io.linekeeper.schema.message.Status;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A provider with a bug may lose its trust, but must not keep it for wrong rows. */
class PluginMistakesTest {
  private static final String ROW = "{\"id\":\"1\"}";

  private Rig rig;

  @BeforeEach
  void loadThePlugin(@TempDir Path folder) throws IOException {
    Path services = Files.createDirectories(folder.resolve("META-INF/services"));
    Files.writeString(services.resolve(Provider.class.getName()), Careless.class.getName());
    ClassLoader own = Thread.currentThread().getContextClassLoader();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()}, own)) {
      Thread.currentThread().setContextClassLoader(loader);
      rig = new Rig("provider: careless");
    } finally {
      Thread.currentThread().setContextClassLoader(own);
    }
  }

  @Test
  void rowInAScopeThatTheFeedDoesNotListIsRejected() {
    rig.stream().accept().event("ready", null, "{}").event("scoped", null, ROW);

    assertThat(rig.topics().rows("rows")).isEmpty();
    assertThat(rig.topics().rejects().toString()).contains("lists no scope");
  }

  @ParameterizedTest
  @CsvSource({"whole, LIVE", "scoped, SYNCING", "ignored, SYNCING"})
  void onlyAScanThatListsItsOwnScopeToTheEndIsProof(String page, Status.State state) {
    rig.stream().accept().event("ready", null, "{}");
    rig.serve(request -> request.reply(200, "{\"kind\":\"" + page + "\"}"));
    rig.advance(Duration.ofSeconds(10));

    assertThat(rig.state("rows")).isEqualTo(state);
  }

  @Test
  void errorFromACallbackIsReportedWithoutTheKey() {
    rig.stream().accept().event("ready", null, "{}").event("assert", null, "{}");

    assertThat(rig.topics().rejects().toString())
        .contains("AssertionError: ***")
        .doesNotContain(Rig.API_KEY);
  }

  @Test
  void rowOnWhichARuleThrowsIsWithdrawnAloneAndReportedWithoutTheKey() {
    Wire stream = rig.stream().accept().event("ready", null, "{}");
    rig.serve(request -> request.reply(200, "{\"kind\":\"whole\"}"));
    rig.awaitLive("rows");
    stream.event("row", null, "{\"id\":\"2\"}");

    stream.event("row", null, "{\"id\":\"2\",\"fail\":\"visible\"}");
    rig.advance(Duration.ofMillis(500));

    assertThat(rig.topics().rows("rows")).containsOnlyKeys("1");
    assertThat(rig.topics().status("rows").reason()).isEqualTo("unreadable-row");
    assertThat(rig.topics().rejects().toString())
        .contains("IllegalStateException", "failIfAsked")
        .doesNotContain(Rig.API_KEY);
    stream.event("row", null, "{\"id\":\"2\"}");
    rig.awaitLive("rows");
    assertThat(rig.topics().rows("rows")).containsOnlyKeys("1", "2");
  }

  @Test
  void streamThatNeverBecomesReadyIsGivenUpThoughChangesCome() {
    Wire stream = rig.stream().accept();
    for (int second = 0; second < 40 && stream.isOpen(); second++) {
      stream.event("whole", null, ROW);
      rig.advance(Duration.ofSeconds(1));
    }

    assertThat(rig.job().count("reconnects.stalled")).isEqualTo(1);
  }

  public static final class Careless implements Provider {
    @Override
    public String name() {
      return "careless";
    }

    @Override
    public Feed configure(String feedName, Options options) {
      Duration idle = Duration.ofSeconds(30);
      return new CarelessFeed(
          FeedSettings.read(
              feedName,
              options,
              new FeedSettings.Defaults(
                  true, "", idle, Duration.ZERO, 600, FeedSettings.UNLIMITED)));
    }
  }

  private record CarelessFeed(FeedSettings settings) implements Feed {
    @Override
    public String provider() {
      return "careless";
    }

    @Override
    public List<Connection> connections() {
      return List.of(new CarelessConnection(Request.get(settings.baseUrl(), "rows")));
    }

    @Override
    public RowRules rules(String channel) {
      return new RowRules() {
        @Override
        public Json visible(Json row) {
          failIfAsked(row, "visible");
          return row;
        }
      };
    }

    private static void failIfAsked(Json row, String rule) {
      if (row.get("fail").textOr("").equals(rule)) {
        throw new IllegalStateException(Rig.API_KEY);
      }
    }

    @Override
    public long longestLagMs() {
      return 1_000;
    }
  }

  private record CarelessConnection(Request request) implements Connection {
    @Override
    public List<String> channels() {
      return List.of("rows");
    }

    @Override
    public String fingerprint() {
      return "all";
    }

    @Override
    public long longestQuietMs() {
      return 30_000;
    }

    @Override
    public Session start(SessionContext context) {
      return new CarelessSession(request, context);
    }
  }

  /** Each event's name, and each page's kind, says which mistake to make. */
  private record CarelessSession(Request request, SessionContext context) implements Session {
    @Override
    public void connect(String cursor) {
      context.wire().open(request, Framing.SSE);
    }

    @Override
    public void onFrame(Frame frame) {
      switch (frame.event()) {
        case "ready" -> context.wire().ready();
        case "assert" -> throw new AssertionError(context.apiKey());
        case "row" ->
            context
                .table("rows")
                .put(
                    Origin.STREAM,
                    Change.of(
                        Change.Kind.REPLACE,
                        frame.json().get("id").textOr(""),
                        frame.json().slice()));
        default -> context.table("rows").put(Origin.STREAM, row(frame.event()));
      }
    }

    @Override
    public Scan repair(RepairRequest asked) {
      return new Scan() {
        private String kind;

        @Override
        public long lagMs() {
          return 1_000;
        }

        @Override
        public Request next(SessionContext unused) {
          return kind == null ? request : null;
        }

        @Override
        public void read(Reply reply, Output out) {
          kind = reply.json().get("kind").textOr("");
          if (!kind.equals("ignored")) {
            out.begin();
            out.put(row(kind));
            out.end();
          }
        }
      };
    }

    private static Change row(String kind) {
      return new Change(
          Change.Kind.REPLACE,
          "1",
          kind.equals("scoped") ? "nba" : Scope.WHOLE,
          Slice.of(ROW),
          Slice.EMPTY);
    }
  }
}
