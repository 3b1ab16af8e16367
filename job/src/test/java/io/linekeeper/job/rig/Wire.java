package io.linekeeper.job.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.linekeeper.connectors.api.Frame;
import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.Request;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.connectors.source.transport.Transport;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** One request or stream of a {@link Rig}, whose provider the test plays. */
public final class Wire implements Transport.Exchange {
  private final Request request;
  private final long atMs;
  private final Transport.ReplyListener replies;
  private final Transport.StreamListener stream;
  private final Runnable settle;
  private final List<String> sent = new ArrayList<>();
  private boolean answered;
  private boolean ended;

  Wire(
      Request request,
      long atMs,
      Transport.ReplyListener replies,
      Transport.StreamListener stream,
      Runnable settle) {
    this.request = request;
    this.atMs = atMs;
    this.replies = replies;
    this.stream = stream;
    this.settle = settle;
  }

  public Request request() {
    return request;
  }

  public String path() {
    return request.uri().getPath();
  }

  /** The decoded query; empty for none. */
  public String query() {
    return Objects.requireNonNullElse(request.uri().getQuery(), "");
  }

  /** A request header, whatever its case; null for none. */
  public String header(String name) {
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    headers.putAll(request.headers());
    return headers.get(name);
  }

  public long atMs() {
    return atMs;
  }

  public boolean isStream() {
    return stream != null;
  }

  /** Neither answered nor given up by the job. */
  public boolean isPending() {
    return !answered && !ended;
  }

  public boolean isOpen() {
    return answered && !ended;
  }

  /** The WebSocket messages that the job has sent. */
  public List<String> sent() {
    return sent;
  }

  /** Answers a request, or refuses a stream. Headers come as name, value, name, value. */
  public void reply(int status, String body, String... headers) {
    reply(status, new ByteArrayInputStream(body.getBytes(UTF_8)), headers);
  }

  public void reply(int status, InputStream body, String... headers) {
    Map<String, String> byName = new HashMap<>();
    for (int i = 0; i < headers.length; i += 2) {
      byName.put(headers[i].toLowerCase(Locale.ROOT), headers[i + 1]);
    }
    Reply reply = new Reply(status, byName, body);
    ended = true;
    play(isStream() ? () -> stream.onRefused(reply) : () -> replies.onReply(reply));
  }

  /** Accepts a stream. */
  public Wire accept() {
    answered = true;
    return play(stream::onOpen);
  }

  /** A WebSocket message, or one JSON value of a chunked body. */
  public Wire message(String json) {
    return play(() -> stream.onFrame(Frame.of(Slice.of(json))));
  }

  /** An SSE event. The id may be null. */
  public Wire event(String name, String id, String json) {
    return play(() -> stream.onFrame(new Frame(name, id, Slice.of(json))));
  }

  public Wire comment() {
    return play(stream::onComment);
  }

  /** What the framing reports for a frame past the size limit. */
  public Wire oversizedFrame() {
    return play(() -> stream.onUnreadable("it is too large", Slice.of("{")));
  }

  public void close(int code, String reason) {
    ended = true;
    play(isStream() ? () -> stream.onClose(code, reason) : () -> replies.onFailure(reason));
  }

  /** The connection breaks. */
  public void drop() {
    close(1006, "connection reset");
  }

  @Override
  public void send(String text) {
    sent.add(text);
  }

  @Override
  public void cancel() {
    ended = true;
  }

  private Wire play(Runnable callback) {
    callback.run();
    settle.run();
    return this;
  }
}
