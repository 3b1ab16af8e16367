package io.linekeeper.local.cli;

import io.linekeeper.local.LocalException;
import io.linekeeper.local.recording.RecordingReader;
import io.linekeeper.simulator.SimulatedProvider;
import io.linekeeper.simulator.SimulatorOptions;
import io.linekeeper.simulator.playback.RecordingPlayer;
import io.linekeeper.simulator.server.ServerOptions;
import io.linekeeper.simulator.server.SimulatorServer;
import io.linekeeper.simulator.sportradar.SportradarCapture;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The stand-in providers, as {@code demo}, {@code simulate} and {@code bench} run them. */
public final class Simulators {
  public static final double CHANGES_PER_SECOND = 20;

  private Simulators() {}

  /** With a capture, Sportradar plays that recording, cut into chunks that the seed decides. */
  public static SimulatorServer start(long seed, ServerOptions server, @Nullable Path capture) {
    SimulatorOptions options = SimulatorOptions.demo(seed);
    long nowMs = System.currentTimeMillis();
    List<SimulatedProvider> providers =
        new ArrayList<>(SimulatorServer.everyProvider(options, nowMs));
    try {
      if (capture != null) {
        SimulatedProvider recorded = new SportradarCapture(options, capture, nowMs);
        providers.replaceAll(
            invented -> invented.name().equals(recorded.name()) ? recorded : invented);
      }
      return SimulatorServer.start(
          providers, capture == null ? server : server.withFragments(), seed);
    } catch (IOException e) {
      throw new LocalException(String.valueOf(e.getMessage()), e);
    }
  }

  /** Serves a recording that a probe has made, and nothing else. */
  static SimulatorServer play(Path recording, ServerOptions server, Terminal terminal) {
    RecordingReader.open(recording).close();
    try {
      RecordingPlayer player =
          new RecordingPlayer(
              recording, () -> terminal.event("The recording has been played to its end."));
      return SimulatorServer.start(List.of(player), server, 0);
    } catch (IOException e) {
      throw new LocalException(String.valueOf(e.getMessage()), e);
    }
  }

  static void injectFaults(SimulatorServer server, Terminal terminal) {
    server.injectFaultsNowAndThen(
        (provider, fault) ->
            terminal.event(
                "Simulated fault at %s: %s."
                    .formatted(provider, fault.name().toLowerCase(Locale.ROOT).replace('_', ' '))));
  }
}
