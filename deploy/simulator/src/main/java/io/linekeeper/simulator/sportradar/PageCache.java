package io.linekeeper.simulator.sportradar;

import com.fasterxml.jackson.databind.JsonNode;
import io.linekeeper.simulator.Response;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The cache in front of a game's pages, with headers that say what it does. */
final class PageCache {
  private static final long IN_PLAY_SECONDS = 2;

  private record Kept(Response response, long sinceMs) {}

  private final Map<String, Kept> closedPages = new HashMap<>();
  private final long inPlaySeconds;
  private boolean keepsClosedGames;

  /** The time for which a game in play is cached is part of the lag of REST. */
  PageCache(long restLagMs) {
    inPlaySeconds = Math.min(IN_PLAY_SECONDS, restLagMs / 1_000);
  }

  void keepClosedGames() {
    keepsClosedGames = true;
  }

  /** The answer to a request for this path, whose page is as given unless an older one is kept. */
  Response serve(League league, String path, JsonNode page, long nowMs) {
    JsonNode game = page.has("game") ? page.get("game") : page;
    if (!keepsClosedGames || !game.path("status").asText().equals("closed")) {
      return cached(page, inPlaySeconds);
    }
    long seconds =
        List.of(League.NHL, League.MLB, League.NBDL, League.GOLF).contains(league) ? 600 : 120;
    Kept kept = closedPages.get(path);
    if (kept == null || nowMs - kept.sinceMs() >= 1_000 * seconds) {
      kept = new Kept(cached(page, seconds), nowMs);
      closedPages.put(path, kept);
    }
    return kept.response().withHeader("Age", Long.toString((nowMs - kept.sinceMs()) / 1_000));
  }

  private static Response cached(JsonNode page, long seconds) {
    Response response = Response.json(200, page);
    return response
        .withHeader("Cache-Control", "public, max-age=" + seconds)
        .withHeader("ETag", "\"" + Integer.toHexString(response.body().hashCode()) + "\"");
  }
}
