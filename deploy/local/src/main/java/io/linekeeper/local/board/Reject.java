package io.linekeeper.local.board;

import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.local.board.View.Fact;
import io.linekeeper.schema.event.Event;
import java.util.List;

/**
 * A record of the rejects topic.
 *
 * @param id the page's name for it
 * @param topic the feed and channel, or empty
 */
record Reject(String id, long atMs, String topic, String reason, String detail, String input) {
  static Reject of(String id, Json reject, long writtenAtMs) {
    String reason = reject.get("reason").textOr("");
    // Release 0.1.0 names its first topic in these, which has nothing to do with them.
    Json subject = reason.equals(Event.Reject.REPAIR_REQUEST) ? Json.MISSING : reject;
    return new Reject(
        id,
        reject.get("receivedAt").longOr(writtenAtMs),
        Words.join(".", subject.get("feed").textOr(""), subject.get("channel").textOr("")),
        reason,
        reject.get("detail").textOr(""),
        reject.get("input").textOr(""));
  }

  View.Notice notice() {
    return new View.Notice(id, atMs, topic, reason, detail, "");
  }

  View.Details details() {
    List<Fact> facts =
        List.of(
            Fact.time("Received", atMs),
            Fact.of("Topic", topic.isEmpty() ? "None" : topic),
            Fact.of("Reason", detail),
            input.isEmpty() ? Fact.of("Input", "Empty") : new Fact("Input", input, 0, true));
    return new View.Details(id, "Reject: " + reason, facts, "");
  }
}
