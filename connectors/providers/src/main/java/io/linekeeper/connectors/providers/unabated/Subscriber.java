package io.linekeeper.connectors.providers.unabated;

import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.SessionContext;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.UnreadableException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/** Makes a subscription: looks up the ids of leagues and market types, then asks for a stream. */
final class Subscriber {
  private final UnabatedFeed feed;
  private final SessionContext context;
  private final Consumer<Subscription> onSubscribed;

  Subscriber(UnabatedFeed feed, SessionContext context, Consumer<Subscription> onSubscribed) {
    this.feed = feed;
    this.context = context;
    this.onSubscribed = onSubscribed;
  }

  void subscribe() {
    lookUp("league", leagues -> lookUp("market-type", types -> create(leagues, types)));
  }

  /** Halts if the reply says that no retry can help with this key. */
  static boolean haltIfDenied(Reply reply, SessionContext context) {
    if (reply.status() == 401) {
      context
          .wire()
          .halt("bad-key", "Unabated does not accept the API key. Correct it, then resync.");
    } else if (reply.status() == 403) {
      context
          .wire()
          .halt(
              "forbidden",
              "The Unabated key is inactive, or its tier has no streaming, which needs Concierge or"
                  + " Enterprise. Check the account, then resync.");
    }
    return reply.status() == 401 || reply.status() == 403;
  }

  /** Reference data can fail while the odds work, so a failed list counts as an empty one. */
  private void lookUp(String path, Consumer<Map<String, Long>> next) {
    context
        .wire()
        .call(
            feed.rest(context.apiKey(), path),
            reply -> {
              if (haltIfDenied(reply, context)) {
                return;
              }
              Json list = Json.MISSING;
              try {
                list = Envelope.data(reply);
              } catch (UnreadableException e) {
                context.notice(
                    "Using the documented ids, as /" + path + " failed: " + e.getMessage());
              }
              next.accept(Catalog.index(list));
            });
  }

  private void create(Map<String, Long> leagues, Map<String, Long> marketTypes) {
    Catalog catalog = Catalog.of(feed, leagues, marketTypes);
    List<String> unknown = new ArrayList<>(feed.leagues());
    unknown.removeAll(catalog.leagueIds().keySet());
    if (unknown.isEmpty()) {
      long askedAtMs = context.nowMs();
      context
          .wire()
          .call(
              feed.rest(context.apiKey(), "subscriptions").post(body(catalog)),
              reply -> onCreated(reply, askedAtMs, catalog));
    } else if (leagues.isEmpty()) {
      context
          .wire()
          .reconnect(
              "subscribe",
              "Unabated's list of leagues failed, and " + unknown + " must be looked up.");
    } else {
      context
          .wire()
          .halt(
              "unknown-league",
              "Unabated lists no league "
                  + unknown
                  + ". Set leagues from "
                  + leagues.keySet()
                  + ".");
    }
  }

  private Json body(Catalog catalog) {
    List<Json> eventTypes = new ArrayList<>();
    // An empty list would mean lines, so a feed of REST channels alone takes the quietest type.
    for (Channel channel : feed.streamed().isEmpty() ? List.of(Channel.SOURCES) : feed.streamed()) {
      eventTypes.add(Json.of(Objects.requireNonNull(channel.eventType)));
    }
    Json body =
        Json.EMPTY_OBJECT
            .with("eventTypes", Json.array(eventTypes))
            .with("leagueIds", array(catalog.leagueIds().values()))
            .with("marketTypeIds", array(catalog.marketTypeIds().values()));
    for (Map.Entry<String, List<Long>> filter : feed.filters().ids().entrySet()) {
      body = body.with(filter.getKey(), array(filter.getValue()));
    }
    return feed.serverSnapshot() && feed.streamed().contains(Channel.LINES)
        ? body.with("includeSnapshot", Json.of(true))
        : body;
  }

  private void onCreated(Reply reply, long askedAtMs, Catalog catalog) {
    if (haltIfDenied(reply, context)) {
      return;
    }
    if (reply.status() == 400) {
      context
          .wire()
          .halt(
              "bad-request",
              "Unabated refused the subscription: "
                  + Envelope.failure(reply)
                  + ". Correct the feed's leagues, channels or filters.");
      return;
    }
    URI streamUrl;
    try {
      streamUrl = resolve(Envelope.data(reply).get("streamUrl"));
    } catch (UnreadableException e) {
      context
          .wire()
          .reconnect("subscribe", "Unabated made no subscription: " + e.getMessage() + ".");
      return;
    }
    onSubscribed.accept(new Subscription(streamUrl, askedAtMs, catalog));
  }

  private URI resolve(Json streamUrl) {
    if (!streamUrl.isString() || streamUrl.textOr("").isEmpty()) {
      throw new UnreadableException("its reply has no streamUrl");
    }
    URI base = feed.settings().baseUrl().resolve("/");
    URI url;
    try {
      url = base.resolve(new URI(streamUrl.textOr("")));
    } catch (URISyntaxException e) {
      // The cause would quote the token.
      throw new UnreadableException("its streamUrl is not a URL");
    }
    if (!origin(url).equalsIgnoreCase(origin(base))) {
      throw new UnreadableException("its streamUrl points away from base-url");
    }
    return url;
  }

  private static String origin(URI url) {
    int usualPort = "https".equalsIgnoreCase(url.getScheme()) ? 443 : 80;
    int port = url.getPort() < 0 ? usualPort : url.getPort();
    return url.getScheme() + "://" + url.getHost() + ":" + port;
  }

  private static Json array(Collection<Long> ids) {
    return Json.array(ids.stream().map(id -> Json.of(id.longValue())).toList());
  }
}
