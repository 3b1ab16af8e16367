package io.linekeeper.connectors.source.transport;

import io.linekeeper.connectors.api.Frame;
import io.linekeeper.connectors.api.json.JsonInput;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.connectors.source.transport.Transport.StreamListener;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import okhttp3.Dispatcher;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.WebSocket;
import okhttp3.WebSocketListener;
import okio.Buffer;
import okio.ByteString;
import okio.ForwardingSource;
import okio.Sink;
import okio.Socket;
import okio.Source;
import org.jspecify.annotations.Nullable;

/**
 * OkHttp's WebSocket, with a limit on the size of a message. OkHttp has none: it gathers a message
 * of any length, and inflates a compressed one without bound. So the handshake offers no
 * compression, which makes the bytes on the socket the bytes in memory, and those are counted. The
 * JDK's client delivers a message in parts, but on Java 17 its thread cannot be stopped.
 */
final class WebSocketStream extends WebSocketListener {
  private static final String EXTENSIONS = "Sec-WebSocket-Extensions";
  private static final int NORMAL_CLOSURE = 1000;

  /** The largest message, with room for its fragments' headers and for reading ahead. */
  private static final long MAX_WIRE_BYTES = JsonInput.MAX_BYTES + (1L << 20);

  /** The answer to a close frame is a few bytes, so only a dead peer takes this long. */
  private static final int ANSWER_SECONDS = 1;

  private final HttpCall call;
  private final StreamListener listener;
  private final CompletableFuture<Throwable> failure = new CompletableFuture<>();
  private final CountDownLatch writerDone = new CountDownLatch(1);
  private volatile @Nullable WebSocket socket;

  // The reading thread writes these, and run() looks at them once that thread is done.
  private long bytesSinceMessage;
  private @Nullable Response refusal;
  private StreamEnding.@Nullable Closed closeFrame;

  WebSocketStream(HttpCall call, StreamListener listener) {
    this.call = call;
    this.listener = listener;
  }

  /** Returns when the listener has heard all but how the stream ended. */
  StreamEnding run(OkHttpClient client, ExecutorService threads, Request request) {
    CompletableFuture<Boolean> readerDone = new CompletableFuture<>();
    Dispatcher dispatcher = new Dispatcher(threads);
    dispatcher.setIdleCallback(() -> readerDone.complete(true));
    client
        .newBuilder()
        .dispatcher(dispatcher)
        .addInterceptor(this::handshake)
        .build()
        .newWebSocket(request, this);
    readerDone.join();

    if (refusal != null) {
      return new StreamEnding.Refused(call.reply(refusal));
    }
    if (closeFrame != null) {
      awaitAnswer();
      return closeFrame;
    }
    if (bytesSinceMessage > MAX_WIRE_BYTES) {
      listener.onUnreadable(JsonInput.TOO_LARGE, Slice.EMPTY);
      return StreamEnding.abnormal("a message was too large to skip");
    }
    return StreamEnding.abnormal(
        call.describe(failure.getNow(new FailureText("reading it failed"))));
  }

  void send(String text) {
    WebSocket open = socket;
    if (open != null) {
      open.send(text);
    }
  }

  @Override
  public void onOpen(WebSocket webSocket, Response response) {
    socket = webSocket;
    listener.onOpen();
  }

  @Override
  public void onMessage(WebSocket webSocket, String text) {
    deliver(Slice.of(text));
  }

  @Override
  public void onMessage(WebSocket webSocket, ByteString bytes) {
    deliver(Slice.of(bytes.toByteArray()));
  }

  @Override
  public void onClosing(WebSocket webSocket, int code, String reason) {
    closeFrame = new StreamEnding.Closed(code, reason);
    webSocket.close(NORMAL_CLOSURE, null);
  }

  @Override
  public void onClosed(WebSocket webSocket, int code, String reason) {
    writerDone.countDown();
  }

  @Override
  public void onFailure(WebSocket webSocket, Throwable cause, @Nullable Response response) {
    failure.complete(cause);
    writerDone.countDown();
  }

  private void deliver(Slice message) {
    bytesSinceMessage = 0;
    if (message.length() > JsonInput.MAX_BYTES) {
      listener.onUnreadable(JsonInput.TOO_LARGE, message.prefix(FrameBuffer.SAMPLE_BYTES));
    } else {
      listener.onFrame(Frame.of(message));
    }
  }

  private void awaitAnswer() {
    try {
      writerDone.await(ANSWER_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Makes OkHttp's handshake as our own call, so that it is timed and cancelled like any other. */
  private Response handshake(Interceptor.Chain chain) throws IOException {
    Response response = call.execute(chain.request().newBuilder().removeHeader(EXTENSIONS).build());
    Socket upgraded = response.socket();
    if (upgraded == null) {
      refusal = response;
      throw new FailureText("the server refused the upgrade");
    }
    return response
        .newBuilder()
        .removeHeader(EXTENSIONS)
        .socket(new CountedSocket(upgraded))
        .build();
  }

  private final class CountedSocket extends ForwardingSource implements Socket {
    private final Socket upgraded;

    CountedSocket(Socket upgraded) {
      super(upgraded.getSource());
      this.upgraded = upgraded;
    }

    @Override
    public long read(Buffer sink, long maxBytes) throws IOException {
      long count = super.read(sink, maxBytes);
      bytesSinceMessage += count;
      if (bytesSinceMessage > MAX_WIRE_BYTES) {
        throw new FailureText(JsonInput.TOO_LARGE);
      }
      return count;
    }

    @Override
    public Source getSource() {
      return this;
    }

    @Override
    public Sink getSink() {
      return upgraded.getSink();
    }

    @Override
    public void cancel() {
      upgraded.cancel();
    }
  }
}
