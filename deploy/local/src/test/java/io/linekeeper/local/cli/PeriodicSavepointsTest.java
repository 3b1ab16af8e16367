package io.linekeeper.local.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.linekeeper.local.DataFolder;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** A savepoint every six hours, from the epoch on, and a journal of ten. */
class PeriodicSavepointsTest {
  private static final long HOUR_MS = Duration.ofHours(1).toMillis();

  @TempDir Path folder;
  private final StringWriter out = new StringWriter();
  private long reachMs = 10 * HOUR_MS;
  private boolean failing;

  @Test
  void theFirstFollowsReadBackAndTheScheduleOutlastsARestart() {
    PeriodicSavepoints periodic = start(null);
    periodic.advance(0, false);
    periodic.advance(HOUR_MS, true);
    periodic.advance(2 * HOUR_MS, true);
    periodic = start(null);
    periodic.advance(6 * HOUR_MS, true);
    periodic.advance(7 * HOUR_MS, true);

    assertThat(names()).containsExactly(nameAt("01"), nameAt("07"));
  }

  @Test
  void onlyItsOwnAreDeletedAndOnlyBeyondTheJournalsReach() {
    savepoint("savepoint-of-a-stop");
    savepoint(nameAt("00") + "-incident");
    PeriodicSavepoints periodic = start(savepoint(nameAt("00")));
    List.of(6, 12, 18).forEach(hour -> periodic.advance(hour * HOUR_MS, true));

    assertThat(names())
        .containsExactly(
            nameAt("00"),
            nameAt("00") + "-incident",
            nameAt("12"),
            nameAt("18"),
            "savepoint-of-a-stop");
  }

  @Test
  void aJournalThatIsKeptForEverKeepsAllAndNoJournalKeepsTheNewest() {
    PeriodicSavepoints periodic = start(null);
    reachMs = -1;
    List.of(0, 12).forEach(hour -> periodic.advance(hour * HOUR_MS, true));
    assertThat(names()).hasSize(2);

    reachMs = 0;
    periodic.advance(18 * HOUR_MS, true);
    assertThat(names()).containsExactly(nameAt("18"));
  }

  @Test
  void aFailedOneIsReportedAndSoonTriedAgain() {
    PeriodicSavepoints periodic = start(null);
    failing = true;
    periodic.advance(0, true);
    failing = false;
    periodic.advance(HOUR_MS, true);

    assertThat(out.toString()).contains("failed (the disk is full)");
    assertThat(names()).containsExactly(nameAt("01"));
  }

  private PeriodicSavepoints start(Path restored) {
    return new PeriodicSavepoints(
        new Terminal(new CommandLine(new RunCommand()).setOut(new PrintWriter(out))),
        folder,
        Duration.ofHours(6),
        restored,
        () ->
            failing
                ? CompletableFuture.failedFuture(new IOException("the disk is full"))
                : CompletableFuture.completedFuture(savepoint("savepoint-new")),
        () -> reachMs);
  }

  private Path savepoint(String name) {
    try {
      return Files.createFile(
              Files.createDirectory(folder.resolve(name)).resolve(DataFolder.METADATA))
          .getParent();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private List<String> names() {
    return SavepointFolder.list(folder).stream()
        .map(path -> path.getFileName().toString())
        .toList();
  }

  private static String nameAt(String hour) {
    return "periodic-19700101T" + hour + "0000.000Z";
  }
}
