package io.linekeeper.local.cli;

import io.linekeeper.job.config.ConfigException;
import io.linekeeper.job.state.Savepoints;
import io.linekeeper.local.DataFolder;
import io.linekeeper.local.EmbeddedFlink;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Finds savepoints in a local folder. */
final class SavepointFolder {
  private SavepointFolder() {}

  static boolean isSavepoint(Path folder) {
    return Files.isRegularFile(folder.resolve(DataFolder.METADATA));
  }

  /** The complete ones that lie directly in it. */
  static List<Path> list(Path folder) {
    File[] children = folder.toFile().listFiles();
    return children == null
        ? List.of()
        : Stream.of(children)
            .map(File::toPath)
            .filter(SavepointFolder::isSavepoint)
            .sorted()
            .toList();
  }

  /** The savepoint itself, or the newest one in the folder, that holds nothing after the time. */
  static Path choose(Path from, long untilMs, Terminal terminal) {
    if (isSavepoint(from)) {
      Savepoints.require(EmbeddedFlink.location(from), untilMs);
      return from;
    }
    NavigableMap<Long, Path> byTime = new TreeMap<>();
    for (Path savepoint : list(from)) {
      try {
        byTime.putIfAbsent(Savepoints.takenAtMs(EmbeddedFlink.location(savepoint)), savepoint);
      } catch (ConfigException e) {
        terminal.warn("Passing over " + e.getMessage());
      }
    }
    Map.Entry<Long, Path> newest = byTime.floorEntry(untilMs);
    if (newest == null) {
      throw new ConfigException(
          from.toString(),
          byTime.isEmpty()
              ? "It holds no savepoint that can be read. Give another folder."
              : "Its oldest savepoint was taken at "
                  + Instant.ofEpochMilli(byTime.firstKey())
                  + ", after --until, so it holds later rows. Give an older savepoint, or a later --until.");
    }
    return newest.getValue();
  }
}
