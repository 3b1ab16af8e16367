package io.linekeeper.local.recovery;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.linekeeper.local.e2e.Scenario;
import io.linekeeper.simulator.Fault;
import io.linekeeper.simulator.Frame;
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
  public void step(long nowMs) {}

  @Override
  public String create(String channel, long nowMs) {
    throw unchangeable();
  }

  @Override
  public void update(String channel, String key, ObjectNode fields, long nowMs) {
    throw unchangeable();
  }

  @Override
  public void remove(String channel, String key, long nowMs) {
    throw unchangeable();
  }

  @Override
  protected void advanceOwn(long nowMs) {}

  @Override
  protected Frame spell(Frame frame) {
    return frame;
  }

  @Override
  protected List<Fault> ownFaults() {
    return List.of();
  }

  @Override
  protected void injectOwn(Fault fault, long nowMs) {
    throw unchangeable();
  }

  @Override
  protected Response failure(int status, long nowMs) {
    throw unchangeable();
  }

  private static boolean isSchedule(String path) {
    return path.endsWith("/schedule.json");
  }

  private static UnsupportedOperationException unchangeable() {
    return new UnsupportedOperationException("A recording does not change.");
  }
}
