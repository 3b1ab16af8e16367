package io.linekeeper.connectors.source.transport;

import static org.awaitility.Awaitility.await;

import io.linekeeper.connectors.api.Frame;
import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.json.Slice;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;

/** A listener that writes down each call as one line. */
class Heard implements Transport.StreamListener, Transport.ReplyListener {
  private final List<String> calls = Collections.synchronizedList(new ArrayList<>());
  private volatile boolean ended;

  static void until(Callable<Boolean> condition) {
    await().pollInterval(Duration.ofMillis(5)).atMost(Duration.ofSeconds(30)).until(condition);
  }

  List<String> soFar() {
    return List.copyOf(calls);
  }

  List<String> all() {
    until(() -> ended);
    return soFar();
  }

  @Override
  public void onOpen() {
    calls.add("open");
  }

  @Override
  public void onComment() {
    calls.add("comment");
  }

  @Override
  public void onFrame(Frame frame) {
    String event = frame.event().isEmpty() ? "" : "event=" + frame.event() + " ";
    String id = frame.id() == null ? "" : "id=" + frame.id() + " ";
    int length = frame.data().length();
    calls.add(event + id + (length > 100_000 ? length + " bytes" : frame.data()));
  }

  @Override
  public void onUnreadable(String cause, Slice sample) {
    calls.add("unreadable: " + cause);
  }

  @Override
  public void onRefused(Reply reply) {
    end("refused " + reply.status() + " " + reply.excerpt());
  }

  @Override
  public void onClose(int code, String reason) {
    end("close " + code + " " + reason);
  }

  @Override
  public void onReply(Reply reply) {
    end("reply " + reply.status() + " " + reply.excerpt());
  }

  @Override
  public void onFailure(String cause) {
    end("failure " + cause);
  }

  void end(String call) {
    calls.add(call);
    ended = true;
  }
}
