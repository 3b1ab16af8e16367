package io.linekeeper.job.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.linekeeper.connectors.source.transport.Transport;
import io.linekeeper.simulator.Response;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.time.Duration;
import java.util.Map;

/** A REST request. A body that is cut or stalls gives its first part, and then fails. */
final class Call extends Exchange {
  private final Duration stallTimeout;
  private final Transport.ReplyListener listener;
  private final ByteArrayOutputStream body = new ByteArrayOutputStream();
  private Map<String, String> headers;
  private int status;
  private final long askedAtMs;
  private long cachedAtMs;

  Call(Network network, Duration stallTimeout, Transport.ReplyListener listener) {
    super(network);
    this.stallTimeout = stallTimeout;
    this.listener = listener;
    this.askedAtMs = network.clock.nowMs();
  }

  @Override
  public void respond(Response response) {
    startStream(response.status(), response.headers());
    send(response.body().getBytes(UTF_8));
    endStream();
  }

  @Override
  public void startStream(int newStatus, Map<String, String> newHeaders) {
    status = newStatus;
    headers = newHeaders;
    cachedAtMs = network.feed.provider().cachedAtMs();
  }

  @Override
  public void send(byte[] bytes) {
    body.writeBytes(bytes);
  }

  @Override
  public void endStream() {
    answer(network.arrivalMs(), InputStream.nullInputStream());
  }

  @Override
  public void drop() {
    answer(network.arrivalMs(), new Cut());
  }

  @Override
  public void goSilent() {
    answer(network.arrivalMs() + stallTimeout.toMillis(), new Cut());
  }

  @Override
  public void acceptWebSocket(String subprotocol) {
    throw new IllegalStateException("A REST request was upgraded.");
  }

  @Override
  public void sendText(String message) {
    throw new IllegalStateException("A REST request got a WebSocket message.");
  }

  @Override
  public void closeWebSocket(int code, String reason) {
    throw new IllegalStateException("A REST request got a WebSocket close.");
  }

  private void answer(long atMs, InputStream rest) {
    finish(
        atMs,
        () -> {
          network.clock.note(() -> "< " + status + " " + body.toString(UTF_8));
          if (status == 200 && cachedAtMs != Long.MAX_VALUE) {
            network.witness.onStalePage(cachedAtMs, askedAtMs, network.clock.nowMs());
          }
          listener.onReply(
              reply(
                  status,
                  headers,
                  new SequenceInputStream(new ByteArrayInputStream(body.toByteArray()), rest)));
        });
  }

  private static final class Cut extends InputStream {
    @Override
    public int read() throws IOException {
      throw new IOException("the connection was cut");
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      return read();
    }
  }
}
