package io.linekeeper.connectors.providers.sportradar;

import io.linekeeper.connectors.api.SessionContext;
import java.util.Comparator;
import java.util.List;

/**
 * Finds out whether the games that only the topic knows of are this league's and this host's, on a
 * channel that has no scans to tell. They are all of one source, so a few pages answer for them.
 */
final class SourceCheck {
  private static final int SAMPLES = 3;

  private final PushConnection connection;
  private final Ledger ledger;
  private final SessionContext context;

  SourceCheck(PushConnection connection, Ledger ledger, SessionContext context) {
    this.connection = connection;
    this.ledger = ledger;
    this.context = context;
  }

  /** With no clear answer the games stay, and are asked about before the next stream. */
  void before(Runnable connect) {
    List<Game> unconfirmed =
        ledger.retained().stream()
            .filter(game -> !game.confirmed)
            .sorted(Comparator.comparingLong(game -> -game.activeMs))
            .toList();
    if (connection.channel().hasRest() || unconfirmed.isEmpty()) {
      connect.run();
    } else {
      ask(unconfirmed, 0, connect);
    }
  }

  private void ask(List<Game> games, int index, Runnable connect) {
    String page = Channel.STATISTICS.restFile(connection.sport());
    context
        .wire()
        .call(
            Api.withKey(connection.feed().api().game(games.get(index), page), context.apiKey()),
            reply -> {
              if (reply.status() == 404 && index + 1 < Math.min(SAMPLES, games.size())) {
                ask(games, index + 1, connect);
                return;
              }
              if (reply.status() == 404) {
                ledger.withdraw(games);
              } else if (reply.status() == 200) {
                games.forEach(game -> game.confirmed = true);
              }
              connect.run();
            });
  }
}
