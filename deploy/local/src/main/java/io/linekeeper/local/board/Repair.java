package io.linekeeper.local.board;

import io.linekeeper.client.TopicStatus;
import io.linekeeper.connectors.api.GapReason;
import io.linekeeper.connectors.api.json.Json;
import io.linekeeper.local.board.View.Fact;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * A record of the repairs topic, with what it means and what the statuses show to have come of it.
 *
 * @param id the page's name for it
 * @param requestId the same for each repeat; empty for a user's request, which names only the feed
 */
record Repair(
    String id,
    long atMs,
    String feed,
    String channel,
    String scope,
    String requestId,
    String purpose,
    List<String> reasons) {

  private record Outcome(String word, String sentence) {}

  static Repair of(String id, Json request, long writtenAtMs) {
    String requestId = request.get("id").textOr("");
    boolean resync = request.get("id").isMissing();
    Json fields = resync ? Json.MISSING : request;
    return new Repair(
        id,
        fields.get("requestedAt").longOr(writtenAtMs),
        request.get("feed").textOr(""),
        fields.get("channel").textOr(""),
        fields.get("scope").textOr(""),
        requestId,
        resync ? "resync" : request.get("purpose").textOr(""),
        fields.get("reasons").elements().stream().map(reason -> reason.textOr("")).toList());
  }

  /** Anything else is among the rejects. */
  boolean isRequest() {
    return !feed.isEmpty() && !purpose.isEmpty();
  }

  boolean repeats(Repair other) {
    return !requestId.isEmpty() && requestId.equals(other.requestId) && isOfTopicOf(other);
  }

  /** Chores and audits are routine and would bury the rest, so a topic keeps its last of each. */
  boolean replaces(Repair other) {
    return (purpose.equals("chore") || isAudit())
        && purpose.equals(other.purpose)
        && isAudit() == other.isAudit()
        && isOfTopicOf(other);
  }

  View.Notice notice(List<Watch> watches, long nowMs) {
    return new View.Notice(id, atMs, subject(), title(), scope, outcome(watches, nowMs).word);
  }

  View.Details details(List<Watch> watches, long nowMs) {
    List<Fact> facts =
        List.of(
            Fact.time("Asked", atMs),
            Fact.of(channel.isEmpty() ? "Feed" : "Topic", subject()),
            Fact.of(
                "Scope",
                !scope.isEmpty()
                    ? scope
                    : channel.isEmpty() ? "The whole feed" : "The whole topic"),
            Fact.of(
                "Meaning",
                Stream.concat(Stream.of(meaning()), reasons.stream().map(Repair::cause))
                    .reduce("", (all, line) -> Words.join("\n", all, line))),
            Fact.of("Outcome", outcome(watches, nowMs).sentence));
    return new View.Details(id, title(), facts, "");
  }

  private boolean isOfTopicOf(Repair other) {
    return feed.equals(other.feed) && channel.equals(other.channel);
  }

  private boolean isAudit() {
    return purpose.equals("audit") || (purpose.equals("confirm") && reasons.isEmpty());
  }

  private String subject() {
    return Words.join(".", feed, channel);
  }

  private String title() {
    return Words.join(": ", Words.of(purpose), String.join(", ", reasons));
  }

  private String meaning() {
    return switch (purpose) {
      case "resync" -> "Someone asked for the feed to be reconnected and reloaded.";
      case "repair" ->
          "Changes may have been lost, so the scope is read again at once. A later scan confirms it.";
      case "confirm" ->
          isAudit()
              ? "Rows that were changing during an audit are compared with the provider's."
              : "The scope is read again, late enough to hold all that was lost. That closes the gap.";
      case "chore" -> "The scope is read for a row that is in doubt or lacks a link.";
      case "audit" -> "A scope with no gap is compared with the provider's rows.";
      case "reconnect" -> "The stream has lost changes, so it is opened afresh.";
      default -> "The board does not know this purpose. It may be older than the job.";
    };
  }

  private static String cause(String word) {
    GapReason reason = GapReason.of(word);
    String sentence =
        switch (reason) {
          case CONNECT -> "A first load, or a reconnect that may have missed changes.";
          case RESYNC -> "Someone asked for a reload.";
          case PROVIDER_GAP, RESYNC_REQUIRED, GAP_DETECTED ->
              "The provider says that it dropped changes, or could replay only some.";
          case SNAPSHOT_CUT, UNANNOUNCED_SNAPSHOT -> "A snapshot lacked its end or its start.";
          case OVERFLOW -> "The job fell behind, and dropped its backlog.";
          case UNREADABLE -> "A frame or a row could not be read. See the rejects.";
          case UNKNOWN_KEY -> "A partial update came for a key that has no row.";
          case VERSION_CONFLICT -> "It is not certain which version of a row is the newest.";
          case KEYS_DIFFER -> "REST and the stream disagree on which rows exist.";
          case LATE_GAME -> "A game appeared whose earlier rows are not in the topic.";
          case READ_BACK -> "The topic differs from the job's restored state.";
          case DRIFT -> "An audit found changes that the stream never delivered.";
          case FORBIDDEN -> "The provider refuses this scope. Check the account.";
        };
    return reason.word().equals(word) ? word + ": " + sentence : word;
  }

  private Outcome outcome(List<Watch> all, long nowMs) {
    List<Watch> watches =
        all.stream()
            .filter(watch -> watch.id.feed().equals(feed))
            .filter(watch -> channel.isEmpty() || watch.id.channel().equals(channel))
            .toList();
    if (watches.isEmpty()) {
      return channel.isEmpty()
          ? new Outcome("no such feed", "The configuration has no feed of this name.")
          : new Outcome("no such topic", "The configuration has no topic of this name.");
    }
    TopicStatus status = watches.get(0).status();
    if (purpose.equals("chore") && status.writtenAt() > atMs && isProven(watches.get(0), nowMs)) {
      return status.doubts() == 0
          ? new Outcome("no doubts", "The scope is trusted, and no row of the topic is in doubt.")
          : new Outcome("doubts", "Rows of the topic that are in doubt: " + status.doubts() + ".");
    }
    if (isAudit() && status.auditedAt() >= atMs) {
      return new Outcome("compared", "Every scope has been compared with the provider since.");
    }
    long provenAtMs = atMs;
    for (Watch watch : watches) {
      OptionalLong regained = watch.proofs.regainedAfter(scope, atMs);
      if (regained.isEmpty()) {
        return pending(watch, nowMs);
      }
      provenAtMs = Math.max(provenAtMs, regained.getAsLong());
    }
    long seconds = (provenAtMs - atMs) / 1000 + 1;
    return new Outcome("proven", "Proven again within " + seconds + " s.");
  }

  private Outcome pending(Watch watch, long nowMs) {
    return isProven(watch, nowMs)
        ? new Outcome("asked", "The scope is trusted. No status shows yet that this has been done.")
        : new Outcome("not proven", "Not proven yet. " + watch.trust.detail());
  }

  private boolean isProven(Watch watch, long nowMs) {
    return watch.trust.isComplete(scope.isEmpty() ? null : scope, nowMs);
  }
}
