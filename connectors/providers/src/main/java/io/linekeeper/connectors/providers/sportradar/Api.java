package io.linekeeper.connectors.providers.sportradar;

import io.linekeeper.connectors.api.Request;
import java.io.Serializable;
import java.net.URI;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The addresses of one league's API.
 *
 * @param tour golf only
 * @param language of REST replies, which must be that of the stream's messages
 * @param subscribePath replaces the usual path, with {@code {channel}} filled in
 */
record Api(
    URI baseUrl,
    League league,
    String accessLevel,
    String tour,
    String restVersion,
    String language,
    @Nullable String subscribePath)
    implements Serializable {

  static Request withKey(Request request, String apiKey) {
    return request.header("x-api-key", apiKey).header("accept", "application/json");
  }

  Request subscribe(Channel channel, Filters filters) {
    if (subscribePath != null) {
      return Request.get(URI.create(baseUrl + subscribePath.replace("{channel}", channel.word())))
          .query(filters.byName());
    }
    boolean golf = league == League.GOLF;
    Request request =
        below(Stream.of("stream", golf ? tour : "en", channel.word(), "subscribe"))
            .query(filters.byName());
    return golf && !filters.byName().containsKey("locale")
        ? request.query("locale", language)
        : request;
  }

  Request rest(String... segments) {
    Stream<String> root =
        league == League.GOLF
            ? Stream.of(tour, restVersion, language)
            : Stream.of(restVersion, language);
    return below(Stream.concat(root, Stream.of(segments)));
  }

  /** A page about one game, or one tournament. */
  Request game(Game game, String... segments) {
    Stream<String> root =
        league == League.GOLF
            ? Stream.of(Long.toString(game.season), "tournaments", game.id)
            : Stream.of("games", game.id);
    return rest(Stream.concat(root, Stream.of(segments)).toArray(String[]::new));
  }

  private Request below(Stream<String> segments) {
    Stream<String> root =
        league == League.NFL
            ? Stream.of("nfl", "official", accessLevel)
            : Stream.of(league.word(), accessLevel);
    return Request.get(baseUrl, Stream.concat(root, segments).toArray(String[]::new));
  }
}
