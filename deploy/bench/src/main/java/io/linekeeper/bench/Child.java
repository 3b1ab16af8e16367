package io.linekeeper.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.OptionalDouble;
import java.util.concurrent.TimeUnit;

/**
 * A process that the benchmark has started.
 *
 * @param output the file that takes what it prints
 */
record Child(Process process, Path output) {
  private static final Duration EXIT_PATIENCE = Duration.ofSeconds(30);

  void requireAlive() {
    if (!process.isAlive()) {
      throw new InvalidRun("Its process ended with code " + process.exitValue() + ".");
    }
  }

  String lastPrinted() throws IOException {
    String printed = new String(Files.readAllBytes(output), UTF_8).strip();
    return printed.substring(Math.max(0, printed.length() - 2000));
  }

  Duration cpu() {
    return process
        .info()
        .totalCpuDuration()
        .orElseThrow(() -> new InvalidRun("Its process's CPU time cannot be read."));
  }

  /** The most that has been resident, RocksDB included. Only Linux tells. */
  OptionalDouble peakMemoryMiB() throws IOException {
    Path status = Path.of("/proc", String.valueOf(process.pid()), "status");
    return !Files.exists(status)
        ? OptionalDouble.empty()
        : Files.readAllLines(status).stream()
            .filter(line -> line.startsWith("VmHWM:"))
            .mapToDouble(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024.0)
            .findAny();
  }

  /** Sends SIGKILL, and returns when it has gone. */
  void kill() {
    process
        .destroyForcibly()
        .onExit()
        .orTimeout(EXIT_PATIENCE.toSeconds(), TimeUnit.SECONDS)
        .join();
  }

  /** Ends a hung process, and with it any write to its sockets. */
  void killAfter(Duration limit) {
    var unused =
        process
            .onExit()
            .completeOnTimeout(process, limit.toSeconds(), TimeUnit.SECONDS)
            .thenAccept(Process::destroyForcibly);
  }
}
