package io.linekeeper.connectors.source.connection;

import io.linekeeper.connectors.api.Connection;
import io.linekeeper.connectors.api.Feed;
import io.linekeeper.connectors.api.FeedSettings;
import io.linekeeper.connectors.api.Request;
import io.linekeeper.connectors.api.json.UnreadableException;
import io.linekeeper.schema.state.Split;

/**
 * The pieces of one driver. All but the outbox and the environment are used only under the lock.
 */
record Parts(
    Object lock,
    FeedSettings settings,
    Environment environment,
    Timeline time,
    Redactor redactor,
    Outbox outbox,
    ReplayHold hold,
    Outlet outlet) {

  static Parts of(Feed feed, Connection connection, Split split, Environment environment) {
    Timeline time = new Timeline(environment.clockMs());
    Redactor redactor = new Redactor();
    Outbox outbox = new Outbox(split, environment);
    ReplayHold hold = new ReplayHold(outbox, environment.queueBytes());
    Outlet outlet = new Outlet(feed, connection, outbox, hold, time, redactor);
    return new Parts(
        new Object(), feed.settings(), environment, time, redactor, outbox, hold, outlet);
  }

  /** Takes the request out of the budget, if that allows one now. */
  boolean spend(Request request) {
    requireEncrypted(request);
    boolean spent = environment.budget().trySpend(time.now());
    if (spent) {
      environment.tally().add("requests", "");
    }
    return spent;
  }

  /** Every request holds a key or a token, and a provider can name any URL in a redirect. */
  void requireEncrypted(Request request) {
    if (FeedSettings.isExposed(request.uri()) && !settings.allowPlainHttp()) {
      throw new UnreadableException("it would send a credential unencrypted to " + request);
    }
  }
}
