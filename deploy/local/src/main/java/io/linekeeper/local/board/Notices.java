package io.linekeeper.local.board;

import io.linekeeper.connectors.api.json.Json;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The latest repairs and rejects. Their reader writes them, and the server's threads view them. */
final class Notices {
  private final Latest<Repair> repairs = new Latest<>(Comparator.comparingLong(Repair::atMs));
  private final Latest<Reject> rejects = new Latest<>(Comparator.comparingLong(Reject::atMs));

  /** Whether both topics have been read to their ends, so that an empty list means none. */
  private boolean complete;

  private String problem = "";

  /** The id must be the same whenever the record is read, since an address can hold it. */
  synchronized void addRepair(String id, Json request, long writtenAtMs) {
    Repair repair = Repair.of("repair-" + id, request, writtenAtMs);
    if (repair.isRequest() && repairs.newestFirst().stream().noneMatch(repair::repeats)) {
      repairs.removeIf(old -> repair.replaces(old) || old.id().equals(repair.id()));
      repairs.add(repair);
    }
  }

  synchronized void addReject(String id, Json value, long writtenAtMs) {
    Reject reject = Reject.of("reject-" + id, value, writtenAtMs);
    if (!reject.reason().isEmpty()) {
      rejects.removeIf(old -> old.id().equals(reject.id()));
      rejects.add(reject);
    }
  }

  synchronized void onEnd() {
    complete = true;
    problem = "";
  }

  synchronized void onFailure(String sentence) {
    complete = false;
    problem = sentence;
  }

  synchronized String problem() {
    return problem;
  }

  synchronized View.Items<View.Notice> repairs(List<Watch> watches, long nowMs) {
    return new View.Items<>(
        repairs.newestFirst().stream().map(repair -> repair.notice(watches, nowMs)).toList(),
        onceRead("No repair has been asked for."));
  }

  synchronized View.Items<View.Notice> rejects() {
    return new View.Items<>(
        rejects.newestFirst().stream().map(Reject::notice).toList(),
        onceRead("Nothing has been rejected."));
  }

  synchronized View.Details details(String id, List<Watch> watches, long nowMs) {
    String gone = onceRead("This is no longer among the latest, so it is not updated.");
    return Stream.concat(
            repairs.newestFirst().stream()
                .filter(repair -> repair.id().equals(id))
                .map(repair -> repair.details(watches, nowMs)),
            rejects.newestFirst().stream()
                .filter(reject -> reject.id().equals(id))
                .map(Reject::details))
        .findFirst()
        .orElse(new View.Details(id, "Details", List.of(), gone));
  }

  private String onceRead(String sentence) {
    return complete ? sentence : problem.isEmpty() ? "Reading…" : "Not known: it cannot be read.";
  }
}
