package io.linekeeper.local.cli;

import io.linekeeper.connectors.api.Change;
import io.linekeeper.connectors.api.TopicId;
import io.linekeeper.connectors.api.json.Slice;
import io.linekeeper.connectors.source.Journal;
import io.linekeeper.job.guard.GuardedTopic;
import io.linekeeper.job.guard.KeyTracer;
import io.linekeeper.schema.event.Emitted;
import io.linekeeper.schema.event.Event;
import io.linekeeper.schema.message.Status;
import io.linekeeper.schema.state.Doubt;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Prints one key's history as the journal is read, with each change of its topic's state. */
final class KeyHistory implements Journal.Reader, KeyTracer.Listener {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'").withZone(ZoneOffset.UTC);

  private final Terminal terminal;
  private final TopicId topic;
  private final KeyTracer tracer;
  private final long sinceMs;

  private Status.@Nullable State state;
  private boolean named;
  private boolean uncertain;

  // An audit repeats every quiet row, so a run of such pages takes one line.
  private long repeats;
  private long repeatedAtMs;

  KeyHistory(Terminal terminal, GuardedTopic topic, String key, long sinceMs) {
    this.terminal = terminal;
    this.topic = topic.id();
    this.sinceMs = sinceMs;
    this.tracer = new KeyTracer(topic, key, this);
  }

  @Override
  public boolean wantsMoreAfter(Emitted emitted) {
    tracer.accept(emitted);
    if (emitted.event() instanceof Event.Published published && published.topic().equals(topic)) {
      Status status = published.status();
      if (status.state() != state) {
        print(published.at(), "status", status.state().word() + "  " + Statuses.why(status));
      }
      state = status.state();
      return terminal.flush();
    }
    return true;
  }

  @Override
  public void interrupted(long atMs, KeyTracer.Break why) {
    print(
        atMs,
        "journal",
        switch (why) {
          case FIRST_START ->
              "It begins with a job that has no state. The verdicts take its topic to be empty.";
          case JOURNAL_START -> "It begins here. What the guard held before is not known.";
          case RESTART -> "The job starts again. The last events before that may be missing.";
          case HOLE -> "It lacks some events before this time.";
        });
  }

  @Override
  public void step(KeyTracer.Step step) {
    long atMs = step.event().at();
    if (atMs < sinceMs) {
      return;
    }
    named = true;
    Change change = step.change();
    if (change != null && change.kind() == Change.Kind.SAME && step.after().doubt() == null) {
      repeats++;
      repeatedAtMs = atMs;
      return;
    }
    uncertain |= !step.certain() || step.verdict() == KeyTracer.Verdict.UNKNOWN;
    if (step.verdict() == KeyTracer.Verdict.READ_BACK) {
      byte[] held = step.after().body;
      print(atMs, "topic", "read back: " + (held == null ? "no row" : "row  " + Slice.of(held)));
      return;
    }
    String body = change == null ? "" : "  " + change.body();
    print(atMs, sourceOf(step.event()), said(step) + ": " + verdict(step) + body);
  }

  void end() {
    printRepeats();
    if (!named) {
      terminal.print(
          sinceMs == 0
              ? "The journal has nothing on this key. Check its spelling against linekeeper table."
              : "The journal has nothing on this key since " + Instant.ofEpochMilli(sinceMs) + ".");
    }
    if (uncertain) {
      terminal.print(
          "A verdict is unknown or probable where it rests on what the job held before the journal's"
              + " start, a restart or a hole, and the key has not come whole since.");
    }
  }

  private static String sourceOf(Event event) {
    if (!(event instanceof Event.Rows rows)) {
      return event instanceof Event.End ? "scan end" : "scopes";
    }
    return switch (rows.origin()) {
      case SNAPSHOT -> "snapshot";
      case STREAM -> rows.replay() ? "replay" : "stream";
      case REPAIR, READ_BACK -> "page";
    };
  }

  private static String said(KeyTracer.Step step) {
    Change change = step.change();
    if (change == null) {
      return step.event() instanceof Event.End ? "not listed" : "its scope has left";
    }
    return switch (change.kind()) {
      case MERGE, PATCH -> "update";
      case REMOVE -> "removal";
      case UNREADABLE -> "unreadable row";
      case SAME -> "same row";
      default -> "row";
    };
  }

  private static String verdict(KeyTracer.Step step) {
    if (step.verdict() == KeyTracer.Verdict.UNKNOWN) {
      return "unknown";
    }
    String verdict =
        switch (step.verdict()) {
          case REFUSED -> refusal(Objects.requireNonNull(step.refusal()));
          case FOLDED -> "folded into the next";
          case WAITING -> "waits for its scan's end";
          case WITHHELD -> "withheld from the topic";
          default -> step.verdict().name().toLowerCase(Locale.ROOT);
        };
    Doubt shown = step.after().shownDoubt;
    Doubt doubt =
        shown == Doubt.SHARED_ID && step.after().body != null ? shown : step.after().doubt();
    return (step.certain() ? "" : "probably ")
        + verdict
        + (doubt == null ? "" : ", key in doubt (" + doubt.word + ")");
  }

  private static String refusal(String reason) {
    String why =
        switch (reason) {
          case "older-version" -> ": its version is lower than the held one";
          case "version-conflict" ->
              ": its clocks, or those of its parts, disagree on whether it is newer";
          case "late-frame" -> ": it may be older than the row that a page gave";
          case "rest-lag" -> ": the stream changed the key too recently for the page to know";
          case "shared-id" -> ": two different rows have this id";
          case "removed" -> ": the provider had removed the key for good";
          case "unknown-key" -> ": it is partial, and there was no row to apply it to";
          default -> "";
        };
    return "refused (" + reason + why + ")";
  }

  private void print(long atMs, String source, String text) {
    if (atMs >= sinceMs) {
      printRepeats();
      terminal.buffer(
          "%s  %-8s  %s".formatted(TIME.format(Instant.ofEpochMilli(atMs)), source, text).strip());
    }
  }

  private void printRepeats() {
    long count = repeats;
    repeats = 0;
    if (count > 0) {
      print(
          repeatedAtMs,
          "page",
          "same row: unchanged" + (count == 1 ? "" : ", in " + count + " pages up to this one"));
    }
  }
}
