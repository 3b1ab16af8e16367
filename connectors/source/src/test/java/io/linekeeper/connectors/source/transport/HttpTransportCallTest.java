package io.linekeeper.connectors.source.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchIOException;

import io.linekeeper.connectors.api.Framing;
import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.Request;
import io.linekeeper.connectors.api.json.JsonInput;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class HttpTransportCallTest extends TransportFixture {

  @Test
  void aCallAsksForGzipAndUnpacksIt() throws IOException {
    ScriptedServer server =
        serve(
            peer -> {
              peer.respond(200, "Content-Encoding: " + peer.header("Accept-Encoding"));
              try (GZIPOutputStream out = new GZIPOutputStream(peer.socket.getOutputStream())) {
                out.write("{\"name\":\"Dončić\"}".getBytes(UTF_8));
              }
            });

    assertThat(call(server.request("http")).all())
        .containsExactly("reply 200 {\"name\":\"Dončić\"}");
    assertThat(server.requests.get(0)).contains("Accept-Encoding: gzip");
  }

  @Test
  void aBodyIsPostedAsJsonWithTheRequestsHeaders() throws IOException {
    ScriptedServer server =
        serve(
            peer -> {
              byte[] body = peer.in.readNBytes(Integer.parseInt(peer.header("Content-Length")));
              peer.respond(201).write(body);
            });
    Request post = server.request("http").header("X-Api-Key", "k").post(JsonInput.parse("[\"é\"]"));

    assertThat(call(post).all()).containsExactly("reply 201 [\"é\"]");
    assertThat(server.requests.get(0))
        .startsWith("POST /s3cret?key=s3cret ")
        .contains("X-Api-Key: k", "Content-Type: application/json");
  }

  @ParameterizedTest
  @ValueSource(ints = {301, 302, 307, 401, 408, 421, 429, 503})
  void noStatusIsFollowedOrRetried(int status) throws IOException {
    ScriptedServer server =
        serve(
            peer -> peer.respond(status, "Location: /next", "Retry-After: 0", "Content-Length: 0"));
    Heard heard =
        new Heard() {
          @Override
          public void onReply(Reply reply) {
            end(
                reply.status()
                    + " "
                    + reply.header("Location")
                    + " "
                    + reply.header("retry-after"));
          }
        };
    transport.call(server.request("http"), PATIENT, heard);

    assertThat(heard.all()).containsExactly(status + " /next 0");
    for (Framing framing : Framing.values()) {
      assertThat(open(server, framing).all()).containsExactly("refused " + status + " ");
    }
    assertThat(server.requests).hasSize(1 + Framing.values().length);
  }

  @Test
  void aConnectionCutBeforeTheReplyIsNotRetried() throws IOException {
    ScriptedServer server = serve(peer -> {});

    assertThat(call(server.request("http")).all())
        .containsExactly("failure the connection was cut");
    assertThat(server.requests).hasSize(1);
  }

  @Test
  void aServerThatNeverAnswersFailsTheCall() throws IOException {
    Heard heard = new Heard();
    transport.call(serve(peer -> peer.awaitHangUp()).request("http"), Duration.ofMillis(50), heard);

    assertThat(heard.all()).containsExactly("failure the server sent nothing for 50 ms");
  }

  @Test
  void aStalledBodyFailsItsRead() throws IOException {
    ScriptedServer server =
        serve(peer -> peer.respond(200, "Content-Length: 9").write("{").awaitHangUp());
    Heard heard = readingWholeBody();
    transport.call(server.request("http"), Duration.ofSeconds(2), heard);

    assertThat(heard.all()).containsExactly("the server sent nothing for 2000 ms");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Content-Length: 99", "Transfer-Encoding: chunked"})
  void aCutBodyNeverLooksWhole(String length) throws IOException {
    Heard heard = readingWholeBody();
    transport.call(
        serve(peer -> peer.respond(200, length).chunk("[]")).request("http"), PATIENT, heard);

    assertThat(heard.all()).singleElement().asString().containsAnyOf("cut", "broke off");
  }

  @ParameterizedTest
  @ValueSource(strings = {"s3cret\n", "s3cret\r\nX: y", "s3cret\u200b", "“s3cret”", "s3\tcret"})
  void aBadlyPastedKeyIsRefusedWithoutBeingShownOrSent(String key) throws IOException {
    ScriptedServer server = serve(peer -> peer.respond(200));
    Request request = server.request("http").header("X-Api-Key", key);
    String cause =
        "the value for X-Api-Key holds a control or non-ASCII character; if it is a key, copy it afresh";

    assertThat(call(request).all()).containsExactly("failure " + cause);
    for (Framing framing : Framing.values()) {
      assertThat(open(request, framing).all()).containsExactly("close 1006 " + cause);
    }
    assertThat(server.requests).isEmpty();
  }

  @Test
  void noFailureQuotesThePathTheQueryOrAHeader() throws IOException {
    ScriptedServer gone = serve(peer -> {});
    gone.close();
    Request[] requests = {
      gone.request("http"),
      serve(peer -> peer.write(peer.head)).request("http"),
      serve(peer -> peer.respond(101, "Connection: s3cret", "Upgrade: s3cret")).request("http"),
      Request.get(URI.create("ftp://127.0.0.1/s3cret"))
    };

    for (Request request : requests) {
      Request keyed = request.header("X-Api-Key", "s3cret");
      assertThat(call(keyed).all()).singleElement().asString().doesNotContain("s3cret");
      for (Framing framing : Framing.values()) {
        assertThat(open(keyed, framing).all())
            .singleElement()
            .asString()
            .doesNotContain("s3cret", "threw");
      }
    }
  }

  @Test
  void aListenerThatThrowsHearsOfIt() throws IOException {
    Heard heard =
        new Heard() {
          @Override
          public void onReply(Reply reply) {
            throw new IllegalStateException("s3cret");
          }
        };
    transport.call(serve(peer -> peer.respond(200)).request("http"), PATIENT, heard);

    assertThat(heard.all())
        .singleElement()
        .asString()
        .startsWith("failure handling it threw java.lang.IllegalStateException at ")
        .doesNotContain("s3cret");
  }

  private static Heard readingWholeBody() {
    return new Heard() {
      @Override
      public void onReply(Reply reply) {
        end(catchIOException(() -> reply.body().readAllBytes()).getMessage());
      }
    };
  }
}
