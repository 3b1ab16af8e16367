package io.linekeeper.local.cli;

import io.linekeeper.job.config.JobConfig;
import io.linekeeper.job.kafka.StatusRecord;
import io.linekeeper.job.kafka.Topics;
import io.linekeeper.schema.message.Status;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "status",
    description = "Prints one line per topic, and exits 0 only if all are live and unexpired.",
    footer = {
      "  linekeeper status feeds.yaml",
      "  linekeeper status feeds.yaml --json | jq .state"
    })
final class StatusCommand extends Subcommand {
  /** A feed can have hundreds of games, and the JSON has them all. */
  private static final int NAMED_SCOPES = 3;

  @Mixin private ConfigArguments arguments;

  @Option(names = "--json", description = "Print each status as a line of JSON.")
  private boolean json;

  @Override
  public Integer call() {
    JobConfig config = arguments.withBroker(arguments.load());
    Statuses statuses = Statuses.read(config);
    long nowMs = System.currentTimeMillis();
    List<StatusRecord> records =
        Statuses.topicsOf(config).stream().map(topic -> statuses.at(topic, nowMs)).toList();
    if (json) {
      records.forEach(record -> terminal().print(record.toJson().toString()));
    } else {
      Topics topics = new Topics(config.kafka());
      terminal()
          .columns(records.stream().map(record -> line(topics, record.status(), nowMs)).toList());
    }
    return records.stream().allMatch(record -> record.isLive(nowMs))
        ? ExitCode.OK
        : ExitCode.SOFTWARE;
  }

  static List<String> line(Topics topics, Status status, long nowMs) {
    return List.of(
        topics.data(status.topic()),
        status.state().word(),
        status.since() == 0 ? "" : "for " + age(nowMs - status.since()),
        status.lastFrameAt() == 0 ? "" : "last frame " + age(nowMs - status.lastFrameAt()) + " ago",
        Stream.concat(Stream.of(Statuses.why(status)), findings(status))
            .filter(text -> !text.isEmpty())
            .collect(Collectors.joining("  ")));
  }

  private static Stream<String> findings(Status status) {
    Status.Counts counts = status.counts();
    return Stream.of(
        unproven(status.proof()),
        counted("in doubt", counts.doubts()),
        counted("discarded", counts.discarded()),
        counted("corrected by audits", counts.corrected()));
  }

  private static String unproven(Status.Proof proof) {
    List<String> names = proof.unprovenScopes();
    return names.isEmpty()
        ? ""
        : "[%d of %d scopes unproven: %s%s]"
            .formatted(
                names.size(),
                names.size() + proof.liveScopes().size(),
                names.stream().limit(NAMED_SCOPES).collect(Collectors.joining(", ")),
                names.size() > NAMED_SCOPES ? ", ..." : "");
  }

  private static String counted(String what, long count) {
    return count == 0 ? "" : "[" + count + " " + what + "]";
  }

  private static String age(long ms) {
    Duration age = Duration.ofMillis(Math.max(0, ms));
    if (age.toMinutes() < 2) {
      return age.toSeconds() + " s";
    }
    return age.toHours() < 2 ? age.toMinutes() + " min" : age.toHours() + " h";
  }
}
