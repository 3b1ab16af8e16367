package io.linekeeper.job.simulation;

import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.Request;
import io.linekeeper.connectors.source.transport.Transport;
import io.linekeeper.simulator.Peer;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.LongConsumer;

/** Both ends of one request or stream, with a delay in each direction. */
abstract sealed class Exchange implements Transport.Exchange, Peer permits Call, Subscription {
  private record Delivery(long atMs, Runnable action) {}

  final Network network;
  private final Deque<Delivery> toProvider = new ArrayDeque<>();
  private final Deque<Delivery> toJob = new ArrayDeque<>();
  private Peer.Listener provider;
  private boolean ended;

  Exchange(Network network) {
    this.network = network;
  }

  final void request(Request request) {
    network.clock.note(() -> "> " + request.uri() + " " + request.headers());
    boolean post = request.jsonBody() != null;
    toProvider(
        nowMs ->
            network
                .feed
                .provider()
                .handle(
                    io.linekeeper.simulator.Request.of(
                        post ? "POST" : "GET",
                        request.uri().toString(),
                        request.headers(),
                        post ? request.jsonBody() : ""),
                    this,
                    nowMs));
  }

  /** Returns whether anything was due. */
  final boolean deliver(Runnable afterEach) {
    if (isDue(toProvider)) {
      toProvider.remove().action().run();
      return true;
    }
    if (isDue(toJob)) {
      toJob.remove().action().run();
      afterEach.run();
      return true;
    }
    return false;
  }

  final boolean isOver() {
    return ended && toProvider.isEmpty();
  }

  @Override
  public final void send(String text) {
    network.clock.note(() -> "> " + text);
    toProvider(nowMs -> provider.onText(text, nowMs));
  }

  @Override
  public final void cancel() {
    if (!ended) {
      ended = true;
      toJob.clear();
      onEnd();
      // A request that has not left yet never does, and so displaces no newer stream.
      toProvider.clear();
      if (provider != null) {
        toProvider(nowMs -> provider.onClose());
      }
    }
  }

  @Override
  public final void listen(Peer.Listener listener) {
    provider = listener;
  }

  void onEnd() {}

  final boolean isStalled() {
    return provider != null && provider.isStalled();
  }

  final void toJob(Runnable action) {
    toJob(network.arrivalMs(), action);
  }

  final void toJob(long atMs, Runnable action) {
    if (!ended) {
      toJob.add(new Delivery(atMs, action));
    }
  }

  /** The last thing that the job hears. */
  final void finish(long atMs, Runnable action) {
    toJob(
        atMs,
        () -> {
          cancel();
          action.run();
        });
  }

  static Reply reply(int status, Map<String, String> headers, InputStream body) {
    Map<String, String> byName = new HashMap<>();
    headers.forEach((name, value) -> byName.put(name.toLowerCase(Locale.ROOT), value));
    return new Reply(status, byName, body);
  }

  private void toProvider(LongConsumer action) {
    toProvider.add(new Delivery(network.arrivalMs(), () -> network.act(action)));
  }

  private boolean isDue(Deque<Delivery> queue) {
    return !queue.isEmpty() && queue.element().atMs() <= network.clock.nowMs();
  }
}
