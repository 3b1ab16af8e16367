package io.linekeeper.connectors.providers.unabated;

import io.linekeeper.connectors.api.Frame;
import io.linekeeper.connectors.api.Framing;
import io.linekeeper.connectors.api.GapReason;
import io.linekeeper.connectors.api.LinkReason;
import io.linekeeper.connectors.api.Origin;
import io.linekeeper.connectors.api.RepairRequest;
import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.Request;
import io.linekeeper.connectors.api.Scan;
import io.linekeeper.connectors.api.Scope;
import io.linekeeper.connectors.api.Session;
import io.linekeeper.connectors.api.SessionContext;
import io.linekeeper.connectors.api.Version;
import io.linekeeper.connectors.api.Wire;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Subscribes, then opens, resumes and renews a feed's stream. Unabated never proves that a resume
 * missed nothing, so every open is followed by a REST load.
 */
final class UnabatedSession implements Session {
  /** The most events that a resumed stream repeats before its live ones. */
  private static final int REPLAY_EVENTS = 256;

  /** Far above the provider's 32 characters, and below any server's limit on a header. */
  private static final int MAX_ID_CHARS = 1024;

  private static final int SHORTEST_TOKEN_CHARS = 8;

  private final UnabatedFeed feed;
  private final SessionContext context;
  private final Wire wire;
  private final List<UnabatedChannel> streamed;
  private final RefusalHandler refusals;

  private @Nullable UnabatedSubscription subscription;
  private String cursorPrefix = "";
  private @Nullable String previousKey;
  private long openedAtMs;
  private int replayLeft;
  private int comments;

  UnabatedSession(UnabatedFeed feed, SessionContext context) {
    this.feed = feed;
    this.context = context;
    this.wire = context.wire();
    this.streamed = feed.streamed();
    this.refusals = new RefusalHandler(feed, context);
  }

  @Override
  public void connect(@Nullable String cursor) {
    subscription = null;
    // A token dies with the key that it was made for.
    boolean rotated = previousKey != null && !previousKey.equals(context.apiKey());
    previousKey = context.apiKey();
    if (cursor != null && !rotated) {
      UnabatedSubscription stored = UnabatedSubscription.of(cursor);
      if (!stored.isDueForRenewal(context.nowMs())) {
        open(stored, UnabatedSubscription.lastEventId(cursor));
        return;
      }
    }
    context.memory().saveCursor(null);
    lookUp("league", leagues -> lookUp("market-type", types -> subscribe(leagues, types)));
  }

  /** Reference data can fail while the odds work, so a failed list counts as an empty one. */
  private void lookUp(String path, Consumer<Map<String, Long>> next) {
    wire.call(
        feed.rest(context.apiKey(), path),
        reply -> {
          if (Refusal.deniesAccess(reply.status())) {
            refusals.onConnectRefused(Refusal.of(reply));
            return;
          }
          Json list = Json.MISSING;
          try {
            list = RestEnvelope.data(reply);
          } catch (UnreadableException e) {
            context.notice("Using the documented ids, as /" + path + " failed: " + e.getMessage());
          }
          next.accept(IdCatalog.index(list));
        });
  }

  private void subscribe(Map<String, Long> leagues, Map<String, Long> marketTypes) {
    IdCatalog catalog = IdCatalog.of(feed, leagues, marketTypes);
    List<String> unknown = new ArrayList<>(feed.leagues());
    unknown.removeAll(catalog.leagueIds().keySet());
    if (unknown.isEmpty()) {
      long askedAtMs = context.nowMs();
      Request request =
          feed.rest(context.apiKey(), "subscriptions").post(subscriptionBody(catalog));
      wire.call(request, reply -> onSubscribed(reply, askedAtMs, catalog));
    } else if (leagues.isEmpty()) {
      wire.reconnect(
          "subscribe", "Unabated's list of leagues failed, and " + unknown + " must be looked up.");
    } else {
      String advice = "Set leagues from " + leagues.keySet() + ".";
      wire.halt("unknown-league", "Unabated lists no league " + unknown + ". " + advice);
    }
  }

