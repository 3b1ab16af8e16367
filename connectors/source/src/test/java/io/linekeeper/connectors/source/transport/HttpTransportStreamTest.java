package io.linekeeper.connectors.source.transport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.connectors.api.Frame;
import io.linekeeper.connectors.api.Framing;
import io.linekeeper.connectors.api.json.JsonInput;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

final class HttpTransportStreamTest extends TransportFixture {
  private static final String TOO_LARGE = "unreadable: it is larger than 16 MiB";

  @ParameterizedTest
  @EnumSource
  void framesArriveInOrderAndACutIsAnAbnormalClose(Framing framing) throws IOException {
    ScriptedServer server = serve(peer -> peer.accept().send("{\"a\":\"é\"}").send("{}"));

    assertThat(open(server, framing).all())
        .containsExactly("open", "{\"a\":\"é\"}", "{}", "close 1006 the connection was cut");
  }

  @ParameterizedTest
  @EnumSource
  void aWebPageIsARefusal(Framing framing) throws IOException {
    ScriptedServer server =
        serve(
            peer -> peer.respond(200, "Content-Type: Text/HTML; charset=utf-8").write("<p>Log in"));

    assertThat(open(server, framing).all()).containsExactly("refused 200 <p>Log in");
  }

  @ParameterizedTest
  @EnumSource
  void cancelFreesABlockedReadAndClosesTheSocket(Framing framing) throws IOException {
    ScriptedServer server = serve(peer -> peer.accept().awaitHangUp());
    Heard heard = new Heard();
    Transport.Exchange exchange = transport.open(server.request("http"), framing, heard);
    Heard.until(() -> heard.soFar().contains("open"));

    exchange.cancel();

    assertThat(heard.all()).containsExactly("open", "close 1006 it was cancelled");
    Heard.until(() -> server.finished.get() == 1);
  }

  @ParameterizedTest
  @EnumSource
  void cancelEndsAStreamThatIsStillConnecting(Framing framing) throws IOException {
    Heard heard = new Heard();
    transport.open(serve(peer -> peer.awaitHangUp()).request("http"), framing, heard).cancel();

    assertThat(heard.all()).containsExactly("close 1006 it was cancelled");
  }

  @ParameterizedTest
  @EnumSource
  void aListenerThatThrowsEndsItsStream(Framing framing) throws IOException {
    ScriptedServer server = serve(peer -> peer.accept().send("{}").send("{}").awaitHangUp());
    Heard heard =
        new Heard() {
          @Override
          public void onFrame(Frame frame) {
            throw new IllegalStateException();
          }
        };
    transport.open(server.request("http"), framing, heard);

    assertThat(heard.all()).hasSize(2).last().asString().contains("1006", "IllegalStateException");
    Heard.until(() -> server.finished.get() == 1);
  }

  @ParameterizedTest
  @EnumSource
  void aBlockedListenerHoldsBackItsOwnSocketAlone(Framing framing) throws IOException {
    int frames = 128;
    AtomicInteger written = new AtomicInteger();
    ScriptedServer server =
        serve(
            peer -> {
              boolean slow = !peer.header("Slow").isEmpty();
              peer.accept();
              for (int i = 0; i < frames; i++) {
                peer.send(objectOf(512 << 10));
                written.addAndGet(slow ? 1 : 0);
              }
            });
    CompletableFuture<Boolean> release = new CompletableFuture<>();
    Heard slow =
        new Heard() {
          @Override
          public void onFrame(Frame frame) {
            super.onFrame(frame);
            release.join();
          }
        };
    transport.open(server.request("http").header("Slow", "yes"), framing, slow);
    Heard.until(() -> slow.soFar().size() == 2);

    assertThat(open(server, framing).all()).hasSize(frames + 2);
    assertThat(written.get()).isLessThan(frames);
    release.complete(true);
    assertThat(slow.all()).hasSize(frames + 2);
  }

