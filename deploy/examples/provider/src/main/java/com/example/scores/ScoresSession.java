package com.example.scores;

import io.linekeeper.connectors.api.Change;
import io.linekeeper.connectors.api.Change.Kind;
import io.linekeeper.connectors.api.Frame;
import io.linekeeper.connectors.api.Framing;
import io.linekeeper.connectors.api.Origin;
import io.linekeeper.connectors.api.RepairRequest;
import io.linekeeper.connectors.api.Reply;
import io.linekeeper.connectors.api.Request;
import io.linekeeper.connectors.api.Scan;
import io.linekeeper.connectors.api.Session;
import io.linekeeper.connectors.api.SessionContext;
import io.linekeeper.connectors.api.Table;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.connectors.api.json.UnreadableException;
import java.util.List;

/** The protocol. The engine owns the socket, the retries, and the decision to read REST. */
record ScoresSession(ScoresFeed feed, SessionContext context) implements Session {
  @Override
  public void connect(String cursor) {
    Request request = feed.request("stream");
    Request resuming = cursor == null ? request : request.header("Last-Event-ID", cursor);
    context.wire().open(resuming, Framing.SSE);
  }

  /** After a restart the replay repeats what is published, so only its net change may go out. */
  @Override
  public void onOpen() {
    context.replay().hold();
  }

  @Override
  public void onRefused(Reply reply) {
    context.memory().saveCursor(null);
  }

  @Override
  public void onFrame(Frame frame) {
    Table table = context.table(ScoresFeed.CHANNEL);
    switch (frame.event()) {
      case "score" -> table.put(Origin.STREAM, change(Kind.REPLACE, frame.json()));
      case "removed" -> table.put(Origin.STREAM, change(Kind.REMOVE, frame.json()));
      case "ready" -> onReady(frame.json().get("resumed").isTrue());
      default -> {
        context.skipped();
        if (frame.carriesRows()) {
          table.discard("An unknown event has rows: " + frame.event(), frame.data());
        }
      }
    }
    // Only after the frame's changes, so that a stored cursor is never ahead of the rows.
    if (frame.id() != null && Request.fitsAHeader(frame.id())) {
      context.memory().saveCursor(frame.id());
    }
  }

  private void onReady(boolean nothingMissed) {
    context.replay().release();
    context.wire().acknowledged();
    if (nothingMissed) {
      context.wire().resumed();
    } else {
      context.wire().ready();
    }
  }

  /** The same scan loads the topic, repairs a gap and audits. */
  @Override
  public Scan repair(RepairRequest request) {
    return Scan.ofPage(feed.request("scores"), feed.longestLagMs(), ScoresSession::rows);
  }

  private static List<Change> rows(Json page) {
    // An error page that was taken for an empty list would remove every row.
    if (!page.get("scores").isArray()) {
      throw new UnreadableException("the page has no list of scores");
    }
    return page.get("scores").elements().stream().map(row -> change(Kind.REPLACE, row)).toList();
  }

  /** The engine refuses an empty key, and reports the frame or fails the scan. */
  private static Change change(Kind kind, Json row) {
    return Change.of(kind, row.get("id").textOr(""), row.slice());
  }
}
