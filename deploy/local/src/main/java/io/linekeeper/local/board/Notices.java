package io.linekeeper.local.board;

import io.linekeeper.connectors.api.json.Json;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** The latest records of the repairs topic, or of the rejects topic. */
final class Notices {
  private static final Comparator<View.Notice> OLDEST_FIRST =
      Comparator.comparingLong(View.Notice::atMs).thenComparingLong(View.Notice::id);

  private static final Set<String> ROUTINE = Set.of("chore", "audit");

  private final Latest<View.Notice> latest = new Latest<>(OLDEST_FIRST);
  private long serial;

  /**
   * A user's request names only the feed. Chores and audits are routine and would bury the rest, so
   * a topic keeps only its last of each.
   */
  void addRepair(Json request, long writtenAtMs) {
    String[] reasons =
        request.get("reasons").elements().stream().map(r -> r.textOr("")).toArray(String[]::new);
    String purpose = Name.inWords(request.get("purpose").textOr("resync"));
    if (ROUTINE.contains(request.get("purpose").textOr(""))) {
      latest.removeIf(
          old -> old.what().startsWith(purpose) && old.subject().equals(subject(request)));
    }
    add(
        request,
        request.get("requestedAt").longOr(writtenAtMs),
        Name.join(": ", purpose, Name.join(", ", reasons)),
        request.get("scope").textOr(""));
  }

  void addReject(Json reject, long writtenAtMs) {
    add(
        reject,
        reject.get("receivedAt").longOr(writtenAtMs),
        reject.get("reason").textOr(""),
        reject.get("detail").textOr(""));
  }

  List<View.Notice> view() {
    return latest.newestFirst();
  }

  private void add(Json value, long atMs, String what, String detail) {
    String subject = subject(value);
    if (subject.isEmpty()) {
      return;
    }
    latest.add(new View.Notice(++serial, atMs, subject, what, detail));
  }

  private static String subject(Json value) {
    return Name.join(".", value.get("feed").textOr(""), value.get("channel").textOr(""));
  }
}
