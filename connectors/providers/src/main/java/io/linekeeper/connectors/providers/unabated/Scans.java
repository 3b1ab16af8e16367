package io.linekeeper.connectors.providers.unabated;

import com.fasterxml.jackson.core.JsonParser;
import io.linekeeper.connectors.api.Request;
import io.linekeeper.connectors.api.Scan;
import io.linekeeper.connectors.api.Scope;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.JsonInput;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Which REST pages hold each channel, and how they become rows. */
record Scans(UnabatedFeed feed, Catalog catalog) {

  /** Under the envelope and its list. */
  private static final int LISTED_DEPTH = 3;

  Scan of(Channel channel, String scope) {
    long lagMs =
        feed.scopes(channel.word).stream()
            .filter(known -> known.name().equals(scope))
            .findAny()
            .orElseThrow()
            .lagMs();
    return new PagedScan(
        channel,
        lagMs,
        pages(channel).stream().filter(page -> page.scope().equals(scope)).toList());
  }

  private List<PagedScan.Page> pages(Channel channel) {
    Stream<Board> boards = feed.boards().stream();
    Stream<String> leagues = feed.leagues().stream();
    Stream<PagedScan.Page> pages =
        switch (channel) {
          case LINES, MARKETS -> boards.map(board -> board(channel, board));
          case EVENTS -> leagues.map(league -> list(channel, league, "event", league, "upcoming"));
          case SOURCES ->
              boards.map(
                  on ->
                      list(channel, Scope.WHOLE, "market", on.league(), on.type().word, "sources"));
          case TEAMS -> leagues.map(league -> list(channel, Scope.WHOLE, "team", league));
          case PLAYERS -> leagues.map(league -> list(channel, Scope.WHOLE, "player", league));
        };
    return pages.toList();
  }

  private PagedScan.Page list(Channel channel, String scope, String... path) {
    return new PagedScan.Page(
        scope,
        apiKey -> feed.rest(apiKey, path),
        LISTED_DEPTH,
        (data, onRow) ->
            Walk.elements(
                data,
                () -> {
                  Json row = JsonInput.copy(data);
                  Json known = Walk.readable(row);
                  if (row.hasValue()
                      && (!known.get(channel.keyField).hasValue()
                          || feed.filters().allow(channel, known))) {
                    onRow.accept(row);
                  }
                }));
  }

  private PagedScan.Page board(Channel channel, Board board) {
    return new PagedScan.Page(
        board.scope(),
        apiKey -> {
          Request request = feed.rest(apiKey, "market", board.league(), board.type().word, "odds");
          for (long betTypeId : feed.filters().of(Filters.BET_TYPES)) {
            request = request.query("betTypeId", Long.toString(betTypeId));
          }
          return request;
        },
        BoardReader.LINE_DEPTH,
        (data, onRow) -> readBoard(channel, board, data, onRow));
  }

  private void readBoard(Channel channel, Board board, JsonParser data, Consumer<Json> onRow)
      throws IOException {
    boolean ofLines = channel == Channel.LINES;
    new BoardReader(
            catalog.id(board.type()),
            feed.filters(),
            ofLines ? channel.keyField : "marketId",
            (market, lines) ->
                (ofLines ? lines(market, lines) : markets(market, lines)).forEach(onRow))
        .read(data);
  }

  private Stream<Json> lines(Json market, List<Json> lines) {
    return lines.stream()
        .filter(this::isWanted)
        .map(line -> line.isObject() ? row(market, line) : line);
  }

  /**
   * What cannot be read of a line may be its id or its book, so a stub stays unless it names
   * another book.
   */
  private boolean isWanted(Json line) {
    return line.isObject()
        ? line.get(Channel.LINES.keyField).hasValue()
            && feed.filters().allow(Filters.SOURCES, line.get("marketSourceId"))
        : isSubscribed(Walk.readable(line));
  }

  private Json row(Json market, Json line) {
    Json subscribed = DeepLinks.withPoints(Ladder.keep(line, this::isSubscribed));
    return Ladder.map(subscribed, DeepLinks::withPoints)
        .with("market", MarketRules.fill(line.get("market"), market));
  }

  private boolean isSubscribed(Json quote) {
    Json source = quote.get("marketSourceId");
    return !source.hasValue() || feed.filters().allow(Filters.SOURCES, source);
  }

  /** The filter by book does not narrow the stream's markets, so it does not narrow these. */
  private static Stream<Json> markets(Json market, List<Json> lines) {
    return lines.stream()
        .map(line -> Walk.readable(line).get("marketId"))
        .filter(Json::hasValue)
        .distinct()
        .map(id -> Json.EMPTY_OBJECT.with("id", id).merge(market));
  }
}
