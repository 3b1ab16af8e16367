package io.linekeeper.job.simulation;

import io.linekeeper.connectors.api.Framing;
import io.linekeeper.connectors.api.Request;
import io.linekeeper.connectors.source.transport.Transport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;

/** Joins the job to one feed's provider with no socket. Each exchange keeps its order. */
final class Network {
  final SimulatedFeed feed;
  final Witness witness;
  final Clock clock;
  private final LongSupplier delayMs;
  private final List<Exchange> exchanges = new ArrayList<>();
  private final Map<String, Hearing> hearings = new HashMap<>();

  Network(SimulatedFeed feed, Clock clock, LongSupplier delayMs) {
    this.feed = feed;
    this.witness = new Witness(feed);
    this.clock = clock;
    this.delayMs = delayMs;
  }

  Hearing hearing(String connection) {
    return hearings.computeIfAbsent(connection, unused -> new Hearing());
  }

  Transport transport(String connection) {
    return new Transport() {
      @Override
      public Transport.Exchange call(
          Request request, Duration stallTimeout, ReplyListener listener) {
        return start(new Call(Network.this, stallTimeout, listener), request);
      }

      @Override
      public Transport.Exchange open(Request request, Framing framing, StreamListener listener) {
        return start(
            new Subscription(Network.this, framing, listener, hearing(connection)), request);
      }

      @Override
      public void close() {}
    };
  }

  /** Has the provider do something, at an instant of its own, which its streams then carry. */
  void act(LongConsumer action) {
    action.accept(clock.advance(1));
    witness.afterAction(clock.nowMs());
    for (int i = 0; i < exchanges.size(); i++) {
      if (exchanges.get(i) instanceof Subscription subscription) {
        subscription.mark();
      }
    }
  }

  List<Subscription> subscriptions() {
    List<Subscription> found = new ArrayList<>();
    for (Exchange exchange : exchanges) {
      if (exchange instanceof Subscription subscription) {
        found.add(subscription);
      }
    }
    return found;
  }

  /** Delivers all that is due, and runs the action after each delivery to the job. */
  void deliver(Runnable afterEach) {
    boolean more = true;
    while (more) {
      more = false;
      for (int i = 0; i < exchanges.size(); i++) {
        more |= exchanges.get(i).deliver(afterEach);
      }
    }
    exchanges.removeIf(Exchange::isOver);
  }

  long arrivalMs() {
    return clock.nowMs() + delayMs.getAsLong();
  }

  private Exchange start(Exchange exchange, Request request) {
    exchanges.add(exchange);
    exchange.request(request);
    return exchange;
  }
}
