package io.linekeeper.connectors.providers.sportradar;

import io.linekeeper.connectors.api.Request;
import java.io.Serializable;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * The addresses of one league's API.
 *
 * @param tour golf only
 * @param language of REST replies, which must be that of the stream's messages
 * @param subscribePath replaces the usual path, with {@code {channel}} filled in
 */
record SportradarEndpoints(
    URI baseUrl,
    SportradarLeague league,
    String accessLevel,
    String tour,
    String restVersion,
    String language,
    @Nullable String subscribePath)
    implements Serializable {

  static Request withKey(Request request, String apiKey) {
    return request.header("x-api-key", apiKey).header("accept", "application/json");
  }

  /** The provider's documents give golf's Push path both without and with a language. */
  boolean hasTwoPushPaths() {
    return league == SportradarLeague.GOLF && subscribePath == null;
  }

  Request subscribe(PushChannel channel, PushFilters filters, boolean secondPath) {
    if (subscribePath != null) {
      return Request.get(URI.create(baseUrl + subscribePath.replace("{channel}", channel.word())))
          .query(filters.byName());
    }
    boolean golf = league == SportradarLeague.GOLF;
    String place = !golf ? "en" : secondPath ? tour + "/" + language : tour;
    String path = "stream/" + place + "/" + channel.word() + "/subscribe";
    Request request = below(path).query(filters.byName());
    return golf && !filters.byName().containsKey("locale")
        ? request.query("locale", language)
        : request;
  }

  Request rest(String path) {
    String root = league == SportradarLeague.GOLF ? tour + "/" + restVersion : restVersion;
    return below(root + "/" + language + "/" + path);
  }

  /** A page about one game, or one tournament. */
  Request game(TrackedGame game, String page) {
    String folder = league == SportradarLeague.GOLF ? game.season + "/tournaments/" : "games/";
    return rest(folder + game.id + "/" + page);
  }

  private Request below(String path) {
    String product = league == SportradarLeague.NFL ? "nfl/official" : league.word();
    return Request.get(baseUrl, (product + "/" + accessLevel + "/" + path).split("/"));
  }
}
