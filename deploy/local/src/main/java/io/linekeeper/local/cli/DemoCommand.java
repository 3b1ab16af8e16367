package io.linekeeper.local.cli;

import io.linekeeper.job.config.ConfigFile;
import io.linekeeper.job.config.JobConfig;
import io.linekeeper.local.DataFolder;
import io.linekeeper.local.EmbeddedBroker;
import io.linekeeper.local.Ports;
import io.linekeeper.local.board.Board;
import io.linekeeper.simulator.server.ServerOptions;
import io.linekeeper.simulator.server.SimulatorServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.flink.util.FileUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(
    name = "demo",
    description = {
      "Runs the job and the board on simulated providers, which have a fault now and then.",
      "It needs no key and no Docker. Where a default port is taken, it takes a free one."
    },
    footer = {"  linekeeper demo", "  linekeeper demo --data-dir demo-data --kafka-port 19092"})
final class DemoCommand extends Subcommand {
  private static final long SEED = 1;

  @Option(
      names = "--data-dir",
      paramLabel = "DIR",
      description = "Keep the demo's files here. Default: a temporary folder, removed at the end.")
  private @Nullable Path dataDir;

  @Option(
      names = "--kafka-port",
      paramLabel = "N",
      converter = PortConverter.class,
      description = "The broker's port. Default: 9092.")
  private @Nullable Integer kafkaPort;

  @Option(
      names = "--ui-port",
      paramLabel = "N",
      converter = PortConverter.class,
      description = "The port of Flink's web UI. Default: 8081.")
  private @Nullable Integer uiPort;

  @Option(
      names = "--board-port",
      paramLabel = "N",
      converter = PortConverter.class,
      description = "The board's port. Default: 8080.")
  private @Nullable Integer boardPort;

  @Override
  public Integer call() throws Exception {
    Path root = dataDir != null ? dataDir : Files.createTempDirectory("linekeeper-demo-");
    try (DataFolder folder = DataFolder.open(root)) {
      if (folder.newestState().isPresent()
          && !Files.exists(root.resolve(DemoFiles.CONFIGURATION))) {
        throw misuse(root + " holds the state of a real run. Give the demo another --data-dir.");
      }
      run(folder);
    }
    // After a failure the folder stays, for its log.
    if (dataDir == null) {
      FileUtils.deleteDirectory(root.toFile());
      terminal().event("Removed the demo's files. --data-dir keeps them.");
    }
    return ExitCode.OK;
  }

  private void run(DataFolder folder) throws Exception {
    int kafka = port(kafkaPort, ConfigArguments.DEFAULT_KAFKA_PORT, "--kafka-port");
    int ui = port(uiPort, Runner.DEFAULT_UI_PORT, "--ui-port");
    int page = port(boardPort, BoardCommand.DEFAULT_PORT, "--board-port");
    LogFile.open(folder.log());
    Runner runner = new Runner(terminal(), StopSignal.install(), folder, Duration.ZERO);
    try (SimulatorServer providers = Simulators.start(SEED, ServerOptions.loopback(), null);
        EmbeddedBroker broker = EmbeddedBroker.start(folder.kafka(), kafka)) {
      Path file = DemoFiles.write(folder.root(), providers, broker);
      JobConfig config = ConfigFile.load(file);
      terminal().label("Config", file);
      providers.move(Simulators.CHANGES_PER_SECOND);
      try (var board = Board.start(config, page)) {
        runner.run(
            config,
            ui,
            null,
            () -> {
              terminal().label("Board", board.url());
              suggestCommands(file);
              Simulators.injectFaults(providers, terminal());
            });
      }
    }
  }

  private void suggestCommands(Path file) {
    terminal().print("");
    terminal().print("Ctrl-C stops the demo. Meanwhile, in another terminal:");
    terminal().print(command("status", file, ""));
    terminal().print(command("table", file, " nba-odds odds --follow"));
    terminal().print(command("prices", file, " --best"));
    terminal().print(command("resync", file, " nba-lines"));
  }

  private static String command(String name, Path file, String rest) {
    return "  " + Linekeeper.launcher() + " " + name + " " + Terminal.shellWord(file) + rest;
  }

  /** 0 stays 0, so that nothing can take a free port between now and the server's start. */
  private static int port(@Nullable Integer given, int usual, String option) {
    if (given == null) {
      return Ports.isFree(usual) ? usual : 0;
    }
    Ports.require(given, option);
    return given;
  }
}
