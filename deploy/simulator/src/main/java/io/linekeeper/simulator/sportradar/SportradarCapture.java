package io.linekeeper.simulator.sportradar;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.linekeeper.simulator.SimulatorOptions;
import io.linekeeper.simulator.TrueTable;
import io.linekeeper.simulator.sportradar.Recording.Document;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Sportradar, playing a recorded stream once on any league's {@code events} feed. Each connection
 * goes on where the last stopped. The true table, and REST, are the fold of what has been served.
 */
public final class SportradarCapture extends SportradarApi {
  private static final int DOCUMENTS_PER_ADVANCE = 100;
  private static final long MAX_BACKLOG_BYTES = 1 << 20;

  private final Map<String, ObjectNode> games = new LinkedHashMap<>();
  private final Map<String, Long> deletedAtMs = new LinkedHashMap<>();
  private final ChangeLog changeLog = new ChangeLog();
  private final Deque<Document> unserved;
  private boolean paused;

  /**
   * Reads the recording.
   *
   * @throws IOException with a message for the user, if the file is no such recording
   */
  public SportradarCapture(SimulatorOptions options, Path file, long nowMs) throws IOException {
    super(options, nowMs);
    this.unserved = new ArrayDeque<>(Recording.read(file));
    for (Document document : unserved) {
      if (document.json().at("/payload/game") instanceof ObjectNode game) {
        games.putIfAbsent(game.path("id").asText(), game);
      }
    }
  }

  /** Whether the whole recording has been served. */
  public boolean isFinished() {
    return unserved.isEmpty();
  }

  /** While it is paused, a connection gets only heartbeats. */
  public void setPaused(boolean pause) {
    paused = pause;
  }

  @Override
  protected void advanceOwn(long nowMs) {
    sessions.all().stream()
        .filter(session -> session.isConnected() && session.terms.channel().equals("events"))
        .reduce((older, newer) -> newer)
        .filter(session -> !paused && !isFinished() && session.backlogBytes() < MAX_BACKLOG_BYTES)
        .ifPresent(session -> serveSome(session, nowMs));
    super.advanceOwn(nowMs);
  }

  @Override
  protected boolean matches(String channel, JsonNode truth, JsonNode published) {
    return Comparison.matches(channel, truth, published);
  }

  @Override
  void prepare(League league, long nowMs) {}

  @Override
  List<ObjectNode> schedule(League league, @Nullable LocalDate day, long nowMs) {
    return List.copyOf(games.values());
  }

  @Override
  List<ObjectNode> changedResults(League league, LocalDate day, long nowMs) {
    return changeLog.results(games.keySet(), league, day, nowMs);
  }

  @Override
  @Nullable JsonNode resource(League league, String id, String name, long nowMs) {
    ObjectNode game = games.get(id);
    if (game == null || !name.equals("pbp")) {
      return game;
    }
    String prefix = id + ":";
    List<String> deletedIds =
        deletedAtMs.keySet().stream()
            .filter(key -> key.startsWith(prefix))
            .map(key -> key.substring(prefix.length()))
            .toList();
    List<JsonNode> events = Feeds.rowsUnder(truth("events"), prefix, Long.MAX_VALUE);
    return PlayByPlay.of(league.sport, game, events, deletedIds, event -> {});
  }

  private void serveSome(PushSession session, long nowMs) {
    StringBuilder batch = new StringBuilder();
    for (int i = 0; i < DOCUMENTS_PER_ADVANCE && !unserved.isEmpty(); i++) {
      Document document = unserved.remove();
      batch.append(document.text());
      fold(document.json(), nowMs);
    }
    session.write(batch.toString(), nowMs);
  }

  /** A strictly older version is refused, the later arrival wins a tie, and a delete removes. */
  private void fold(JsonNode message, long nowMs) {
    if (!(message.at("/payload/game") instanceof ObjectNode game)
        || !(message.at("/payload/event") instanceof ObjectNode event)) {
      return;
    }
    games.put(game.path("id").asText(), game);
    changeLog.add(game.path("id").asText(), nowMs);
    String key = game.path("id").asText() + ":" + event.path("id").asText();
    TrueTable table = truth("events");
    ObjectNode held = table.get(key);
    long versionMs = Plays.versionMs(event);
    Long deletedMs = deletedAtMs.get(key);
    if (message.at("/metadata/operation").asText().equals("delete")) {
      table.remove(key, nowMs);
      deletedAtMs.put(key, Math.max(versionMs, held == null ? versionMs : Plays.versionMs(held)));
    } else if (held == null
        ? deletedMs == null || versionMs > deletedMs
        : versionMs >= Plays.versionMs(held)) {
      table.put(key, event, nowMs);
      deletedAtMs.remove(key);
    }
  }
}
