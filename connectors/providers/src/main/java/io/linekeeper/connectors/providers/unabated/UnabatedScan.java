package io.linekeeper.connectors.providers.unabated;

import com.fasterxml.jackson.core.JsonParser;
import io.linekeeper.connectors.api.Change;
import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.Request;
import io.linekeeper.connectors.api.Scan;
import io.linekeeper.connectors.api.Scope;
import io.linekeeper.connectors.api.SessionContext;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.JsonInput;
import io.linekeeper.connectors.api.json.Salvage;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.connectors.api.json.UnreadableException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Reads the REST pages of one scope of one channel in turn, and sweeps after the last. */
final class UnabatedScan implements Scan {
  /** How deep a list's rows lie: under the envelope and the list. */
  private static final int LISTED_DEPTH = 3;

  private final UnabatedFeed feed;
  private final IdCatalog catalog;
  private final UnabatedChannel channel;
  private final Scope scope;
  private final List<String[]> paths;

  /** The page of a scope of lines or markets. Null on the other channels, whose pages are lists. */
  private final @Nullable OddsBoard board;

  private final RefusalHandler refusals;
  private int page = -1;

  /** Of the first page that failed. The others are still read, but nothing is swept. */
  private @Nullable String failure;

  private @Nullable Refusal denial;

  UnabatedScan(
      UnabatedFeed feed,
      IdCatalog catalog,
      UnabatedChannel channel,
      String scopeName,
      RefusalHandler refusals) {
    this.refusals = refusals;
    this.feed = feed;
    this.catalog = catalog;
    this.channel = channel;
    scope =
        feed.scopes(channel.word).stream()
            .filter(known -> known.name().equals(scopeName))
            .findAny()
            .orElseThrow();
    boolean onBoards = channel == UnabatedChannel.LINES || channel == UnabatedChannel.MARKETS;
    List<OddsBoard> boards =
        feed.boards().stream().filter(each -> !onBoards || each.scope().equals(scopeName)).toList();
    board = onBoards ? boards.get(0) : null;
    paths =
        switch (channel) {
          case LINES, MARKETS -> boards.stream().map(each -> each.path("odds")).toList();
          case EVENTS -> List.<String[]>of(new String[] {"event", scopeName, "upcoming"});
          case SOURCES -> boards.stream().map(each -> each.path("sources")).toList();
          case TEAMS -> feed.leagues().stream().map(name -> new String[] {"team", name}).toList();
          case PLAYERS ->
              feed.leagues().stream().map(name -> new String[] {"player", name}).toList();
        };
  }

  @Override
  public long lagMs() {
    return scope.lagMs();
  }

  @Override
  public @Nullable Request next(SessionContext context) {
    if (++page >= paths.size()) {
      return null;
    }
    Request request = feed.rest(context.apiKey(), paths.get(page));
    for (long id : board == null ? List.<Long>of() : feed.filters().of(UnabatedFilters.BET_TYPES)) {
      request = request.query("betTypeId", Long.toString(id));
    }
    return request;
  }

  @Override
  public void read(Reply reply, Output out) throws IOException {
    if (page == 0) {
      out.begin();
    }
    try {
      readPage(reply, out);
    } catch (UnreadableException e) {
      String path = "/" + String.join("/", paths.get(page));
      failure = failure == null ? path + " failed: " + e.getMessage() : failure;
    }
    if (page == paths.size() - 1) {
      if (failure != null) {
        throw new UnreadableException(failure);
      }
      out.end();
    }
  }

  @Override
  public void ended(boolean complete, SessionContext context) {
    if (complete || denial != null) {
      refusals.onScanEnded(channel, scope.name(), denial);
    }
  }

  private void readPage(Reply reply, Output out) throws IOException {
    if (reply.status() / 100 != 2) {
      Refusal refusal = Refusal.of(reply);
      denial = Refusal.deniesAccess(reply.status()) ? refusal : denial;
      throw new UnreadableException(refusal.describe());
    }
    int rowDepth = board == null ? LISTED_DEPTH : OddsBoardReader.LINE_DEPTH;
    InputStream body = Salvage.rowsAt(rowDepth, reply.body());
    OddItems odd = new OddItems();
    RestEnvelope.read(
        new Reply(reply.status(), reply.headers(), body), data -> readData(data, odd, out));
    odd.report(out);
  }

  private void readData(JsonParser data, OddItems odd, Output out) throws IOException {
    if (board == null) {
      JsonTraversal.elements(data, () -> putListed(JsonInput.copy(data), odd, out));
      return;
    }
    boolean ofLines = channel == UnabatedChannel.LINES;
    BiConsumer<Json, List<Json>> onSide =
        ofLines
            ? (market, lines) -> putLines(market, lines, out)
            : (market, lines) -> putMarkets(market, lines, out);
    String idField = ofLines ? channel.keyField : "marketId";
    new OddsBoardReader(catalog.id(board.type()), feed.filters(), idField, odd, onSide).read(data);
  }

  private void putListed(Json row, OddItems odd, Output out) {
    Json known = JsonTraversal.readable(row);
    Json id = known.get(channel.keyField);
    if (UnabatedChannel.isId(id) || Salvage.stub(row) != null) {
      odd.sawRow();
      if (!id.hasValue() || feed.filters().allow(channel, known)) {
        put(row, out);
      }
    } else if (row.hasValue()) {
      odd.add("A row of a list has no whole number as its " + channel.keyField + ".", row);
    }
  }

  private void putLines(Json market, List<Json> lines, Output out) {
    for (Json line : lines) {
      if (!line.isObject()) {
        // What cannot be read may be its id or its book, so a stub stays unless it names another.
        if (isSubscribed(JsonTraversal.readable(line))) {
          put(line, out);
        }
      } else if (line.get(channel.keyField).hasValue()
          && feed.filters().allow(UnabatedFilters.SOURCES, line.get("marketSourceId"))) {
        Json row = DeepLinks.withPoints(AlternateLines.keep(line, this::isSubscribed));
        row = AlternateLines.map(row, DeepLinks::withPoints);
        put(row.with("market", MarketRules.fill(line.get("market"), market)), out);
      }
    }
  }

  private boolean isSubscribed(Json quote) {
    Json source = quote.get("marketSourceId");
    return !source.hasValue() || feed.filters().allow(UnabatedFilters.SOURCES, source);
  }

  /** The filter by book does not narrow the stream's markets, so it does not narrow these. */
  private void putMarkets(Json market, List<Json> lines, Output out) {
    lines.stream()
        .map(line -> JsonTraversal.readable(line).get("marketId"))
        .filter(Json::hasValue)
        .distinct()
        .forEach(id -> put(Json.EMPTY_OBJECT.with("id", id).merge(market), out));
  }

  private void put(Json row, Output out) {
    Salvage.Stub stub = Salvage.stub(row);
    if (stub == null) {
      String key = channel.key(row.get(channel.keyField));
      out.put(new Change(Change.Kind.REPLACE, key, scope.name(), row.slice(), Slice.EMPTY));
    } else {
      long id = stub.scalars().get(channel.keyField).longOr(-1);
      out.unreadable(id < 0 ? "" : Long.toString(id), stub.detail(), stub.text());
    }
  }
}