  private Json subscriptionBody(IdCatalog catalog) {
    List<Json> eventTypes = new ArrayList<>();
    // An empty list would mean lines, so a feed of REST channels alone takes the quietest type.
    for (UnabatedChannel channel :
        streamed.isEmpty() ? List.of(UnabatedChannel.SOURCES) : streamed) {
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
    return feed.serverSnapshot() && streamed.contains(UnabatedChannel.LINES)
        ? body.with("includeSnapshot", Json.of(true))
        : body;
  }

  private void onSubscribed(Reply reply, long askedAtMs, IdCatalog catalog) {
    if (reply.status() == 400 || Refusal.deniesAccess(reply.status())) {
      refusals.onConnectRefused(Refusal.of(reply));
      return;
    }
    Json offered = Json.MISSING;
    URI streamUrl;
    try {
      offered = RestEnvelope.data(reply).get("streamUrl");
      streamUrl = resolve(offered);
    } catch (UnreadableException e) {
      // Any long part of a URL that we do not understand may be its token.
      Stream.of(offered.textOr("").replaceFirst("^\\w+://[^/?]*", "").split("[/?&=#;]", -1))
          .filter(part -> part.length() >= SHORTEST_TOKEN_CHARS)
          .forEach(context::conceal);
      wire.reconnect("subscribe", "Unabated made no subscription: " + e.getMessage() + ".");
      return;
    }
    open(new UnabatedSubscription(streamUrl, askedAtMs, catalog), "");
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

  private void open(UnabatedSubscription next, String lastEventId) {
    subscription = next;
    cursorPrefix = next.cursorPrefix();
    replayLeft = lastEventId.isEmpty() ? 0 : REPLAY_EVENTS;
    next.secrets().forEach(context::conceal);
    context.memory().saveCursor(cursorPrefix + lastEventId);
    wire.open(next.request(lastEventId), Framing.SSE);
  }

  @Override
  public void onOpen() {
    openedAtMs = context.nowMs();
    comments = 0;
    refusals.onStreamOpen();
    wire.ready();
    if (replayLeft > 0) {
      context.replay().begin();
    }
  }

  @Override
  public void onComment() {
    comments++;
  }

  @Override
  public void onRefused(Reply reply) {
    int status = reply.status();
    Refusal refusal = Refusal.of(reply);
    String cause = "The stream did not open: " + refusal.describe() + ".";
    if (status == 403) {
      refusals.onConnectRefused(refusal);
    } else if (status / 100 != 4 || status == 408 || status == 429) {
      wire.reconnect(LinkReason.REFUSED, cause);
    } else if (refusal.author() == Refusal.Author.PROXY) {
      // A gateway may answer so for a subscription that is gone, and a new one is always safe.
      resubscribe(LinkReason.REFUSED, cause);
    } else {
      resubscribe(
          "expired", "Unabated no longer accepts the stream's token (HTTP " + status + ").");
    }
  }

  @Override
  public void onFrame(Frame frame) {
    UnabatedRowWriter rows = new UnabatedRowWriter(feed.filters(), streamed, catalog(), context);
    switch (frame.event()) {
      case "gap" -> onGap(frame.json());
      case "market_line_snapshot" -> onSnapshotChunk(rows, frame);
      case "market_line_snapshot_complete" -> onSnapshotComplete(frame.json());
      default -> {
        watchReplay(frame);
        rows.put(frame);
        String id = frame.id();
        // An id that could not be sent back would fail every reconnect, so the one before it stays.
        if (id != null && id.length() <= MAX_ID_CHARS && Request.fitsAHeader(id)) {
          context.memory().saveCursor(cursorPrefix + id);
        }
      }
    }
  }

  /**
   * The first comment is the greeting, and a keepalive follows any replay. Even after one, a frame
   * that was stamped before the stream opened is taken for a replayed one.
   */
  private void watchReplay(Frame frame) {
    if (context.replay().isOpen()
        && (replayLeft-- == 0 || (comments > 1 && !predatesOpen(frame)))) {
      context.replay().end();
    }
  }

  private boolean predatesOpen(Frame frame) {
    long modifiedMs = UnabatedRowWriter.modifiedMs(frame);
    // A time that has not come yet shows a wrong clock, and so cannot show that the frame is live.
    return (modifiedMs != Version.ABSENT && modifiedMs <= openedAtMs)
        || new Version(Version.ABSENT, modifiedMs).isAheadOf(context.nowMs());
  }

  private void onGap(Json notice) {
    long dropped = notice.get("droppedEvents").longOr(0);
    String cause = "Unabated dropped " + (dropped > 0 ? dropped : "some") + " events";
    String detail = cause + " that were not read in time. If this recurs, narrow the filters.";
    // The notice names no rows, so all that the subscription carries is in doubt.
    for (UnabatedChannel channel : streamed) {
      context.table(channel.word).gap(Scope.WHOLE, GapReason.PROVIDER_GAP, detail);
    }
  }

  /** The server's store may be incomplete and old, so its rows add and update but prove nothing. */
  private void onSnapshotChunk(UnabatedRowWriter rows, Frame frame) {
    if (streamed.contains(UnabatedChannel.LINES)) {
      rows.put(UnabatedChannel.LINES, frame, Origin.SNAPSHOT);
    }
    wire.acknowledged();
  }

  private void onSnapshotComplete(Json completion) {
    if (!completion.get("ready").isTrue()) {
      context.notice("Unabated's snapshot store was not ready. The lines come from REST.");
    }
    wire.acknowledged();
  }

  @Override
  public void onTick() {
    if (subscription != null && subscription.isDueForRenewal(context.nowMs())) {
      resubscribe(
          LinkReason.RENEWAL, "The subscription is about to expire, so a new one is being made.");
    }
  }

  @Override
  public Scan repair(RepairRequest request) {
    if (request.purpose() == RepairRequest.Purpose.CONFIRM) {
      // A healthy stream may carry no data at all, and this one has outlasted a board's rebuild.
      wire.acknowledged();
    }
    return new UnabatedScan(
        feed,
        catalog(),
        UnabatedChannel.named(request.topic().channel()),
        request.scope(),
        refusals);
  }

  private void resubscribe(String reason, String detail) {
    subscription = null;
    context.memory().saveCursor(null);
    wire.reconnect(reason, detail);
  }

  private IdCatalog catalog() {
    return Objects.requireNonNull(subscription).catalog();
  }
}
