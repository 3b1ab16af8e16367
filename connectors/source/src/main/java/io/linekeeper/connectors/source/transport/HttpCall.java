package io.linekeeper.connectors.source.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.Request;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import okhttp3.Call;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.Buffer;
import okio.ForwardingSource;
import okio.Okio;
import org.jspecify.annotations.Nullable;

/** One request on one socket. Any thread may cancel it; all else is for the exchange's thread. */
final class HttpCall implements AutoCloseable {
  private static final MediaType JSON = MediaType.get("application/json");

  private final OkHttpClient client;
  private final ScheduledExecutorService timer;
  private final Duration stallTimeout;
  private final Map<String, String> replyHeaders = new HashMap<>();
  private @Nullable Response response;

  private volatile @Nullable Call call;
  private volatile @Nullable String cancelCause;

  HttpCall(OkHttpClient client, ScheduledExecutorService timer, Duration stallTimeout) {
    this.client = client.newBuilder().addNetworkInterceptor(this::takeHeaders).build();
    this.timer = timer;
    this.stallTimeout = stallTimeout;
  }

  /** The request's own headers take the place of the defaults. */
  static okhttp3.Request translate(Request request, Map<String, String> defaults)
      throws FailureText {
    HttpUrl url = HttpUrl.parse(request.uri().toString().replaceFirst("(?i)^ws", "http"));
    if (url == null) {
      throw new FailureText("the address is no http, https, ws or wss URL");
    }
    okhttp3.Request.Builder builder =
        new okhttp3.Request.Builder().url(url).header("User-Agent", "linekeeper");
    defaults.forEach(builder::header);
    for (Map.Entry<String, String> header : request.headers().entrySet()) {
      if (header.getValue().chars().anyMatch(c -> c < ' ' || c > '~')) {
        throw new FailureText(
            "the value for "
                + header.getKey()
                + " holds a control or non-ASCII character; if it is a key, copy it afresh");
      }
      builder.header(header.getKey(), header.getValue());
    }
    if (request.jsonBody() != null) {
      builder.post(RequestBody.create(request.jsonBody().getBytes(UTF_8), JSON));
    }
    return builder.build();
  }

  /** Connects, and waits for the response's headers. */
  Response execute(okhttp3.Request request) throws IOException {
    Call started = client.newCall(request);
    call = started;
    if (cancelCause != null) {
      started.cancel();
    }
    response = unlessStalled(started::execute);
    return response;
  }

  /** Time that the listener spends between reads does not count as a stall. */
  Reply reply(Response answer) {
    ForwardingSource body =
        new ForwardingSource(answer.body().source()) {
          @Override
          public long read(Buffer sink, long maxBytes) throws IOException {
            return unlessStalled(() -> super.read(sink, maxBytes));
          }

          @Override
          public void close() {
            // The call closes the socket when the listener returns.
          }
        };
    return new Reply(answer.code(), Map.copyOf(replyHeaders), Okio.buffer(body).inputStream());
  }

  String describe(Throwable failure) {
    String cause = cancelCause;
    return cause != null && failure instanceof IOException ? cause : FailureText.describe(failure);
  }

  void cancel(String cause) {
    if (cancelCause == null) {
      cancelCause = cause;
    }
    Call started = call;
    if (started != null) {
      started.cancel();
    }
  }

  /**
   * Closing an unfinished body would start Okio's static watchdog thread. Reading it until it fails
   * on the closed socket releases the connection just as well.
   */
  @Override
  public void close() {
    if (call != null) {
      call.cancel();
    }
    if (response != null && response.socket() == null) {
      try {
        response.body().source().readAll(Okio.blackhole());
      } catch (IOException | RuntimeException expected) {
        // Whatever the body still held, nobody wants it.
      }
    }
  }

  /** OkHttp would repeat a request by itself if it saw a 503 with {@code Retry-After: 0}. */
  private Response takeHeaders(Interceptor.Chain chain) throws IOException {
    Response answer = chain.proceed(chain.request());
    answer.headers().toMultimap().forEach((name, all) -> replyHeaders.put(name, all.get(0)));
    return answer.newBuilder().removeHeader("Retry-After").build();
  }

  private <T> T unlessStalled(Blocking<T> step) throws FailureText {
    long timeoutMs = stallTimeout.toMillis();
    Future<?> alarm =
        timer.schedule(
            () -> cancel("the server sent nothing for " + timeoutMs + " ms"),
            timeoutMs,
            MILLISECONDS);
    try {
      return step.run();
    } catch (IOException | RuntimeException e) {
      throw new FailureText(describe(e));
    } finally {
      alarm.cancel(false);
    }
  }

  private interface Blocking<T> {
    T run() throws IOException;
  }
}
