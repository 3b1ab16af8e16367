package io.linekeeper.connectors.providers.unabated;

import io.linekeeper.connectors.api.FeedSettings;
import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.Scan;
import io.linekeeper.connectors.api.Secret;
import io.linekeeper.connectors.api.SessionContext;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.JsonInput;
import io.linekeeper.connectors.providers.Recorder;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** A feed that points nowhere, and the driver's side of the seam as a list of calls. */
final class Fixture {
  static final IdCatalog CATALOG = IdCatalog.of(feed(), Map.of(), Map.of());

  private Fixture() {}

  static UnabatedFeed feed() {
    Duration minute = Duration.ofMinutes(1);
    URI url = URI.create("http://127.0.0.1:1");
    Secret key = new Secret(false, "KEY");
    return new UnabatedFeed(
        new FeedSettings("test", key, url, false, Map.of(), minute, null, minute, 60, 60),
        UnabatedChannel.WORDS,
        List.of("nba"),
        List.of(MarketType.values()),
        new UnabatedFilters(Map.of(UnabatedFilters.SOURCES, List.of(2L))),
        true,
        false,
        true);
  }

  static Json json(String text) {
    return JsonInput.parse(text.replace('\'', '"'));
  }

  /** Passes each call's name and arguments on. */
  static <T> T recorder(Class<T> type, BiConsumer<String, List<Object>> onCall) {
    return Recorder.of(type, () -> 1_793_668_330_000L, onCall);
  }

  /** Reads a body as the first page of a channel's scan. */
  static void scan(UnabatedChannel channel, int status, InputStream body, Scan.Output out)
      throws IOException {
    SessionContext context = recorder(SessionContext.class, (name, args) -> {});
    String scope = feed().scopes(channel.word).get(0).name();
    Scan scan =
        new UnabatedScan(feed(), CATALOG, channel, scope, new RefusalHandler(feed(), context));
    scan.next(context);
    scan.read(new Reply(status, Map.of(), body), out);
  }
}
