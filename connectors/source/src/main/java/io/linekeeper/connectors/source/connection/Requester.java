package io.linekeeper.connectors.source.connection;

import io.linekeeper.connectors.api.FeedSettings;
import io.linekeeper.connectors.api.Framing;
import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.Request;
import io.linekeeper.connectors.api.RequestBudget;
import io.linekeeper.connectors.api.json.UnreadableException;
import io.linekeeper.connectors.source.transport.Transport;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Sends one connection's requests, within the budget that it shares with others of its API key. */
final class Requester implements RequestBudget {
  private final FeedSettings settings;
  private final DriverEnvironment environment;
  private final ConnectionClock clock;

  Requester(FeedSettings settings, DriverEnvironment environment, ConnectionClock clock) {
    this.settings = settings;
    this.environment = environment;
    this.clock = clock;
  }

  /** Takes the request out of the budget, if that allows one now. */
  boolean trySpend(Request request) {
    requireEncrypted(request);
    boolean spent = environment.budget().trySpend(clock.now());
    if (spent) {
      environment.counters().add("requests", "");
    }
    return spent;
  }

  Transport.Exchange call(Request request, Duration timeout, Transport.ReplyListener listener) {
    return environment.transport().call(request, timeout, listener);
  }

  Transport.Exchange open(Request request, Framing framing, Transport.StreamListener listener) {
    requireEncrypted(request);
    return environment.transport().open(request, framing, listener);
  }

  /** Returns whether the reply was a refusal that said how long to wait. */
  boolean obeyRetryAfter(Reply reply) {
    return reply.status() >= 400 && environment.budget().obey(reply, clock.now());
  }

  /** Why no request can be made for a long while, or null. */
  @Nullable String describeShortage() {
    return environment.budget().shortage(clock.now());
  }

  @Override
  public void pauseUntil(long epochMs) {
    environment.budget().pauseUntil(epochMs, clock.now());
  }

  @Override
  public long affordable(long withinMs) {
    return environment.budget().affordable(clock.now(), withinMs);
  }

  @Override
  public long spare() {
    return environment.budget().spare(clock.now());
  }

  /** A request may hold a key or a token, and a provider can name any URL in a redirect. */
  private void requireEncrypted(Request request) {
    if (FeedSettings.isExposed(request.uri()) && !settings.allowPlainHttp()) {
      throw new UnreadableException("it would send a credential unencrypted to " + request);
    }
  }
}
