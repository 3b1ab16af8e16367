package io.linekeeper.local.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.linekeeper.connectors.api.Feed;
import io.linekeeper.connectors.api.Scope;
import io.linekeeper.job.config.JobConfig;
import io.linekeeper.local.probe.LiveNetwork;
import io.linekeeper.local.probe.Probe;
import io.linekeeper.local.probe.RecordedNetwork;
import io.linekeeper.local.probe.Report;
import io.linekeeper.local.recording.RecordingReader;
import io.linekeeper.local.recording.RecordingWriter;
import io.linekeeper.local.recording.SecretMask;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "probe",
    description =
        "Tries a feed against its provider, with no Kafka or Flink, and grades each thing that we"
            + " assume. Exits 1 if any is broken.",
    footer = {
      "  linekeeper probe feeds.yaml nba-odds --record first-day.jsonl",
      "  linekeeper probe feeds.yaml nba-odds --from first-day.jsonl --json"
    })
final class ProbeCommand extends Subcommand {
  private static final Duration USUAL = Duration.ofMinutes(2);
  private static final Duration SHORTEST = Duration.ofSeconds(1);

  /** Time enough to read the warning, and to press Ctrl-C. */
  private static final Duration WARNING = Duration.ofSeconds(3);

  @Mixin private ConfigArguments arguments;

  @Parameters(index = "1", paramLabel = "FEED", description = "The feed's name in FILE.")
  private String feedName;

  @Option(
      names = "--for",
      paramLabel = "DURATION",
      converter = DurationConverter.class,
      description = "How long to listen. Default: 2min.")
  private @Nullable Duration duration;

  @Option(
      names = "--record",
      paramLabel = "FILE",
      description = "Keep all that was sent and heard in this new file, with secrets masked.")
  private @Nullable Path record;

  @Option(
      names = "--from",
      paramLabel = "RECORDING",
      description = "Grade a recording instead. It needs no key, and contacts nothing.")
  private @Nullable Path from;

  @Option(names = "--json", description = "Print the report as one line of JSON.")
  private boolean json;

  @Override
  public Integer call() throws InterruptedException {
    if (from != null && (record != null || duration != null)) {
      throw misuse("--from reads a whole recording, so --for and --record have no use. Drop one.");
    }
    JobConfig config = arguments.load();
    Feed feed = arguments.feed(config, feedName);
    Report report = from == null ? listen(config, feed) : read(config, feed, from);
    if (json) {
      terminal().print(new ObjectMapper().valueToTree(report).toString());
    } else {
      print(report);
    }
    return report.graded(Report.BROKEN).isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private Report listen(JobConfig config, Feed feed) throws InterruptedException {
    long forMs = duration().toMillis();
    String apiKey = Secrets.apiKey(feed);
    SecretMask mask = new SecretMask(apiKey);
    if (record != null) {
      RecordingWriter.requireNew(record);
    }
    announce(feed, forMs);
    StopSignal stop = StopSignal.install();
    try (RecordingWriter recording = record == null ? null : new RecordingWriter(record, mask);
        LiveNetwork network = new LiveNetwork(stop::isRaised)) {
      Probe.Plan plan = new Probe.Plan(System.currentTimeMillis(), forMs, apiKey, mask);
      return new Probe(config, feed, plan, network, recording, terminal()::warn).run();
    }
  }

  private void announce(Feed feed, long forMs) throws InterruptedException {
    terminal()
        .warn(
            "Probing %s at %s for %d s, within the feed's request budget. Ctrl-C ends it early, with a report."
                .formatted(feed.name(), feed.settings().baseUrl(), forMs / 1000));
    long neededMs =
        2
            * feed.scopes(feed.topics().get(0).channel()).stream()
                .mapToLong(Scope::lagMs)
                .min()
                .orElse(0);
    if (forMs < neededMs) {
      terminal()
          .warn(
              "That is less than twice the lag that REST may have, so it may not be compared with the stream. To be sure, give --for %ds."
                  .formatted(neededMs / 1000 + 1));
    }
    if (feed.maxStreams() != Integer.MAX_VALUE) {
      terminal()
          .warn(
              "The provider %s limits a key's streams, so the probe displaces a running job that has the same key, which then halts until a resync. Starting in %d s."
                  .formatted(feed.provider(), WARNING.toSeconds()));
      Thread.sleep(WARNING.toMillis());
    }
  }

  private Report read(JobConfig config, Feed feed, Path file) throws InterruptedException {
    try (RecordingReader recording = RecordingReader.open(file)) {
      RecordedNetwork network = new RecordedNetwork(recording, feed);
      Report report =
          new Probe(config, feed, Probe.Plan.of(recording), network, null, line -> {}).run();
      if (network.mismatches() > 0) {
        terminal()
            .warn(
                "The recording was made with other settings or another release (requests that differ: %d), so its own report may have differed."
                    .formatted(network.mismatches()));
      }
      return report;
    }
  }

  private Duration duration() {
    Duration given = Objects.requireNonNullElse(duration, USUAL);
    if (given.compareTo(SHORTEST) < 0 || given.compareTo(RecordingReader.LONGEST) > 0) {
      throw misuse("--for is a time from 1s to 24h, such as 90s or 5min.");
    }
    return given;
  }

  private void print(Report report) {
    Terminal terminal = terminal();
    Report.Run run = report.run();
    terminal.print(
        "%s (%s), %d s from %s: %d frames, %d requests."
            .formatted(
                report.feed(),
                report.provider(),
                run.seconds(),
                run.startedAt(),
                run.frames(),
                run.requests()));
    terminal.print("");
    for (Report.Assumption one : report.assumptions()) {
      terminal.print(
          "%-8s %7d  %s: %s".formatted(one.grade(), one.count(), one.name(), one.text()));
      // A broken assumption's example is the evidence. The others' only have to be recognised.
      int room = one.grade().equals(Report.BROKEN) ? Integer.MAX_VALUE : 100;
      if (!one.example().isEmpty()) {
        terminal.print(
            " ".repeat(20)
                + (one.example().length() <= room
                    ? one.example()
                    : one.example().substring(0, room) + "…"));
      }
    }
    terminal.print("");
    List<String> unknown = new ArrayList<>();
    report.unknownFrames().forEach((type, count) -> unknown.add(type + " (" + count + ")"));
    terminal.print("Unknown frame types: " + listOrNone(unknown));
    terminal.print("Fields that we rely on and never saw: " + listOrNone(report.unseenFields()));
    report.notices().forEach(notice -> terminal.print("Notice: " + notice));
    for (Report.Topic topic : report.topics()) {
      String reason = topic.reason().isEmpty() ? "" : " (" + topic.reason() + ")";
      terminal.print(
          "Channel %s ended %s%s, with %d rows."
              .formatted(topic.channel(), topic.state(), reason, topic.rows()));
    }
    terminal.print(
        Stream.of(Report.HELD, Report.BROKEN, Report.NOT_SEEN)
            .map(grade -> report.graded(grade).size() + " " + grade)
            .collect(Collectors.joining(", ", "", ".")));
  }

  private static String listOrNone(List<String> items) {
    return items.isEmpty() ? "none" : String.join(", ", items);
  }
}
