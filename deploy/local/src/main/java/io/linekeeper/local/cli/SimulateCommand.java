package io.linekeeper.local.cli;

import io.linekeeper.local.recording.RecordingReader;
import io.linekeeper.simulator.server.ServerOptions;
import io.linekeeper.simulator.server.SimulatorServer;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(
    name = "simulate",
    description = "Serves the stand-in providers alone, for your own tests. They take any key.",
    footer = {
      "  linekeeper simulate --seed 7 --faults",
      "  linekeeper simulate --port 0 --capture first-day.jsonl"
    })
final class SimulateCommand extends Subcommand {
  private static final double MAX_RATE = 100_000;

  @Option(
      names = "--port",
      paramLabel = "N",
      converter = PortConverter.class,
      description = "The port of all three providers; 0 takes a free one. Default: 8090.")
  private int port = 8090;

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "Decides the games and their changes. Default: 1.")
  private long seed = 1;

  @Option(
      names = "--capture",
      paramLabel = "FILE",
      description =
          "A recording made by probe, which is played once in place of the providers. Or a raw"
              + " Sportradar Push stream, served once, in random chunks, as its only games.")
  private @Nullable Path capture;

  @Option(
      names = "--rate",
      paramLabel = "N",
      description = "Changes a second at each provider. Default: 20.")
  private double rate = Simulators.CHANGES_PER_SECOND;

  @Option(names = "--faults", description = "Inject a fault every 20 s.")
  private boolean faults;

  @Option(
      names = "--bind",
      paramLabel = "ADDRESS",
      description = "The address to listen on, for use in a container. Default: loopback.")
  private InetAddress address = InetAddress.getLoopbackAddress();

  @Override
  public Integer call() throws InterruptedException {
    if (!(rate >= 0 && rate <= MAX_RATE)) {
      throw misuse("--rate is a number from 0 to 100000.");
    }
    if (capture != null && !(Files.isRegularFile(capture) && Files.isReadable(capture))) {
      throw misuse(capture + " is not a file that can be read. Check the path of --capture.");
    }
    ServerOptions where = ServerOptions.loopback().withAddress(address).withPort(port);
    boolean recorded = capture != null && RecordingReader.isRecording(capture);
    if (recorded && faults) {
      throw misuse("A recording is played as it was made, so --faults has no use. Drop one.");
    }
    try (SimulatorServer server =
        capture != null && recorded
            ? Simulators.play(capture, where, terminal())
            : Simulators.start(seed, where, capture)) {
      StopSignal stop = StopSignal.install();
      server.move(rate);
      if (faults) {
        Simulators.injectFaults(server, terminal());
      }
      terminal()
          .print(
              (recorded
                      ? "Playing " + capture + " from the first request on."
                      : "Simulating SharpAPI, Unabated and Sportradar.")
                  + " Give a feed these keys:");
      terminal().print("  base-url: " + server.baseUrl());
      terminal().print("  websocket-url: " + server.websocketUrl() + "  # SharpAPI only");
      stop.await();
    }
    return ExitCode.OK;
  }
}
