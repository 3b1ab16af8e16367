package io.linekeeper.local.cli;

import io.linekeeper.job.config.JobConfig;
import io.linekeeper.job.config.KafkaSettings;
import io.linekeeper.local.DataFolder;
import io.linekeeper.local.EmbeddedBroker;
import io.linekeeper.local.Ports;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "run",
    description = {
      "Runs the job on an embedded Flink, and on an embedded broker if FILE names none.",
      "It continues from the newest checkpoint or savepoint in the data folder. Ctrl-C or SIGTERM"
          + " stops it with a savepoint."
    },
    footer = {
      "  linekeeper run feeds.yaml --savepoint-interval 1h",
      "  linekeeper run feeds.yaml --data-dir /var/lib/linekeeper --ui-port 0",
      "  linekeeper run feeds.yaml --from linekeeper-data/savepoints/savepoint-3f2a1c-9d41e07b52aa"
    })
final class RunCommand extends Subcommand {
  @Mixin private ConfigArguments arguments;

  @Option(
      names = "--data-dir",
      paramLabel = "DIR",
      description =
          "For checkpoints, savepoints, the log and the embedded broker's topics. Default: linekeeper-data.")
  private Path dataDir = Path.of("linekeeper-data");

  @Option(
      names = "--ui-port",
      paramLabel = "N",
      converter = PortConverter.class,
      description = "The port of Flink's web UI on loopback; 0 takes a free one. Default: 8081.")
  private int uiPort = Runner.DEFAULT_UI_PORT;

  @Option(
      names = "--from",
      paramLabel = "SAVEPOINT",
      converter = SavepointConverter.class,
      description = "Start from this savepoint instead.")
  private @Nullable Path from;

  @Option(
      names = "--savepoint-interval",
      paramLabel = "DURATION",
      converter = DurationConverter.OrOff.class,
      description =
          "Takes a savepoint this often, for replays to start from, and deletes those that the journal no longer reaches. Default: 6h; off for none.")
  private Duration savepointInterval = Duration.ofHours(6);

  @Override
  public Integer call() throws IOException, InterruptedException {
    JobConfig config = arguments.load();
    config.feeds().forEach(Secrets::apiKey);
    Secrets.require(config.kafka());
    boolean embedded = config.kafka().bootstrapServers() == null;
    try (DataFolder folder = DataFolder.open(dataDir)) {
      Ports.require(uiPort, "--ui-port");
      if (embedded) {
        Ports.require(arguments.kafkaPort(), "--kafka-port");
      }
      LogFile.open(folder.log());
      Runner runner = new Runner(terminal(), StopSignal.install(), folder, savepointInterval);
      if (embedded) {
        try (EmbeddedBroker broker = EmbeddedBroker.start(folder.kafka(), arguments.kafkaPort())) {
          KafkaSettings kafka = config.kafka().withBootstrapServers(broker.bootstrapServers());
          runner.run(config.withKafka(kafka), uiPort, from, () -> {});
        }
      } else {
        runner.run(config, uiPort, from, () -> {});
      }
    }
    return ExitCode.OK;
  }
}
