package io.linekeeper.simulator.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.linekeeper.simulator.Fault;
import io.linekeeper.simulator.Json;
import io.linekeeper.simulator.SimulatorOptions;
import io.linekeeper.simulator.TransportFault;
import io.linekeeper.simulator.sharpapi.SharpApi;
import io.linekeeper.simulator.sharpapi.SharpApiFault;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class SimulatorServerTest {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private SimulatorServer server;
  private HostedProvider<SharpApi> sharp;

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void fragmentedWebSocketMessagesArriveWhole() throws Exception {
    start(
        SimulatorOptions.tiny(1).withTeamNames("Ñandúes 🏀"),
        ServerOptions.loopback().withFragments());
    Inbox inbox = new Inbox();
    WebSocket socket = connect(inbox);

    assertThat(socket.getSubprotocol()).isEqualTo("sharpapi-v1");
    assertThat(inbox.next("initial").at("/data/0/home_team").asText()).isEqualTo("Ñandúes 🏀");
    assertThat(inbox.next("snapshot:complete").path("total_odds").asInt()).isEqualTo(24);
    socket.sendText("{\"type\":", false).join().sendText("\"ping\"}", true).join();
    assertThat(inbox.next("pong").size()).isEqualTo(1);
    socket.sendPing(ByteBuffer.wrap(new byte[] {7})).join();
    assertThat(inbox.pong.get()).isEqualTo((byte) 7);
  }

  @Test
  void aSecondStreamOnTheKeyDisplacesTheFirst() throws Exception {
    start(SimulatorOptions.tiny(1), ServerOptions.loopback());
    Inbox inbox = new Inbox();
    WebSocket first = connect(inbox);
    inbox.next("connected");

    try (BufferedReader second = sse()) {
      assertThat(second.readLine()).isEqualTo("retry: 3000");
      assertThat(inbox.closed.get()).isEqualTo("4001 displaced by newer session");
      assertThat(sharp.openStreams()).isEqualTo(1);
    }
    assertThat(first.isInputClosed()).isTrue();
    await().until(() -> sharp.openStreams() == 0);
  }

  @Test
  void theMoverFeedsAnSseStreamUntilItEndsCleanly() throws Exception {
    start(SimulatorOptions.tiny(1).withHeartbeatMs(50), ServerOptions.loopback().withFragments());
    try (BufferedReader lines = sse()) {
      server.move(200);
      assertThat(lines.lines().anyMatch("event: odds:update"::equals)).isTrue();
      assertThat(lines.lines().anyMatch("event: heartbeat"::equals)).isTrue();
      server.pause();
      sharp.inject(SharpApiFault.DISPLACED);
      assertThat(lines.lines().toList()).contains("event: displaced");
    }
  }

  @Test
  void aClientThatStopsReadingLosesChangesAndIsToldSoLater() throws Exception {
    start(SimulatorOptions.tiny(1), ServerOptions.loopback());
    try (BufferedReader lines = sse()) {
      String key = sharp.call((provider, nowMs) -> provider.create("odds", nowMs));
      for (int i = 0; i < 60; i++) {
        var large = Json.object().put("market_name", i + "x".repeat(1 << 20));
        sharp.run((provider, nowMs) -> provider.update("odds", key, large, nowMs));
      }
      long heard =
          lines
              .lines()
              .takeWhile(line -> !line.equals("event: resync_required"))
              .filter("event: odds:update"::equals)
              .count();
      assertThat(heard).isBetween(8L, 59L);
      assertThat(sharp.openStreams()).isEqualTo(1);
    }
  }

  @Test
  void aSnapshotLargerThanEveryBufferIsNeverSkipped() throws Exception {
    start(SimulatorOptions.tiny(1).withSize(3_334, 10), ServerOptions.loopback());
    try (BufferedReader lines = sse()) {
      long chunks =
          lines
              .lines()
              .takeWhile(line -> !line.equals("event: snapshot:complete"))
              .filter("event: snapshot"::equals)
              .count();
      assertThat(chunks).isEqualTo(201);
    }
  }

  @Test
  void restIsCompressedOnRequestAndAnswersOnBothOrigins() throws Exception {
    start(SimulatorOptions.tiny(1), ServerOptions.loopback());
    for (String origin : List.of(server.baseUrl(), server.otherUrl())) {
      HttpRequest request = get(origin + "/api/v1/odds").header("Accept-Encoding", "gzip").build();
      try (InputStream body =
          new GZIPInputStream(HTTP.send(request, BodyHandlers.ofInputStream()).body())) {
        assertThat(Json.parse(new String(body.readAllBytes(), StandardCharsets.UTF_8)).path("data"))
            .hasSize(24);
      }
    }
    assertThat(sharp.requests())
        .extracting(received -> received.request().origin())
        .containsExactly(server.baseUrl(), server.otherUrl());
    assertThat(sharp.requests().get(0).request().otherOrigin()).isEqualTo(server.otherUrl());
  }

  @Test
  void aCutBodyFailsTheRead() throws Exception {
    start(SimulatorOptions.tiny(1), ServerOptions.loopback());
    sharp.inject(TransportFault.CUT_BODY);
    HttpResponse<InputStream> response =
        HTTP.send(get(server.baseUrl() + "/api/v1/odds").build(), BodyHandlers.ofInputStream());

    assertThat(response.statusCode()).isEqualTo(200);
    assertThatThrownBy(response.body()::readAllBytes).isInstanceOf(IOException.class);
  }

  @Test
  void periodicFaultsStrikeAConnectedProviderAndAreReported() throws Exception {
    start(SimulatorOptions.tiny(1), ServerOptions.loopback());
    Inbox inbox = new Inbox();
    connect(inbox);
    CompletableFuture<Fault> first = new CompletableFuture<>();
    server.injectFaultsEvery(Duration.ofMillis(100), (provider, fault) -> first.complete(fault));

    assertThat(first.get()).isEqualTo(SharpApiFault.DROPPED_FRAMES);
    assertThat(inbox.next("resync_required").path("dropped").asInt()).isPositive();
  }

  @Test
  void aPortInUseIsNamedAndClosingLeavesNoThread() throws Exception {
    start(SimulatorOptions.tiny(1), ServerOptions.loopback());
    ServerOptions taken = ServerOptions.loopback().withPort(server.port());

    assertThatThrownBy(() -> SimulatorServer.start(SimulatorOptions.tiny(1), taken))
        .hasMessageContaining("127.0.0.1:" + server.port());
    server.close();
    await()
        .until(
            () ->
                Thread.getAllStackTraces().keySet().stream()
                    .noneMatch(
                        thread -> thread.getName().matches("simulator.*|globalEventExecutor.*")));
  }

  private void start(SimulatorOptions simulator, ServerOptions options) throws IOException {
    server =
        SimulatorServer.start(
            List.of(new SharpApi(simulator, System.currentTimeMillis())), options, 1);
    sharp = server.provider(SharpApi.class);
  }

  private static HttpRequest.Builder get(String url) {
    return HttpRequest.newBuilder(URI.create(url)).header("X-API-Key", "k");
  }

  private BufferedReader sse() throws Exception {
    HttpRequest request = get(server.baseUrl() + "/api/v1/stream/odds").build();
    return new BufferedReader(
        new InputStreamReader(
            HTTP.send(request, BodyHandlers.ofInputStream()).body(), StandardCharsets.UTF_8));
  }

  private WebSocket connect(Inbox inbox) {
    return HTTP.newWebSocketBuilder()
        .subprotocols("sharpapi-v1", "sharpapi.key.k")
        .buildAsync(URI.create(server.websocketUrl() + "?channels=odds"), inbox)
        .join();
  }

  private static final class Inbox implements WebSocket.Listener {
    final CompletableFuture<String> closed = new CompletableFuture<>();
    final CompletableFuture<Byte> pong = new CompletableFuture<>();
    private final BlockingQueue<JsonNode> messages = new LinkedBlockingQueue<>();
    private final StringBuilder parts = new StringBuilder();

    JsonNode next(String type) throws InterruptedException {
      JsonNode message = messages.take();
      return message.path("type").asText().equals(type) ? message : next(type);
    }

    @Override
    public void onOpen(WebSocket socket) {
      socket.request(Long.MAX_VALUE);
    }

    @Override
    public CompletionStage<?> onText(WebSocket socket, CharSequence part, boolean last) {
      parts.append(part);
      if (last) {
        messages.add(Json.parse(parts.toString()));
        parts.setLength(0);
      }
      return null;
    }

    @Override
    public CompletionStage<?> onPong(WebSocket socket, ByteBuffer payload) {
      pong.complete(payload.get());
      return null;
    }

    @Override
    public CompletionStage<?> onClose(WebSocket socket, int code, String reason) {
      closed.complete(code + " " + reason);
      return null;
    }

    @Override
    public void onError(WebSocket socket, Throwable error) {
      closed.completeExceptionally(error);
    }
  }
}
