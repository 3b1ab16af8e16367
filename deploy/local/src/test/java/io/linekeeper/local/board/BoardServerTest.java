package io.linekeeper.local.board;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.client.prices.BookOverrides;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BoardServerTest {
  @AutoClose
  private final BoardServer server =
      new BoardServer(
          0,
          query ->
              new Screen(
                      Slate.config("127.0.0.1:9092", "linekeeper"),
                      BookOverrides.NONE,
                      new Notices())
                  .view(query));

  @ParameterizedTest
  @CsvSource({
    "GET /, 127.0.0.1:8080, 200",
    "HEAD /board.js, LOCALHOST:9000, 200",
    "GET /view?search=a+b&page=-3, localhost, 200",
    "GET /view, board.example, 403",
    "GET /view, 127.0.0.1.board.example:8080, 403",
    "POST /view, localhost, 405",
    "GET /view?page=two, localhost, 400",
    "GET /Board.class, localhost, 404",
    "GET /../cli/demo.yaml, localhost, 404",
    "GET /absent.js, localhost, 404"
  })
  void itServesOnlyItsOwnPagesOnlyForReadingAndOnlyToLoopbackNames(
      String request, String host, int status) throws IOException {
    assertThat(send(request, host)).startsWith("HTTP/1.1 " + status);
  }

  @Test
  void thePageMayRunNothingButItsOwnFiles() throws IOException {
    assertThat(send("GET /", "localhost"))
        .containsIgnoringCase("Content-Security-Policy: default-src 'none'; script-src 'self';")
        .doesNotContain("unsafe-");
  }

  /** HTTP clients refuse to send a Host of the caller's choice. */
  private String send(String request, String host) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.url().getPort())) {
      String head = request + " HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n\r\n";
      socket.getOutputStream().write(head.getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }
}
