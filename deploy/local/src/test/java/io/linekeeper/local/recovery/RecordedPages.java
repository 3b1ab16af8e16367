package io.linekeeper.local.recovery;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.linekeeper.local.e2e.Scenario;
import io.linekeeper.simulator.Json;
import io.linekeeper.simulator.Peer;
import io.linekeeper.simulator.Request;
import io.linekeeper.simulator.Response;
import io.linekeeper.simulator.SimulatedProvider;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Answers REST with a released run's last pages, so that a scan finds the rows as it left them. */
final class RecordedPages extends SimulatedProvider {
  private final JsonNode pages;

  RecordedPages(JsonNode pages) {
    super("recorded", List.of(), Scenario.SLATE, System.currentTimeMillis());
    this.pages = pages;
  }

  @Override
  public boolean serves(Request request) {
    return pages.has(request.path()) || isSchedule(request.path());
  }

  /** Every day's schedule has the recorded games, as if they had just begun. */
  @Override
  protected void serve(Request request, Peer peer, long nowMs) {
    if (!isSchedule(request.path())) {
      peer.respond(Response.json(200, pages.get(request.path())));
      return;
    }
    ObjectNode schedule = Json.object();
    for (Map.Entry<String, JsonNode> page : pages.properties()) {
      for (JsonNode game : page.getValue().path("games")) {
        ObjectNode today = game.deepCopy();
        schedule
            .withArray("games")
            .add(today.put("scheduled", Instant.ofEpochMilli(nowMs).toString()));
      }
    }
    peer.respond(Response.json(200, schedule));
  }

  @Override
  protected void advanceOwn(long nowMs) {}

  @Override
  protected Response failure(int status, long nowMs) {
    return Response.of(status, "text/plain", "");
  }

  private static boolean isSchedule(String path) {
    return path.endsWith("/schedule.json");
  }
}
