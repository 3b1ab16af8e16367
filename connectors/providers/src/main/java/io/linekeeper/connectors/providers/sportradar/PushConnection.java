package io.linekeeper.connectors.providers.sportradar;

import io.linekeeper.connectors.api.Connection;
import io.linekeeper.connectors.api.Request;
import io.linekeeper.connectors.api.Session;
import io.linekeeper.connectors.api.SessionContext;
import java.util.List;

/** One Push feed's stream, with those of the filters that it takes. */
record PushConnection(SportradarFeed feed, PushChannel channel, PushFilters filters)
    implements Connection {
  @Override
  public String name() {
    return channel.word();
  }

  @Override
  public List<String> channels() {
    return List.of(name());
  }

  @Override
  public String fingerprint() {
    return subscribe(false).uri().toString();
  }

  /** A heartbeat comes after five idle seconds. */
  @Override
  public long longestQuietMs() {
    return 8_000;
  }

  @Override
  public boolean repairable(String word) {
    return channel.hasRest();
  }

  @Override
  public Session start(SessionContext context) {
    return new SportradarSession(this, context);
  }

  /** The same each time, because a resume with any other parameters is silently refused. */
  Request subscribe(boolean secondPath) {
    return feed.api().subscribe(channel, filters, secondPath);
  }

  SportradarSport sport() {
    return feed.api().league().sport;
  }
}