  @ParameterizedTest
  @EnumSource
  void manyStreamsToOneHostAllOpen(Framing framing) throws IOException {
    ScriptedServer server = serve(peer -> peer.accept().awaitHangUp());
    List<Heard> streams = Stream.generate(() -> open(server, framing)).limit(70).toList();

    Heard.until(() -> streams.stream().allMatch(heard -> !heard.soFar().isEmpty()));
    assertThat(streams).allMatch(heard -> heard.soFar().equals(List.of("open")));
  }

  @ParameterizedTest
  @EnumSource
  void theLargestFramePassesAndOneByteMoreIsSkipped(Framing framing) throws IOException {
    int max = JsonInput.MAX_BYTES;
    ScriptedServer server =
        serve(peer -> peer.accept().send(objectOf(max)).send(objectOf(max + 1)).send("{}"));

    assertThat(open(server, framing).all()).startsWith("open", max + " bytes", TOO_LARGE, "{}");
  }

  @ParameterizedTest
  @EnumSource
  void anEndlessFrameIsRefusedBeforeItEnds(Framing framing) throws IOException {
    String filler = "x".repeat(1 << 20);
    ScriptedServer server =
        serve(
            peer -> {
              peer.accept();
              if (framing == Framing.WEBSOCKET) {
                peer.frameHeader(ScriptedServer.TEXT, Long.MAX_VALUE);
              } else {
                peer.chunk(framing == Framing.SSE ? "data: " : "{\"a\":\"");
              }
              for (int i = 0; i < 18; i++) {
                peer.chunk(filler);
              }
              peer.awaitHangUp();
            });
    Heard heard = open(server, framing);

    Heard.until(() -> heard.soFar().size() > 1);
    assertThat(heard.soFar()).startsWith("open", TOO_LARGE);
  }

  @Test
  void aWebSocketOffersItsSubprotocolsAnswersPingsAndAnswersAClose() throws IOException {
    List<String> received = new CopyOnWriteArrayList<>();
    ScriptedServer server =
        serve(
            peer -> {
              received.add(peer.accept().readFrame());
              peer.frame(0x01, "{\"a\"".getBytes(UTF_8))
                  .frame(ScriptedServer.PING, new byte[] {'p'});
              received.add(peer.frame(0x80, ":1}".getBytes(UTF_8)).readFrame());
              peer.frame(ScriptedServer.CLOSE, "\u000F\u00A1displaced".getBytes(ISO_8859_1));
              received.add(peer.readFrame());
            });
    Heard heard = new Heard();
    Transport.Exchange exchange =
        transport.open(
            server.request("ws").header("Sec-WebSocket-Protocol", "v1, key.k"),
            Framing.WEBSOCKET,
            heard);
    Heard.until(() -> heard.soFar().contains("open"));
    exchange.send("hello");

    assertThat(heard.all()).containsExactly("open", "{\"a\":1}", "close 4001 displaced");
    Heard.until(() -> server.finished.get() == 1);
    assertThat(received).containsExactly("81 hello", "8a p", "88 \u0003\u00E8");
    assertThat(server.requests.get(0)).contains("Sec-WebSocket-Protocol: v1, key.k\r\n");
  }

  @Test
  void compressionIsNotOfferedAndNotInflatedIfTheServerInsists() throws IOException {
    byte[] deflatedHello = {(byte) 0xF2, 0x48, (byte) 0xCD, (byte) 0xC9, (byte) 0xC9, 7, 0};
    ScriptedServer server =
        serve(
            peer ->
                peer.upgrade("Sec-WebSocket-Extensions: permessage-deflate")
                    .frame(0xC1, deflatedHello)
                    .awaitHangUp());

    assertThat(open(server, Framing.WEBSOCKET).all())
        .containsExactly("open", "close 1006 the server broke off or broke the protocol");
    assertThat(server.requests.get(0)).doesNotContain("deflate");
  }

  private static String objectOf(int bytes) {
    return "{\"a\":\"" + "x".repeat(bytes - 8) + "\"}";
  }
}
