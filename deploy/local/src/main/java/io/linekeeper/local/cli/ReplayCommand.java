package io.linekeeper.local.cli;

import io.linekeeper.job.Topology;
import io.linekeeper.job.config.JobConfig;
import io.linekeeper.job.config.KafkaSettings;
import io.linekeeper.job.kafka.TopicAdmin;
import io.linekeeper.job.kafka.Topics;
import io.linekeeper.local.DataFolder;
import io.linekeeper.local.LocalException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "replay",
    description = {
      "Writes a savepoint's rows, then all that the journal holds since, to new uncompacted topics.",
      "It needs no key and contacts no provider."
    },
    footer = {
      "  linekeeper replay feeds.yaml --from linekeeper-data/savepoints \\",
      "      --to-prefix backtest --until 2027-01-14T22:30:00Z"
    })
final class ReplayCommand extends Subcommand {
  private static final Duration TICK = Duration.ofMillis(250);
  private static final int TICKS_PER_LINE = 8;

  @Mixin private ConfigArguments arguments;

  @Option(
      names = "--from",
      required = true,
      paramLabel = "SAVEPOINT",
      converter = SavepointConverter.OrFolder.class,
      description =
          "A savepoint, or a folder of them, of which the newest before --until is taken.")
  private Path from;

  @Option(
      names = "--to-prefix",
      required = true,
      paramLabel = "P",
      description =
          "Writes to the topics P.<feed>.<channel> and P.status, which must be new or empty.")
  private String prefix;

  @Option(
      names = "--until",
      paramLabel = "ISO-TIME",
      converter = TimeConverter.class,
      description = "Leaves out what was received later. Default: the journal's end.")
  private long untilMs = Long.MAX_VALUE;

  @Override
  public Integer call() throws IOException, InterruptedException {
    JobConfig loaded = arguments.load();
    if (!KafkaSettings.TOPIC_PREFIX.matcher(prefix).matches()) {
      throw misuse("--to-prefix cannot start a topic's name. " + KafkaSettings.TOPIC_PREFIX_RULE);
    }
    if (prefix.equals(loaded.kafka().topicPrefix())) {
      throw misuse("--to-prefix is the running job's own prefix. Choose another.");
    }
    Path savepoint = SavepointFolder.choose(from, untilMs, terminal());
    if (untilMs != Long.MAX_VALUE && untilMs > System.currentTimeMillis()) {
      terminal()
          .warn(
              "--until is "
                  + Instant.ofEpochMilli(untilMs)
                  + ", which has not come yet, so the replay stops at the journal's present end. Check the date and the offset.");
    }
    JobConfig config = arguments.withBroker(loaded);
    Path scratch = Files.createTempDirectory("linekeeper-replay-");
    try (DataFolder folder = DataFolder.open(scratch)) {
      LogFile.open(folder.log());
      replay(config, folder, savepoint);
    }
    // After a failure the folder stays, for its log.
    FileUtils.deleteDirectory(scratch.toFile());
    return ExitCode.OK;
  }

  private void replay(JobConfig config, DataFolder folder, Path savepoint)
      throws InterruptedException {
    Topics target = new Topics(config.kafka().withTopicPrefix(prefix));
    List<String> names =
        Stream.concat(
                Statuses.topicsOf(config).stream().map(target::data), Stream.of(target.status()))
            .toList();
    StopSignal stop = StopSignal.install();
    terminal().event("Replaying from " + savepoint);
    try (LocalJob job =
            LocalJob.start(
                Topology.flinkOptions(config),
                folder,
                0,
                savepoint,
                env -> Topology.buildReplay(env, config, prefix, untilMs));
        TopicAdmin admin = new TopicAdmin(config.kafka())) {
      for (long tick = 1; !job.isFinished(terminal()); tick++) {
        if (stop.await(TICK)) {
          throw new LocalException(
              "The replay was stopped, so its topics are incomplete. Delete them, or replay to another prefix.");
        }
        if (tick % TICKS_PER_LINE == 0) {
          terminal().event(count(admin, names) + " written so far");
        }
      }
      terminal().event("Done.");
      terminal()
          .columns(names.stream().map(name -> List.of(name, count(admin, List.of(name)))).toList());
    }
  }

  private static String count(TopicAdmin admin, List<String> topics) {
    return String.format(Locale.ROOT, "%,d records", admin.recordsWritten(topics));
  }
}
